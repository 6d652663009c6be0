//! `fewest solve`

use fewest::input::read_starts;
use fewest::{Answer, MoveOf, Outcome, Puzzle, Solver, StateOf};

use super::jobs::{self, Task};
use super::{Start, Verb, refuse_together};
use crate::arguments::{PuzzleArguments, Solve};
use crate::context::Context;
use crate::exit::{Exit, Failure};
use crate::render::{
    Form, Found, Output, Present, Subject, Window, solution_json, solution_page, solution_text,
};

impl Verb for Solve {
    fn validate(&self, puzzle: &PuzzleArguments) -> Result<(), Failure> {
        if self.quick && !matches!(puzzle, PuzzleArguments::Tiles(_)) {
            return Err(Failure::usage("--quick is only for tiles"));
        }
        if self.explain && !matches!(puzzle, PuzzleArguments::Hanoi(_)) {
            return Err(Failure::usage("--explain is only for hanoi"));
        }
        let window = [("--skip", self.skip.is_some()), ("--take", self.take.is_some())];
        let (length_only, all) = (("--length-only", self.length_only), ("--all", self.all));
        let more = [("--count", self.count), all, ("--hint", self.hint)];
        let (show, html, explain) = (
            ("--show", self.pictures.show),
            ("--html", self.pictures.html.is_some()),
            ("--explain", self.explain),
        );
        refuse_together(&[length_only], &[window[0], window[1], all, show, html, explain])?;
        refuse_together(
            &[show, explain],
            &[("--json", self.common.json), show, more[0], more[1], more[2]],
        )?;
        refuse_together(&[explain], &window)?;
        refuse_together(&[html], &[("--input", self.input.is_some())])?;
        refuse_together(&[window[0], window[1], ("--quick", self.quick)], &more)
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
        let (solver, options) = (self.solver, self.options);
        let wants_more = options.count || options.all || options.hint;
        let shared = wants_more.then(|| self.context.limits.started());
        let limits = shared.as_ref().unwrap_or(&self.context.limits);
        let found = |distance, solution| Found {
            distance,
            solution,
            count: None,
            all: None,
            first_moves: None,
        };
        // With costs, the number of moves is known only from a solution.
        let mut outcome = if options.length_only && !solver.puzzle().has_costs() {
            solver.distance(start, limits)?.map(|distance| found(distance, None))
        } else {
            solver
                .solve(start, limits)?
                .map(|solution| found(solution.distance().clone(), Some(solution)))
        };
        if options.count || options.all {
            outcome = extend(
                outcome,
                || solver.solutions(start, limits),
                |found, all| {
                    (found.count, found.all) = (Some(all.count()), options.all.then_some(all));
                },
            )?;
        }
        if options.hint {
            outcome = extend(
                outcome,
                || solver.first_moves(start, limits),
                |found, moves| found.first_moves = Some(moves),
            )?;
        }
        Ok(outcome)
    }

    fn write(
        &self,
        subject: &Subject<'_, S::Puzzle>,
        _start: &StateOf<S>,
        outcome: &Outcome<Self::Found>,
        output: &mut Output<'_>,
    ) -> Result<Exit, Failure> {
        let window = Window { skip: self.options.skip.as_ref(), take: self.options.take.as_ref() };
        if let (Some(path), Some(Found { solution: Some(solution), .. })) =
            (&self.options.pictures.html, outcome.best())
        {
            solution_page(path, subject, solution, outcome, window)?;
        }
        let form = match (self.options.pictures.show, self.options.explain) {
            (true, _) => Form::Pictures,
            (_, true) => Form::Outline,
            _ => Form::Moves,
        };
        let window = (!self.options.length_only).then_some(window);
        if self.context.json {
            solution_json(subject, outcome, window, output)?;
        } else {
            solution_text(subject, outcome, window, form, output)?;
        }
        Ok(Exit::of_outcome(outcome))
    }

    fn is_one_line_each(&self) -> bool {
        self.options.length_only
    }
}

/// Asks a further question about a start that has a solution. Its answer is proved or missing, so
/// its outcome stands for both.
fn extend<T, More>(
    outcome: Outcome<T>,
    ask: impl FnOnce() -> Answer<More>,
    add: impl FnOnce(&mut T, More),
) -> Answer<T> {
    let mut found = match outcome {
        Outcome::Solved(found) | Outcome::Unproved { best: found, .. } => found,
        other => return Ok(other),
    };
    Ok(ask()?.map(|more| {
        add(&mut found, more);
        found
    }))
}
