//! One self-contained web page for a solution or a census.
//!
//! Users' text reaches the page only inside its JSON data, and the script adds it only as text.

use serde_json::{Value, json};

use super::{Finding, Layers, Position, Report, Route, Scene, Shortest};
use crate::{Argument, Error, Hint};

const MOST_MOVES: u64 = 10_000;
const MOST_LAYERS: usize = 10_000;
const LARGEST_DATA: usize = 10_000_000;

impl Report {
    /// A web page that replays the solution or charts the census, if the report has either. It is
    /// one file that loads nothing. It fails beyond 10,000 moves or layers, or 10 MB of states.
    pub fn page(&self) -> Result<Option<String>, Error> {
        match (&self.finding, &self.start) {
            (Finding::Layers(layers), _) => census_page(self, layers).map(Some),
            (Finding::Shortest(found @ Shortest { moves: Some(route), .. }), Some(start)) => {
                solution_page(self, start, found, route).map(Some)
            }
            _ => Ok(None),
        }
    }
}

fn solution_page(
    report: &Report,
    start: &Position,
    found: &Shortest,
    route: &Route,
) -> Result<String, Error> {
    let mut walk = route.walk()?;
    let mut states = vec![walk.state()];
    let most = MOST_MOVES.min((LARGEST_DATA / states[0].len().max(1)) as u64);
    let size = route.size();
    if size > most.into() {
        let problem =
            format!("{size} moves are too many for a page, which holds {most} of this puzzle");
        let hint = Hint::new("choose a part with {} K and {} N", [Argument::Skip, Argument::Take]);
        return Err(Error::input(problem).with_hint(hint));
    }
    let mut moves = Vec::new();
    while let Some(step) = walk.advance()? {
        moves.push(step);
        states.push(walk.state());
    }
    let data = json!({
        "headline": report.headline(),
        "stage": stage(start),
        "skip": route.skip().cloned().unwrap_or_default().min(found.length.clone()).to_string(),
        "length": found.length.to_string(),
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
        Scene::Tiles { .. } => {
            Value::Null
        }
    }
}

fn census_page(report: &Report, census: &Layers) -> Result<String, Error> {
    if census.layers.len() > MOST_LAYERS {
        let problem = format!("a chart holds at most {MOST_LAYERS} layers");
        return Err(Error::input(problem).with_hint(Hint::new("use {}", [Argument::MaxMoves])));
    }
    let layers =
        census.layers.iter().map(|layer| [layer.distance.to_string(), layer.states.to_string()]);
    let data = json!({
        "headline": report.headline(),
        "measure": census.measure(),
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
