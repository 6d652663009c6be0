//! Limits, cancellation and progress, which travel together in one value.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::memory::Memory;
use super::method::MethodRecord;
use super::threads::ThreadBudget;

/// The most threads that a search uses.
const MOST_THREADS: usize = 1024;

pub(super) struct Observer {
    pub(super) tell: Box<dyn Fn(Event<'_>) + Send + Sync>,
    /// The hash of the method that was told last.
    pub(super) method: AtomicU64,
}

/// What a search may spend, how to cancel it, and who hears of its progress.
///
/// Time and moves count for each start. Memory and threads are shared by all clones of one value,
/// so one limit covers a whole batch and the tables that it keeps.
///
/// ```
/// use std::time::Duration;
/// use fewest::{Cancel, Limits};
///
/// let cancel = Cancel::new();
/// let limits = Limits::new()
///     .with_time(Duration::from_secs(2))
///     .with_memory(500_000_000)
///     .with_threads(4)
///     .with_cancel(cancel.clone());
/// assert_eq!(limits.threads(), 4);
/// ```
#[derive(Clone)]
pub struct Limits {
    time: Option<Duration>,
    deadline: Option<Instant>,
    /// Whether a search may choose its methods by the time that is left.
    pub(super) shows_time_left: bool,
    pub(super) max_moves: u64,
    pub(super) max_states: u64,
    /// About the most nodes in one piece of a proof that is saved or shared.
    pub(crate) piece_nodes: u64,
    /// Whether a long proof gives some of its time to finding any solution.
    pub(crate) wants_early_solution: bool,
    /// Whether a quick solution with no time limit must not depend on earlier starts.
    pub(crate) wants_same_solution: bool,
    pub(super) memory: Arc<Memory>,
    pub(super) thread_budget: Arc<ThreadBudget>,
    pub(super) cancel: Cancel,
    pub(super) observer: Option<Arc<Observer>>,
    pub(super) method_record: Option<MethodRecord>,
    pub(super) nodes: Arc<AtomicU64>,
}

impl Limits {
    /// No limits, and one thread.
    pub fn new() -> Self {
        Self {
            time: None,
            deadline: None,
            shows_time_left: true,
            max_moves: u64::MAX,
            max_states: u64::MAX,
            piece_nodes: 1 << 20,
            wants_early_solution: true,
            wants_same_solution: true,
            memory: Arc::new(Memory::new(u64::MAX)),
            thread_budget: Arc::new(ThreadBudget::new(1)),
            cancel: Cancel::new(),
            observer: None,
            method_record: None,
            nodes: Arc::default(),
        }
    }

    /// Stops the work on each start after this long.
    pub fn with_time(self, time: Duration) -> Self {
        Self { time: Some(time), deadline: None, ..self }
    }

    /// Keeps searches and tables together under this many bytes.
    pub fn with_memory(self, bytes: u64) -> Self {
        Self { memory: Arc::new(Memory::new(bytes)), ..self }
    }

    /// Stops once it is proved that no solution has this many moves or fewer.
    /// Where moves have costs, it bounds the cost.
    pub fn with_max_moves(self, moves: u64) -> Self {
        Self { max_moves: moves, ..self }
    }

    /// Ends a census with [`Limit::Effort`](crate::Limit) once it has met more states than this.
    pub(crate) fn with_max_states(self, states: u64) -> Self {
        Self { max_states: states, ..self }
    }

    /// Uses up to this many threads, from 1 to 1,024. Proved answers do not depend on it.
    pub fn with_threads(self, threads: usize) -> Self {
        Self { thread_budget: Arc::new(ThreadBudget::new(threads.clamp(1, MOST_THREADS))), ..self }
    }

    /// Stops when `cancel` is used.
    pub fn with_cancel(self, cancel: Cancel) -> Self {
        Self { cancel, ..self }
    }

    /// Calls `observer` with progress and notes, from any of the working threads.
    pub fn with_observer(self, observer: impl Fn(Event<'_>) + Send + Sync + 'static) -> Self {
        let observer = Observer { tell: Box::new(observer), method: AtomicU64::new(0) };
        Self { observer: Some(Arc::new(observer)), ..self }
    }

    /// The same limits, for searches that add their methods to `record`.
    pub(crate) fn recording_method(&self, record: &MethodRecord) -> Self {
        Self { method_record: Some(record.clone()), ..self.clone() }
    }

    /// The same limits, for work that has no use for a solution without a proof.
    pub(crate) fn for_proofs_only(self) -> Self {
        Self { wants_early_solution: false, ..self }
    }

    /// The same limits, for work that asks only whether there is a solution.
    pub(crate) fn for_solvability_only(self) -> Self {
        Self { wants_same_solution: false, ..self.for_proofs_only() }
    }

    /// The same clock, memory and cancellation, for a search that leaves no other trace.
    pub(crate) fn for_side_search(self) -> Self {
        let (observer, method_record, nodes) = Default::default();
        Self { observer, method_record, nodes, max_moves: u64::MAX, ..self }.with_threads(1)
    }

    /// The same limits, for a search that must run alike however much time is left.
    pub(crate) fn hiding_time_left(self) -> Self {
        Self { shows_time_left: false, ..self }
    }

    /// How many threads may work at once.
    pub fn threads(&self) -> usize {
        self.thread_budget.size()
    }

    /// How many states have been expanded under these limits and their clones.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// The same limits with the clock running, so that several searches share one time limit.
    pub fn started(&self) -> Self {
        self.with_deadline(self.deadline())
    }

    pub(super) fn with_deadline(&self, deadline: Option<Instant>) -> Self {
        Self { deadline, ..self.clone() }
    }

    pub(super) fn deadline(&self) -> Option<Instant> {
        self.deadline.or_else(|| self.time.and_then(|time| Instant::now().checked_add(time)))
    }

    pub(crate) fn thread_budget(&self) -> &ThreadBudget {
        &self.thread_budget
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancel.is_cancelled()
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Limits {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Limits")
            .field("time", &self.time)
            .field("memory", &self.memory)
            .field("max_moves", &self.max_moves)
            .field("threads", &self.threads())
            .finish_non_exhaustive()
    }
}

/// A switch that stops searches from another thread. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A switch that has not been used.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes every search that watches this switch stop with [`Limit::Interrupt`](crate::Limit).
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// News from work in progress.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A search has ruled out everything shorter than `lower_bound`.
    #[non_exhaustive]
    Searching {
        /// What is proved so far.
        lower_bound: u64,
        /// The length or cost of the best solution so far, if there is one.
        upper_bound: Option<u64>,
        /// How much of the work on the next bound is done, from 0 to 1, or 0 if unknown.
        fraction: f64,
    },
    /// Other long work, such as a table build or a census.
    #[non_exhaustive]
    Working {
        /// What is being done.
        task: &'a str,
        /// How much of it is done, from 0 to 1, or 0 if unknown.
        fraction: f64,
    },
    /// A batch of known size has answered its first starts.
    #[non_exhaustive]
    Answered {
        /// How many are answered.
        done: usize,
        /// How many there are.
        total: usize,
    },
    /// A table is ready, as the sentence says.
    Table(&'a str),
    /// Something that the user should know, such as a damaged file being rebuilt.
    Note(&'a str),
    /// The proof in hand looks as if it will take hours or more.
    Hopeless,
    /// The search, tables and bounds in use, as the sentence says. A run of starts that are solved
    /// by the same method tells it once.
    Method(&'a str),
}
