//! One self-contained web page for a solution or a census.
//!
//! Users' text reaches the page only inside its JSON data, and the script adds it only as text.

use fewest::request::{Finding, Layers, Position, Report, Scene};
use serde_json::{Value, json};

use super::census;
use super::solution::Solved;
use crate::exit::Failure;

const MOST_MOVES: u64 = 10_000;
const MOST_LAYERS: usize = 10_000;
const LARGEST_DATA: usize = 10_000_000;

/// The page for a report, if it has a solution or layers to show.
pub(crate) fn page(report: &Report) -> Result<Option<String>, Failure> {
    match &report.finding {
        Finding::Layers(layers) => census_page(report, layers).map(Some),
        _ => Solved::of(report).as_ref().map(solution_page).transpose(),
    }
}

fn solution_page(solved: &Solved<'_>) -> Result<String, Failure> {
    let mut walk = solved.route.walk()?;
    let mut states = vec![walk.state()];
    let most = MOST_MOVES.min((LARGEST_DATA / states[0].len().max(1)) as u64);
    let size = solved.route.size();
    if size > most.into() {
        return Err(Failure::usage(format!(
            "{size} moves are too many for a page, which holds {most} of this puzzle; choose a part with --skip K and --take N"
        )));
    }
    let mut moves = Vec::new();
    while let Some(step) = walk.advance()? {
        moves.push(step);
        states.push(walk.state());
    }
    let data = json!({
        "headline": solved.headline(),
        "stage": stage(solved.start),
        "skip": solved.skipped().to_string(),
        "length": solved.found.length.to_string(),
        "moves": moves,
        "states": states,
    });
    let scripts = [include_str!("stages.js"), include_str!("player.js")];
    Ok(assemble(include_str!("solution.html"), &scripts, &data))
}

/// What the page's script needs to draw states from their text.
fn stage(start: &Position) -> Value {
    match start.scene() {
        Scene::Board(_) => json!({"kind": "tiles", "goal": start.goal()}),
        Scene::Jugs { capacities, .. } => {
            let capacities = Vec::from_iter(capacities.iter().map(u64::to_string));
            json!({"kind": "jugs", "capacities": capacities})
        }
        Scene::Towers(_) => json!({"kind": "hanoi"}),
        Scene::Variables(variables) => {
            let names = Vec::from_iter(variables.into_iter().map(|(name, _)| name));
            json!({"kind": "rules", "names": names})
        }
        _ => Value::Null,
    }
}

fn census_page(report: &Report, census: &Layers) -> Result<String, Failure> {
    if census.layers.len() > MOST_LAYERS {
        return Err(Failure::usage(format!(
            "a chart holds at most {MOST_LAYERS} layers; use --max-moves or --json"
        )));
    }
    let layers =
        census.layers.iter().map(|layer| [layer.distance.to_string(), layer.states.to_string()]);
    let data = json!({
        "headline": census::headline(report, census),
        "measure": census::measure(census),
        "layers": Vec::from_iter(layers),
        "farthest": census.farthest,
    });
    Ok(assemble(include_str!("census.html"), &[include_str!("chart.js")], &data))
}

fn assemble(body: &str, scripts: &[&str], data: &Value) -> String {
    // With no `<` in the data, nothing in it can end its element. It goes in last, so that nothing
    // in it is taken for a placeholder either.
    include_str!("frame.html")
        .replace("/* style */", include_str!("style.css"))
        .replace("<!-- body -->", body)
        .replace("/* script */", &[&[include_str!("shared.js")], scripts].concat().concat())
        .replacen("/* data */", &data.to_string().replace('<', "\\u003c"), 1)
}
