//! The search algorithms, for callers who want to pick one. They know no puzzle.
//!
//! Most callers want a [`Solver`](crate::Solver) instead. Each function here returns a solution of
//! least length or cost that has been replayed through the puzzle's rules, the proof that there
//! is none, or the limit that stopped it.

mod a_star;
mod bidirectional;
mod breadth_first;
pub(crate) mod census;
mod crew;
mod expand;
mod frontier;
mod ida_star;
pub(crate) mod limits;
mod memory;
pub(crate) mod outcome;
mod pages;
mod ranked;
pub(crate) mod solution;
pub(crate) mod solver;
mod visited;
mod watch;

pub use a_star::a_star;
pub use bidirectional::bidirectional;
pub use breadth_first::breadth_first;
pub use ida_star::ida_star;
pub use ranked::breadth_first_ranked;

pub(crate) use a_star::{a_star_moves, a_star_within};
pub(crate) use bidirectional::bidirectional_moves;
pub(crate) use breadth_first::breadth_first_moves;
pub(crate) use crew::lock;
pub(crate) use memory::{Booking, size_text};
pub(crate) use outcome::{Halt, settle};
pub(crate) use pages::Pages;
pub(crate) use solution::{MoveSource, MoveStream};
pub(crate) use watch::{Ticker, Watch};
