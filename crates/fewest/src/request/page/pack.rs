//! The page of a pack of new levels.

use serde_json::{Value, json};

use super::Content;
use super::replay::LARGEST_PAGE;
use super::series::{Series, bytes_in_page};
use crate::Error;
use crate::input::text::counted;
use crate::request::route::Joint;
use crate::request::{Designed, Finding, Report, Status};

/// A web page that shows each level among the reports of `design`, with its par, its measures and its solution.
/// There is none if they have no level.
///
/// The page is one file that loads nothing. Beyond about 10 MB it leaves the later levels out, and says so.
pub fn pack_page(reports: &[Report]) -> Result<Option<String>, Error> {
    let designed = Vec::from_iter(reports.iter().filter_map(|report| match &report.finding {
        Finding::Designed(designed) => Some((report, &**designed)),
        _ => None,
    }));
    let (Some(&(first, easiest)), Some(&(_, hardest))) = (designed.first(), designed.last()) else {
        return Ok(None);
    };
    let (mut levels, mut bytes) = (Vec::new(), 0);
    for &(report, designed) in &designed {
        let level = level(report, designed)?;
        bytes += bytes_in_page(&level);
        if bytes > LARGEST_PAGE {
            break;
        }
        levels.push(level);
    }
    let least =
        (easiest.par < hardest.par).then(|| format!("{} to ", easiest.par)).unwrap_or_default();
    let most = first.units().amount(hardest.par);
    let omission = (levels.len() < designed.len())
        .then(|| format!("The page has room for the first {}.", levels.len()));
    let stop = reports.iter().find(|report| matches!(report.status, Status::Stopped(_)));
    let stop = stop.and_then(|report| Some(format!("Stopped: {}.", report.message.as_ref()?)));
    let data = json!({
        "summary": format!("{}, of {least}{most}", counted(designed.len(), "level")),
        "goal": first.start.as_ref().and_then(|start| start.0.aim()),
        "notes": Vec::from_iter(stop.into_iter().chain(omission)),
        "levels": levels,
    });
    let (body, style, script) =
        (include_str!("pack.html"), include_str!("pack.css"), include_str!("pack.js"));
    Ok(Some(first.assemble(Content { body, style, script, data })))
}

fn level(
    report: &Report,
    Designed { par, solution, difficulty }: &Designed,
) -> Result<Value, Error> {
    let start = report.start.as_ref().ok_or_else(|| Error::internal("a level has no start"))?;
    let mut moves = String::new();
    if let Some(route) = &solution.moves {
        // Writing to a string cannot fail.
        let _ = route.write_joined(Joint::Space, &mut moves);
    }
    let measures = [
        difficulty.distinct_solutions.as_ref().map(|count| counted(count, "distinct solution")),
        difficulty.states.map(|states| counted(states, "state")),
        // Rounding down never calls all of a solvable level's states dead ends.
        difficulty.dead_end_share().map(|share| format!("{}% dead ends", (100.0 * share).floor())),
    ];
    Ok(json!({
        "series": Series::new(start.view())?.into_json(),
        "text": report.entry(),
        "par": report.units().amount(par),
        "measures": Vec::from_iter(measures.into_iter().flatten()).join(", "),
        "moves": moves,
    }))
}
