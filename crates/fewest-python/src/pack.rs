//! What `design` has made, as plain values. A report would keep its level's solver.

use std::time::Duration;

use fewest::request::{PackPage, Request, Session};
use fewest::{Cancel, Error, Limits};
use pyo3::prelude::*;

use crate::report::Report;

#[pyclass(frozen, get_all, module = "fewest._native")]
#[derive(Default)]
pub(crate) struct Pack {
    /// The JSON of each level, and the numbers of its start.
    levels: Vec<(String, Vec<i64>)>,
    /// The JSON of what ended it early.
    stop: Option<String>,
    text: String,
    page: Option<String>,
    /// Why a level could not be drawn.
    page_error: Option<String>,
}

impl Pack {
    /// After an interrupt each finished level is still loaded and drawn, which takes a few milliseconds.
    pub(crate) const GRACE: Duration = Duration::from_secs(60);

    pub(crate) fn design(
        session: &Session,
        request: &Request,
        limits: &Limits,
    ) -> Result<Self, Error> {
        let (mut pack, mut page, mut entries) = (Self::default(), PackPage::default(), Vec::new());
        for report in session.ask(request, limits)? {
            page.add(&report);
            entries.extend(report.entry());
            let numbers = report.start.as_ref().map(|start| start.numbers());
            // The levels that an interrupt has left are written whole.
            let json = Report::new(report, &Cancel::new()).json;
            match numbers {
                Some(numbers) => pack.levels.push((json, numbers)),
                None => pack.stop = Some(json),
            }
        }
        pack.text = session.pack_text(entries.iter().map(String::as_str))?;
        match page.finish() {
            Ok(page) => pack.page = page,
            Err(error) => pack.page_error = Some(error.to_string()),
        }
        Ok(pack)
    }
}
