//! Where each entry lies in a table. All patterns of one size on one shape share this.

use super::CellSet;
use super::order::{Orders, ROTATIONS, WORD_BITS, words_per_block};
use crate::Random;
use crate::cpu::set_bits;
use crate::rank::{Combinations, binomial};
use crate::tiles::Shape;

/// Masks that move whole sets of cells one step.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    width: usize,
    all: CellSet,
    first_column: CellSet,
    /// The cells of one colour on a chessboard.
    dark: CellSet,
}

impl Grid {
    fn new(shape: Shape) -> Self {
        let cells_where = |test: fn((usize, usize)) -> bool| {
            (0..shape.cells()).filter(|&cell| test(shape.place(cell))).map(|cell| 1 << cell).sum()
        };
        Self {
            width: shape.width(),
            all: cells_where(|_| true),
            first_column: cells_where(|(_, column)| column == 0),
            dark: cells_where(|(row, column)| (row + column) % 2 == 1),
        }
    }

    /// The cells next to any of `cells`.
    #[inline(always)]
    pub(super) fn around(self, cells: CellSet) -> CellSet {
        let sideways = (cells << 1 & !self.first_column) | (cells & !self.first_column) >> 1;
        (sideways | cells << self.width | cells >> self.width) & self.all
    }

    /// The cells that the blank can reach from `blank` without moving a tile of `tiles`.
    #[inline(always)]
    pub(super) fn region(self, tiles: CellSet, blank: usize) -> CellSet {
        let mut region = 1 << blank;
        loop {
            let grown = region | self.around(region) & !tiles;
            if grown == std::mem::replace(&mut region, grown) {
                return region;
            }
        }
    }

    pub(super) fn regions(self, tiles: CellSet) -> impl Iterator<Item = CellSet> {
        let mut free = self.all & !tiles;
        std::iter::from_fn(move || {
            let region = self.region(tiles, set_bits(free).next()?);
            free &= !region;
            Some(region)
        })
    }

    /// 0 or 1. Every move changes it, so it tells a distance's lowest bit.
    #[inline(always)]
    pub(super) fn parity(self, tiles: CellSet) -> usize {
        (tiles & self.dark).count_ones() as usize % 2
    }
}

/// The blocks of one set: four bits for each cell's region, then the first block in three bytes.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
pub(super) struct SetBlocks([u8; 16]);

impl SetBlocks {
    #[inline(always)]
    pub(super) fn block(&self, blank: usize) -> usize {
        let first = u32::from_le_bytes([self.0[12], self.0[13], self.0[14], self.0[15]]) >> 8;
        first as usize + usize::from(self.0[blank / 2 % 16] >> (blank % 2 * 4) & 15)
    }
}

pub(in crate::tiles) struct Layout {
    pub(super) grid: Grid,
    pub(super) sets: Combinations,
    /// By the rank of the set.
    pub(super) set_blocks: Vec<SetBlocks>,
    pub(super) orders: Orders,
    pub(super) words_per_block: usize,
    /// How many blocks have each parity. Those of parity 0 come first.
    pub(super) blocks: [usize; 2],
}

impl Layout {
    pub(in crate::tiles) fn new(shape: Shape, tiles: usize) -> Self {
        let (grid, sets) = (Grid::new(shape), Combinations::new(shape.cells(), tiles));
        let mut set_blocks = vec![SetBlocks::default(); binomial(shape.cells(), tiles)];
        let (mut blocks, mut next_block) = ([0; 2], 0_u32);
        for (parity, count) in blocks.iter_mut().enumerate() {
            for (set, SetBlocks(bytes)) in sets.masks().zip(&mut set_blocks) {
                if grid.parity(set) != parity {
                    continue;
                }
                bytes[13..].copy_from_slice(&next_block.to_le_bytes()[..3]);
                for (index, region) in grid.regions(set).enumerate() {
                    if index > 0 {
                        set_bits(region)
                            .for_each(|cell| bytes[cell / 2] |= (index as u8) << (cell % 2 * 4));
                    }
                    next_block += 1;
                    *count += 1;
                }
            }
        }
        let orders = Orders::new(tiles, shape.width());
        Self { grid, sets, set_blocks, orders, words_per_block: words_per_block(tiles), blocks }
    }

    #[inline(always)]
    pub(super) fn block(&self, tiles: CellSet, blank: usize) -> usize {
        self.set_blocks[self.sets.rank(tiles)].block(blank)
    }

    #[inline(always)]
    pub(super) fn bits_per_block(&self) -> usize {
        self.words_per_block * WORD_BITS
    }

    pub(super) fn table_bytes(&self) -> usize {
        (self.blocks[0] + self.blocks[1]) * self.bits_per_block() / 8
    }

    /// The memory that a layout takes.
    pub(in crate::tiles) fn own_bytes(shape: Shape, tiles: usize) -> u64 {
        let rotated = ROTATIONS * words_per_block(tiles) * WORD_BITS * size_of::<u16>();
        (binomial(shape.cells(), tiles) * size_of::<SetBlocks>() + rotated + 200_000) as u64
    }

    /// About how many blocks there are, from a sample of sets, without making the layout.
    pub(super) fn estimated_blocks(shape: Shape, tiles: usize) -> usize {
        const SAMPLES: usize = 128;
        let (grid, mut random) = (Grid::new(shape), Random::new(0, 0));
        let mut cells: Vec<usize> = (0..shape.cells()).collect();
        let sample = |_| {
            random.shuffle(&mut cells);
            grid.regions(cells[..tiles].iter().map(|cell| 1 << cell).sum()).count()
        };
        (0..SAMPLES).map(sample).sum::<usize>() * binomial(shape.cells(), tiles) / SAMPLES
    }
}
