//! The search algorithms, for callers who want to pick one. They know no puzzle.
//!
//! Most callers want a [`Solver`](crate::Solver) instead. Each search here returns a solution of
//! least length or cost that has been replayed through the puzzle's rules, the proof that there
//! is none, or the limit that stopped it. [`trace`] gives the queue of a breadth-first search.

mod a_star;
pub(crate) mod automaton;
mod bidirectional;
mod breadth_first;
pub(crate) mod census;
pub(crate) mod deepening;
mod dijkstra;
pub(crate) mod distinct;
mod every_path;
pub(crate) mod exact;
mod expand;
mod frontier;
pub(crate) mod roll;
mod route_graph;
pub(crate) mod schedule;
mod shortest_paths;
pub(crate) mod starts;
mod state_graph;
mod trace;
pub(crate) mod union_find;
pub(crate) mod visited;
pub(crate) mod walks;

pub use a_star::a_star;
pub use bidirectional::bidirectional;
pub use breadth_first::breadth_first;
pub use trace::{Trace, TraceRow, trace};

pub(crate) use a_star::a_star_within;
pub(crate) use bidirectional::{bidirectional_moves, every_path_from_both_ends};
pub(crate) use breadth_first::breadth_first_within;
pub(crate) use dijkstra::Dijkstra;
pub(crate) use every_path::{every_path, every_path_renamed, zero_cost};
pub(crate) use shortest_paths::ShortestPaths;
pub(crate) use starts::{list_backwards, list_forwards};

use crate::outcome::Halt;
use crate::runtime::Watch;
use crate::{Answer, Limits, Puzzle, Solution};

/// Runs a search, replays its moves, and compares them with the bound that it proved.
fn run<P: Puzzle>(
    puzzle: &P,
    start: &P::State,
    limits: &Limits,
    search: impl FnOnce(&Watch<'_>) -> Result<Vec<P::Move>, Halt>,
) -> Answer<Solution<P::Move>> {
    let watch = Watch::start(limits);
    match search(&watch) {
        Ok(moves) => watch.conclude(Solution::replay(puzzle, start, moves)?),
        Err(halt) => halt.into_answer(),
    }
}
