//! Puzzles written in a text file, in the `.rules` language or in PSVN.
//!
//! Each reader makes a model of the puzzle. [`Rules`] is that model with its notation, and [`RuleSolver`] solves it.

mod cases;
mod census;
mod derive;
mod language;
mod loaded;
mod machine;
mod model;
mod notation;
mod objection;
mod psvn;
mod puzzle;
mod ranking;
mod running;
mod sampling;
mod solver;
mod source;

pub use puzzle::{RuleMove, Rules, Values};
pub use solver::RuleSolver;
