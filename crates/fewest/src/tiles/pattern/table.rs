//! One pattern's table, and how an entry follows a move.

use std::sync::Arc;

use super::CellSet;
use super::build::{LINK_BYTES_PER_TILE, build};
use super::layout::Layout;
use super::order::{WORD_BITS, rotation, words_per_block};
use crate::cpu::{prefetch, set_bits};
use crate::search::{Pages, Watch};
use crate::store::{Cache, Recipe, obtain};
use crate::tiles::symmetry::Frame;
use crate::{Error, Stopped};

/// Where a pattern's tiles are, and how many moves they are from home.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(8))]
pub(in crate::tiles) struct Entry {
    pub(super) tiles: CellSet,
    pub(super) order: u16,
    pub(in crate::tiles) distance: u16,
}

pub(in crate::tiles) struct Table {
    layout: Arc<Layout>,
    bits: Pages<u8>,
    home: Entry,
    home_region: CellSet,
}

impl Table {
    /// Measured build time on one thread, for each block and for each of its words.
    const SECONDS_PER_BLOCK: f64 = 1.2e-6;
    const SECONDS_PER_WORD: f64 = 0.2e-6;

    pub(in crate::tiles) fn recipe(frame: Frame, home: CellSet) -> Recipe {
        let cells: Vec<_> = set_bits(home).map(|cell| cell.to_string()).collect();
        let identity =
            format!("tiles-{}-blank{}-cells{}", frame.shape, frame.blank, cells.join("_"));
        Recipe { identity, ..Self::recipe_for_size(frame, cells.len()) }
    }

    /// The cost of any table of this many tiles.
    pub(in crate::tiles) fn recipe_for_size(frame: Frame, tiles: usize) -> Recipe {
        let (blocks, words) =
            (Layout::estimated_blocks(frame.shape, tiles), words_per_block(tiles));
        let bytes = (blocks * words * WORD_BITS / 8) as u64;
        Recipe {
            identity: String::new(),
            bytes,
            build_bytes: bytes + (blocks * tiles * LINK_BYTES_PER_TILE) as u64,
            build_seconds: blocks as f64
                * (Self::SECONDS_PER_BLOCK + words as f64 * Self::SECONDS_PER_WORD),
        }
    }

    /// Loads or builds the table of the tiles whose goal cells are `home`.
    pub(in crate::tiles) fn obtain(
        frame: Frame,
        home: CellSet,
        layout: &Arc<Layout>,
        cache: Option<&Cache>,
        watch: &Watch<'_>,
    ) -> Result<Self, Stopped> {
        let recipe = Self::recipe(frame, home);
        let in_order: Vec<u8> = (0..home.count_ones() as u8).collect();
        let home = Entry { tiles: home, order: layout.orders.number(&in_order), distance: 0 };
        let task = format!("building {}", recipe.identity);
        let bits =
            obtain(&recipe, cache, watch, || build(layout, home, frame.blank, &task, watch))?;
        Ok(Self {
            layout: Arc::clone(layout),
            bits,
            home,
            home_region: layout.grid.region(home.tiles, frame.blank),
        })
    }

    pub(super) fn lookup(&self) -> Lookup<'_> {
        Lookup {
            layout: &self.layout,
            rotated: self.layout.orders.rotated(),
            bits_per_block: self.layout.bits_per_block(),
            bits: &self.bits,
        }
    }

    /// The entry for tiles on `tiles` in this order. Its distance is known only modulo 4, which is
    /// enough to tell which moves lead towards home.
    #[inline(always)]
    pub(super) fn entry(&self, tiles: CellSet, order: &[u8], blank: usize) -> Entry {
        let (grid, lookup) = (self.layout.grid, self.lookup());
        let entry = Entry { tiles, order: self.layout.orders.number(order), distance: 0 };
        let parity = grid.parity(tiles) ^ grid.parity(self.home.tiles);
        Entry { distance: 2 * lookup.bit(lookup.address(entry, blank)) + parity as u16, ..entry }
    }

    #[inline(always)]
    pub(super) fn is_home(&self, entry: Entry) -> bool {
        (entry.tiles, entry.order) == (self.home.tiles, self.home.order)
    }

    /// Finds an entry's whole distance by walking down to home.
    #[inline(always)]
    pub(super) fn measured(&self, start: Entry, mut blank: usize) -> Result<Entry, Error> {
        let (grid, lookup, mut entry) = (self.layout.grid, self.lookup(), start);
        for distance in 0..1000 {
            let region = grid.region(entry.tiles, blank);
            if self.is_home(entry) && region == self.home_region {
                return Ok(Entry { distance, ..start });
            }
            let mut moves = set_bits(entry.tiles).flat_map(|from| {
                set_bits(grid.around(1 << from) & region).map(move |to| (from, to))
            });
            let descend = |(from, to)| {
                let (mut moved, address) = lookup.moved(entry, from, to);
                (lookup.settle(&mut moved, address) == 0).then_some((moved, from))
            };
            let Some(next) = moves.find_map(descend) else { break };
            (entry, blank) = next;
        }
        Err(Error::internal("a table does not lead to the goal; run `fewest tables clear`"))
    }
}

/// What a search needs of a table, gathered in one place for its inner loop.
#[derive(Clone, Copy)]
pub(in crate::tiles) struct Lookup<'a> {
    layout: &'a Layout,
    rotated: &'a [u16],
    bits_per_block: usize,
    bits: &'a [u8],
}

impl Lookup<'_> {
    /// The entry after the tile on `from` moves to `to`, with its old distance, and its address.
    #[inline(always)]
    pub(super) fn moved(&self, entry: Entry, from: usize, to: usize) -> (Entry, usize) {
        let others = entry.tiles ^ 1 << from;
        let place = |cell: usize| (others & ((1 << cell) - 1)).count_ones();
        let order = self.rotated
            [rotation(place(from), place(to)) * self.bits_per_block + usize::from(entry.order)];
        let moved = Entry { tiles: others | 1 << to, order, ..entry };
        (moved, self.address(moved, from))
    }

    #[inline(always)]
    pub(in crate::tiles) fn prefetch(&self, address: usize) {
        prefetch(self.bits, address / 8);
    }

    /// Corrects the distance of an entry that has just moved. Returns 1 if it rose and 0 if it fell.
    #[inline(always)]
    pub(in crate::tiles) fn settle(&self, entry: &mut Entry, address: usize) -> u16 {
        let lower = entry.distance.wrapping_sub(1);
        let has_risen = (lower >> 1 ^ self.bit(address)) & 1;
        entry.distance = lower.wrapping_add(2 * has_risen);
        has_risen
    }

    #[inline(always)]
    fn address(&self, entry: Entry, blank: usize) -> usize {
        self.layout.block(entry.tiles, blank) * self.bits_per_block + usize::from(entry.order)
    }

    #[inline(always)]
    fn bit(&self, address: usize) -> u16 {
        u16::from(self.bits[address / 8] >> (address % 8) & 1)
    }
}
