//! The page of a census.

use serde_json::json;

use super::Content;
use crate::request::{Layers, Report};
use crate::{Argument, Error, Hint, Layer};

const MOST_LAYERS: usize = 10_000;

pub(super) fn content(report: &Report, census: &Layers) -> Result<Content, Error> {
    if census.layers.len() > MOST_LAYERS {
        let problem = format!("a chart holds at most {MOST_LAYERS} layers");
        return Err(Error::input(problem).with_hint(Hint::new("use {}", [Argument::MaxMoves])));
    }
    // As text, since JavaScript would round them.
    let texts = |layer: &Layer| [layer.distance.to_string(), layer.states.to_string()];
    let data = json!({
        "summary": report.headline(),
        "measure": census.measure(),
        "layers": Vec::from_iter(census.layers.iter().map(texts)),
        "isToGoal": census.is_to_goal,
        "deadEnds": census.dead_ends.map(|states| states.to_string()),
        "farthest": census.farthest,
    });
    Ok(Content { body: include_str!("census.html"), scripts: &[include_str!("chart.js")], data })
}
