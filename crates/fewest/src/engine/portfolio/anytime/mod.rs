//! The anytime search for one start: contestants take turns to improve on the best plan so far.
//!
//! Each attempt of a contestant may take twice as long as its last, and the time is shared by how well
//! each has done. Time is modelled from work, so the same runs give the same plan.
//!
//! It asks the engine to derive nothing, but reads whatever the engine has at hand. So it may run inside a proof's poll.

mod contestant;
mod permutations;
mod ranked;
mod shortener;

use contestant::{Attempt, Contestant, Prospect, Situation};

use crate::Limit;
use crate::engine::derivation::Engine;
use crate::engine::strategies::Plan;
use crate::engine::strategies::forward::Forward;
use crate::outcome::Halt;
use crate::runtime::{Method, Watch};

/// Enough for a narrow beam on most puzzles.
const SECONDS_OF_FIRST_ATTEMPT: f64 = 5e-4;
const GROWTH: f64 = 2.0;
/// An attempt that ends at once counts as this part of its allowance, so that every run comes to an end.
const LEAST_CHARGE: f64 = 1.0 / 16.0;
/// A contestant's share falls with this power of its best cost, so by half where that is 12% higher.
const SELECTIVITY: i32 = 6;
/// A poor contestant may do better with more time, or once the engine has stronger bounds.
const LEAST_SHARE: f64 = 1.0 / 12.0;
/// One that has no plan yet keeps this part of its share, as the first plan is often far from the best.
const SHARE_WITHOUT_PLAN: f64 = 0.5;

/// In the order in which they first run.
fn contestants() -> Vec<Box<dyn Contestant>> {
    let searches = permutations::all().into_iter().chain(ranked::all());
    searches.chain([Box::new(shortener::Shortener::default()) as _]).collect()
}

pub(crate) struct Anytime<'a> {
    engine: &'a Engine,
    start: &'a [u64],
    /// Empty until the first run, which most proofs never get to.
    entries: Vec<Entry>,
    best: Option<Incumbent>,
    /// Beside a proof, the seconds of all runs.
    granted: Option<f64>,
}

struct Incumbent {
    plan: Plan,
    cost: u64,
    method: Method,
}

struct Entry {
    contestant: Box<dyn Contestant>,
    /// The seconds of all its attempts.
    spent: f64,
    /// The seconds of its next attempt.
    allowance: f64,
    /// The cost of the best plan that it has found from nothing.
    record: Option<u64>,
    /// Whether it has run out of memory in this run, or is waiting for its tables.
    is_resting: bool,
}

impl<'a> Anytime<'a> {
    pub(crate) fn new(engine: &'a Engine, start: &'a [u64]) -> Self {
        Self { engine, start, entries: Vec::new(), best: None, granted: None }
    }

    /// One that makes tables of its own only as its runs earn them.
    pub(crate) fn beside_proof(engine: &'a Engine, start: &'a [u64]) -> Self {
        Self { granted: Some(0.0), ..Self::new(engine, start) }
    }

    pub(crate) fn best(&self) -> Option<&Plan> {
        self.best.as_ref().map(|best| &best.plan)
    }

    pub(super) fn upper_bound(&self) -> Option<u64> {
        self.best.as_ref().map(|best| best.cost)
    }

    /// How the best plan was found.
    pub(super) fn method(&self) -> Option<&Method> {
        self.best.as_ref().map(|best| &best.method)
    }

    /// Whether the best plan is proved shortest.
    pub(super) fn meets_bound(&self, watch: &Watch<'_>) -> bool {
        self.upper_bound().is_some_and(|cost| cost <= watch.lower_bound())
    }

    pub(super) fn is_proof_hopeless(&self) -> bool {
        self.entries.iter().any(|entry| entry.contestant.finds_proof_hopeless())
    }

    /// Searches for about this long, or until its plan meets the watch's lower bound. Returns whether
    /// it could have gone on. The best plan outlasts a stop.
    pub(crate) fn run(&mut self, seconds: f64, watch: &Watch<'_>) -> Result<bool, Halt> {
        watch.poll()?;
        self.granted = self.granted.map(|granted| granted + seconds);
        if self.entries.is_empty() {
            self.entries = contestants().into_iter().map(Entry::new).collect();
        }
        self.entries.iter_mut().for_each(|entry| entry.is_resting = false);
        self.engine.with_space_at_hand(self.start, |space| {
            let mut left = seconds;
            while left > 0.0 {
                let Some(index) = self.next(space, watch) else { return Ok(false) };
                // The last attempt overruns, so none is allowed more than the whole run.
                left -= self.attempt(index, seconds, space, watch)?;
            }
            Ok(true)
        })
    }

