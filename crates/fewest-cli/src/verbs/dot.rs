//! The file that `census --dot` asks for.

use std::path::{Path, absolute};

use fewest::request::{Finding, Report};

use super::page::spare_puzzle;
use crate::arguments::Census;
use crate::context::Context;
use crate::exit::Failure;
use crate::files;

/// Fails, before any work is done, if the graph would take the place of another file of this run.
pub(super) fn validate(arguments: &Census) -> Result<(), Failure> {
    let Some(path) = &arguments.dot else { return Ok(()) };
    let is_same = |page: &Path| {
        absolute(page).ok() == absolute(path).ok() || files::would_replace(path, page)
    };
    if arguments.pictures.html.as_deref().is_some_and(is_same) {
        return Err(Failure::usage("--dot and --html name the same file; give each its own"));
    }
    spare_puzzle("--dot", path, &arguments.puzzle)
}

pub(super) fn write(
    arguments: &Census,
    report: Option<&Report>,
    context: &Context,
) -> Result<(), Failure> {
    let Some(path) = &arguments.dot else { return Ok(()) };
    if let Some(Finding::Layers(census)) = report.map(|report| &report.finding)
        && let Some(graph) = &census.dot
    {
        return files::write_whole(path, graph);
    }
    context.progress.note(&format!("{} was not written: the census stopped", path.display()));
    Ok(())
}
