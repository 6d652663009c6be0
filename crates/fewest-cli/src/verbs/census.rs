//! `fewest census`

use fewest::{Puzzle, Solver, StateOf};

use super::{Start, Verb};
use crate::arguments::{Census, PuzzleArguments};
use crate::context::Context;
use crate::exit::{Exit, Failure};
use crate::render::{Present, census_json, census_text};

impl Verb for Census {
    fn validate(&self, _puzzle: &PuzzleArguments) -> Result<(), Failure> {
        Ok(())
    }

    fn needs_goal(&self) -> bool {
        false
    }

    fn run<S>(
        &self,
        solver: &S,
        start: Start<StateOf<S>>,
        context: &Context,
    ) -> Result<Exit, Failure>
    where
        S: Solver<Puzzle: Present>,
    {
        let (puzzle, mut root) = (solver.puzzle(), start.any_state()?);
        if S::Puzzle::COUNTS_FROM_GOAL {
            root = puzzle.goal(&root).unwrap_or(root);
        }
        let census = solver.census(&root, &context.limits)?;
        let mut output = context.output();
        if context.json {
            census_json(puzzle, Some(&root), &census, &mut output)?;
        } else {
            census_text(puzzle, Some(&root), &census, &mut output)?;
        }
        output.flush()?;
        Ok(census.stopped().map_or(Exit::Success, |stopped| Exit::of_limit(stopped.reason())))
    }
}
