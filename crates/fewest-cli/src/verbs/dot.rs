//! The file that `census --dot` asks for.

use fewest::request::{Finding, Report};

use crate::arguments::Census;
use crate::context::Context;
use crate::exit::Failure;
use crate::files;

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
