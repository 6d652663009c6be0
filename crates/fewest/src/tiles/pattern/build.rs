//! Builds a table by breadth-first search, a block at a time.
//!
//! Every move joins blocks of opposite parity. So each layer writes the blocks of one parity and
//! only reads the others: a block gathers what its neighbours have reached, and threads need no
//! atomic operations.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::layout::Layout;
use super::order::{ROTATIONS, rotation};
use super::shuffle::Word;
use super::{CellSet, Entry};
use crate::cpu::{prefetch, set_bits, with_best_instructions};
use crate::search::{Pages, Watch};
use crate::{Event, Stopped};

/// A piece of work covers about this many words.
const WORDS_PER_PIECE: usize = 1 << 14;
/// A block has at most four links for each tile, and about half that on average.
pub(super) const LINK_BYTES_PER_TILE: usize = 3 * size_of::<Link>();

/// A block of the other parity, and the rotation that a move from it makes.
#[derive(Clone, Copy)]
struct Link(u32);

impl Link {
    fn new(block: usize, rotation: usize) -> Self {
        Self((block * ROTATIONS + rotation) as u32)
    }

    fn block(self) -> usize {
        self.0 as usize / ROTATIONS
    }

    fn rotation(self) -> usize {
        self.0 as usize % ROTATIONS
    }
}

/// The links of all blocks of one parity.
struct Links {
    links: Vec<Link>,
    /// Where each block's links begin, and the end.
    starts: Vec<u32>,
}

impl Links {
    #[inline(always)]
    fn find(layout: &Layout, parity: usize, watch: &Watch<'_>) -> Result<Self, Stopped> {
        let (mut links, mut starts) = (Vec::new(), vec![0]);
        let others_begin = if parity == 0 { layout.blocks[0] } else { 0 };
        let place = |set: CellSet, cell: usize| (set & ((1 << cell) - 1)).count_ones();
        for set in layout.sets.masks().filter(|&set| layout.grid.parity(set) == parity) {
            for region in layout.grid.regions(set) {
                for here in set_bits(set) {
                    for there in set_bits(layout.grid.around(1 << here) & region) {
                        let other = set ^ 1 << here ^ 1 << there;
                        let rotation = rotation(place(other, there), place(set, here));
                        links.push(Link::new(layout.block(other, here) - others_begin, rotation));
                    }
                }
                starts.push(links.len() as u32);
                if starts.len().is_multiple_of(1 << 14) {
                    watch.poll()?;
                }
            }
        }
        Ok(Self { links, starts })
    }

    #[inline(always)]
    fn of(&self, block: usize) -> &[Link] {
        &self.links[self.starts[block] as usize..self.starts[block + 1] as usize]
    }
}

#[derive(Clone, Copy, Default)]
struct Status {
    /// The block gained entries in its latest layer.
    has_grown: bool,
    is_complete: bool,
}

/// The blocks of one parity.
struct Half<'a> {
    links: Links,
    reached: &'a mut [Word],
    bits: &'a mut [Word],
    statuses: Vec<Status>,
}

/// Returns the table whose distances are measured from `home`, with the blank at `blank`.
pub(super) fn build(
    layout: &Layout,
    home: Entry,
    blank: usize,
    task: &str,
    watch: &Watch<'_>,
) -> Result<Pages<u8>, Stopped> {
    let (words, blocks) = (layout.words_per_block, layout.blocks[0] + layout.blocks[1]);
    let _links =
        watch.book((blocks * home.tiles.count_ones() as usize * LINK_BYTES_PER_TILE) as u64)?;
    let mut table = Pages::<u8>::zeroed(layout.table_bytes() as u64, watch)?;
    let mut reached = Pages::<Word>::zeroed((blocks * words) as u64, watch)?;
    let home_bit =
        layout.block(home.tiles, blank) * layout.bits_per_block() + usize::from(home.order);
    reached[home_bit / Word::BITS as usize] = 1 << (home_bit % Word::BITS as usize);

    let half = |parity: usize, reached, bits| {
        let links = with_best_instructions(
            #[inline(always)]
            || Links::find(layout, parity, watch),
        )?;
        let statuses = vec![Status { has_grown: false, is_complete: false }; layout.blocks[parity]];
        Ok(Half { links, reached, bits, statuses })
    };
    let reached = reached.split_at_mut(layout.blocks[0] * words);
    let bits = bytemuck::cast_slice_mut(&mut table).split_at_mut(layout.blocks[0] * words);
    let (mut source, mut target) = (half(0, reached.0, bits.0)?, half(1, reached.1, bits.1)?);
    let mut home_block = layout.block(home.tiles, blank);
    if layout.grid.parity(home.tiles) == 1 {
        home_block -= layout.blocks[0];
        std::mem::swap(&mut source, &mut target);
    }
    source.statuses[home_block].has_grown = true;

    let (entries, mut found) =
        (blocks as f64 * words as f64 * f64::from(layout.orders.full_word().count_ones()), 1);
    for distance in 1.. {
        let layer = Layer { layout, source: &source, stores_one: distance & 2 != 0 };
        match layer.grow(&mut target, watch)? {
            0 => break,
            gained => found += gained,
        }
        watch.tell(Event::Working { task, fraction: found as f64 / entries });
        std::mem::swap(&mut source, &mut target);
    }
    Ok(table)
}

