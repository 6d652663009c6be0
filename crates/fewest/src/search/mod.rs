//! The search algorithms, for callers who want to pick one. They know no puzzle.
//!
//! Most callers want a [`Solver`](crate::Solver) instead. Each function here returns a solution of
//! least length or cost that has been replayed through the puzzle's rules, the proof that there
//! is none, or the limit that stopped it.

mod a_star;
mod bidirectional;
mod breadth_first;
pub(crate) mod census;
pub(crate) mod deepening;
mod every_path;
mod expand;
mod frontier;
mod ida_star;
pub(crate) mod ladder;
mod ranked;
pub(crate) mod starts;
mod visited;

pub use a_star::a_star;
pub use bidirectional::bidirectional;
pub use breadth_first::breadth_first;
pub use ida_star::ida_star;
pub use ranked::breadth_first_ranked;

pub(crate) use a_star::{a_star_moves, a_star_within};
pub(crate) use bidirectional::bidirectional_moves;
pub(crate) use bidirectional::distance_from_both_ends;
pub(crate) use breadth_first::breadth_first_moves;
pub(crate) use every_path::{every_path, every_path_renamed, zero_cost};
pub(crate) use starts::{
    list_backwards, list_forwards, list_to_goal, long_walk, wander, wander_forwards,
};
