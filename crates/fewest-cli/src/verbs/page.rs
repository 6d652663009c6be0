//! The file that `--html` asks for.

use std::path::Path;

use fewest::request::{Finding, Report};

use super::printer::Printer;
use crate::arguments::Pictures;
use crate::exit::{Exit, Failure};
use crate::files;

/// A solution of more moves comes from a formula. No work is lost by not printing it beside the
/// error that it is too long for a page, and printing it might never end.
const MOST_MOVES_BESIDE_ERROR: u64 = 1_000_000;

/// Prints the reports and writes their page. The failure of either does not lose the other.
pub(super) fn print_with_page(
    reports: impl Iterator<Item = Report>,
    pictures: &Pictures,
    printer: Printer<'_>,
) -> Result<Exit, Failure> {
    let reports = Vec::from_iter(reports);
    let (Some(path), Some(report)) = (&pictures.html, reports.last()) else {
        return printer.all(reports);
    };
    match write(path, report) {
        Err(failure) if is_endless(report) => Err(failure),
        written => {
            let exit = printer.all(reports)?;
            written.map(|()| exit)
        }
    }
}

fn write(path: &Path, report: &Report) -> Result<(), Failure> {
    report.page()?.map_or(Ok(()), |page| files::write_whole(path, &page))
}

fn is_endless(report: &Report) -> bool {
    let Finding::Shortest(found) = &report.finding else { return false };
    found.moves.as_ref().is_some_and(|route| route.size() > MOST_MOVES_BESIDE_ERROR.into())
}
