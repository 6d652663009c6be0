//! `fewest solve`

use fewest::input::read_starts;
use fewest::{Answer, MoveOf, Outcome, Solver, StateOf};

use super::jobs::{self, Task};
use super::{Start, Verb, refuse_together};
use crate::arguments::{PuzzleArguments, Solve};
use crate::context::Context;
use crate::exit::{Exit, Failure};
use crate::render::{Found, Output, Present, Subject, Window, solution_json, solution_text};

impl Verb for Solve {
    fn validate(&self, puzzle: &PuzzleArguments) -> Result<(), Failure> {
        if self.quick && !matches!(puzzle, PuzzleArguments::Tiles(_)) {
            return Err(Failure::usage("--quick is only for tiles"));
        }
        let window = [("--skip", self.skip.is_some()), ("--take", self.take.is_some())];
        refuse_together(&[("--length-only", self.length_only)], &window)
    }

    fn is_quick(&self) -> bool {
        self.quick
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
        let task = Solving { solver, options: self, context };
        let Some(path) = &self.input else {
            return jobs::run_one(&task, &start.required()?, context);
        };
        start.refuse_beside_input()?;
        let (source, arrival) = jobs::open(path)?;
        jobs::run_many(&task, read_starts(solver.puzzle(), source, arrival), context)
    }
}

struct Solving<'a, S> {
    solver: &'a S,
    options: &'a Solve,
    context: &'a Context,
}

impl<S: Solver<Puzzle: Present>> Task for Solving<'_, S> {
    type Puzzle = S::Puzzle;
    type Job = StateOf<S>;
    type Found = Found<MoveOf<S>>;

    fn puzzle(&self) -> &S::Puzzle {
        self.solver.puzzle()
    }

    fn start(job: &StateOf<S>) -> &StateOf<S> {
        job
    }

    fn answer(&self, start: &StateOf<S>) -> Answer<Self::Found> {
        let limits = &self.context.limits;
        Ok(if self.options.length_only {
            self.solver.distance(start, limits)?.map(Found::Length)
        } else {
            self.solver.solve(start, limits)?.map(Found::Solution)
        })
    }

    fn write(
        &self,
        subject: &Subject<'_, S::Puzzle>,
        _start: &StateOf<S>,
        outcome: &Outcome<Self::Found>,
        output: &mut Output<'_>,
    ) -> Result<Exit, Failure> {
        let window = Window { skip: self.options.skip.as_ref(), take: self.options.take.as_ref() };
        if self.context.json {
            solution_json(subject, outcome, window, output)?;
        } else {
            solution_text(subject, outcome, window, self.options.length_only, output)?;
        }
        Ok(Exit::of_outcome(outcome))
    }

    fn is_one_line_each(&self) -> bool {
        self.options.length_only
    }
}
