//! Results as text, JSON and pictures.

mod census;
mod json;
mod output;
mod page;
mod picture;
mod present;
mod solution_json;
mod solution_text;
mod verdict;
mod window;
mod words;

pub(crate) use census::{census_json, census_text};
pub(crate) use output::Output;
pub(crate) use page::{census_page, solution_page};
pub(crate) use present::Present;
pub(crate) use solution_json::solution_json;
pub(crate) use solution_text::{Form, solution_text};
pub(crate) use verdict::{verdict_json, verdict_text};
pub(crate) use window::Window;
pub(crate) use words::{counted, stop_text};

use fewest::{Count, Puzzle, Solution, Solutions};

/// The start that a result is about, and where it came from.
pub(crate) struct Subject<'a, P: Puzzle> {
    pub(crate) puzzle: &'a P,
    pub(crate) start: &'a P::State,
    pub(crate) line: Option<u64>,
    pub(crate) id: Option<&'a str>,
}

impl<P: Puzzle> Subject<'_, P> {
    /// What text output puts before the result of a start from a file.
    pub(crate) fn label(&self) -> String {
        match (self.id, self.line) {
            (Some(id), _) => format!("{}: ", id.replace(char::is_control, " ")),
            (None, Some(line)) => format!("line {line}: "),
            (None, None) => String::new(),
        }
    }
}

/// What `solve` found out. Each part is there only if it was asked for.
pub(crate) struct Found<Move> {
    /// The length, or the cost where moves have costs.
    pub(crate) distance: Count,
    pub(crate) solution: Option<Solution<Move>>,
    pub(crate) count: Option<Count>,
    pub(crate) all: Option<Solutions<Move>>,
    pub(crate) first_moves: Option<Vec<Move>>,
}