    /// The contestant that is furthest behind its share.
    fn next(&self, space: Forward<'_>, watch: &Watch<'_>) -> Option<usize> {
        if self.meets_bound(watch) {
            return None;
        }
        let Self { engine, start, granted, .. } = *self;
        let situation = Situation { engine, start, best: self.best(), space, granted, watch };
        let best_record = self.entries.iter().filter_map(|entry| entry.record).min();
        let due = |(index, entry): (usize, &Entry)| {
            Some(((entry.spent + entry.allowance) / entry.share(&situation, best_record)?, index))
        };
        let dues = self.entries.iter().enumerate().filter_map(due);
        dues.min_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, index)| index)
    }

    /// Returns the seconds that it took.
    fn attempt(
        &mut self,
        index: usize,
        most_seconds: f64,
        space: Forward<'_>,
        watch: &Watch<'_>,
    ) -> Result<f64, Halt> {
        let best = self.best.as_ref().map(|best| &best.plan);
        let Self { engine, start, granted, .. } = *self;
        let situation = Situation { engine, start, best, space, granted, watch };
        let entry = &mut self.entries[index];
        let allowance = entry.allowance.min(most_seconds);

        let (plan, seconds) = match entry.contestant.attempt(&situation, allowance) {
            Ok(Attempt::Made { plan, seconds }) => (plan, seconds),
            Ok(Attempt::Idle) => {
                entry.is_resting = true;
                return Ok(0.0);
            }
            Err(halt) if halt.is(Limit::Memory) => {
                entry.is_resting = true;
                (None, allowance)
            }
            Err(halt) => return Err(halt),
        };

        let seconds = seconds.max(LEAST_CHARGE * allowance);
        entry.spent += seconds;
        entry.allowance = if plan.is_some() && entry.contestant.is_improver() {
            allowance
        } else {
            GROWTH * allowance
        };
        if let Some(plan) = plan {
            self.offer(index, plan, watch);
        }
        Ok(seconds)
    }

    fn offer(&mut self, index: usize, plan: Plan, watch: &Watch<'_>) {
        let (cost, entry) = (self.engine.model.cost_of(&plan), &mut self.entries[index]);
        let (mut method, is_improver) = (entry.contestant.method(), entry.contestant.is_improver());
        if !is_improver {
            entry.record = Some(entry.record.map_or(cost, |record| record.min(cost)));
        }
        if self.upper_bound().is_some_and(|best| best <= cost) {
            return;
        }
        match self.best.take() {
            Some(earlier) if is_improver => method = earlier.method.followed_by(method),
            // A new plan may have faults that little work finds.
            _ => self.entries.iter_mut().for_each(Entry::begin_again_if_improver),
        }
        watch.note_solution(cost);
        self.best = Some(Incumbent { plan, cost, method });
    }
}

impl Entry {
    fn new(contestant: Box<dyn Contestant>) -> Self {
        let allowance = SECONDS_OF_FIRST_ATTEMPT;
        Self { contestant, spent: 0.0, allowance, record: None, is_resting: false }
    }

    /// Beside 1 for the contestant that does best. None if it has nothing to do.
    fn share(&self, situation: &Situation<'_>, best_record: Option<u64>) -> Option<f64> {
        let ratio = |own: u64, best: u64| (best as f64 + 1.0) / (own as f64 + 1.0);
        match (self.contestant.prospect(situation), self.record, best_record) {
            _ if self.is_resting => None,
            (Prospect::Nothing, ..) => None,
            (Prospect::Share(share), ..) => Some(share),
            (Prospect::ByRecord { at_first }, _, None) => Some(at_first),
            (Prospect::ByRecord { at_first }, None, Some(_)) => Some(SHARE_WITHOUT_PLAN * at_first),
            (Prospect::ByRecord { .. }, Some(own), Some(best)) => {
                Some(ratio(own, best).powi(SELECTIVITY).max(LEAST_SHARE))
            }
        }
    }

    fn begin_again_if_improver(&mut self) {
        if self.contestant.is_improver() {
            self.allowance = SECONDS_OF_FIRST_ATTEMPT;
        }
    }
}
