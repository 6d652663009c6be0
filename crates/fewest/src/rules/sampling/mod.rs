//! Finds solvable starts of a loaded puzzle.

use super::model::{MOST_WORDS, RuleSet};
use super::packed::Packed;
use super::{Rules, Values};
use crate::outcome::Halt;
use crate::runtime::Watch;
use crate::search::{list_backwards, list_forwards, long_walk, wander};
use crate::{Error, Listing, Puzzle, Random};

/// Calls `visit` with each state that `backward` proposes and the cost of each real move from there.
/// Backward rules are not trusted, because a PSVN star may claim something false.
fn confirmed<const WORDS: usize>(
    rules: &Rules,
    backward: &RuleSet,
    state: &[u64; WORDS],
    visit: &mut dyn FnMut(u64, [u64; WORDS]),
) -> Result<(), Error> {
    let (forwards, mut proposed) = (Packed::<WORDS>::forwards(rules), Vec::new());
    Packed::for_census(rules, backward).successors(state, |_, earlier| proposed.push(earlier))?;
    proposed.into_iter().try_for_each(|earlier| {
        forwards.successors(&earlier, |place, next| {
            if next == *state {
                visit(forwards.cost(&earlier, &place), earlier);
            }
        })
    })
}

pub(super) fn list<const WORDS: usize>(
    rules: &Rules,
    like: &Values,
    wanted: (Option<u64>, u64),
    watch: &Watch<'_>,
) -> Result<Listing<Values>, Halt> {
    let listed = match (&rules.model.declared_backward, rules.model.goal_states::<WORDS>(wanted.1))
    {
        (Some(backward), Some(goals)) => list_backwards(
            goals,
            |state: &_, visit: &mut dyn FnMut(_, _)| confirmed(rules, backward, state, visit),
            wanted.0,
            wanted.1,
            0,
            watch,
        )?,
        (Some(_), None) => None,
        (None, _) => list_forwards(
            &Packed::<WORDS>::forwards(rules),
            [like.padded()],
            wanted.0,
            wanted.1,
            watch,
        )?,
    };
    Ok(listed.map(|listed| {
        listed.into_iter().map(|(state, distance)| (rules.values(&state), distance)).collect()
    }))
}

/// The end of a long walk backwards from a goal, which needs no search to show that it is solvable.
pub(super) fn walk_back(
    rules: &Rules,
    backward: &RuleSet,
    goal: &Values,
    random: &mut Random,
    watch: &Watch<'_>,
) -> Result<Values, Halt> {
    let earlier = |state: &_, choices: &mut Vec<_>| {
        confirmed(rules, backward, state, &mut |_, earlier| choices.push(earlier))
    };
    Ok(rules.values(&wander(
        goal.padded::<MOST_WORDS>(),
        long_walk(random),
        earlier,
        random,
        watch,
    )?))
}
