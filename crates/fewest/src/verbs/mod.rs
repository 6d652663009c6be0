//! The work around an answer. Each verb is written once, against the traits, and knows no puzzle.

pub(crate) mod batch;
pub(crate) mod check;
pub(crate) mod generate;
