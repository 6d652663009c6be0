//! Answers `design`.

use std::sync::Arc;

use super::context::RequestContext;
use super::erased::solved_start;
use super::label::LevelLabel;
use super::puzzles::{Levels, OpenPuzzle};
use super::{Designed, Finding, Report, Reports, Shortest, Status};
use crate::Error;
use crate::rules::{self, Design, DesignedLevel, RuleSolver, Rules};

pub(super) fn design(
    puzzle: &OpenPuzzle,
    wanted: Design,
    context: RequestContext<'_>,
) -> Result<Reports, Error> {
    let rules =
        puzzle.levels.as_ref().ok_or_else(Design::lack_of_levels).and_then(Levels::example)?;
    let pack = rules::design(&rules, wanted, context.limits)?;
    let naming = context.naming;
    // No one start is in question, so no bound is proved.
    let stop = pack
        .stopped()
        .map(|stopped| Report { lower_bound: None, ..Report::stopped(stopped, naming) });
    // Each is loaded only when it is printed, since a pack may have thousands.
    let levels = (0..pack.levels().len()).map(move |index| {
        report(&rules, &pack.levels()[index]).unwrap_or_else(|error| Report::error(&error, naming))
    });
    Ok(Box::new(levels.chain(stop)))
}

fn report(rules: &Rules, level: &DesignedLevel) -> Result<Report, Error> {
    let rules = rules.with_level(level.text())?;
    let start = rules.start().ok_or_else(|| Error::internal("a level has no start"))?;
    let label =
        LevelLabel { level: rules.own_level().cloned(), solver: Arc::new(RuleSolver::new(rules)) };
    let (start, route) = solved_start(&label.solver, start, level.solution().clone());
    let solution = Shortest::of_route(route);
    let designed = Designed { par: level.par(), solution, difficulty: level.difficulty().clone() };
    let finding = Finding::Designed(Box::new(designed));
    Ok(label.apply(Report { start: Some(start), finding, ..Report::new(Status::Generated) }))
}
