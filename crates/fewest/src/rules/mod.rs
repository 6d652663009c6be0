//! Puzzles written in a text file, in the `.rules` language, in PSVN, or in twsearch's format.
//!
//! Each reader makes a model of the puzzle. [`Rules`] is that model with its notation, and [`RuleSolver`] solves it.

mod appearance;
mod cases;
mod census;
mod derive;
mod drawing;
mod labelled;
mod language;
mod level;
mod loaded;
mod machine;
mod model;
mod notation;
mod numbers;
mod objection;
mod powers;
mod psvn;
mod puzzle;
mod running;
mod sampling;
mod solver;
mod source;
mod spelling;
mod twisty;
mod variants;

pub(crate) use appearance::{CostName, Opening};
pub(crate) use language::substance;
pub(crate) use level::{Level, LevelEntries, Subject};
pub(crate) use source::suggestion;
pub(crate) use spelling::Joint;

pub use puzzle::{RuleMove, Rules, Values};
pub use solver::RuleSolver;
pub use variants::Metric;
