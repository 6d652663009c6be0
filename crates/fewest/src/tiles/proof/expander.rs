//! The inner loop: expands many nodes at once, so that their table reads overlap.
//!
//! For each view, one pass works out every surviving child's address and prefetches it, and a
//! second reads the bits and drops the pruned children without a branch. A child that one view
//! prunes never reaches the next.

use super::Problem;
use crate::Error;
use crate::cpu::prefetch;
use crate::tiles::Direction;
use crate::tiles::automaton::{PRUNED, Row, first_state};
use crate::tiles::pattern::{Entries, Entry, MOST_CELLS, Probe, View};

/// How many nodes are expanded together.
pub(super) const BATCH: usize = 64;
/// At most four children each. A byte indexes them all, which spares the range checks.
const CHILDREN: usize = 4 * BATCH;
/// How many moves a node remembers.
pub(super) const TRAIL: usize = 32;

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct Node {
    tiles: [u8; MOST_CELLS],
    blank: u8,
    /// The moves that the bound still allows.
    pub(super) left: u16,
    state: u32,
    /// The first moves from the start, the first in the lowest bits.
    trail: u64,
}

impl Node {
    /// The first `count` moves from the start, up to [`TRAIL`].
    pub(super) fn first_moves(&self, count: usize) -> Vec<Direction> {
        (0..count.min(TRAIL))
            .map(|index| Direction::ALL[(self.trail >> (2 * index)) as usize % 4])
            .collect()
    }
}

/// Nodes, each with its entries for every view.
#[derive(Clone)]
pub(super) struct Nodes {
    views: usize,
    nodes: Vec<Node>,
    entries: Vec<Entries>,
}

impl Nodes {
    pub(super) fn new(views: usize) -> Self {
        Self { views, nodes: Vec::new(), entries: Vec::new() }
    }

    /// The start alone, with no moves allowed yet.
    #[inline(always)]
    pub(super) fn root(problem: &Problem, views: &[&View]) -> Result<Self, Error> {
        let mut node = Node {
            blank: problem.blank as u8,
            state: first_state(problem.blank),
            ..Node::default()
        };
        node.tiles.iter_mut().zip(&problem.tiles).for_each(|(slot, &tile)| *slot = tile as u8);
        let entries = views.iter().map(|view| view.entries(&problem.tiles, problem.blank));
        Ok(Self {
            views: views.len(),
            nodes: vec![node],
            entries: entries.collect::<Result<_, _>>()?,
        })
    }

    pub(super) fn with_bound(mut self, bound: u16) -> Self {
        self.nodes.iter_mut().for_each(|node| node.left = bound);
        self
    }

    /// The largest of the views' estimates for a node.
    pub(super) fn estimate(&self, index: usize) -> u16 {
        self.entries[index * self.views..][..self.views].iter().map(total).max().unwrap_or(0)
    }

    pub(super) fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    #[inline(always)]
    pub(super) fn truncate(&mut self, length: usize) {
        self.nodes.truncate(length);
        self.entries.truncate(length * self.views);
    }

    /// Appends some of another's nodes.
    #[inline(always)]
    pub(super) fn extend_from(&mut self, other: &Self, range: std::ops::Range<usize>) {
        self.entries
            .extend_from_slice(&other.entries[range.start * self.views..range.end * self.views]);
        self.nodes.extend_from_slice(&other.nodes[range]);
    }
}

#[inline(always)]
fn total(entries: &Entries) -> u16 {
    entries.iter().map(|entry| entry.distance).sum()
}

/// A child that has not been made yet.
#[derive(Clone, Copy, Default)]
struct Candidate {
    state: u32,
    parent: u8,
    direction: u8,
    /// The tile that moves, and the cell that it leaves.
    tile: u8,
    from: u8,
}

pub(super) struct Expander<'a> {
    probes: Vec<Probe<'a>>,
    rows: &'a [Row],
    offsets: [i8; 4],
    bound: u16,
    candidates: [Candidate; CHILDREN],
    /// The candidates that no view has pruned so far.
    alive: [u8; CHILDREN],
    addresses: [usize; CHILDREN],
    /// For each view, each candidate's changed entry.
    moved: Vec<[Entry; CHILDREN]>,
}

