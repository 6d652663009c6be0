//! Runs one iteration as numbered, independent pieces, on all threads.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::Wanted;
use crate::Stopped;
use crate::outcome::Halt;
use crate::runtime::{Watch, lock};
use crate::tiles::Direction;

/// Large enough to hide the cost of starting a piece, and small enough to keep threads even.
const NODES_PER_PIECE: u64 = 20_000;
const MOST_PIECES: u64 = 20_000;
/// Covers the pieces of an iteration, each with the entries of several views.
const BYTES_PER_PIECE: u64 = 1_000;

/// The search tree of one start under one bound.
pub(super) trait Tree: Sync {
    /// The root of a subtree.
    type Piece: Sync;
    /// What a thread keeps from one piece to the next.
    type Scratch;

    fn scratch(&self) -> Self::Scratch;

    /// Cuts the tree into `wanted` subtrees or a few times more if it can, in move order.
    fn split(&self, wanted: usize) -> Vec<Self::Piece>;

    /// The first solution below a piece, from the start.
    fn explore(
        &self,
        scratch: &mut Self::Scratch,
        piece: &Self::Piece,
        meter: &mut Meter<'_>,
    ) -> Result<Option<Vec<Direction>>, Halt>;
}

/// Counts the nodes of one piece, and tells it when to give up.
pub(super) struct Meter<'a> {
    watch: &'a Watch<'a>,
    /// Pieces from this number on are no longer needed.
    cutoff: &'a AtomicUsize,
    number: usize,
    nodes: u64,
    most: u64,
    next_poll: u64,
}

impl<'a> Meter<'a> {
    const NODES_PER_POLL: u64 = 1 << 12;

    fn new(number: usize, cutoff: &'a AtomicUsize, watch: &'a Watch<'a>) -> Self {
        Self { watch, cutoff, number, nodes: 0, most: u64::MAX, next_poll: Self::NODES_PER_POLL }
    }

    /// Counts nodes, and returns whether the piece is still needed.
    #[inline(always)]
    pub(super) fn count(&mut self, nodes: usize) -> Result<bool, Stopped> {
        self.nodes += nodes as u64;
        if self.nodes < self.next_poll {
            return Ok(true);
        }
        self.next_poll = self.nodes + Self::NODES_PER_POLL;
        self.watch
            .poll()
            .map(|()| self.number < self.cutoff.load(Relaxed) && self.nodes <= self.most)
    }
}

pub(in crate::tiles) struct Iteration {
    pub(in crate::tiles) solution: Option<Vec<Direction>>,
    pub(super) nodes: u64,
}

/// Searches a tree of about `expected` nodes. Earlier pieces are finished before a solution is
/// accepted, so it does not depend on the threads.
pub(super) fn iterate(
    tree: &impl Tree,
    expected: u64,
    wanted: Wanted,
    watch: &Watch<'_>,
) -> Result<Iteration, Halt> {
    let affordable = watch.memory_left() / (8 * BYTES_PER_PIECE);
    let count = (expected / NODES_PER_PIECE).min(MOST_PIECES).min(affordable).max(1);
    let _pieces = watch.book(if count > 1 { 3 * count * BYTES_PER_PIECE } else { 0 })?;
    let pieces = tree.split(count as usize);
    let (cutoff, nodes, first) =
        (AtomicUsize::new(usize::MAX), AtomicU64::new(0), Mutex::new(None));
    let work = |scratch: &mut _, (number, piece)| {
        if number >= cutoff.load(Relaxed) {
            return Ok(());
        }
        let mut meter = Meter::new(number, &cutoff, watch);
        let explored = tree.explore(scratch, piece, &mut meter);
        nodes.fetch_add(meter.nodes, Relaxed);
        watch.count_nodes(meter.nodes);
        if let Some(moves) = explored? {
            let mut first = lock(&first);
            if number < cutoff.fetch_min(if wanted == Wanted::First { number } else { 0 }, Relaxed)
            {
                *first = Some(moves);
            }
        } else if pieces.len() > 1 {
            watch.tell_searching(number as f64 / pieces.len() as f64);
            watch.poll()?;
        }
        Ok::<(), Halt>(())
    };
    watch.crew().share(pieces.iter().enumerate(), || tree.scratch(), work)?;
    Ok(Iteration { solution: lock(&first).take(), nodes: nodes.into_inner() })
}

/// Searches a tree on this thread, and gives up once it has had more than `most` nodes.
pub(super) fn iterate_within(
    tree: &impl Tree,
    most: u64,
    watch: &Watch<'_>,
) -> Result<Iteration, Halt> {
    let cutoff = AtomicUsize::new(usize::MAX);
    let mut meter = Meter { most, ..Meter::new(0, &cutoff, watch) };
    let explored =
        tree.split(1).first().map(|root| tree.explore(&mut tree.scratch(), root, &mut meter));
    watch.count_nodes(meter.nodes);
    Ok(Iteration { solution: explored.transpose()?.flatten(), nodes: meter.nodes })
}
