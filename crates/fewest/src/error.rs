//! The one error type. "No solution" and "ran out of time" are outcomes, not errors.

use std::fmt;

use crate::hint::with_hint;
use crate::{Argument, Hint, Naming};

/// Something that kept a question from being answered. Its text names the place and the fix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Parts>);

/// Boxed, because every successor function returns a `Result` and nearly none fails.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Parts {
    kind: ErrorKind,
    places: Vec<Place>,
    message: String,
    hint: Option<Hint>,
}

/// Where an [`Error`] was found. Numbers count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// In an argument of the request.
    Argument(Argument),
    /// In the file of this name.
    File(String),
    /// On a line.
    Line(u64),
    /// At a character.
    #[non_exhaustive]
    Column {
        /// Its line.
        line: u64,
        /// Its place in the line.
        column: u64,
    },
    /// In the field of this name, of a record.
    Field(&'static str),
    /// In a move of an answer.
    Move(usize),
    /// In a row of an array, which alone counts from 0, as arrays do.
    Row(usize),
}

impl Place {
    fn text(&self, naming: Naming) -> String {
        match self {
            Self::Argument(argument) => naming(*argument).to_owned(),
            Self::File(name) => name.clone(),
            Self::Line(line) => format!("line {line}"),
            Self::Column { line, column } => format!("line {line}, column {column}"),
            Self::Field(name) => (*name).to_owned(),
            Self::Move(number) => format!("move {number}"),
            Self::Row(row) => format!("row {row}"),
        }
    }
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
        self.0.kind
    }

    /// Where it was found, from the widest place to the narrowest.
    pub fn places(&self) -> &[Place] {
        &self.0.places
    }

    /// The arguments that would mend it, where there are any.
    pub fn hint(&self) -> Option<&Hint> {
        self.0.hint.as_ref()
    }

    /// The places, the fault and the hint, with arguments named by `naming`.
    pub fn text(&self, naming: Naming) -> String {
        let places = self.places().iter().map(|place| place.text(naming) + ": ");
        places.chain([with_hint(&self.0.message, self.hint(), naming)]).collect()
    }

    /// An error in the request, of which the hint says all.
    pub(crate) fn usage(hint: Hint) -> Self {
        Self::input("").with_hint(hint)
    }

    pub(crate) fn storage(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Storage, message)
    }

    pub(crate) fn internal(message: &str) -> Self {
        Self::new(ErrorKind::Internal, format!("internal fault: {message}"))
    }

    /// Adds a place around those that it has.
    pub(crate) fn at(mut self, place: Place) -> Self {
        self.0.places.insert(0, place);
        self
    }

    pub(crate) fn with_hint(mut self, hint: Hint) -> Self {
        self.0.hint = Some(hint);
        self
    }

    pub(crate) fn without_hint(mut self) -> Self {
        self.0.hint = None;
        self
    }

    fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let mut message: String = message.into();
        if message.contains(char::REPLACEMENT_CHARACTER) && !message.contains("UTF-8") {
            message += "; \u{fffd} stands for bytes that are not UTF-8, so save the file as UTF-8";
        }
        Self(Box::new(Parts { kind, places: Vec::new(), message, hint: None }))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text(Argument::name))
    }
}

impl std::error::Error for Error {}
