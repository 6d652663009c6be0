//! The work and the memory that one derivation may take. Spending work also polls the clock.

use super::{Booking, Watch};
use crate::Stopped;

/// A unit of work takes between one and some tens of nanoseconds.
const WORK_PER_POLL: u64 = 100_000;
/// Memory is booked this far ahead, so that threads seldom meet at the account.
const BYTES_AHEAD: u64 = 1 << 14;

/// A derivation that is cut short gives no fact, or a weaker one. Whoever keeps its result must poll
/// first, so that one start's time limit does not weaken the facts for the next.
pub(crate) struct Budget<'a> {
    work: u64,
    left: u64,
    unpolled: u64,
    allocated: u64,
    booking: Booking,
    watch: &'a Watch<'a>,
}

/// Why a derivation ended early.
pub(crate) enum Cut {
    Spent,
    /// It is too large, however much work is allowed.
    TooLarge,
    /// The memory limit has no room for it now.
    NoMemory,
    Stopped(Stopped),
}

impl<'a> Budget<'a> {
    pub(crate) fn new(work: u64, watch: &'a Watch<'a>) -> Self {
        Self { work, left: work, unpolled: 0, allocated: 0, booking: watch.empty_booking(), watch }
    }

    /// For a derivation whose size is bounded in another way.
    pub(crate) fn of_any_work(watch: &'a Watch<'a>) -> Self {
        Self::new(u64::MAX, watch)
    }

    /// Once it has failed, it always does.
    #[inline]
    pub(crate) fn spend(&mut self, work: usize) -> Result<(), Cut> {
        let Some(left) = self.left.checked_sub(work as u64).filter(|_| !self.is_spent()) else {
            return self.end(Cut::Spent);
        };
        (self.left, self.unpolled) = (left, self.unpolled.saturating_add(work as u64));
        if self.unpolled < WORK_PER_POLL {
            return Ok(());
        }
        self.unpolled = 0;
        self.watch.poll().or_else(|stopped| self.end(Cut::Stopped(stopped)))
    }

    /// Books this many more bytes, until the budget or its [booking](Self::into_booking) is dropped.
    #[inline]
    pub(crate) fn allocate(&mut self, bytes: usize) -> Result<(), Cut> {
        self.allocated = self.allocated.saturating_add(bytes as u64);
        if self.allocated <= self.booking.bytes()
            || self.booking.resize(self.allocated.saturating_add(BYTES_AHEAD))
        {
            return Ok(());
        }
        self.end(Cut::NoMemory)
    }

    /// Runs a part of the work, and releases the memory that it books.
    pub(crate) fn apart<T>(
        &mut self,
        part: impl FnOnce(&mut Self) -> Result<T, Cut>,
    ) -> Result<T, Cut> {
        self.within(self.left, part)?.ok_or(Cut::Spent)
    }

    /// The same for a part that is given up without harm if it takes more than `most`.
    pub(crate) fn within<T>(
        &mut self,
        most: u64,
        part: impl FnOnce(&mut Self) -> Result<T, Cut>,
    ) -> Result<Option<T>, Cut> {
        let mut inner = Self::new(most, self.watch);
        let result = match part(&mut inner) {
            Err(Cut::Spent) => None,
            result => Some(result?),
        };
        self.spend(inner.spent().try_into().unwrap_or(usize::MAX)).map(|()| result)
    }

    pub(crate) fn watch(&self) -> &'a Watch<'a> {
        self.watch
    }

    pub(crate) fn spent(&self) -> u64 {
        self.work - self.left
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.left == 0
    }

    /// The memory that was allocated, for a fact that keeps it.
    pub(crate) fn into_booking(self) -> Booking {
        self.booking
    }

    /// The memory that a fact keeps, which must be no more than was allocated.
    pub(crate) fn keep(mut self, bytes: usize) -> Booking {
        let _ = self.booking.resize(self.booking.bytes().min(bytes as u64));
        self.booking
    }

    #[cold]
    fn end(&mut self, cut: Cut) -> Result<(), Cut> {
        self.left = 0;
        Err(cut)
    }
}
