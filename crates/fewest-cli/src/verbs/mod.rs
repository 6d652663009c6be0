//! The verbs. Each is written once, for any puzzle.

mod census;
mod check;
mod generate;
mod jobs;
mod solve;

pub(crate) use jobs::open;

use fewest::{Solver, StateOf};

use crate::arguments::PuzzleArguments;
use crate::context::Context;
use crate::exit::{Exit, Failure};
use crate::render::Present;

pub(crate) trait Verb {
    /// Refuses meaningless combinations of options, before any work is done.
    fn validate(&self, puzzle: &PuzzleArguments) -> Result<(), Failure>;

    fn needs_goal(&self) -> bool {
        true
    }

    fn is_quick(&self) -> bool {
        false
    }

    fn run<S>(
        &self,
        solver: &S,
        start: Start<StateOf<S>>,
        context: &Context,
    ) -> Result<Exit, Failure>
    where
        S: Solver<Puzzle: Present>;
}

/// What the arguments say about the start.
pub(crate) enum Start<State> {
    Given(State),
    /// The puzzle's default.
    Usual(State),
    /// There is no start, but there is a goal. The text says how to give a start.
    OnlyGoal(State, &'static str),
    /// The texts say how to give a start, and how to give just the puzzle's size.
    Missing(&'static str, &'static str),
}

impl<State> Start<State> {
    /// The start to solve from.
    fn required(self) -> Result<State, Failure> {
        match self {
            Self::Given(state) | Self::Usual(state) => Ok(state),
            Self::OnlyGoal(_, advice) | Self::Missing(advice, _) => {
                Err(Failure::usage(format!("{advice}, or --input FILE")))
            }
        }
    }

    /// A state that tells the puzzle's size.
    fn any_state(self) -> Result<State, Failure> {
        match self {
            Self::Given(state) | Self::Usual(state) | Self::OnlyGoal(state, _) => Ok(state),
            Self::Missing(_, advice) => Err(Failure::usage(advice)),
        }
    }

    fn refuse_beside_input(&self) -> Result<(), Failure> {
        match self {
            Self::Given(_) => Err(Failure::usage("give either a start or --input, not both")),
            _ => Ok(()),
        }
    }
}

/// Fails if one of the options in `first` is given beside one in `second`.
///
/// The argument parser misses such pairs when they stand on either side of the puzzle's name.
fn refuse_together(first: &[(&str, bool)], second: &[(&str, bool)]) -> Result<(), Failure> {
    let given = |options: &[(&str, bool)]| {
        Vec::from_iter(options.iter().filter(|option| option.1).map(|option| option.0.to_owned()))
    };
    for one in given(first) {
        if let Some(other) = given(second).into_iter().find(|other| *other != one) {
            return Err(Failure::usage(format!("{one} cannot be used with {other}")));
        }
    }
    Ok(())
}
