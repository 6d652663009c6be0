//! `fewest puzzles`

use std::io::{self, Write};

use fewest::gallery::{self, GalleryPuzzle};

use crate::exit::{Exit, Failure};

/// Prints one puzzle's file, or lists them all.
pub(crate) fn run(name: Option<&str>) -> Result<Exit, Failure> {
    let text = match name {
        Some(name) => gallery::find(name)?.text().to_owned(),
        None => listing(),
    };
    Ok(io::stdout().write_all(text.as_bytes()).map(|()| Exit::Success)?)
}

fn listing() -> String {
    let width = gallery::all().iter().map(|puzzle| puzzle.name().len()).max().unwrap_or_default();
    let line = |puzzle: &GalleryPuzzle| format!("{:width$}  {}\n", puzzle.name(), puzzle.summary());
    gallery::all().iter().map(line).collect()
}
