//! Shares one budget of threads between a batch and the long searches inside it.
//!
//! Long work is a sequence of independent pieces. The calling thread takes them in order, and
//! before each it spawns a worker for every thread of the budget that is idle. So the last hard
//! start of a batch gets all cores, and a busy batch is not oversubscribed.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};
use std::thread;

#[derive(Debug)]
pub(crate) struct ThreadBudget {
    size: usize,
    /// Threads at work. A caller from outside a batch is not counted.
    busy: AtomicUsize,
    /// Batches under way, whose workers count themselves.
    batches: AtomicUsize,
}

/// Undoes a change to one of the thread budget's counters when dropped.
pub(crate) struct CounterGuard<'a> {
    counter: &'a AtomicUsize,
    change: isize,
}

impl<'a> CounterGuard<'a> {
    fn begin(counter: &'a AtomicUsize, change: isize) -> Self {
        counter.fetch_add(change as usize, Relaxed);
        Self { counter, change }
    }
}

impl Drop for CounterGuard<'_> {
    fn drop(&mut self) {
        self.counter.fetch_sub(self.change as usize, Relaxed);
    }
}

impl ThreadBudget {
    pub(super) fn new(size: usize) -> Self {
        Self { size, busy: AtomicUsize::new(0), batches: AtomicUsize::new(0) }
    }

    pub(crate) fn size(&self) -> usize {
        self.size
    }

    /// Marks a batch as under way.
    pub(crate) fn batch(&self) -> CounterGuard<'_> {
        CounterGuard::begin(&self.batches, 1)
    }

    /// Marks a batch's worker as busy.
    pub(crate) fn work(&self) -> CounterGuard<'_> {
        CounterGuard::begin(&self.busy, 1)
    }

    /// Lends the caller's thread to others while it waits.
    pub(crate) fn rest(&self) -> CounterGuard<'_> {
        CounterGuard::begin(&self.busy, -isize::from(self.in_batch()))
    }

    fn in_batch(&self) -> bool {
        self.batches.load(Relaxed) > 0
    }

    /// Threads that nobody uses. Negative when a batch's worker has come back for its own.
    fn vacancies(&self) -> isize {
        self.size as isize - self.busy.load(Relaxed) as isize - isize::from(!self.in_batch())
    }

    /// Runs `work` on every piece, and stops handing out pieces at the first error.
    /// Each thread makes itself one scratch value with `prepare`.
    pub(crate) fn share<Piece, Scratch, Failure: Send>(
        &self,
        pieces: impl ExactSizeIterator<Item = Piece> + Send,
        prepare: impl Fn() -> Scratch + Sync,
        work: impl Fn(&mut Scratch, Piece) -> Result<(), Failure> + Sync,
    ) -> Result<(), Failure> {
        let pieces = Mutex::new(pieces);
        let failure = Mutex::new(None);
        let work_on_next = |scratch: &mut Scratch| {
            let piece = if lock(&failure).is_some() { None } else { lock(&pieces).next() };
            let Some(piece) = piece else { return false };
            if let Err(error) = work(scratch, piece) {
                lock(&failure).get_or_insert(error);
            }
            true
        };
        self.run_with_helpers(&|| lock(&pieces).len(), &|may_go_on| {
            let mut scratch = prepare();
            while may_go_on() && work_on_next(&mut scratch) {}
        });
        lock(&failure).take().map_or(Ok(()), Err)
    }

    /// Runs `worker` on this thread and on each helper. It is not generic, because the code that
    /// starts a thread is large, and would be compiled again for each caller.
    fn run_with_helpers(&self, pieces_left: &dyn Fn() -> usize, worker: &Worker<'_>) {
        thread::scope(|scope| {
            worker(&mut || {
                let wanted = pieces_left().saturating_sub(1);
                for _ in 0..self.vacancies().clamp(0, wanted as isize) {
                    let guard = self.work();
                    // If the system refuses a thread, the others do its share.
                    let _ = thread::Builder::new().spawn_scoped(scope, move || {
                        let (_guard, mut is_first) = (guard, true);
                        worker(&mut || std::mem::take(&mut is_first) || self.vacancies() >= 0);
                    });
                }
                true
            });
        });
    }
}

/// Works on pieces, and before each asks its argument whether to go on.
type Worker<'a> = dyn Fn(&mut dyn FnMut() -> bool) + Sync + 'a;

/// Locks a mutex. A panic in another thread reaches the caller when that thread is joined.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The same, unless it is locked already.
pub(crate) fn try_lock<T>(mutex: &Mutex<T>) -> Option<MutexGuard<'_, T>> {
    match mutex.try_lock() {
        Ok(guard) => Some(guard),
        Err(TryLockError::Poisoned(poisoned)) => Some(poisoned.into_inner()),
        Err(TryLockError::WouldBlock) => None,
    }
}
