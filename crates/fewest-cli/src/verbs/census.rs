//! `fewest census`

use fewest::{Puzzle, Solver, StateOf};

use super::{Start, Verb, refuse_together};
use crate::arguments::{Census, PuzzleArguments};
use crate::context::Context;
use crate::exit::{Exit, Failure};
use crate::render::{Present, census_json, census_page, census_text};

impl Verb for Census {
    fn validate(&self, _puzzle: &PuzzleArguments) -> Result<(), Failure> {
        refuse_together(&[("--show", self.pictures.show)], &[("--json", self.common.json)])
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
        let puzzle = solver.puzzle();
        let root = match start {
            Start::OnlyGoal(..) if !S::Puzzle::COUNTS_FROM_GOAL => None,
            start => Some(start.any_state()?).map(|root| {
                puzzle.goal(&root).filter(|_| S::Puzzle::COUNTS_FROM_GOAL).unwrap_or(root)
            }),
        };
        let census = match &root {
            Some(root) => solver.census(root, &context.limits)?,
            None => solver.census_from_goals(&context.limits)?,
        };
        let mut output = context.output();
        if context.json {
            census_json(puzzle, root.as_ref(), &census, &mut output)?;
        } else {
            census_text(puzzle, root.as_ref(), &census, self.pictures.show, &mut output)?;
        }
        output.flush()?;
        if let Some(path) = &self.pictures.html {
            census_page(path, puzzle, root.as_ref(), &census)?;
        }
        Ok(census.stopped().map_or(Exit::Success, |stopped| Exit::of_limit(stopped.reason())))
    }
}
