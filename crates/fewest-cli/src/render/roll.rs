//! The states of a census, a line each.

use fewest::request::{Finding, Report};

use crate::output::Output;

/// A state's distance and the state, with a tab between them so that `cut` can part them.
pub(super) fn line(report: &Report, output: &mut Output<'_>) {
    let Some(state) = report.entry() else { return };
    match report.finding {
        Finding::Distance(distance) => output.line(format_args!("{distance}\t{state}")),
        _ => output.line(format_args!("dead end\t{state}")),
    }
}
