//! Lower bounds for moving a full tower on five or more pegs, where the Frame-Stewart solution is
//! only conjectured to be shortest.
//!
//! Before the largest disc first moves, the others must leave its peg and keep one more peg free.
//! After its last move the same holds in reverse. So a solution has at least twice the moves of
//! the shortest way to such a midpoint, plus one.

use super::Variant;
use super::climb::climb;
use super::packed::PackedTowers;
use crate::outcome::Halt;
use crate::runtime::Watch;
use crate::{Limit, Limits};

/// The effort without a time limit: a second or two.
const USUAL_ENTRIES: f64 = 5e7;
const USUAL_NODES: u64 = 500_000;

/// A lower bound, from a search if counting does not already give `length`.
pub(super) fn lower_bound(
    discs: usize,
    pegs: usize,
    length: u64,
    limits: &Limits,
) -> Result<u64, Halt> {
    // A disc that reaches the midpoint in one move is the lowest on its peg. The rest need two.
    let by_counting = 2 * (discs as u64 - 1) - (discs - 1).min(pegs - 2) as u64;
    let spare = (1 << (pegs - 2)) - 1;
    let packed = PackedTowers::new(vec![spare; discs - 1], pegs, Variant::Classic);
    let Some(packed) = packed.filter(|_| 2 * by_counting + 1 < length) else {
        return Ok(2 * by_counting + 1);
    };
    // The search counts moves to the midpoint, and it is over when it reaches half the length.
    let limits = limits.started().with_max_moves(length / 2 - 1);
    let watch = Watch::start(&limits);
    let (entries, nodes) = if watch.time_left().is_some() {
        (f64::MAX, u64::MAX)
    } else {
        (USUAL_ENTRIES, USUAL_NODES)
    };
    let start = packed.pack(&vec![pegs as u8 - 1; discs - 1]);
    match climb(&mut packed.with_alike(spare), start, entries, nodes, &watch) {
        Err(halt @ Halt::Failed(_)) => Err(halt),
        Err(halt) if halt.is(Limit::Interrupt) => Err(halt),
        _ => Ok(2 * by_counting.max(watch.lower_bound()) + 1),
    }
}
