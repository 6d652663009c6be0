//! One self-contained web page for a solution or a census.
//!
//! Users' text reaches the page only inside its JSON data, and the script adds it only as text.

use std::fs;
use std::path::Path;

use fewest::{Census, Notation, Outcome, Solution};
use serde_json::{Value, json};

use super::census::census_headline;
use super::solution_text::headline;
use super::{Present, Subject, Window};
use crate::exit::{Exit, Failure};

const MOST_MOVES: u64 = 10_000;
const MOST_LAYERS: usize = 10_000;
const LARGEST_DATA: usize = 10_000_000;

pub(crate) fn solution_page<P: Present, T>(
    path: &Path,
    subject: &Subject<'_, P>,
    solution: &Solution<P::Move>,
    outcome: &Outcome<T>,
    window: Window<'_>,
) -> Result<(), Failure> {
    let (puzzle, skipped) = (subject.puzzle, window.skipped().min(solution.length().clone()));
    let mut state = solution.state_after(puzzle, subject.start, &skipped)?;
    let most = MOST_MOVES.min((LARGEST_DATA / puzzle.state_text(&state).len().max(1)) as u64);
    let size = window.size(solution);
    let Some(size) = size.to_u64().filter(|&size| size <= most) else {
        return Err(Failure::usage(format!(
            "{size} moves are too many for a page, which holds {most} of this puzzle; choose a part with --skip K and --take N"
        )));
    };
    let (mut moves, mut states) = (Vec::new(), vec![puzzle.state_text(&state)]);
    for step in solution.moves_after(&skipped).take(size as usize) {
        puzzle.play(&mut state, &step)?;
        moves.push(puzzle.move_text(&step));
        states.push(puzzle.state_text(&state));
    }
    let data = json!({
        "headline": headline(subject, solution, outcome),
        "stage": puzzle.stage(subject.start),
        "skip": skipped.to_string(),
        "length": solution.length().to_string(),
        "moves": moves,
        "states": states,
    });
    write(
        path,
        include_str!("solution.html"),
        &[include_str!("stages.js"), include_str!("player.js")],
        &data,
    )
}

pub(crate) fn census_page<P: Notation>(
    path: &Path,
    puzzle: &P,
    root: Option<&P::State>,
    census: &Census<P::State>,
) -> Result<(), Failure> {
    if census.layers().len() > MOST_LAYERS {
        return Err(Failure::usage(format!(
            "a chart holds at most {MOST_LAYERS} layers; use --max-moves or --json"
        )));
    }
    let data = json!({
        "headline": census_headline(puzzle, root, census),
        "measure": if puzzle.has_costs() { "cost" } else { "distance" },
        "layers": Vec::from_iter(census.layers().iter().map(|layer| [layer.distance, layer.states].map(|number| number.to_string()))),
        "farthest": Vec::from_iter(census.farthest().iter().map(|state| puzzle.state_text(state))),
    });
    write(path, include_str!("census.html"), &[include_str!("chart.js")], &data)
}

fn write(path: &Path, body: &str, scripts: &[&str], data: &Value) -> Result<(), Failure> {
    // With no `<` in the data, nothing in it can end its element. It goes in last, so that nothing
    // in it is taken for a placeholder either.
    let page = include_str!("frame.html")
        .replace("/* style */", include_str!("style.css"))
        .replace("<!-- body -->", body)
        .replace("/* script */", &[&[include_str!("shared.js")], scripts].concat().concat())
        .replacen("/* data */", &data.to_string().replace('<', "\\u003c"), 1);
    fs::write(path, page).map_err(|error| {
        Failure::Message(Exit::Fault, format!("cannot write {}: {error}", path.display()))
    })
}
