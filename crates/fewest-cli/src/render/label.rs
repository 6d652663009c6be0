//! The words around any verb's result.

use fewest::request::{Finding, Position, Report, Status};

/// What stands before the result of a record from a file.
pub(super) fn of(report: &Report) -> String {
    match (id(report), report.line) {
        (Some(id), _) => format!("{id}: "),
        (None, Some(line)) => format!("line {line}: "),
        (None, None) => String::new(),
    }
}

pub(crate) fn id(report: &Report) -> Option<String> {
    report.id.as_ref().map(|id| id.replace(disturbs_text, " "))
}

/// Whether a character would end the line, or change the direction of what follows.
fn disturbs_text(mark: char) -> bool {
    mark.is_control()
        || matches!(mark, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The status and the message of a report that has no solution to show.
pub(super) fn outcome(report: &Report) -> String {
    let message = report.message.as_deref().unwrap_or_default();
    match (report.status, report.bounds()) {
        (Status::Unsolvable(_), _) => match report.start.as_ref().and_then(Position::goal) {
            Some(goal) => format!("unsolvable (goal {goal}): {message}"),
            None => format!("unsolvable: {message}"),
        },
        (Status::Stopped(_), Some(bounds)) => {
            let is_exact = matches!(report.finding, Finding::Shortest(_));
            let remark = if is_exact { ", which a solution meets" } else { "" };
            format!("stopped: {message}; {bounds}{remark}")
        }
        (status, _) => format!("{}: {message}", status.name()),
    }
}
