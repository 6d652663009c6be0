//! A census, as text.

use fewest::request::{Finding, Layers, Position, Report, Sink, counted};

use super::picture::{Ink, bar};
use crate::exit::Failure;
use crate::output::Output;

/// The first line of a census.
pub(super) fn headline(report: &Report, census: &Layers) -> String {
    let origin = report.start.as_ref().map_or("the goals, backwards".to_owned(), Position::text);
    let states = counted(census.states, "state");
    match &report.message {
        Some(cause) if census.layers.is_empty() => format!("stopped: {cause}"),
        Some(cause) => {
            format!("stopped: {cause}; the finished layers hold {states}, from {origin}")
        }
        None => format!("{states}, radius {}, from {origin}", census.radius.unwrap_or(0)),
    }
}

/// What the layers are numbered by.
pub(super) fn measure(census: &Layers) -> &'static str {
    if census.has_costs { "cost" } else { "distance" }
}

pub(super) fn table(
    report: &Report,
    has_bars: bool,
    output: &mut Output<'_>,
) -> Result<(), Failure> {
    let Finding::Layers(census) = &report.finding else { return Ok(()) };
    output.line(headline(report, census));
    let Some(largest) = census.layers.iter().map(|layer| layer.states).max() else {
        return Ok(());
    };
    let width = largest.to_string().len().max("states".len());
    let ink = has_bars.then(Ink::for_stdout);
    output.line(format_args!("{:>8}  {:>width$}", measure(census), "states"));
    for layer in &census.layers {
        let bar = ink.map(|ink| format!("  {}", bar(layer, largest, ink))).unwrap_or_default();
        output.line(format_args!("{:>8}  {:>width$}{bar}", layer.distance, layer.states));
        output.spill()?;
    }
    for state in &census.farthest {
        output.line(format_args!("farthest: {state}"));
    }
    Ok(())
}
