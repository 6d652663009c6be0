//! A census, as text and as JSON.

use fewest::{Census, Notation};

use super::picture::{Ink, bar};
use super::{Output, counted, stop_text};
use crate::exit::Failure;

/// `root` is none for a census backwards from several goals.
pub(crate) fn census_json<P: Notation>(
    puzzle: &P,
    root: Option<&P::State>,
    census: &Census<P::State>,
    output: &mut Output<'_>,
) -> Result<(), Failure> {
    let mut object = output.bare_object();
    match census.stopped() {
        Some(stopped) => object.stopped(stopped),
        None => object.text("status", "complete"),
    };
    if let Some(root) = root {
        object.subject(&super::Subject { puzzle, start: root, line: None, id: None });
    }
    object.number("states", census.states());
    if let Some(radius) = census.radius() {
        object
            .number("radius", radius)
            .texts("farthest", census.farthest().iter().map(|state| puzzle.state_text(state)));
    }
    let list = &mut *object.key("layers").output;
    list.push("[");
    for layer in census.layers() {
        list.spill()?;
        list.bare_object()
            .number("distance", layer.distance)
            .number("states", layer.states)
            .output
            .push("},");
    }
    list.end_list();
    object.end();
    Ok(())
}

/// The first line of a census.
pub(crate) fn census_headline<P: Notation>(
    puzzle: &P,
    root: Option<&P::State>,
    census: &Census<P::State>,
) -> String {
    let origin = root.map_or("the goals, backwards".to_owned(), |root| puzzle.state_text(root));
    let states = counted(census.states(), "state");
    match (census.stopped(), census.radius()) {
        (Some(stopped), _) if census.layers().is_empty() => {
            format!("stopped: {}", stop_text(stopped))
        }
        (Some(stopped), _) => format!(
            "stopped: {}; the finished layers hold {states}, from {origin}",
            stop_text(stopped)
        ),
        (None, radius) => format!("{states}, radius {}, from {origin}", radius.unwrap_or(0)),
    }
}

pub(crate) fn census_text<P: Notation>(
    puzzle: &P,
    root: Option<&P::State>,
    census: &Census<P::State>,
    has_bars: bool,
    output: &mut Output<'_>,
) -> Result<(), Failure> {
    output.line(census_headline(puzzle, root, census));
    let Some(largest) = census.layers().iter().map(|layer| layer.states).max() else {
        return Ok(());
    };
    let (width, ink) =
        (largest.to_string().len().max("states".len()), has_bars.then(Ink::for_stdout));
    output.line(format_args!(
        "{:>8}  {:>width$}",
        if puzzle.has_costs() { "cost" } else { "distance" },
        "states"
    ));
    for layer in census.layers() {
        let bar = ink.map(|ink| format!("  {}", bar(layer, largest, ink))).unwrap_or_default();
        output.line(format_args!("{:>8}  {:>width$}{bar}", layer.distance, layer.states));
        output.spill()?;
    }
    census
        .farthest()
        .iter()
        .for_each(|state| output.line(format_args!("farthest: {}", puzzle.state_text(state))));
    Ok(())
}
