//! Ever larger tables for A*, each built once the search has cost about as much as it will.

use super::DiscMove;
use super::packed::PackedTowers;
use crate::outcome::Halt;
use crate::runtime::Watch;
use crate::search::a_star_within;
use crate::search::ladder::{Ladder, Offer, Tiers};

const FIRST_ENTRIES: f64 = 70_000.0;
/// Each tier's tables are about this many times larger.
const GROWTH: f64 = 16.0;
const SECONDS_PER_ENTRY: f64 = 6e-9;
/// Expanding a node takes about as long as building 200 entries.
const SECONDS_PER_NODE: f64 = 200.0 * SECONDS_PER_ENTRY;
const BYTES_PER_ENTRY: f64 = 3.0;

pub(super) struct Groups {
    pub(super) puzzle: PackedTowers,
    pub(super) most_entries: f64,
}

impl Tiers for Groups {
    type Tier = (usize, PackedTowers);
    type Plan = usize;

    const TRIVIAL_SECONDS: f64 = 0.0;

    fn offer(
        &self,
        held: Option<&Self::Tier>,
        watch: &Watch<'_>,
    ) -> Result<Option<Offer<usize>>, Halt> {
        let discs = self.puzzle.discs();
        let entries = |size: usize| (self.puzzle.pegs() as f64).powi(size as i32);
        let total = |size: usize| entries(size) * (discs / size) as f64;
        // Half of the memory stays free for the search.
        let fits = |&size: &usize| {
            entries(size) <= self.most_entries
                && 2.0 * total(size) * BYTES_PER_ENTRY <= watch.memory_left() as f64
                && watch.has_time_for(total(size) * SECONDS_PER_ENTRY)
        };
        let size = held.map_or(0, |tier| tier.0);
        let wanted = if held.is_some() { entries(size) * GROWTH } else { FIRST_ENTRIES };
        let sizes =
            (size + 1..=discs).take_while(|&next| next == size + 1 || entries(next) <= wanted);
        Ok(sizes.filter(fits).last().map(|size| Offer {
            plan: size,
            seconds: if held.is_some() { entries(size) * SECONDS_PER_ENTRY } else { 0.0 },
            bytes: (total(size) * BYTES_PER_ENTRY) as u64,
            frees: 0,
        }))
    }

    fn make(
        &self,
        size: usize,
        _held: Option<&Self::Tier>,
        watch: &Watch<'_>,
    ) -> Result<Self::Tier, Halt> {
        let mut puzzle = self.puzzle.clone();
        puzzle.build_tables(size, watch)?;
        Ok((size, puzzle))
    }
}

/// A shortest solution, or none if the search gives up after `most_nodes` with tables of at most
/// `most_entries`.
pub(super) fn climb(
    puzzle: &mut PackedTowers,
    start: u64,
    most_entries: f64,
    most_nodes: u64,
    watch: &Watch<'_>,
) -> Result<Option<Vec<DiscMove>>, Halt> {
    let ladder = Ladder::new(Groups { puzzle: puzzle.clone(), most_entries });
    let attempt = |tier: Option<&(usize, PackedTowers)>, nodes: Option<u64>| {
        watch.tell_method("A* with additive tables");
        a_star_within(
            tier.map_or(&*puzzle, |tier| &tier.1),
            &start,
            nodes.unwrap_or(most_nodes),
            watch,
        )
    };
    let moves = ladder.climb_by_attempts(|_| SECONDS_PER_NODE, attempt, watch)?;
    if let Some((_, guided)) = ladder.rung().tier() {
        puzzle.clone_from(guided);
    }
    Ok(moves)
}
