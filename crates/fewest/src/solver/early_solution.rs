//! Gives a small share of a long proof's time to a search for any solution, so that a stop has one.
//!
//! The turns follow the clock, as a stop does. They run inside the proof's polls and count no nodes,
//! and the proof never reads what they find. So its answer and its node count stay the same.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use crate::outcome::Halt;
use crate::runtime::{SideSearch, Watch, lock};
use crate::{Answer, Limit, Limits, Outcome, Solution, Stopped};

/// A proof that ends sooner pays nothing. After that, a turn comes whenever its time has doubled.
const SECONDS_BEFORE_FIRST_TURN: f64 = 0.3;
/// Under a time limit, the last turn comes this far through it, which leaves room for an overrun.
const LAST_TURN: f64 = 0.75;
/// The search gets this share at first. Beyond so many seconds its time grows as a square root, to
/// about 2 s of a minute and 20 s of an hour.
const SHARE: f64 = 0.1;
const SECONDS_OF_FULL_SHARE: f64 = 10.0;
/// A proof that runs out of memory at once has earned nothing, and gets this long.
const SECONDS_AFTER_STOP: f64 = 0.05;
/// An easy start polls a few times in some microseconds, where reading the clock would show.
const POLLS_WITHOUT_CLOCK: u32 = 16;

/// Runs `proof` with a watch in whose polls `search` takes turns, and adds the best solution to a stop.
///
/// `search` is told about how many seconds to take, and an overrun is taken from its later turns. See
/// [`SideSearch`] for what it must not do.
pub(crate) fn with_early_solution<Move: Clone + Send + Sync + 'static, T>(
    limits: &Limits,
    mut search: impl FnMut(f64, &Watch<'_>) -> Found<Move> + Send,
    proof: impl FnOnce(&Watch<'_>) -> Answer<T>,
) -> Answer<T> {
    let watch = Watch::start(limits);
    if !limits.wants_early_solution {
        return proof(&watch);
    }
    let early = EarlySolution::new(&mut search, &watch);
    let watch = watch.with_side_search(&early);
    Ok(match proof(&watch)? {
        Outcome::Stopped(stopped) if stopped.reason() != Limit::Moves => {
            Outcome::Stopped(match early.after_stop(&watch) {
                Some(best) => {
                    watch.require_consistent(best.distance())?;
                    stopped.with_best(best)
                }
                None => stopped,
            })
        }
        outcome => outcome,
    })
}

type Found<Move> = Result<Option<Solution<Move>>, Halt>;
type Search<'a, Move> = dyn FnMut(f64, &Watch<'_>) -> Found<Move> + Send + 'a;

struct EarlySolution<'a, Move> {
    began: Instant,
    schedule: Schedule,
    polls: AtomicU32,
    /// The bits of the seconds at which the next turn comes.
    due: AtomicU64,
    turns: Mutex<Turns<'a, Move>>,
}

struct Turns<'a, Move> {
    search: &'a mut Search<'a, Move>,
    seconds: f64,
    best: Option<Solution<Move>>,
}

impl<'a, Move: Clone + 'static> EarlySolution<'a, Move> {
    fn new(search: &'a mut Search<'a, Move>, watch: &Watch<'_>) -> Self {
        let limit = watch.time_left().map_or(f64::INFINITY, |left| left.as_secs_f64());
        let schedule = Schedule { limit };
        Self {
            began: Instant::now(),
            schedule,
            polls: 0.into(),
            due: schedule.turn_after(0.0).to_bits().into(),
            turns: Mutex::new(Turns { search, seconds: 0.0, best: None }),
        }
    }

    /// Even when the time is up, a puzzle may have a solution that needs no search.
    fn after_stop(&self, watch: &Watch<'_>) -> Option<Solution<Move>> {
        let mut turns = lock(&self.turns);
        if turns.best.is_none() {
            turns.take(SECONDS_AFTER_STOP, watch);
        }
        turns.best.take().filter(|best| best.distance().saturating_u64() <= watch.max_moves())
    }
}

impl<Move: Clone + Send + 'static> SideSearch for EarlySolution<'_, Move> {
    fn take_turn_if_due(&self, watch: &Watch<'_>) -> Result<(), Stopped> {
        let polls = self.polls.load(Relaxed);
        if polls < POLLS_WITHOUT_CLOCK {
            self.polls.store(polls + 1, Relaxed);
            return Ok(());
        }
        let now = self.began.elapsed().as_secs_f64();
        if now >= f64::from_bits(self.due.load(Relaxed))
            && let Ok(mut turns) = self.turns.try_lock()
        {
            self.due.store(self.schedule.turn_after(now).to_bits(), Relaxed);
            let seconds = self.schedule.earned(now) - turns.seconds;
            if seconds > 0.0 && watch.upper_bound() != Some(watch.lower_bound()) {
                turns.take(seconds, watch);
            }
        }
        Ok(())
    }
}

impl<Move: Clone + 'static> Turns<'_, Move> {
    /// Whatever ends a turn early is for the proof to find and to report.
    fn take(&mut self, seconds: f64, proof: &Watch<'_>) {
        let (began, limits) = (Instant::now(), proof.limits().for_side_search());
        let watch = Watch::start(&limits);
        let _ = watch.prove(proof.lower_bound());
        if let Ok(Some(found)) = (self.search)(seconds, &watch)
            && self.best.as_ref().is_none_or(|best| found.distance() < best.distance())
        {
            proof.note_solution(found.distance().saturating_u64());
            self.best = Some(found);
        }
        self.seconds += began.elapsed().as_secs_f64();
    }
}

/// When the turns come and how long they are, in seconds from the beginning of a proof.
#[derive(Clone, Copy)]
struct Schedule {
    limit: f64,
}

impl Schedule {
    fn turn_after(self, now: f64) -> f64 {
        let last = LAST_TURN * self.limit;
        if now >= last {
            f64::INFINITY
        } else {
            (2.0 * now).max(SECONDS_BEFORE_FIRST_TURN).min(last)
        }
    }

    /// What all turns may have taken after one that begins `now`. The last has the whole limit's share.
    fn earned(self, now: f64) -> f64 {
        let seconds = if now >= LAST_TURN * self.limit { self.limit } else { now };
        SHARE * seconds / (1.0 + seconds / SECONDS_OF_FULL_SHARE).sqrt()
    }
}

#[cfg(test)]
mod tests {
    use std::iter::successors;

    use super::Schedule;

    fn turns(limit: f64) -> impl Iterator<Item = (f64, f64)> {
        let schedule = Schedule { limit };
        let times = successors(Some(0.0), move |&now| Some(schedule.turn_after(now))).skip(1);
        times.take_while(|&now| now < 1e5).map(move |now| (now, schedule.earned(now)))
    }

    #[test]
    fn the_share_begins_late_and_falls() {
        let shares = Vec::from_iter(turns(f64::INFINITY).map(|(now, earned)| earned / now));
        assert!(turns(f64::INFINITY).all(|(now, _)| now >= 0.2));
        assert!(shares[0] <= 0.1 && shares.is_sorted_by(|earlier, later| earlier > later));
        assert!(shares[shares.len() - 1] < 0.01);
    }

    #[test]
    fn the_last_turn_ends_before_any_time_limit() {
        for limit in [0.01, 0.3, 1.0, 4.0, 3600.0] {
            let (now, earned) = turns(limit).last().unwrap();
            assert!(now > limit / 2.0 && now + 2.0 * earned < limit && earned <= limit / 10.0);
        }
    }
}
