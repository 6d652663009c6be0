//! What `solve` found, as text.

use fewest::Count;
use fewest::request::internal::{Layout, Sink, counted};
use fewest::request::{Finding, Position, Report, Route, Shortest, Status};

use super::label;
use super::picture::{Ink, Sight};
use crate::exit::Failure;
use crate::output::Output;

/// A solution with all that its text needs.
pub(super) struct Solved<'a> {
    start: &'a Position,
    found: &'a Shortest,
    route: &'a Route,
}

impl<'a> Solved<'a> {
    fn of(report: &'a Report) -> Option<Self> {
        let Finding::Shortest(found) = &report.finding else { return None };
        Some(Self { start: report.start.as_ref()?, found, route: found.moves.as_ref()? })
    }

    fn best_of(report: &'a Report) -> Option<Self> {
        let found = report.best.as_deref()?;
        Some(Self { start: report.start.as_ref()?, found, route: found.moves.as_ref()? })
    }

    /// The number of moves before those that are shown.
    fn skipped(&self) -> Count {
        self.route.skip().cloned().unwrap_or_default().min(self.found.length.clone())
    }
}

/// One bare line: the distance, and what else was asked for.
pub(super) fn length(report: &Report, output: &mut Output<'_>) {
    match (&report.finding, report.status) {
        (Finding::Shortest(found), Status::Solved | Status::Unproved) => {
            let parts = [found.distance().to_string()].into_iter().chain(report.doubt());
            output.line(Vec::from_iter(parts.chain(extras(found))).join(", "));
        }
        _ => output.line(label::outcome(report)),
    }
}

/// The headline, what else was asked for, and every solution or else `body`.
pub(super) fn with_body(
    report: &Report,
    body: fn(&Solved<'_>, &mut Output<'_>) -> Result<(), Failure>,
    output: &mut Output<'_>,
) -> Result<(), Failure> {
    output.push(&label::of(report));
    let is_stopped = matches!(report.status, Status::Stopped(_));
    let Some(solved) = Solved::of(report).filter(|_| !is_stopped) else {
        output.line(label::outcome(report));
        return Solved::best_of(report).map_or(Ok(()), |best| body(&best, output));
    };
    output.line(report.headline().unwrap_or_default());
    let found = solved.found;
    extras(found).for_each(|extra| output.line(extra));
    if let Some(all) = &found.solutions {
        // Where a terminal is spared the whole of one solution, it is spared that of each.
        let take = solved.route.skip().map(|_| solved.route.size());
        let write = |route: Route| route.part(Count::default(), take.clone()).write_line(output);
        Ok(all.iter().try_for_each(write)?)
    } else {
        body(&solved, output)
    }
}

fn extras(found: &Shortest) -> impl Iterator<Item = String> {
    let noun = if found.is_distinct { "distinct shortest solution" } else { "shortest solution" };
    let count = found.count.as_ref().map(|count| counted(count, noun));
    let first_moves = found.first_moves.as_deref().map(|moves| match moves {
        [] => "first moves: none".to_owned(),
        _ => format!("first moves: {}", moves.join(" ")),
    });
    count.into_iter().chain(first_moves)
}

pub(super) fn moves(solved: &Solved<'_>, output: &mut Output<'_>) -> Result<(), Failure> {
    match solved.start.view().layout() {
        Layout::OneWord | Layout::OneLine => solved.route.write_line(output)?,
        Layout::MoveAndStatePerLine => {
            let mut walk = solved.route.walk()?;
            while let Some(step) = walk.advance()? {
                output.line(format_args!("{step:<9} -> {}", walk.here().text()));
                output.spill()?;
            }
        }
        _ => solved.route.write_lines(output)?,
    }
    Ok(())
}

pub(super) fn on_one_line(report: &Report, output: &mut Output<'_>) -> Result<(), Failure> {
    Ok(Solved::of(report).map_or(Ok(()), |solved| solved.route.write_line(output))?)
}

/// Draws the position before the first move that is shown, and after each.
pub(super) fn pictures(solved: &Solved<'_>, output: &mut Output<'_>) -> Result<(), Failure> {
    let ink = Ink::for_stdout();
    // `check` reads these lines back, and knows no other word before a number.
    let name = if solved.start.view().units().step() == "step" { "step" } else { "move" };
    let mut number = solved.skipped();
    let mut walk = solved.route.walk()?;
    let mut before = Sight::of(&*walk)?;
    output.line(if number == 0 {
        "\nstart".to_owned()
    } else {
        format!("\nafter {name} {number}")
    });
    output.push(&before.draw(&before, ink));
    while let Some(step) = walk.advance()? {
        let sight = Sight::of(&*walk)?;
        number = number.plus(1);
        output.line(format_args!("\n{name} {number}: {step}"));
        output.push(&sight.draw(&before, ink));
        output.spill()?;
        before = sight;
    }
    Ok(())
}
