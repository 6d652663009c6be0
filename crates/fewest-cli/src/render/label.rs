//! The words around any verb's result.

use fewest::request::{Finding, Position, Report, Status};

/// What stands before the result of a record from a file.
pub(super) fn of(report: &Report) -> String {
    match (&report.id, report.line) {
        (Some(id), _) => format!("{}: ", id.replace(char::is_control, " ")),
        (None, Some(line)) => format!("line {line}: "),
        (None, None) => String::new(),
    }
}

/// The status and the message of a report that has no solution to show.
pub(super) fn outcome(report: &Report) -> String {
    let message = report.message.as_deref().unwrap_or_default();
    match (report.status, &report.lower_bound) {
        (Status::Unsolvable(_), _) => match report.start.as_ref().and_then(Position::goal) {
            Some(goal) => format!("unsolvable (goal {goal}): {message}"),
            None => format!("unsolvable: {message}"),
        },
        (Status::Stopped(_), Some(bound)) => {
            let is_exact = matches!(report.finding, Finding::Shortest(_));
            let remark = if is_exact { ", which a solution meets" } else { "" };
            format!("stopped: {message}; proved lower bound {bound}{remark}")
        }
        (status, _) => format!("{}: {message}", status.name()),
    }
}
