//! Puzzles written in a text file, in the `.rules` language, in PSVN, or in twsearch's format.
//!
//! Each reader makes a model of the puzzle. [`Rules`] is that model with its notation, and [`RuleSolver`] solves it.
//! [`design()`] makes new levels for a file that declares them.

mod design;
mod mutexes;
mod puzzle;
mod regression;
mod solver;

pub(crate) use crate::formats::language::{CostName, canonical_text};
pub(crate) use crate::formats::level::{Level, Subject};
pub(crate) use crate::formats::spelling::Joint;
pub(crate) use crate::model::source::suggestion;
pub(crate) use puzzle::Description;

pub use crate::formats::powers::Metric;
pub use crate::model::{RuleMove, Values};
pub use design::{Design, DesignedLevel, Difficulty, Pack, design};
pub use puzzle::Rules;
pub use solver::RuleSolver;