struct Layer<'a> {
    layout: &'a Layout,
    source: &'a Half<'a>,
    stores_one: bool,
}

impl Layer<'_> {
    /// Adds this layer to `target`, and returns how many entries it has.
    fn grow(&self, target: &mut Half<'_>, watch: &Watch<'_>) -> Result<u64, Stopped> {
        let words = self.layout.words_per_block;
        let blocks_per_piece = WORDS_PER_PIECE.div_ceil(words);
        let pieces = (target.reached.chunks_mut(blocks_per_piece * words))
            .zip(target.bits.chunks_mut(blocks_per_piece * words))
            .zip(target.statuses.chunks_mut(blocks_per_piece))
            .enumerate();
        let (links, total) = (&target.links, AtomicU64::new(0));
        let scratch = || vec![0; words];
        watch.crew().share(pieces, scratch, |gathered, (piece, ((reached, bits), statuses))| {
            let blocks =
                reached.chunks_exact_mut(words).zip(bits.chunks_exact_mut(words)).zip(statuses);
            let gained = with_best_instructions(
                #[inline(always)]
                || {
                    let mut gained = 0;
                    for (index, ((reached, bits), status)) in blocks.enumerate() {
                        status.has_grown = false;
                        if !status.is_complete
                            && self.gather(links.of(piece * blocks_per_piece + index), gathered)
                        {
                            gained += self.absorb(gathered, reached, bits, status);
                        }
                    }
                    gained
                },
            );
            total.fetch_add(gained, Relaxed);
            watch.poll()
        })?;
        Ok(total.into_inner())
    }

    /// Adds the entries one move from the linked blocks to `gathered`. False if there are no new ones.
    #[inline(always)]
    fn gather(&self, links: &[Link], gathered: &mut [Word]) -> bool {
        let (words, mut has_any) = (self.layout.words_per_block, false);
        for link in links.iter().filter(|link| self.source.statuses[link.block()].has_grown) {
            let source = &self.source.reached[link.block() * words..][..words];
            prefetch(source, words + 4);
            has_any = true;
            if link.rotation().is_multiple_of(rotation(1, 1)) {
                gathered.iter_mut().zip(source).for_each(|(into, word)| *into |= word);
            } else {
                for transfer in self.layout.orders.transfers(link.rotation()) {
                    transfer.add(source, gathered);
                }
            }
        }
        has_any
    }

    /// Moves `gathered` into a block, and returns how many of its entries were new.
    #[inline(always)]
    fn absorb(
        &self,
        gathered: &mut [Word],
        reached: &mut [Word],
        bits: &mut [Word],
        status: &mut Status,
    ) -> u64 {
        let (mut gained, mut common) = (0, Word::MAX);
        for ((gathered, reached), bits) in gathered.iter_mut().zip(reached).zip(bits) {
            let fresh = std::mem::take(gathered) & !*reached;
            *reached |= fresh;
            if self.stores_one {
                *bits |= fresh.to_le();
            }
            gained += fresh.count_ones();
            common &= *reached;
        }
        *status =
            Status { has_grown: gained > 0, is_complete: common == self.layout.orders.full_word() };
        gained.into()
    }
}
