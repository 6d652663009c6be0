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
///
/// It takes the reports one at a time, since each holds a loaded level. The page is one file that loads nothing.
/// Beyond about 10 MB it leaves the later levels out, and says so.
#[derive(Debug, Default)]
pub struct PackPage {
    /// The report of the first level, and its par.
    first: Option<(Report, u64)>,
    last_par: u64,
    number: usize,
    levels: Vec<Value>,
    bytes: usize,
    stop: Option<String>,
    failure: Option<Error>,
}

impl PackPage {
    /// Takes the next report.
    pub fn add(&mut self, report: &Report) {
        if let Status::Stopped(_) = report.status {
            self.stop = report.message.as_ref().map(|message| format!("Stopped: {message}."));
        }
        let Finding::Designed(designed) = &report.finding else { return };
        self.first.get_or_insert_with(|| (report.clone(), designed.par));
        (self.last_par, self.number) = (designed.par, self.number + 1);
        if self.bytes <= LARGEST_PAGE {
            match level(report, designed) {
                Ok(level) => {
                    self.bytes += bytes_in_page(&level);
                    self.levels.extend((self.bytes <= LARGEST_PAGE).then_some(level));
                }
                Err(error) => self.failure = Some(error),
            }
        }
    }

    /// The page, if there was a level. It fails if one could not be drawn.
    pub fn finish(self) -> Result<Option<String>, Error> {
        let Self { first, last_par, number, levels, stop, failure, .. } = self;
        failure.map_or(Ok(()), Err)?;
        let Some((first, first_par)) = first else { return Ok(None) };
        let unit =
            first.units().name.map(|name| format!(", in {}", name.plural)).unwrap_or_default();
        let least = if first_par < last_par { format!("{first_par} to ") } else { String::new() };
        let omission = (levels.len() < number)
            .then(|| format!("The page has room for the first {}.", levels.len()));
        let data = json!({
            "summary": format!("{}, of par {least}{last_par}{unit}", counted(number, "level")),
            "goal": first.start.as_ref().and_then(|start| start.0.aim()),
            "notes": Vec::from_iter(stop.into_iter().chain(omission)),
            "levels": levels,
        });
        let (body, style, script) =
            (include_str!("pack.html"), include_str!("pack.css"), include_str!("pack.js"));
        Ok(Some(first.assemble(Content { body, style, script, data })))
    }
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
        "par": par.to_string(),
        "measures": Vec::from_iter(measures.into_iter().flatten()).join(", "),
        "moves": moves,
    }))
}
