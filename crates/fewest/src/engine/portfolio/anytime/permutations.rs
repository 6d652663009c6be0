//! The two contestants for permutation puzzles: a stabiliser chain, which has a plan for every solvable
//! start, and a chain of subgroups, which has short ones.
//!
//! Their tables serve a whole batch, so the time for those is charged to no start. Beside a proof, they are
//! made only as its share of the time earns them.

use std::f64::consts::LN_10;
use std::ops::RangeInclusive;
use std::time::Duration;

use super::contestant::{Attempt, Contestant, Prospect, Situation};
use crate::engine::strategies::factorisation::{
    Found, Problem, Readiness, StagedAttempt, has_free_moves,
};
use crate::outcome::Halt;
use crate::runtime::{Method, Technique, Watch};

const WORK_PER_SECOND: f64 = 1e9;
/// While one of them has the best plan, no other contestant is likely to come near it.
const SHARE_OF_LEADER: f64 = 8.0;
/// Beside a proof, tables may take this many times what it has granted, since they are made only once.
const CREDIT: f64 = 2.0;
/// They are made only while this much memory is left, so that the proof does not miss what they take.
const BYTES_LEFT_FOR_TRANSVERSALS: u64 = 16 << 20;
const BYTES_LEFT_FOR_STAGES: u64 = 256 << 20;

pub(super) fn all() -> [Box<dyn Contestant>; 2] {
    [Box::<ByTransversals>::default(), Box::<ByStages>::default()]
}

/// What each keeps of its start.
#[derive(Default)]
struct Progress {
    problem: Option<Problem>,
    /// The cost of its best plan, and the letters of that.
    record: Option<(u64, usize)>,
    is_done: bool,
}

impl Progress {
    fn prospect(&self, situation: &Situation<'_>, at_first: f64) -> Prospect {
        let best = situation.best.map(|plan| situation.engine.model.cost_of(plan));
        match self.record {
            _ if self.is_done || !has_free_moves(situation.space.generator()) => Prospect::Nothing,
            Some((cost, _)) if Some(cost) == best => Prospect::Share(SHARE_OF_LEADER),
            _ => Prospect::ByRecord { at_first },
        }
    }

    fn problem(&mut self, situation: &Situation<'_>) -> Result<Option<&Problem>, Halt> {
        let &Situation { engine, start, space, watch, .. } = situation;
        if self.problem.is_none() {
            let earned = earned_work(situation, BYTES_LEFT_FOR_TRANSVERSALS);
            match engine.factorisers().get(&space.task().generator, start, earned, watch)? {
                Readiness::Ready(factoriser) => {
                    // It stays so if the start is unsolvable.
                    self.is_done = true;
                    self.problem = factoriser.problem(start, watch)?;
                    self.is_done = self.problem.is_none();
                }
                Readiness::NotYet => {}
                Readiness::Never => self.is_done = true,
            }
        }
        Ok(self.problem.as_ref())
    }

    fn note(&mut self, situation: &Situation<'_>, Found { letters, plan, work }: Found) -> Attempt {
        let cost = plan.as_ref().map(|plan| situation.engine.model.cost_of(plan));
        self.record = self.record.into_iter().chain(cost.zip(letters)).min();
        // The goal asks for more than the pieces show, and other words would meet it only by chance.
        self.is_done = letters.is_some() && plan.is_none();
        Attempt::Made { plan, seconds: work as f64 / WORK_PER_SECOND }
    }
}

/// The work that may go into tables, if the search runs beside a proof.
fn earned_work(situation: &Situation<'_>, bytes_left: u64) -> Option<u64> {
    let has_room = situation.watch.memory_left() >= bytes_left;
    situation
        .granted
        .map(|seconds| if has_room { (CREDIT * seconds * WORK_PER_SECOND) as u64 } else { 0 })
}

#[derive(Default)]
struct ByTransversals {
    progress: Progress,
}

impl Contestant for ByTransversals {
    fn prospect(&self, situation: &Situation<'_>) -> Prospect {
        // More than the stages have, so that there is a plan before their tables are made.
        self.progress.prospect(situation, 4.0 * SHARE_OF_LEADER)
    }

