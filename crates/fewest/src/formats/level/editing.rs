//! What a file's `design` declaration says about editing one level.

/// A member of the level's set by its index, or in a level of numbers the number itself.
pub(crate) type MemberId = i64;

/// Each part is none where the file leaves it to the defaults.
#[derive(Clone, Debug, Default)]
pub(crate) struct Editing {
    /// For each cell, whether it never changes.
    pub(crate) fixed: Option<Vec<bool>>,
    /// What is left where a piece is taken away.
    pub(crate) empty: Option<MemberId>,
    /// Those whose pieces may be added and removed.
    pub(crate) varied: Option<Vec<MemberId>>,
    /// The parts in which all cells of one value are one piece.
    pub(crate) rigid: Option<Vec<MemberId>>,
    /// Whether the level meets the declaration's own `require` lines.
    pub(crate) meets_requirements: Option<bool>,
}
