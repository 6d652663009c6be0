//! Derives something once enough work is allowed for it.

use std::sync::{Mutex, OnceLock};

use crate::Stopped;
use crate::runtime::{Booking, Budget, Cut, Watch};

/// The unit of work is one entry of a table read and written.
const WORK_PER_SECOND: f64 = 1e9;

#[derive(Debug)]
pub(crate) struct Attempts<Fact> {
    /// None inside if there is no such fact.
    settled: OnceLock<Option<(Fact, Booking)>>,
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
    pub(crate) fn get(
        &self,
        seconds: f64,
        watch: &Watch<'_>,
        derive: impl FnOnce(&mut Budget<'_>) -> Result<Option<Fact>, Cut>,
    ) -> Result<Option<&Fact>, Stopped> {
        if let Some(settled) = self.settled.get() {
            return Ok(settled.as_ref().map(|(fact, _)| fact));
        }
        let work = (seconds * WORK_PER_SECOND) as u64;
        let mut too_little = watch.lock(&self.too_little)?;
        if self.settled.get().is_none() && work / 2 >= *too_little {
            let mut budget = Budget::new(work, watch);
            match derive(&mut budget) {
                Ok(fact) => drop(self.settled.set(fact.map(|fact| (fact, budget.into_booking())))),
                Err(Cut::TooLarge | Cut::NoMemory) => drop(self.settled.set(None)),
                Err(Cut::Spent) => *too_little = work,
                Err(Cut::Stopped(stopped)) => return Err(stopped),
            }
        }
        Ok(self.settled.get().and_then(|settled| Some(&settled.as_ref()?.0)))
    }
}
