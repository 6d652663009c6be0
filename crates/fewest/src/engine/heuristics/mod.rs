//! Heuristics: estimates of the cost from a state to the nearest goal.
//!
//! Each kind is one module that implements [`Heuristic`], and says in its header why its
//! [`Guarantee`] holds. Those that need no table are listed in [`DERIVATIONS`], pattern databases
//! come from [`pdb::Planner`], and A* earns [`saturated`] cost partitionings. [`selection`] keeps the
//! candidates that measure best on sample states, and every search reads their [`maximum`].
//! The [`guides`] prove nothing, and only order the search for a short solution.

pub(crate) mod gap;
pub(crate) mod guides;
pub(crate) mod matching;
pub(crate) mod maximum;
pub(crate) mod metric;
pub(crate) mod pdb;
pub(crate) mod potential;
pub(crate) mod saturated;
pub(crate) mod selection;
pub(crate) mod stated;

use std::any::Any;
use std::sync::Arc;

use super::Task;
use super::pieces::Class;
use crate::runtime::{Phrase, Watch};

/// The estimate of a dead end.
pub(crate) const NEVER: u64 = u64::MAX;

pub(crate) type Heuristics = Vec<Arc<dyn Heuristic>>;

/// Makes the candidates of one kind for a task, if it applies. It is given a state in the task's
/// scope, and spends from a [`Budget`](crate::runtime::Budget) if it may take long.
type Derivation = fn(&Arc<Task>, &[u64], &Watch<'_>) -> Heuristics;

/// The heuristics that need no table. Of two that measure the same, the earlier is kept.
const DERIVATIONS: &[Derivation] =
    &[gap::derive, matching::derive, stated::derive, potential::derive, metric::derive];

pub(crate) fn derive(task: &Arc<Task>, start: &[u64], watch: &Watch<'_>) -> Heuristics {
    DERIVATIONS.iter().flat_map(|derive| derive(task, start, watch)).collect()
}

/// What is proved of a heuristic, for all states in its task's scope. Each implies those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Guarantee {
    /// It gives [`NEVER`] only at dead ends. It may order a search, but it proves no bound.
    Safe,
    /// It never exceeds the distance to a goal. That is enough for a proof, as A* reopens states.
    Admissible,
    /// It is also at most a move's cost more than the estimate after that move.
    Consistent,
}

/// An estimate that was derived from one [`Task`].
pub(crate) trait Heuristic: Any + Send + Sync {
    fn guarantee(&self) -> Guarantee;

    /// Its name in `--stats`, which stands for all of its kind among those that are `in_use`.
    fn phrase(&self, in_use: &Heuristics) -> Phrase;

    /// A cost below 2^62, or [`NEVER`].
    fn estimate(&self, state: &[u64], scratch: &mut Scratch) -> u64;

    /// Itself, if it can estimate a successor from the parent.
    fn incremental(self: Arc<Self>) -> Option<Arc<dyn IncrementalHeuristic>> {
        None
    }
}

/// Estimates many successors at once, before their moves are applied. Reads of a large table then
/// overlap, and IDA* applies only the few moves that are left.
///
/// It may have each node carry a *memo*: a fixed count of numbers that follow from the parent's.
pub(crate) trait IncrementalHeuristic: Send + Sync {
    /// Appends a state's memo. It returns false if it says nothing of this state and its successors.
    fn write_memo(&self, _state: &[u64], _memos: &mut Vec<u16>, _scratch: &mut Scratch) -> bool {
        true
    }

    /// Appends the memo at the end of each edge.
    fn advance_memos(&self, _parents: &[u16], _edges: &[Edge], _children: &mut Vec<u16>) {}

    /// Writes the estimate at the end of each edge. Edges from one parent come together.
    fn estimate_batch(&self, batch: Batch<'_>, estimates: &mut [u64], scratch: &mut Scratch);

    /// How many large tables one estimate reads.
    fn table_lookups(&self) -> usize {
        0
    }
}

/// Some moves from a list of states.
#[derive(Clone, Copy)]
pub(crate) struct Batch<'a> {
    pub(crate) states: &'a [u64],
    pub(crate) memos: &'a [u16],
    pub(crate) edges: &'a [Edge],
}

#[derive(Clone, Copy)]
pub(crate) struct Edge {
    /// An index into a batch's states and memos.
    pub(crate) parent: u32,
    pub(crate) operator: u32,
}

/// Buffers that spare a heuristic from allocating. Nothing in them lasts from one call to the next.
#[derive(Default)]
pub(crate) struct Scratch {
    stickers: Vec<Class>,
    image: Vec<Class>,
    memo: Vec<u16>,
    indexes: Vec<usize>,
}

/// The class of the sticker on each point, unless the state cannot be read as pieces.
#[inline]
fn read_stickers(task: &Task, state: &[u64], stickers: &mut Vec<Class>) -> Option<()> {
    let pieces = task.pieces.as_ref()?;
    stickers.resize(pieces.points(), 0);
    pieces.read_into(state, stickers).then_some(())
}

/// The heuristics of one kind among a list.
pub(crate) fn of_kind<H: Heuristic>(list: &[Arc<dyn Heuristic>]) -> impl Iterator<Item = Arc<H>> {
    list.iter().filter_map(|one| (Arc::clone(one) as Arc<dyn Any + Send + Sync>).downcast().ok())
}

fn erased<H: Heuristic>(heuristics: impl IntoIterator<Item = H>) -> Heuristics {
    heuristics.into_iter().map(|heuristic| Arc::new(heuristic) as _).collect()
}
