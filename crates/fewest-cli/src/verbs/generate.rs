//! `fewest generate`

use std::hash::{BuildHasher, RandomState};

use fewest::{Notation, Outcome, Sample, Solver, StateOf, generate};

use super::{Start, Verb, refuse_together};
use crate::arguments::{Generate, PuzzleArguments};
use crate::context::Context;
use crate::exit::{Exit, Failure, tell};
use crate::render::{Present, stop_text};

impl Verb for Generate {
    fn validate(&self, _puzzle: &PuzzleArguments) -> Result<(), Failure> {
        refuse_together(
            &[("--max-moves", self.common.max_moves.is_some())],
            &[("`generate`; use --distance", true)],
        )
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
        let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) >> 32);
        let sample =
            self.distance.into_iter().fold(Sample::new(self.number, seed), Sample::with_distance);
        let outcome = generate(solver, &start.any_state()?, sample, &context.limits)?;
        let mut output = context.output();
        for (state, distance) in outcome.best().into_iter().flatten() {
            if context.json {
                let mut object = output.bare_object();
                object.state("start", solver.puzzle(), state);
                distance.inspect(|&distance| _ = object.number("distance", distance));
                object.end();
            } else {
                output.line(solver.puzzle().state_text(state));
            }
            output.spill()?;
        }
        match &outcome {
            Outcome::Stopped(stopped) if context.json => {
                output.bare_object().stopped(stopped).end()
            }
            Outcome::Stopped(stopped) => {
                context.progress.clear();
                tell(format_args!("stopped: {}", stop_text(stopped)));
            }
            _ => {}
        }
        output.flush()?;
        if self.seed.is_none() && output.is_terminal() {
            context.progress.note(&format!("--seed {seed} repeats this"));
        }
        Ok(Exit::of_outcome(&outcome))
    }
}
