//! The questions about a space that keep each state, asked of the machine and not of the plain rules.

use crate::outcome::Halt;
use crate::rank::{Words, with_state_type};
use crate::rules::Values;
use crate::rules::machine::Machine;
use crate::rules::running::Running;
use crate::runtime::Watch;
use crate::search::{census, roll};
use crate::{Census, Error, Roll};

pub(in crate::rules) fn census_to_goal(
    machine: &Machine,
    start: &Values,
    watch: &Watch<'_>,
) -> Result<Census<Values>, Error> {
    with_state_type!(machine.words(), State => {
        census::census_to_goal(&Running::new(machine), &State::from_words(&start.0), watch)
            .map(|census| census.map(as_values))
    })
}

pub(in crate::rules) fn roll_from(
    machine: &Machine,
    start: &Values,
    watch: &Watch<'_>,
) -> Result<Roll<Values>, Halt> {
    with_state_type!(machine.words(), State => {
        roll::roll_from(&Running::for_census(machine), vec![State::from_words(&start.0)], watch)
            .map(roll_of_values)
    })
}

pub(in crate::rules) fn roll_to_goal(
    machine: &Machine,
    start: &Values,
    watch: &Watch<'_>,
) -> Result<Roll<Values>, Halt> {
    with_state_type!(machine.words(), State => {
        roll::roll_to_goal(&Running::new(machine), &State::from_words(&start.0), watch)
            .map(roll_of_values)
    })
}

fn as_values(state: impl Words) -> Values {
    Values::new(state.as_ref())
}

fn roll_of_values(roll: Roll<impl Words>) -> Roll<Values> {
    roll.into_iter().map(|(state, distance)| (as_values(state), distance)).collect()
}
