//! Puzzles written in a text file, in the `.rules` language or in PSVN.
//!
//! Both compile to one form. [`Rules`] is that form with its notation, and [`RuleSolver`] solves it.

mod model;
mod language;
mod notation;
mod packed;
mod psvn;
mod puzzle;
mod ranking;
mod sampling;
mod solver;
mod source;

pub use puzzle::{RuleMove, Rules, Values};
pub use solver::RuleSolver;
