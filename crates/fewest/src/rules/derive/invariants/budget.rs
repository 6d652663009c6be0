//! Derives something once enough work is allowed for it.

use std::sync::{Mutex, MutexGuard, OnceLock, TryLockError};
use std::time::Duration;

use crate::Stopped;
use crate::runtime::Watch;

/// The unit of work is one entry of a table read and written.
const WORK_PER_SECOND: f64 = 1e9;
const WORK_PER_POLL: u64 = 1_000_000;

/// The work that one attempt may still do.
pub(super) struct Budget<'a> {
    left: u64,
    unpolled: u64,
    watch: &'a Watch<'a>,
}

/// Why an attempt ended early.
pub(super) enum Cut {
    Spent,
    /// It would take too much memory, however much work is allowed.
    TooLarge,
    Stopped(Stopped),
}

impl Budget<'_> {
    pub(super) fn spend(&mut self, work: usize) -> Result<(), Cut> {
        self.left = self.left.checked_sub(work as u64).ok_or(Cut::Spent)?;
        self.unpolled += work as u64;
        if self.unpolled >= WORK_PER_POLL {
            self.unpolled = 0;
            self.watch.poll().map_err(Cut::Stopped)?;
        }
        Ok(())
    }
}

#[derive(Debug)]
pub(super) struct Attempts<Fact> {
    /// None inside if there is no such fact.
    settled: OnceLock<Option<Fact>>,
    /// The most work that was not enough.
    too_little: Mutex<u64>,
}

impl<Fact> Default for Attempts<Fact> {
    fn default() -> Self {
        Self { settled: OnceLock::new(), too_little: Mutex::new(0) }
    }
}

impl<Fact> Attempts<Fact> {
    /// Each attempt begins afresh, but with at least twice the work, so the failed ones together cost
    /// no more than the last.
    pub(super) fn get(
        &self,
        seconds: f64,
        watch: &Watch<'_>,
        derive: impl FnOnce(&mut Budget<'_>) -> Result<Option<Fact>, Cut>,
    ) -> Result<Option<&Fact>, Stopped> {
        if let Some(settled) = self.settled.get() {
            return Ok(settled.as_ref());
        }
        let work = (seconds * WORK_PER_SECOND) as u64;
        let mut too_little = self.wait_for_turn(watch)?;
        if self.settled.get().is_none() && work / 2 >= *too_little {
            match derive(&mut Budget { left: work, unpolled: 0, watch }) {
                Ok(fact) => drop(self.settled.set(fact)),
                Err(Cut::TooLarge) => drop(self.settled.set(None)),
                Err(Cut::Spent) => *too_little = work,
                Err(Cut::Stopped(stopped)) => return Err(stopped),
            }
        }
        Ok(self.settled.get().and_then(Option::as_ref))
    }

    /// Waits for another thread's attempt, but not beyond this thread's own limits.
    fn wait_for_turn(&self, watch: &Watch<'_>) -> Result<MutexGuard<'_, u64>, Stopped> {
        loop {
            match self.too_little.try_lock() {
                Ok(guard) => return Ok(guard),
                Err(TryLockError::Poisoned(poisoned)) => return Ok(poisoned.into_inner()),
                Err(TryLockError::WouldBlock) => watch.poll()?,
            }
            std::thread::sleep(Duration::from_micros(50));
        }
    }
}
