//! Finds the shortest solution to a puzzle, and proves that none is shorter.
//!
//! Each built-in puzzle has a module with its rules and its [`Solver`]. For a puzzle of your own,
//! implement [`Puzzle`] and hand it to [`Search`], or to [`BothEnds`] if it is [`Reversible`].
//! Every question takes [`Limits`] and ends in an [`Outcome`]. A front end that serves every puzzle
//! builds on [`request`]. The library never prints, exits or reads the environment.
//!
//! ```
//! use fewest::tiles::{TileSolver, Tiles};
//! use fewest::{Limits, Outcome, Solver};
//!
//! let solver = TileSolver::new(Tiles::default());
//! match solver.solve(&"8 6 7/2 5 4/3 0 1".parse()?, &Limits::new())? {
//!     Outcome::Solved(solution) => assert_eq!(*solution.length(), 31),
//!     other => panic!("{other:?}"),
//! }
//! # Ok::<(), fewest::Error>(())
//! ```

pub mod gallery;
pub mod hanoi;
pub mod jugs;
pub mod rank;
pub mod request;
pub mod rules;
pub mod search;
pub mod tiles;

mod count;
mod cpu;
mod engine;
mod error;
mod formats;
mod hint;
mod input;
mod model;
mod outcome;
mod picture;
mod puzzle;
mod random;
mod runtime;
mod solver;
mod store;
mod verbs;

pub use count::Count;
pub use error::{Error, ErrorKind, Place};
pub use hint::{Argument, Hint, Naming};
pub use input::notation::Notation;
pub use outcome::{
    Answer, Census, Layer, Limit, Moves, Obstacle, Origin, Outcome, Solution, Solutions, Stopped,
    Unsolvable,
};
pub(crate) use puzzle::Ranked;
pub use puzzle::{Puzzle, Reversible};
pub use random::Random;
pub use runtime::{Booking, Cancel, Event, Limits, Watch};
pub use search::roll::Roll;
pub use solver::{BothEnds, MoveOf, Search, Solver, StartSource, StateOf};
pub use store::{Cache, Condition, TableFile};
pub use verbs::batch::batch;
pub use verbs::check::{Verdict, check, check_legal};
pub use verbs::generate::{Distances, Generated, Sample, generate, generate_excluding};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

// A link to the manual's chapter on Rust. `cargo package` copies the file that it leads to.
#[cfg(doctest)]
#[doc = include_str!("../GUIDE.md")]
struct Guide;
