//! Spares a terminal the whole of a very long solution.

use fewest::request::{Finding, Report};

const LONGEST_ON_TERMINAL: u64 = 2000;
const PREVIEW: u64 = 20;

/// Keeps only the first moves of a long solution, and returns whether it was one.
pub(crate) fn cut_to_preview(report: &mut Report) -> bool {
    let found = match (&mut report.finding, &mut report.best) {
        (Finding::Shortest(found), _) => found,
        (_, Some(best)) => best,
        _ => return false,
    };
    match &mut found.moves {
        Some(route) if route.size() > LONGEST_ON_TERMINAL.into() => {
            *route = route.part(route.skip().cloned().unwrap_or_default(), Some(PREVIEW.into()));
            true
        }
        _ => false,
    }
}

pub(crate) fn preview_note() -> String {
    format!(
        "only the first {PREVIEW} moves are shown; for the rest, send the output to a file or a pipe, or use --skip K --take N"
    )
}