    fn attempt(&mut self, situation: &Situation<'_>, seconds: f64) -> Result<Attempt, Halt> {
        /// So that there is a fair plan before the tables of the stages are made.
        const LEAST_WORK: u64 = 3_000_000;
        /// The second table takes about a second, so only attempts of this length repay it.
        const SECONDS_FOR_SECOND_TABLE: f64 = 0.03;
        let Some(problem) = self.progress.problem(situation)? else { return Ok(Attempt::Idle) };
        let work = LEAST_WORK.max((seconds * WORK_PER_SECOND) as u64);
        let wants_second_table = situation.granted.is_none() && seconds >= SECONDS_FOR_SECOND_TABLE;
        let found = problem.by_transversals(work, wants_second_table, situation.watch)?;
        Ok(self.progress.note(situation, found))
    }

    fn method(&self) -> Method {
        Method::only(Technique::StabiliserChain, "a beam search through a stabiliser chain")
    }
}

#[derive(Default)]
struct ByStages {
    progress: Progress,
    attempts: u32,
    work: u64,
    /// Under a time limit, the time that was left at its first attempt.
    time_at_first: Option<Duration>,
}

impl ByStages {
    /// Making the stages may take the rest of a time limit, so an easy start first gets a moment to end.
    fn is_too_early(&mut self, watch: &Watch<'_>) -> bool {
        const LONGEST_WAIT: Duration = Duration::from_millis(100);
        let Some(left) = watch.time_left() else { return false };
        let at_first = *self.time_at_first.get_or_insert(left);
        at_first.saturating_sub(left) < LONGEST_WAIT.min(at_first / 10)
    }
}

/// The lengths near the counting bound. Nearly all states need at least the first, so little is left to gain
/// from one that has at most the second.
fn typical_lengths(problem: &Problem) -> RangeInclusive<usize> {
    let (_, least) = problem.counting_bound();
    (0.9 * least) as usize..=(1.25 * least) as usize
}

impl Contestant for ByStages {
    fn prospect(&self, situation: &Situation<'_>) -> Prospect {
        self.progress.prospect(situation, 2.0 * SHARE_OF_LEADER)
    }

    fn attempt(&mut self, situation: &Situation<'_>, seconds: f64) -> Result<Attempt, Halt> {
        /// Less seldom gets through the stages.
        const LEAST_WORK: u64 = 20_000_000;
        let (watch, record) = (situation.watch, self.progress.record);
        let earned = earned_work(situation, BYTES_LEFT_FOR_STAGES);
        let earned = earned.or(self.is_too_early(watch).then_some(0));
        let Some(problem) = self.progress.problem(situation)? else { return Ok(Attempt::Idle) };
        let chain = match problem.chain(earned, watch)? {
            Readiness::Ready(chain) => chain,
            Readiness::NotYet => return Ok(Attempt::Idle),
            Readiness::Never => {
                self.progress.is_done = true;
                return Ok(Attempt::Idle);
            }
        };
        watch.prove(problem.lower_bound(&chain))?;
        // Until it has a plan, each attempt is larger than the last.
        let least = if record.is_none() { 2 * self.work } else { self.work };
        self.work = ((seconds * WORK_PER_SECOND) as u64).max(least).clamp(LEAST_WORK, u64::MAX / 4);
        self.attempts += 1;
        let bound = record.map_or(usize::MAX, |record| record.1);
        let wanted = record.map_or_else(|| *typical_lengths(problem).end(), |_| bound);
        let attempt = StagedAttempt { work: self.work, bound, wanted, seed: self.attempts };
        let found = problem.by_stages(&chain, attempt, watch)?;
        Ok(self.progress.note(situation, found))
    }

    fn method(&self) -> Method {
        Method::only(Technique::SubgroupChain, "a search in stages, through a chain of subgroups")
    }

    /// Where the group is vast and the plan has a typical length, the start is like a random one.
    fn finds_proof_hopeless(&self) -> bool {
        const DIGITS_OF_VAST_GROUP: f64 = 18.0;
        let Progress { problem: Some(problem), record: Some((_, letters)), .. } = &self.progress
        else {
            return false;
        };
        problem.counting_bound().0 > DIGITS_OF_VAST_GROUP * LN_10
            && typical_lengths(problem).contains(letters)
    }
}