impl<'a> Expander<'a> {
    pub(super) fn new(
        problem: &Problem,
        views: &[&'a View],
        rows: &'a [Row],
        bound: u16,
    ) -> Box<Self> {
        Box::new(Self {
            probes: views.iter().map(|view| view.probe()).collect(),
            rows,
            offsets: problem.shape.offsets().map(|offset| offset as i8),
            bound,
            candidates: [Candidate::default(); CHILDREN],
            alive: [0; CHILDREN],
            addresses: [0; CHILDREN],
            moved: vec![[Entry::default(); CHILDREN]; views.len()],
        })
    }

    /// Appends to `children` those children of up to [`BATCH`] parents that are within the bound.
    /// Parents in reverse move order give children in reverse move order.
    #[inline(always)]
    pub(super) fn expand(&mut self, parents: &Nodes, children: &mut Nodes) {
        let mut alive = self.list_candidates(&parents.nodes);
        for view in 0..self.probes.len() {
            self.address(view, alive, parents);
            alive = self.prune(view, alive, parents);
        }
        self.make_children(alive, parents, children);
    }

    #[inline(always)]
    fn list_candidates(&mut self, parents: &[Node]) -> usize {
        let mut count = 0;
        for (parent, node) in parents.iter().enumerate() {
            let row = self.rows[node.state as usize];
            for direction in (0..4).rev() {
                let from = node.blank.wrapping_add_signed(self.offsets[direction]);
                let candidate = Candidate {
                    state: row[direction],
                    parent: parent as u8,
                    direction: direction as u8,
                    tile: 0,
                    from,
                };
                self.candidates[count % CHILDREN] = candidate;
                count += usize::from(row[direction] != PRUNED);
            }
        }
        for (index, candidate) in self.candidates[..count].iter_mut().enumerate() {
            candidate.tile =
                parents[usize::from(candidate.parent)].tiles[usize::from(candidate.from)];
            self.alive[index] = index as u8;
        }
        count
    }

    #[inline(always)]
    fn address(&mut self, view: usize, alive: usize, parents: &Nodes) {
        let (probe, moved) = (&self.probes[view], &mut self.moved[view]);
        for index in self.alive[..alive].iter().map(|&index| usize::from(index)) {
            let Candidate { parent, tile, from, .. } = self.candidates[index];
            let (parent, pattern) = (usize::from(parent), probe.pattern(tile));
            let entry = parents.entries[parent * parents.views + view][pattern];
            (moved[index], self.addresses[index]) =
                probe.moved(pattern, entry, from, parents.nodes[parent].blank);
            probe.lookup(pattern).prefetch(self.addresses[index]);
        }
    }

    #[inline(always)]
    fn prune(&mut self, view: usize, alive: usize, parents: &Nodes) -> usize {
        let (probe, moved) = (&self.probes[view], &mut self.moved[view]);
        let mut kept = 0;
        for place in 0..alive {
            let index = self.alive[place % CHILDREN];
            let Candidate { parent, tile, .. } = self.candidates[usize::from(index)];
            let parent = usize::from(parent);
            let lookup = probe.lookup(probe.pattern(tile));
            let has_risen =
                lookup.settle(&mut moved[usize::from(index)], self.addresses[usize::from(index)]);
            self.alive[kept % CHILDREN] = index;
            let estimate = total(&parents.entries[parent * parents.views + view]);
            kept += usize::from(estimate + 2 * has_risen <= parents.nodes[parent].left);
        }
        kept
    }

    #[inline(always)]
    fn make_children(&self, alive: usize, parents: &Nodes, children: &mut Nodes) {
        for index in self.alive[..alive].iter().map(|&index| usize::from(index)) {
            let Candidate { state, parent, direction, tile, from } = self.candidates[index];
            let (parent, node) = (usize::from(parent), &parents.nodes[usize::from(parent)]);
            let step = u64::from(direction)
                .checked_shl(2 * u32::from(self.bound - node.left))
                .unwrap_or(0);
            let child = children.nodes.push_mut(*node);
            child.tiles[usize::from(node.blank)] = tile;
            (child.blank, child.left, child.state, child.trail) =
                (from, node.left - 1, state, node.trail | step);
            prefetch(self.rows, state as usize);
            let inherited = &parents.entries[parent * parents.views..];
            for ((probe, moved), entries) in self.probes.iter().zip(&self.moved).zip(inherited) {
                children.entries.push_mut(*entries)[probe.pattern(tile)] = moved[index];
            }
        }
    }
}
