//! Solves a start, and answers the further questions about it from the one proof.

use std::sync::Arc;

use super::checkpoint::{Checkpoint, KeptProof, Proved, Subject};
use super::context::RequestContext;
use super::explain::explained;
use super::instance::Instance;
use super::question::{Aim, Enumeration, Extent};
use super::{Finding, Position, Report, Route, Routes, Shortest, SolveRequest};
use crate::outcome::{Halt, settle};
use crate::search::deepening::Wanted;
use crate::solver::require_proof;
use crate::{Answer, Count, Error, Limits, Outcome, Stopped};

/// A recursion may give more moves than could ever be printed, and a stop must not be held up by them.
const MOST_BEST_MOVES: u64 = 100_000;

/// A start's proof, and the checkpoint that keeps it.
type Keeping<'a> = (&'a KeptProof, &'a Checkpoint);

/// Solves a start, with its batch's checkpoint or its own if the request names one.
pub(super) fn solve(
    instance: &Instance,
    start: &Position,
    options: &SolveRequest,
    context: RequestContext<'_>,
) -> Result<Report, Error> {
    if options.checkpoint.is_none() {
        return report(start, None, options, context);
    }
    let proof = instance.kept_proof(start)?;
    if let Some(checkpoint) = context.checkpoint {
        return report(start, Some((&proof, checkpoint)), options, context);
    }
    let checkpoint = Checkpoint::open(options, Subject::Start(proof.key), context.limits)?;
    finish(&proof, &checkpoint, options, context)
}

/// Does on this machine whatever the checkpoint leaves to do.
pub(super) fn finish(
    proof: &KeptProof,
    checkpoint: &Checkpoint,
    options: &SolveRequest,
    context: RequestContext<'_>,
) -> Result<Report, Error> {
    let work = || report(&proof.start, Some((proof, checkpoint)), options, context);
    checkpoint.during(context.limits, work)
}

fn report(
    start: &Position,
    keeping: Option<Keeping<'_>>,
    options: &SolveRequest,
    context: RequestContext<'_>,
) -> Result<Report, Error> {
    let solving = Solving { start, keeping, options };
    if options.explain {
        return explained(start, context, |context| solving.report(context));
    }
    solving.report(context)
}

struct Solving<'a> {
    start: &'a Position,
    keeping: Option<Keeping<'a>>,
    options: &'a SolveRequest,
}

impl Solving<'_> {
    fn report(&self, context: RequestContext<'_>) -> Result<Report, Error> {
        let mut found = None;
        let end = if let Aim::Every { enumeration, hint } = self.options.aim {
            settle(self.find_all(enumeration, hint, &mut found, &context.limits.started()))?
        } else {
            self.shortest(context.limits)?.map(|shortest| found = Some(shortest))
        };
        let best = match &end {
            Outcome::Stopped(stopped) if found.is_none() => self.best(stopped),
            _ => None,
        };
        Ok(Report {
            start: Some(self.start.clone()),
            best,
            finding: found.map_or(Finding::Nothing, Finding::Shortest),
            ..Report::of_outcome(&end, context.naming)
        })
    }

    fn shortest(&self, limits: &Limits) -> Answer<Shortest> {
        // With costs, the number of moves is known only from a solution.
        let is_any_enough =
            self.options.extent == Extent::Length && !self.start.0.units().has_costs;
        if let Some((proof, checkpoint)) = self.keeping {
            let wanted = if is_any_enough { Wanted::Any } else { Wanted::First };
            return Ok(proof.answer(wanted, checkpoint, limits)?.map(|proved| match proved {
                Proved::Distance(distance) => Shortest::of_length(distance),
                Proved::First(solution) => self.of_solution(solution),
            }));
        }
        let outcome = if self.options.aim == Aim::Quick {
            Arc::clone(&self.start.0).solve_quickly(limits)?
        } else if is_any_enough {
            return Ok(self.start.0.distance(limits)?.map(Shortest::of_length));
        } else {
            Arc::clone(&self.start.0).solve(limits)?
        };
        Ok(outcome.map(|solution| self.of_solution(solution)))
    }

    fn best(&self, stopped: &Stopped) -> Option<Box<Shortest>> {
        let mut best = self.of_solution(Arc::clone(&self.start.0).best(stopped)?);
        best.moves.take_if(|route| route.size() > MOST_BEST_MOVES.into());
        Some(Box::new(best))
    }

    fn of_solution(&self, route: Route) -> Shortest {
        let mut found = Shortest::of_route(route);
        found.moves = found.moves.and_then(|route| match &self.options.extent {
            Extent::Length => None,
            Extent::Whole => Some(route),
            Extent::Part { skip, take } => Some(route.part(skip.clone(), take.clone())),
        });
        found
    }

    /// Fills in `found` as each part is proved, so that a stop loses none of them.
    fn find_all(
        &self,
        enumeration: Option<Enumeration>,
        hint: bool,
        found: &mut Option<Shortest>,
        limits: &Limits,
    ) -> Result<(), Halt> {
        let is_distinct = enumeration == Some(Enumeration::DistinctCount);
        // The search for all solutions refuses free moves, which a distinct count allows.
        let may_count = enumeration.is_some() && !(is_distinct && self.start.0.units().has_costs);
        let found = found.insert(match self.shortest(limits)? {
            Outcome::Unproved { best, lower_bound, .. } if may_count => {
                self.prove_by_counting(best, limits).map_err(|halt| at_least(halt, lower_bound))?
            }
            outcome => require_proof(outcome, limits)?,
        });
        let distance = found.distance().clone();
        if is_distinct {
            // A stop must not leave the plain count of a proof by counting.
            found.count = None;
            found.count = Some(self.start.0.distinct_count(&distance, limits)?.proved()?);
            found.is_distinct = true;
        } else if enumeration.is_some() && found.count.is_none() {
            self.add(
                Arc::clone(&self.start.0).solutions(Some(&distance), limits)?.proved()?,
                found,
            );
        }
        if hint {
            found.first_moves = Some(self.start.0.first_moves(&distance, limits)?.proved()?);
        }
        Ok(())
    }

    /// The search for all solutions settles for nothing less than a proof, so it may succeed where
    /// the search for one gave up.
    fn prove_by_counting(&self, best: Shortest, limits: &Limits) -> Result<Shortest, Halt> {
        let solutions = Arc::clone(&self.start.0).solutions(None, limits)?.proved()?;
        let shorter = solutions.iter().next().filter(|first| first.distance() < best.distance());
        let mut found = shorter.map_or(best, |solution| self.of_solution(solution));
        self.add(solutions, &mut found);
        Ok(found)
    }

    fn add(&self, solutions: Routes, found: &mut Shortest) {
        found.count = Some(solutions.0.count());
        if let Aim::Every { enumeration: Some(Enumeration::List), .. } = self.options.aim {
            found.solutions = Some(solutions);
        }
    }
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
