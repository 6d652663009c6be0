//! The page of a solution.

use serde_json::{Value, json};

use super::Content;
use super::series::{Series, bytes_in_page};
use crate::request::route::Price;
use crate::request::units::Units;
use crate::request::{Position, Report, Route, Shortest};
use crate::{Argument, Count, Error, Hint};

const MOST_MOVES: usize = 10_000;
pub(super) const LARGEST_PAGE: usize = 10_000_000;
/// The most that a move adds to the data of the counter, which is its stop and its tally.
const COUNTER_BYTES: usize = 200;

/// A move of the solution.
struct Played {
    name: String,
    saying: Option<String>,
    price: Price,
}

pub(super) fn solution(
    report: &Report,
    start: &Position,
    found: &Shortest,
    route: &Route,
    summary: String,
) -> Result<Content, Error> {
    let mut walk = route.walk()?;
    let mut series = Series::new(walk.here())?;
    let most = MOST_MOVES.min(LARGEST_PAGE / series.state_size());
    if route.size() > (most as u64).into() {
        return Err(too_many(route, most));
    }
    let still = content(report, start, Series::new(walk.here())?, summary.clone());
    // The counter repeats the length, which may have thousands of digits, and so may its first move.
    let mut bytes = report.assemble(still).len() + 2 * summary.len();
    let mut moves = Vec::new();
    while let Some(price) = walk.next_price() {
        if let Some(cue) = walk.next_cue()? {
            series.mark_next(&cue);
        }
        let name = walk.advance()?.unwrap_or_default();
        series.push(walk.here())?;
        let saying = walk.saying()?;
        bytes += bytes_in_page(&(&name, &saying)) + COUNTER_BYTES;
        if bytes + series.growth() > LARGEST_PAGE {
            return Err(too_many(route, moves.len()));
        }
        moves.push(Played { name, saying, price });
    }
    let mut solution = counter(report.units(), found, route, &moves)?;
    solution["moves"] = moves.iter().map(|it| it.name.as_str()).collect();
    solution["sayings"] = moves.into_iter().map(|it| it.saying).collect();
    let mut content = content(report, start, series, summary);
    content.data["solution"] = solution;
    Ok(content)
}

/// The page of a start that is unsolvable or was stopped. A best solution is left out unless it fits.
pub(super) fn failure(report: &Report, start: &Position) -> Result<Content, Error> {
    let cause = report.message.as_deref().unwrap_or_default();
    let bound = report.bounds().map(|bounds| format!("; {bounds}"));
    let summary = format!("{}: {cause}{}", report.status.name(), bound.unwrap_or_default());
    if let Some(best @ Shortest { moves: Some(route), .. }) = report.best.as_deref()
        && let Ok(replay) = solution(report, start, best, route, summary.clone())
    {
        return Ok(replay);
    }
    Ok(content(report, start, Series::new(start.view())?, summary))
}

fn too_many(route: &Route, most: usize) -> Error {
    let size = route.size();
    Error::input(format!(
        "{size} moves are too many for a page, which holds at most {most} of this puzzle"
    ))
    .with_hint(Hint::new("choose a part with {} K and {} N", [Argument::Skip, Argument::Take]))
}

/// Where the player stops, and what it counts. That is what the headline counts, if each of those is
/// one move and some free ones. A part counts single moves, as the options that chose it do.
fn counter(
    units: Units<'_>,
    found: &Shortest,
    route: &Route,
    moves: &[Played],
) -> Result<Value, Error> {
    let prices = Vec::from_iter(moves.iter().map(|it| it.price));
    if let Some(name) = units.name
        && route.size() == found.length
        && prices.iter().map(|price| price.cost).max() == Some(1)
    {
        let stops = stops(&prices);
        let total = (stops.len() - 1).to_string();
        let unit = if total == "1" { &name.singular } else { &name.plural };
        return Ok(
            json!({"stops": stops, "unit": unit, "skipped": "0", "total": total, "tallies": []}),
        );
    }
    let skipped = route.skip().cloned().unwrap_or_default().min(found.length.clone());
    let mut tallies = Vec::new();
    if let Some(whole) = &found.cost {
        let mut spent = cost_of(&route.part(Count::default(), Some(skipped.clone())))?;
        for cost in [0].into_iter().chain(prices.iter().map(|price| price.cost)) {
            spent += u128::from(cost);
            let noun = if units.name.is_some() { "So far:" } else { "Cost so far:" };
            tallies.push(format!("{noun} {spent} of {}", units.amount(whole)));
        }
    }
    Ok(json!({
        "stops": Vec::from_iter(0..=moves.len()),
        "unit": units.steps(&found.length).split_once(' ').map(|(_, unit)| unit),
        "skipped": skipped.to_string(),
        "total": found.length.to_string(),
        "tallies": tallies,
    }))
}

/// The moves played before each step and after the last, where a step has one move that is not free.
/// A move that is always free, as a walk is, leads up to the next step. One that is free only here, as
/// a second slide of a block is, continues the step before.
fn stops(prices: &[Price]) -> Vec<usize> {
    let paid = (0..prices.len()).filter(|&index| prices[index].cost > 0);
    let lead = |index| prices[..index].iter().rev().take_while(|it| it.is_always_free).count();
    let later = paid.skip(1).map(|index| index - lead(index));
    [0].into_iter().chain(later).chain([prices.len()]).collect()
}

fn cost_of(route: &Route) -> Result<u128, Error> {
    let (mut walk, mut total) = (route.walk()?, 0);
    while let Some(price) = walk.next_price() {
        total += u128::from(price.cost);
        walk.advance()?;
    }
    Ok(total)
}

fn content(report: &Report, start: &Position, series: Series, summary: String) -> Content {
    let series = series.into_json();
    let goal = match series["goal"].as_str() {
        // A board is drawn from its text, even if the goal leaves cells open and so is no state.
        Some(board) => Some(json!({"kind": "tiles", "states": [board]})),
        // Jugs show their goal on themselves.
        None if series["kind"] == "jugs" => None,
        None => {
            start.0.goal().and_then(|goal| Series::new(goal.view()).ok()).map(Series::into_json)
        }
    };
    let data = json!({
        "summary": summary,
        "goal": start.0.aim(),
        "goalSeries": goal,
        "notes": start.0.notes(report.level.as_deref()),
        "series": series,
    });
    Content {
        body: include_str!("replay.html"),
        style: include_str!("replay.css"),
        script: include_str!("replay.js"),
        data,
    }
}
