//! One search's view of its limits: the running clock and the bounds so far.

use std::fmt;
use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use foldhash::fast::FixedState;

use super::memory::Booking;
use super::method::Method;
use super::threads::{ThreadBudget, try_lock};
use crate::{Answer, Count, Error, Event, Limit, Limits, Outcome, Solution, Stopped};

/// The [`Limits`] as one search sees them, for a [`Solver`](crate::Solver) of your own. It keeps the
/// clock and the lower bound, and each failure is the [`Stopped`] to return. Threads may share it.
///
/// ```
/// use fewest::{Limit, Limits, Stopped, Watch};
///
/// fn search(watch: &Watch<'_>) -> Result<(), Stopped> {
///     let _stack = watch.book(1 << 20)?;
///     for depth in 0.. {
///         watch.prove(depth)?;
///         watch.poll()?;
///         watch.count_nodes(1);
///     }
///     Ok(())
/// }
///
/// let stopped = search(&Watch::start(&Limits::new().with_max_moves(20))).unwrap_err();
/// assert_eq!((stopped.reason(), stopped.lower_bound().to_u64()), (Limit::Moves, Some(21)));
/// ```
#[derive(Debug)]
pub struct Watch<'a> {
    limits: &'a Limits,
    deadline: Option<Instant>,
    lower_bound: AtomicU64,
    upper_bound: AtomicU64,
    nodes: AtomicU64,
    side_search: Option<&'a dyn SideSearch>,
}

const NO_SOLUTION: u64 = u64::MAX;

/// A search that runs in turns inside another's [`Watch::poll`], which is the one place that all long
/// work passes. The thread that polls may hold any lock, so it must never wait for one.
pub(crate) trait SideSearch: Sync {
    /// Fails, from then on, once the other search is of no more use.
    fn take_turn_if_due(&self, watch: &Watch<'_>) -> Result<(), Stopped>;
}

impl fmt::Debug for dyn SideSearch + '_ {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("SideSearch")
    }
}

impl<'a> Watch<'a> {
    /// Starts the clock, unless the limits are [started](Limits::started) already.
    pub fn start(limits: &'a Limits) -> Self {
        Self {
            limits,
            deadline: limits.deadline(),
            lower_bound: 0.into(),
            upper_bound: NO_SOLUTION.into(),
            nodes: 0.into(),
            side_search: None,
        }
    }

    pub(crate) fn with_side_search(self, search: &'a dyn SideSearch) -> Self {
        Self { side_search: Some(search), ..self }
    }

    /// A watch that never stops, for work that is part of loading a puzzle.
    pub(crate) fn unlimited() -> &'static Watch<'static> {
        static LIMITS: LazyLock<Limits> = LazyLock::new(Limits::new);
        static WATCH: LazyLock<Watch<'_>> = LazyLock::new(|| Watch::start(&LIMITS));
        &WATCH
    }

    /// Its limits with its clock, for work that outlives the borrow.
    pub(crate) fn limits(&self) -> Limits {
        self.limits.with_deadline(self.deadline)
    }

    /// Fails once the time is up or the work is cancelled. Call it every few milliseconds.
    pub fn poll(&self) -> Result<(), Stopped> {
        if let Some(search) = self.side_search {
            search.take_turn_if_due(self)?;
        }
        if self.limits.cancel.is_cancelled() {
            Err(self.stopped(Limit::Interrupt))
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(self.stopped(Limit::Time))
        } else {
            Ok(())
        }
    }

