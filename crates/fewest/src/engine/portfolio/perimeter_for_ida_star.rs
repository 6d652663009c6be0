//! When IDA* earns a wider perimeter.
//!
//! Each layer of the perimeter takes one layer off every later iteration, but only where the heuristic
//! says less than the radius. A pattern database of the same price would say more, so this is for
//! puzzles that have none.

use super::Portfolio;
use crate::engine::facts::DerivedFacts;
use crate::engine::heuristics::Scratch;
use crate::outcome::Halt;

/// About what the perimeter takes for each predecessor, once it has outgrown the processor's caches.
const SECONDS_PER_PREDECESSOR: f64 = 1.5e-7;
/// The radius must be able to exceed the start's estimate by this many moves.
const LEAST_LEAD: f64 = 2.0;

impl Portfolio<'_> {
    /// Grows the perimeter after an iteration that took `seconds`, by each layer with which it costs no
    /// more than the next iteration would without. A part of a layer would save nothing.
    pub(in crate::engine) fn widen_perimeter(
        self,
        facts: &DerivedFacts,
        branching: f64,
        seconds: f64,
    ) -> Result<(), Halt> {
        let moves = |cost: u64| cost as f64 / facts.task.least_cost as f64;
        let growing = || {
            let exact = facts.exact_distances();
            let exact = exact.as_ref().filter(|exact| exact.can_grow())?;
            Some((moves(exact.radius()?), exact.work(), exact.work_to_widen()))
        };
        let Some((first_radius, ..)) = growing() else { return Ok(()) };
        let held = facts.schedule.held();
        let estimate = facts.heuristic(held.tier()).estimate(self.start, &mut Scratch::default());
        let next_iteration = seconds * branching / SECONDS_PER_PREDECESSOR;
        if next_iteration.log(branching) + 1.0 < moves(estimate) + LEAST_LEAD {
            return Ok(());
        }
        let layers_saved = |radius: f64| (radius - first_radius.max(moves(estimate))).max(0.0);
        while let Some((radius, work, more)) = growing()
            && (work + more) as f64 <= next_iteration / branching.powf(layers_saved(radius))
        {
            facts.grow_exact_distances(self.start, more, self.watch)?;
            // At a limit the perimeter ends its growth in good order, and reports nothing.
            self.watch.poll()?;
        }
        Ok(())
    }
}
