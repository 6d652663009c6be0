//! A* with ever larger tables, each built once the search has cost about as much as it will.
//! Tables serve one goal, so they are not kept.

use super::DiscMove;
use super::packed::Packed;
use crate::Limit;
use crate::outcome::Halt;
use crate::runtime::Watch;
use crate::search::a_star_within;

const FIRST_ENTRIES: f64 = 70_000.0;
/// Each round's tables are about this many times larger.
const GROWTH: f64 = 16.0;
/// Expanding a node takes about as long as building this many entries.
const ENTRIES_PER_NODE: f64 = 200.0;
const SECONDS_PER_ENTRY: f64 = 6e-9;
const BYTES_PER_ENTRY: f64 = 3.0;

/// A shortest solution, or none if the search gives up after `most_nodes` with tables of at most
/// `most_entries`.
pub(super) fn climb(
    puzzle: &mut Packed,
    start: u64,
    most_entries: f64,
    most_nodes: u64,
    watch: &Watch<'_>,
) -> Result<Option<Vec<DiscMove>>, Halt> {
    let (pegs, discs) = (puzzle.pegs() as f64, puzzle.discs());
    let entries = |size: usize| pegs.powi(size as i32);
    // Half of the memory stays free for the search.
    let fits = |size: usize| {
        let total = entries(size) * (discs / size) as f64;
        entries(size) <= most_entries
            && 2.0 * total * BYTES_PER_ENTRY <= watch.memory_left() as f64
            && watch.has_time_for(total * SECONDS_PER_ENTRY)
    };
    let larger = |size: usize, wanted: f64| {
        (size + 1..=discs)
            .take_while(|&next| next == size + 1 || entries(next) <= wanted)
            .filter(|&next| fits(next))
            .last()
    };
    let (mut size, mut next) = (0, larger(0, FIRST_ENTRIES));
    loop {
        if let Some(larger_size) = next {
            size = larger_size;
            puzzle.build_tables(size, watch)?;
        }
        next = larger(size, entries(size) * GROWTH);
        let nodes = next.map_or(most_nodes, |next| (entries(next) / ENTRIES_PER_NODE) as u64);
        match a_star_within(puzzle, &start, nodes, watch) {
            Ok(None) if next.is_some() => {}
            Err(halt) if halt.is(Limit::Memory) && next.is_some() => {}
            result => return result,
        }
    }
}
