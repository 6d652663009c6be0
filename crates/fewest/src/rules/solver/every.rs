//! Every shortest solution, and the moves that begin one, for a start whose distance is proved.

use super::RuleSolver;
use crate::engine::Task;
use crate::engine::compile::as_puzzle::CompiledPuzzle;
use crate::engine::portfolio::{Oracle, Portfolio};
use crate::outcome::{Halt, settle};
use crate::rank::AnyWords;
use crate::rules::{RuleMove, Values};
use crate::runtime::Watch;
use crate::search::deepening::Wanted;
use crate::search::every_path_renamed;
use crate::solver::first_moves_by;
use crate::{Answer, Count, Limits, Solutions};

impl RuleSolver {
    /// The solutions, in the moves that `rename` makes of their own.
    pub(crate) fn every_solution<Move: Clone + Send + Sync + 'static>(
        &self,
        start: &Values,
        distance: &Count,
        limits: &Limits,
        rename: impl Fn(RuleMove) -> Move,
    ) -> Answer<Solutions<Move>> {
        self.require_countable(start)?;
        let cost = distance.saturating_u64();
        self.ask(start, distance, limits, |task, is_within, watch| {
            let estimate = |state: &AnyWords, left: Option<u64>| {
                let left = left.unwrap_or(cost);
                Ok(if is_within(state, left)? { left } else { left + 1 })
            };
            let rename =
                |state: &AnyWords, rule| self.rules.plain.name_move(state, rule).map(&rename);
            let puzzle = CompiledPuzzle::skipping_errors(&task.generator);
            every_path_renamed(&puzzle, &start.0, estimate, Some(cost), watch, rename)
        })
    }

    pub(super) fn every_first_move(
        &self,
        start: &Values,
        distance: &Count,
        limits: &Limits,
    ) -> Answer<Vec<RuleMove>> {
        self.ask(start, distance, limits, |task, is_within, _| {
            let puzzle = CompiledPuzzle::skipping_errors(&task.generator);
            let first = first_moves_by(&puzzle, &start.0, distance, |next, left| {
                is_within(next, left.saturating_u64())
            })?;
            let name = |rule| Ok(self.rules.plain.name_move(&start.0, rule)?);
            first.into_iter().map(name).collect()
        })
    }

    pub(super) fn ask<T>(
        &self,
        start: &Values,
        distance: &Count,
        limits: &Limits,
        work: impl FnOnce(&Task, &mut Oracle<'_>, &Watch<'_>) -> Result<T, Halt>,
    ) -> Answer<T> {
        let limits = &limits.started();
        let watch = &Watch::start(limits);
        let found = Portfolio::new(&self.engine, &start.0, Wanted::Any, watch).with_oracle(
            distance.saturating_u64(),
            limits,
            |task, oracle| work(task, oracle, watch),
        );
        settle(found.map_err(|halt| halt.with_bound(distance.clone())))
    }
}
