//! Phrases that several reports use.

pub use crate::input::text::counted;

use crate::hint::with_hint;
use crate::{Argument, Error, Hint, Limit, Naming, Stopped};

/// Which limit was reached, and the argument that sets it.
pub(super) fn stop_text(stopped: &Stopped, naming: Naming) -> String {
    let reached = |limit: &str, argument| format!("reached the {limit} ({})", naming(argument));
    let mut text = match stopped.reason() {
        // Work that was never begun says so itself.
        Limit::Time if stopped.detail().is_some() => "out of time".to_owned(),
        Limit::Time => reached("time limit", Argument::TimeLimit),
        Limit::Memory => reached("memory limit", Argument::MemoryLimit),
        Limit::Moves => reached("limit on moves", Argument::MaxMoves),
        Limit::Effort => "gave up".to_owned(),
        Limit::Interrupt => "interrupted".to_owned(),
    };
    if let Some(detail) = stopped.detail() {
        text = format!("{text}: {detail}");
    }
    with_hint(&text, stopped.hint(), naming)
}

/// An error that another file would avoid.
pub(super) fn checkpoint_refusal(message: impl Into<String>) -> Error {
    Error::input(message).with_hint(Hint::new("give {} another file", [Argument::Checkpoint]))
}
