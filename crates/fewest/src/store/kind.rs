//! The kinds of table, each with its own version, so that a change to one leaves the others' files valid.

/// What a table's bytes mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Its identity begins `tiles-`.
    TilePattern,
    /// Its identity begins `tiles-` and holds `-pruning`.
    TileAutomaton,
    /// Derived from a puzzle's rules. Its identity begins `rules-`.
    Derived,
}

impl Kind {
    /// Raise a kind's version whenever the meaning of its bytes changes.
    pub(super) fn version(self) -> u64 {
        match self {
            Self::TilePattern => 1,
            Self::TileAutomaton => 1,
            Self::Derived => 1,
        }
    }

    /// The kind of the table with this name, unless it is from a release that knows more kinds.
    pub(super) fn of(name: &str) -> Option<Self> {
        match name.split_once('-')? {
            ("tiles", rest) if rest.contains("-pruning") => Some(Self::TileAutomaton),
            ("tiles", _) => Some(Self::TilePattern),
            ("rules", _) => Some(Self::Derived),
            _ => None,
        }
    }
}
