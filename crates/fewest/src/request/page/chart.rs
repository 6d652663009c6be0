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
    let texts = |&Layer { distance, states, .. }: &Layer| {
        [distance.to_string(), states.to_string(), report.layer_name(distance)]
    };
    let measure = report.measure();
    let is_named = report.units().name.is_some();
    let data = json!({
        "summary": report.headline(),
        "measure": measure,
        "axis": if is_named { format!("number of {measure}") } else { measure.to_owned() },
        "layers": Vec::from_iter(census.layers.iter().map(texts)),
        "isToGoal": census.is_to_goal,
        "deadEnds": census.dead_ends.map(|states| states.to_string()),
        "farthest": census.farthest,
    });
    Ok(Content { body: include_str!("census.html"), scripts: &[include_str!("chart.js")], data })
}
