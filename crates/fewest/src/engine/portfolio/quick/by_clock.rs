//! A quick search under a time limit: a proof runs as usual, and the anytime search takes turns in its
//! polls. So the shares hold however wrong the model of its work is, except while a contestant makes tables.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use crate::engine::portfolio::{Anytime, Portfolio};
use crate::engine::strategies::Plan;
use crate::outcome::Halt;
use crate::runtime::{SideSearch, Watch, lock};
use crate::{Limit, Stopped};

/// The anytime search gets this part of the time.
const SHARE: f64 = 0.6;
/// It gets this part once so many seconds have left the upper bound so many times the lower one. The proof
/// is then unlikely to end.
const SHARE_IF_FAR_APART: f64 = 0.9;
const FAR_APART: (f64, u64) = (0.5, 5);
/// A turn is this part of the time so far, which leaves room for a beam twice as wide as the last.
const TURN: f64 = 0.4;
const SECONDS_OF_FIRST_TURN: f64 = 0.01;

impl Portfolio<'_> {
    /// Gives the solution if the proof has found it.
    pub(super) fn share_by_clock(self, anytime: &mut Anytime<'_>) -> Result<Option<Plan>, Halt> {
        let turns =
            Turns { anytime, portfolio: self, began: Instant::now(), seconds: 0.0, end: None };
        let side = SharedTurns { turns: Mutex::new(turns), has_ended: false.into() };
        let limits = self.watch.limits();
        let watch = &Watch::start(&limits).with_side_search(&side);
        let proof = || {
            watch.prove(self.watch.lower_bound())?;
            watch.poll()?;
            Portfolio { watch, ..self }.shortest()
        };
        let (proved, mut turns) = (proof(), lock(&side.turns));
        self.watch.prove(watch.lower_bound())?;
        match proved {
            Err(halt) if halt.is(Limit::Memory) => {
                while turns.take()? {}
                Err(halt)
            }
            Err(halt @ Halt::Stopped(_)) => Err(turns.end.take().unwrap_or(halt)),
            proved => proved.map(Some),
        }
    }
}

struct Turns<'a, 'b> {
    anytime: &'a mut Anytime<'b>,
    /// With the watch of the whole quick search, whose polls take no turns.
    portfolio: Portfolio<'a>,
    began: Instant,
    /// Of all turns.
    seconds: f64,
    /// What has ended the anytime search, and with it the proof.
    end: Option<Halt>,
}

impl Turns<'_, '_> {
    /// Returns whether the anytime search could have gone on.
    fn take(&mut self) -> Result<bool, Halt> {
        let before = self.began.elapsed().as_secs_f64();
        let seconds = (TURN * before).max(SECONDS_OF_FIRST_TURN);
        let can_go_on = self.portfolio.run_anytime(self.anytime, seconds)?;
        // One that has nothing to do is not asked again at once.
        let taken = self.began.elapsed().as_secs_f64() - before;
        self.seconds += if can_go_on { taken } else { taken.max(seconds) };
        Ok(can_go_on)
    }

    fn take_if_due(&mut self) -> Result<(), Halt> {
        let (now, lower_bound) =
            (self.began.elapsed().as_secs_f64(), self.portfolio.watch.lower_bound());
        let is_far =
            |upper_bound: u64| now > FAR_APART.0 && upper_bound / FAR_APART.1 >= lower_bound;
        let share =
            if self.anytime.upper_bound().is_some_and(is_far) { SHARE_IF_FAR_APART } else { SHARE };
        if self.seconds <= share * now {
            self.take()?;
        }
        Ok(())
    }
}

struct SharedTurns<'a, 'b> {
    turns: Mutex<Turns<'a, 'b>>,
    /// Work that is cut short polls again to learn why, so a stop must last even while the lock is taken.
    has_ended: AtomicBool,
}

impl SideSearch for SharedTurns<'_, '_> {
    fn take_turn_if_due(&self, proof: &Watch<'_>) -> Result<(), Stopped> {
        if self.has_ended.load(Relaxed) {
            return Err(proof.stopped(Limit::Effort));
        }
        let Ok(mut turns) = self.turns.try_lock() else { return Ok(()) };
        let watch = turns.portfolio.watch;
        let _ = watch.prove(proof.lower_bound());
        if turns.end.is_none() {
            turns.end = turns.take_if_due().err();
        }
        turns.anytime.upper_bound().inspect(|&cost| proof.note_solution(cost));
        if turns.end.is_some() || turns.anytime.meets_bound(watch) {
            self.has_ended.store(true, Relaxed);
            return Err(proof.stopped(Limit::Effort));
        }
        Ok(())
    }
}
