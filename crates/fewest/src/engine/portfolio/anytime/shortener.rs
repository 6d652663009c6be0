//! The contestant that searches around the best plan so far.

use super::contestant::{Attempt, Contestant, Price, Prospect, Situation};
use crate::engine::strategies::plan_neighbourhood;
use crate::outcome::Halt;
use crate::runtime::{Method, Technique};

/// Its share halves with each attempt that gains nothing, from the first of these to the second. With
/// more, its small gains starved the beams that would have halved a plan of the fifteen puzzle.
const SHARES: [f64; 2] = [1.0, 0.2];
/// Storing a successor and its edge, and passing it again, takes about this many operations more.
const OPERATIONS_PER_SUCCESSOR: usize = 20;

#[derive(Default)]
pub(super) struct Shortener {
    /// The cost of the last plan that it could not shorten, and how many times in a row.
    failures: Option<(u64, i32)>,
    /// Whether a neighbourhood has been the whole space.
    is_done: bool,
}

impl Shortener {
    fn failures_at(&self, cost: u64) -> i32 {
        self.failures.filter(|failures| failures.0 == cost).map_or(0, |failures| failures.1)
    }
}

impl Contestant for Shortener {
    fn prospect(&self, situation: &Situation<'_>) -> Prospect {
        let Some(plan) = situation.best.filter(|_| !self.is_done) else { return Prospect::Nothing };
        let failures = self.failures_at(situation.engine.model.cost_of(plan));
        Prospect::Share((SHARES[0] * 0.5_f64.powi(failures)).max(SHARES[1]))
    }

    fn attempt(&mut self, situation: &Situation<'_>, seconds: f64) -> Result<Attempt, Halt> {
        let &Situation { engine, start, best, space, watch, .. } = situation;
        let Some(best) = best else { return Ok(Attempt::Made { plan: None, seconds }) };
        let no_bounds = space.heuristic().emptied();
        let space = space.with_heuristic(&no_bounds);
        let price = Price::new(space, OPERATIONS_PER_SUCCESSOR);
        let found =
            plan_neighbourhood::search(&space, start, best, price.allowance(seconds), watch)?;
        let cost = engine.model.cost_of(best);
        // With no plan at all, it has not even got round the old one.
        if found.plan.is_some() {
            self.failures = Some((cost, self.failures_at(cost).saturating_add(1)));
        }
        self.is_done = found.is_exhaustive;
        let plan = found.plan.filter(|plan| engine.model.cost_of(plan) < cost);
        Ok(Attempt::Made { plan, seconds: price.seconds(found.work) })
    }

    fn method(&self) -> Method {
        Method::only(Technique::PlanNeighbourhood, "a search around that solution")
    }

    fn is_improver(&self) -> bool {
        true
    }
}
