//! One self-contained web page for a solution, a census or a pack of levels.
//!
//! Users' text reaches the page only inside its JSON data, and the script adds it only as text.

mod chart;
mod explain;
mod modules;
mod pack;
mod replay;
mod series;

pub use pack::PackPage;

use serde_json::{Value, json};

use super::{Finding, Report, Status};
use crate::Error;

const COMMON_STYLE: &str = concat!(
    include_str!("drawings/drawings.css"),
    include_str!("style.css"),
    include_str!("player.css")
);

/// What differs between kinds of page.
struct Content {
    /// It has the elements `title` and `summary`, which `readData` in `page.js` fills.
    body: &'static str,
    style: &'static str,
    /// An ES module. Whatever it imports is added, if `modules.rs` lists that.
    script: &'static str,
    data: Value,
}

impl Report {
    /// A web page that replays the solution or charts the census. For a start that is unsolvable or
    /// was stopped, it says so, and replays the best solution or else draws the start. A report with an
    /// explanation steps through that. Other reports have none.
    ///
    /// The page is one file that loads nothing. It holds 10,000 moves or layers, and a solution's
    /// page has at most 10 MB.
    pub fn page(&self) -> Result<Option<String>, Error> {
        if let (Some(explanation), Some(start)) = (&self.explanation, self.position()) {
            return Ok(explain::content(self, start, explanation)?.map(|it| self.assemble(it)));
        }
        let has_failed = matches!(self.status, Status::Unsolvable(_) | Status::Stopped(_));
        let content = match (&self.finding, self.position()) {
            (Finding::Layers(census), _) => chart::content(self, census)?,
            (Finding::Shortest(found), Some(start)) => match &found.moves {
                Some(route) => {
                    replay::solution(self, start, found, route, self.solution_summary(found))?
                }
                None => return Ok(None),
            },
            (_, Some(start)) if has_failed => replay::failure(self, start)?,
            _ => return Ok(None),
        };
        Ok(Some(self.assemble(content)))
    }

    fn assemble(&self, content: Content) -> String {
        let data = json!({
            "title": self.start.as_ref().map(|start| start.0.title()),
            "content": content.data,
        });
        // The data goes in last, so that nothing in it is taken for a placeholder.
        include_str!("frame.html")
            .replace("/* style */", &[COMMON_STYLE, content.style].concat())
            .replace("<!-- body -->", content.body)
            .replace("/* script */", &modules::bundle(content.script))
            .replacen("/* data */", &series::escaped(&data), 1)
    }
}
