//! The one error type. "No solution" and "ran out of time" are outcomes, not errors.

/// Something that kept a question from being answered. Its text names the place and the fix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// What an [`Error`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A state, a puzzle or a request is malformed or beyond a size limit.
    Input,
    /// A move cannot be played in the state where it was tried.
    IllegalMove,
    /// A file could not be written or removed.
    Storage,
    /// A solver contradicted the plain rules. This is a fault in the solver or in the rules.
    Internal,
}

impl Error {
    /// An error in what the user gave.
    pub fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    /// The reason why a move cannot be played.
    pub fn illegal_move(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::IllegalMove, message)
    }

    /// What the error is about.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn storage(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Storage, message)
    }

    pub(crate) fn internal(message: &str) -> Self {
        Self::new(ErrorKind::Internal, format!("internal fault: {message}"))
    }

    /// Puts the place where the error was found in front of its text.
    pub(crate) fn at(self, place: impl std::fmt::Display) -> Self {
        Self::new(self.kind, format!("{place}: {}", self.message))
    }

    fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }
}
