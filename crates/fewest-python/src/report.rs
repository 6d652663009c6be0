//! A report, with the JSON that the command would print for it.

use std::io;

use fewest::Cancel;
use fewest::request::internal::Sink;
use fewest::request::{self, Explanation, Finding};
use pyo3::prelude::*;

use crate::errors::raise;
use crate::states::Position;

/// A solution may be far too long to list, and its length is of use all the same.
const MOST_MOVES: u64 = 10_000_000;
const LARGEST_JSON: usize = 200_000_000;

#[pyclass(frozen, module = "fewest._native")]
pub(crate) struct Report {
    report: request::Report,
    #[pyo3(get)]
    pub(crate) json: String,
    /// Whether the JSON has the moves and solutions that were asked for.
    #[pyo3(get)]
    is_whole: bool,
}

impl Report {
    pub(crate) fn new(mut report: request::Report, cancel: &Cancel) -> Self {
        if let Some(json) = whole_json(&report, cancel) {
            return Self { report, json, is_whole: true };
        }
        if let Finding::Shortest(found) = &mut report.finding {
            found.moves = None;
            found.solutions = None;
        }
        report.explanation.take_if(|it| matches!(**it, Explanation::Trace(_)));
        let mut json = String::new();
        // Writing to a string cannot fail.
        let _ = report.write_json(&mut json);
        Self { report, json, is_whole: false }
    }
}

#[pymethods]
impl Report {
    fn start(&self) -> Option<Position> {
        self.report.start.clone().map(Position)
    }

    fn dot(&self) -> Option<&str> {
        let Finding::Layers(layers) = &self.report.finding else { return None };
        layers.dot.as_deref()
    }

    fn page(&self, py: Python<'_>) -> PyResult<Option<String>> {
        py.detach(|| self.report.page()).map_err(raise)
    }
}

fn whole_json(report: &request::Report, cancel: &Cancel) -> Option<String> {
    if let Finding::Shortest(found) = &report.finding
        && found.moves.as_ref().is_some_and(|route| route.size() > MOST_MOVES.into())
    {
        return None;
    }
    let mut sink = Bounded { json: String::new(), cancel };
    report.write_json(&mut sink).ok().map(|()| sink.json)
}

struct Bounded<'a> {
    json: String,
    cancel: &'a Cancel,
}

impl Sink for Bounded<'_> {
    fn buffer(&mut self) -> &mut String {
        &mut self.json
    }

    fn spill(&mut self) -> io::Result<()> {
        let must_end = self.json.len() > LARGEST_JSON || self.cancel.is_cancelled();
        if must_end { Err(io::ErrorKind::Interrupted.into()) } else { Ok(()) }
    }
}
