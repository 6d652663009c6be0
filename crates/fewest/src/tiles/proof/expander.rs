//! The inner loop: expands many nodes at once, so that their table reads overlap.
//!
//! Each view takes three passes over the surviving children: two that each prefetch what the next
//! one reads, and one that drops the pruned children without a branch. A child that one view
//! prunes never reaches the next.

use super::Problem;
use crate::Error;
use crate::cpu::prefetch;
use crate::tiles::Direction;
use crate::tiles::automaton::{PRUNED, Row, first_state};
use crate::tiles::pattern::{Bit, Entries, MOST_CELLS, MOST_PATTERNS, Probe, Spot, View};

/// How many nodes are expanded together.
pub(super) const BATCH: usize = 48;
/// Room for four children each, and for any index that fits a byte, which spares the range checks.
const CHILDREN: usize = 256;
/// How many moves a node remembers.
pub(super) const TRAIL: usize = 31;

const NO_TILE: u8 = u8::MAX;

/// A board with its entries in each view.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(in crate::tiles) struct Node<const VIEWS: usize> {
    pub(super) tiles: [u8; MOST_CELLS],
    blank: u8,
    /// The tile that moved last, and the cell where it landed.
    moved: u8,
    landed: u8,
    state: u32,
    /// A leading one, then two bits for each of the first moves from the start.
    pub(super) trail: u64,
    /// The moves that the bound still allows.
    pub(super) left: u16,
    pub(super) estimates: [u16; VIEWS],
    entries: [Entries; VIEWS],
}

impl<const VIEWS: usize> Node<VIEWS> {
    /// The start, with no moves allowed yet.
    #[inline(always)]
    pub(super) fn root(problem: &Problem, views: [&View; VIEWS]) -> Result<Self, Error> {
        let mut entries = [Entries::default(); VIEWS];
        for (entries, view) in entries.iter_mut().zip(views) {
            *entries = view.entries(&problem.tiles, problem.blank)?;
        }
        Ok(Self {
            tiles: std::array::from_fn(|cell| {
                problem.tiles.get(cell).map_or(0, |&tile| tile as u8)
            }),
            blank: problem.blank as u8,
            moved: 0,
            landed: 0,
            state: first_state(problem.blank),
            trail: 1,
            left: 0,
            estimates: entries.map(|entries| entries.iter().map(|entry| entry.distance).sum()),
            entries,
        })
    }

    pub(super) fn estimate(&self) -> u16 {
        self.estimates.into_iter().max().unwrap_or(0)
    }

    /// The first moves from the start, up to [`TRAIL`].
    pub(super) fn first_moves(&self) -> Vec<Direction> {
        (0..self.trail.ilog2() / 2)
            .rev()
            .map(|later| Direction::ALL[(self.trail >> (2 * later)) as usize % 4])
            .collect()
    }
}

pub(super) struct Expander<'a, const VIEWS: usize> {
    probes: [Probe<'a>; VIEWS],
    rows: &'a [Row],
    offsets: [i8; 4],
    children: [Node<VIEWS>; CHILDREN],
    /// The children that no view has pruned so far.
    alive: [u8; CHILDREN],
    /// For each of those, the pattern that changed and the read that is under way.
    patterns: [u8; CHILDREN],
    spots: [Spot<'a>; CHILDREN],
    bits: [Bit<'a>; CHILDREN],
}

impl<'a, const VIEWS: usize> Expander<'a, VIEWS> {
    pub(super) fn new(
        problem: &Problem,
        views: [&'a View; VIEWS],
        rows: &'a [Row],
        root: Node<VIEWS>,
    ) -> Box<Self> {
        Box::new(Self {
            probes: views.map(View::probe),
            rows,
            offsets: problem.shape.offsets().map(|offset| offset as i8),
            children: [root; CHILDREN],
            alive: [0; CHILDREN],
            patterns: [0; CHILDREN],
            spots: [Spot::NONE; CHILDREN],
            bits: [Bit::NONE; CHILDREN],
        })
    }

    /// The children of up to [`BATCH`] parents that are within the bound.
    /// Parents in reverse move order give children in reverse move order.
    #[inline(always)]
    pub(super) fn expand<'s>(
        &'s mut self,
        parents: &[Node<VIEWS>],
    ) -> impl Iterator<Item = &'s Node<VIEWS>> + use<'s, 'a, VIEWS> {
        let mut alive = self.make_children(parents);
        for view in 0..VIEWS {
            self.locate(view, alive);
            alive = self.prune(view, alive);
        }
        self.alive[..alive].iter().map(|&index| {
            let child = &self.children[usize::from(index)];
            prefetch(self.rows, child.state as usize);
            child
        })
    }

    #[inline(always)]
    fn make_children(&mut self, parents: &[Node<VIEWS>]) -> usize {
        // The moves are listed first, because a branch on each would often be mispredicted.
        let mut count = 0;
        for (index, parent) in parents.iter().enumerate() {
            let row = &self.rows[parent.state as usize];
            for direction in (0..4).rev() {
                self.alive[count % CHILDREN] = (4 * index + direction) as u8;
                count += usize::from(row[direction] != PRUNED);
            }
        }
        for (index, (slot, child)) in
            self.alive[..count].iter_mut().zip(&mut self.children).enumerate()
        {
            let parent = &parents[usize::from(*slot / 4)];
            let direction = usize::from(*slot % 4);
            *slot = index as u8;
            let from = parent.blank.wrapping_add_signed(self.offsets[direction]);
            let to = parent.blank;
            let moved = parent.tiles[usize::from(from)];
            let is_full = parent.trail >> (2 * TRAIL) != 0;
            // Field by field, because a copy of the whole node goes by way of the stack.
            child.entries = parent.entries;
            child.estimates = parent.estimates;
            child.tiles = parent.tiles;
            (child.tiles[usize::from(to)], child.tiles[usize::from(from)]) = (moved, NO_TILE);
            (child.blank, child.moved, child.landed, child.left) =
                (from, moved, to, parent.left - 1);
            child.state = self.rows[parent.state as usize][direction];
            child.trail = std::hint::select_unpredictable(
                is_full,
                parent.trail,
                parent.trail << 2 | direction as u64,
            );
        }
        count
    }

    #[inline(always)]
    fn locate(&mut self, view: usize, alive: usize) {
        for (place, &index) in self.alive[..alive].iter().enumerate() {
            let child = &mut self.children[usize::from(index)];
            let (pattern, spot) = self.probes[view].slide(
                &mut child.entries[view],
                child.moved,
                child.blank,
                child.landed,
            );
            spot.prefetch();
            (self.patterns[place], self.spots[place]) = (pattern, spot);
        }
        for (spot, bit) in self.spots[..alive].iter().zip(&mut self.bits) {
            *bit = spot.bit();
            bit.prefetch();
        }
    }

    #[inline(always)]
    fn prune(&mut self, view: usize, alive: usize) -> usize {
        let mut kept = 0;
        for (place, &bit) in self.bits[..alive].iter().enumerate() {
            let index = self.alive[place];
            let pattern = self.patterns[place];
            let child = &mut self.children[usize::from(index)];
            let rise = child.entries[view][usize::from(pattern) % MOST_PATTERNS].settle(bit);
            child.estimates[view] = child.estimates[view] + rise - 1;
            self.alive[kept % CHILDREN] = index;
            kept += usize::from(child.estimates[view] <= child.left);
        }
        kept
    }
}