    /// Waits for another thread's long work, but not beyond this thread's own limits.
    pub(crate) fn lock<'b, T>(&self, mutex: &'b Mutex<T>) -> Result<MutexGuard<'b, T>, Stopped> {
        loop {
            if let Some(guard) = try_lock(mutex) {
                return Ok(guard);
            }
            self.poll()?;
            std::thread::sleep(Duration::from_micros(50));
        }
    }

    /// Records that no solution is shorter than `bound`, and fails if that is beyond the limit.
    pub fn prove(&self, bound: u64) -> Result<(), Stopped> {
        self.lower_bound.fetch_max(bound, Relaxed);
        if bound > self.limits.max_moves { Err(self.stopped(Limit::Moves)) } else { Ok(()) }
    }

    /// [`prove`](Self::prove) for a length that came from a formula and may be huge.
    pub(crate) fn admit(&self, length: &Count) -> Result<(), Stopped> {
        if length.saturating_u64() > self.limits.max_moves {
            return Err(Stopped::new(Limit::Moves, length.clone()));
        }
        Ok(())
    }

    /// The outcome of a search whose best solution is `best`: solved if that meets the bound that was
    /// proved, and otherwise unproved, or stopped if it is also beyond the limit on moves.
    /// A solution below the bound is an error, because the proof must be wrong.
    pub fn conclude<Move: Clone + 'static>(&self, best: Solution<Move>) -> Answer<Solution<Move>> {
        self.require_consistent(best.distance())?;
        let lower_bound = self.lower_bound();
        if *best.distance() == lower_bound {
            return Ok(self
                .prove(lower_bound)
                .map_or_else(Outcome::Stopped, |()| Outcome::Solved(best)));
        }
        if best.distance().saturating_u64() <= self.max_moves() {
            return Ok(Outcome::unproved(best, lower_bound));
        }
        // The limit on moves is the reason only where it is proved that more are needed.
        let stopped = self.prove(lower_bound).and_then(|()| self.poll()).err();
        let detail = format!(
            "the best solution found takes {}, which is more than allowed",
            best.distance()
        );
        Ok(Outcome::Stopped(stopped.unwrap_or_else(|| self.stopped(Limit::Effort)).because(detail)))
    }

    /// Fails if a solution of this length or cost contradicts the bound that was proved.
    pub(crate) fn require_consistent(&self, distance: &Count) -> Result<(), Error> {
        let bound = self.lower_bound();
        if distance.saturating_u64() >= bound {
            return Ok(());
        }
        Err(Error::internal(&format!(
            "a solution of {distance} is below the lower bound of {bound}, so an estimate exceeds the distance left"
        )))
    }

    /// The greatest bound that was proved.
    pub fn lower_bound(&self) -> u64 {
        self.lower_bound.load(Relaxed)
    }

    /// Records that there is a solution of this length or cost.
    pub(crate) fn note_solution(&self, cost: u64) {
        self.upper_bound.fetch_min(cost, Relaxed);
    }

    pub(crate) fn upper_bound(&self) -> Option<u64> {
        Some(self.upper_bound.load(Relaxed)).filter(|&bound| bound != NO_SOLUTION)
    }

    pub(crate) fn max_moves(&self) -> u64 {
        self.limits.max_moves
    }

    pub(crate) fn max_states(&self) -> u64 {
        self.limits.max_states
    }

    /// A stop at `limit`, with the bound that was proved.
    pub fn stopped(&self, limit: Limit) -> Stopped {
        Stopped::new(limit, self.lower_bound())
    }

    /// How long the search may go on, if there is a time limit.
    pub fn time_left(&self) -> Option<Duration> {
        self.deadline
            .filter(|_| self.limits.shows_time_left)
            .map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// Whether work that should take `seconds` has time to finish, with a margin for slow machines.
    pub(crate) fn has_time_for(&self, seconds: f64) -> bool {
        self.time_left().is_none_or(|left| left.as_secs_f64() > 2.0 * seconds)
    }

    /// How many more bytes can be booked.
    pub fn memory_left(&self) -> u64 {
        self.limits.memory.available()
    }

    /// Counts `bytes` against the memory limit until the booking is dropped, or fails if they do not fit.
    pub fn book(&self, bytes: u64) -> Result<Booking, Stopped> {
        let mut booking = self.empty_booking();
        self.rebook(&mut booking, bytes)?;
        Ok(booking)
    }

    pub(crate) fn empty_booking(&self) -> Booking {
        Booking::empty(&self.limits.memory)
    }

    /// Makes a booking at least `bytes` large.
    pub(crate) fn rebook(&self, booking: &mut Booking, bytes: u64) -> Result<(), Stopped> {
        if bytes <= booking.bytes() || booking.resize(bytes) {
            Ok(())
        } else {
            Err(self.stopped(Limit::Memory))
        }
    }

    pub(crate) fn thread_budget(&self) -> &'a ThreadBudget {
        &self.limits.thread_budget
    }

    /// Adds to [`Limits::nodes`].
    pub fn count_nodes(&self, nodes: u64) {
        self.nodes.fetch_add(nodes, Relaxed);
        self.limits.nodes.fetch_add(nodes, Relaxed);
    }

    /// The nodes that were counted on this watch alone.
    pub(crate) fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// Passes an event to the observer.
    pub fn tell(&self, event: Event<'_>) {
        if let Some(observer) = &self.limits.observer {
            (observer.tell)(event);
        }
    }

    /// Tells a method that has only a description. It is cheap enough to call for each start.
    pub(crate) fn tell_method(&self, description: &str) {
        match &self.limits.method_record {
            Some(_) => self.tell_techniques(&description.into()),
            None => self.describe_method(description),
        }
    }

    /// Tells a method with the techniques that it used and refused.
    pub(crate) fn tell_techniques(&self, method: &Method) {
        if let Some(record) = &self.limits.method_record {
            record.add(method);
        }
        self.describe_method(&method.description);
    }

    /// Tells the observer, unless this is the description that it was told last.
    fn describe_method(&self, method: &str) {
        let Some(observer) = &self.limits.observer else { return };
        let hash = FixedState::default().hash_one(method);
        // Reading first keeps the threads of a batch from fighting over the cache line.
        if observer.method.load(Relaxed) != hash && observer.method.swap(hash, Relaxed) != hash {
            (observer.tell)(Event::Method(method));
        }
    }

    /// Tells the observer both bounds, and how much of the work on the next is done.
    pub fn tell_searching(&self, fraction: f64) {
        let (lower_bound, upper_bound) = (self.lower_bound(), self.upper_bound());
        self.tell(Event::Searching { lower_bound, upper_bound, fraction });
    }
}

