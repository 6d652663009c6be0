//! Solves a start, and answers the further questions about it from the one proof.

use super::opened::{Asking, Opened};
use super::present::Served;
use super::{Finding, Position, Report, Route, Routes, Shortest, SolveRequest};
use crate::outcome::{Halt, settle};
use crate::solver::require_proof;
use crate::{
    Answer, Count, Error, Limits, MoveOf, Notation, Outcome, Puzzle, Solution, Solutions, StateOf,
};

impl<S: Served> Opened<S> {
    pub(super) fn solve(
        &self,
        start: StateOf<S>,
        options: &SolveRequest,
        asking: Asking<'_>,
    ) -> Result<Report, Error> {
        let solving = Solving { opened: self, start: &start, options };
        let mut report = if options.count || options.all || options.hint {
            let mut found = None;
            let end = settle(solving.find_all(&mut found, &asking.limits.started()))?;
            let finding = found.map_or(Finding::Nothing, Finding::Shortest);
            Report { finding, ..Report::of_outcome(&end, asking.naming) }
        } else {
            let outcome = solving.shortest(asking.limits)?;
            let mut report = Report::of_outcome(&outcome, asking.naming);
            if let Outcome::Solved(found) | Outcome::Unproved { best: found, .. } = outcome {
                report.finding = Finding::Shortest(found);
            }
            report
        };
        report.start = Some(Position::new(&self.solver, start));
        Ok(report)
    }
}

struct Solving<'a, S: Served> {
    opened: &'a Opened<S>,
    start: &'a StateOf<S>,
    options: &'a SolveRequest,
}

impl<S: Served> Solving<'_, S> {
    fn shortest(&self, limits: &Limits) -> Answer<Shortest> {
        let solver = &self.opened.solver;
        let outcome = if self.options.quick {
            solver.solve_quickly(self.start, limits)?
        } else if self.options.length_only && !solver.puzzle().has_costs() {
            // With costs, the number of moves is known only from a solution.
            return Ok(solver.distance(self.start, limits)?.map(of_length));
        } else {
            solver.solve(self.start, limits)?
        };
        Ok(outcome.map(|solution| self.of_solution(solution)))
    }

    fn of_solution(&self, solution: Solution<MoveOf<S>>) -> Shortest {
        let SolveRequest { length_only, skip, take, .. } = self.options;
        let mut found = of_length(solution.length().clone());
        found.cost = solution.cost().cloned();
        if !length_only {
            let whole = Route::new(&self.opened.solver, self.start.clone(), solution);
            found.moves = Some(match (skip, take) {
                (None, None) => whole,
                _ => whole.part(skip.clone().unwrap_or_default(), take.clone()),
            });
        }
        found
    }

    /// Fills in `found` as each part is proved, so that a stop loses none of them.
    fn find_all(&self, found: &mut Option<Shortest>, limits: &Limits) -> Result<(), Halt> {
        let solver = &self.opened.solver;
        let wants_solutions = self.options.count || self.options.all;
        let found = found.insert(match self.shortest(limits)? {
            Outcome::Unproved { best, lower_bound } if wants_solutions => {
                self.prove_by_counting(best, limits).map_err(|halt| at_least(halt, lower_bound))?
            }
            outcome => require_proof(outcome, limits)?,
        });
        let distance = found.distance().clone();
        if wants_solutions && found.count.is_none() {
            self.add(solver.solutions_at(self.start, &distance, limits)?.proved()?, found);
        }
        if self.options.hint {
            let moves = solver.first_moves_at(self.start, &distance, limits)?.proved()?;
            let texts = moves.iter().map(|step| solver.puzzle().move_text(step));
            found.first_moves = Some(texts.collect());
        }
        Ok(())
    }

    /// The search for all solutions settles for nothing less than a proof, so it may succeed where
    /// the search for one gave up.
    fn prove_by_counting(&self, best: Shortest, limits: &Limits) -> Result<Shortest, Halt> {
        let solutions = self.opened.solver.solutions(self.start, limits)?.proved()?;
        let shorter = solutions.iter().next().filter(|first| first.distance() < best.distance());
        let mut found = shorter.map_or(best, |solution| self.of_solution(solution));
        self.add(solutions, &mut found);
        Ok(found)
    }

    fn add(&self, solutions: Solutions<MoveOf<S>>, found: &mut Shortest) {
        found.count = Some(solutions.count());
        if self.options.all {
            found.solutions = Some(Routes::new(&self.opened.solver, self.start.clone(), solutions));
        }
    }
}

fn of_length(length: Count) -> Shortest {
    Shortest { length, cost: None, count: None, first_moves: None, moves: None, solutions: None }
}

/// A stop keeps a bound that earlier work proved, if that is the higher one.
fn at_least(halt: Halt, lower_bound: Count) -> Halt {
    match &halt {
        Halt::Stopped(stopped) if *stopped.lower_bound() < lower_bound => {
            halt.with_bound(lower_bound)
        }
        _ => halt,
    }
}
