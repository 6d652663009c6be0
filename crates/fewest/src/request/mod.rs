//! Questions and answers as plain data, for front ends such as the command.
//!
//! A [`PuzzleSpec`] describes any of the built-in or loaded puzzles, and opens as a [`Session`]. A
//! [`Request`] to it gives a [`Report`], which serialises to the JSON that the manual describes.
//! Nothing here is generic over a puzzle, so a front end only converts arguments and shows reports.
//!
//! ```
//! use fewest::Limits;
//! use fewest::request::{PuzzleSpec, Request, Session, Setup};
//!
//! let spec: PuzzleSpec =
//!     serde_json::from_str(r#"{"puzzle": "jugs", "capacities": [3, 5], "target": 2}"#)?;
//! let request: Request = serde_json::from_str(r#"{"verb": "solve", "count": true}"#)?;
//! let session = Session::open(spec, Setup::new())?;
//! let report = session.ask(&request, &Limits::new())?.next().unwrap();
//! assert_eq!(
//!     serde_json::to_string(&report)?,
//!     r#"{"status":"solved","start":"0,0","length":2,"count":1,"moves":["FILL(2)","POUR(2,1)"]}"#
//! );
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod after;
mod batch;
mod census;
mod check;
mod checkpoint;
mod cluster;
mod context;
mod design;
mod erased;
mod exclusion;
mod explain;
mod generate;
mod headline;
mod instance;
mod json;
mod label;
mod page;
mod play;
mod position;
mod presentation;
mod puzzle_cache;
mod puzzles;
mod question;
mod ranking;
mod report;
mod route;
mod rows;
mod schema;
mod session;
mod sink;
mod solve;
mod spec;
mod stated;
mod steps;
mod units;
mod view;
mod words;

pub use crate::input::{Arrival, Format, InputOptions, read_text};
pub use cluster::{Coordinator, Piece, PieceResult, Worker};
pub use exclusion::Excluded;
pub use page::PackPage;
pub use position::Position;
pub use question::{CensusRequest, CheckRequest, Request, SolveOptions, SolveRequest};
pub use ranking::Ranking;
pub use report::{
    After, Designed, Explanation, Finding, Layers, Loss, Marks, Remaining, Report, Reports,
    Shortest, Status,
};
pub use route::{Route, Routes};
pub use rows::Rows;
pub use session::{Session, Setup};
pub use spec::{HanoiSpec, JugSpec, PuzzleSpec, RuleSpec, TileSpec};
pub use stated::Stated;
pub use steps::{CellLayout, Steps};

/// What the command and the Python module need to render reports. It is no part of the interface,
/// and may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use super::presentation::{Layout, Scene};
    pub use super::route::Walk;
    pub use super::sink::Sink;
    pub use super::words::counted;

    pub use crate::picture::Picture;
}
