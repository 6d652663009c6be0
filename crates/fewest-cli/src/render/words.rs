//! Phrases that several verbs use.

use std::fmt::Display;

use fewest::{Hint, Limit, Stopped};

use crate::flags::flag;

/// `1 move`, `2 moves`.
pub(crate) fn counted(count: impl Display, thing: &str) -> String {
    let count = count.to_string();
    format!("{count} {thing}{}", if count == "1" { "" } else { "s" })
}

/// Which limit was reached, and the flag that sets it.
pub(crate) fn stop_text(stopped: &Stopped) -> String {
    let cause = match stopped.reason() {
        // Work that was never begun, or was given up, says so itself.
        Limit::Time if stopped.detail().is_some() => "out of time",
        Limit::Time => "reached the time limit (--time-limit)",
        Limit::Memory => "reached the memory limit (--memory-limit)",
        Limit::Moves => "reached the limit on moves (--max-moves)",
        Limit::Effort => "gave up",
        _ => "interrupted",
    };
    let text = stopped.detail().map_or(cause.to_owned(), |detail| format!("{cause}: {detail}"));
    hinted(&text, stopped.hint())
}

pub(super) fn hinted(text: &str, hint: Option<&Hint>) -> String {
    hint.map_or(text.to_owned(), |hint| format!("{text}; {}", hint.text(flag)))
}
