//! Answers `generate`.

use super::context::RequestContext;
use super::exclusion::Exclusion;
use super::instance::Start;
use super::{Finding, Position, Report, Reports, Status};
use crate::{Error, Outcome, Sample};

pub(super) fn generate(
    start: &Start<Position>,
    mut sample: Sample,
    exclusion: Option<&Exclusion>,
    context: RequestContext<'_>,
) -> Result<Reports, Error> {
    let is_start = !matches!(start, Start::OnlyGoal { .. });
    sample.seed = exclusion.map_or(sample.seed, |exclusion| exclusion.varied(sample.seed));
    let is_excluded = exclusion.map(|exclusion| |start: &Position| exclusion.contains(start));
    let is_excluded = is_excluded.as_ref().map(|test| test as _);
    let (made, end) =
        start.any_state()?.0.generate(is_start, sample, is_excluded, context.limits)?;
    let starts = made.map(|(state, distance)| Report {
        start: Some(state),
        finding: distance.map_or(Finding::Nothing, Finding::Distance),
        ..Report::new(Status::Generated)
    });
    let unfinished = !matches!(end, Outcome::Solved(()));
    Ok(Box::new(starts.chain(unfinished.then(|| Report::of_outcome(&end, context.naming)))))
}