/// Counts the nodes of a plain search loop, and polls and reports once in a while.
pub(crate) struct Ticker<'a> {
    watch: &'a Watch<'a>,
    unreported: u64,
    effort: u64,
    is_silent: bool,
}

impl<'a> Ticker<'a> {
    /// Often enough for rules that take 10 microseconds a move, and rare enough to cost nothing.
    const EFFORT_PER_POLL: u64 = 2048;

    pub(crate) fn new(watch: &'a Watch<'a>) -> Self {
        Self { watch, unreported: 0, effort: 0, is_silent: false }
    }

    /// A ticker that only polls, for work that does its own counting and reporting.
    pub(crate) fn silent(watch: &'a Watch<'a>) -> Self {
        Self { watch, unreported: 0, effort: 0, is_silent: true }
    }

    /// Counts a node that had this many successors.
    #[inline]
    pub(crate) fn tick(&mut self, successors: usize) -> Result<(), Stopped> {
        self.unreported += u64::from(!self.is_silent);
        self.effort += 1 + successors as u64;
        if self.effort < Self::EFFORT_PER_POLL {
            return Ok(());
        }
        self.effort = 0;
        if !self.is_silent {
            self.watch.count_nodes(std::mem::take(&mut self.unreported));
            self.watch.tell_searching(0.0);
        }
        self.watch.poll()
    }
}

impl Drop for Ticker<'_> {
    fn drop(&mut self) {
        self.watch.count_nodes(self.unreported);
    }
}
