//! The number of distinct shortest solutions, on compiled rules and up to object symmetry.

use super::RuleSolver;
use crate::engine::Task;
use crate::engine::compile::as_puzzle::CompiledPuzzle;
use crate::engine::portfolio::Oracle;
use crate::outcome::Halt;
use crate::rank::AnyWords;
use crate::rules::Values;
use crate::runtime::Watch;
use crate::search::distinct::{Canonical, Subgraph, count_distinct};
use crate::{Count, Limit};

/// Where moves are free, the oracle makes a search for each question. Meeting this many states with
/// no oracle takes about as long as some hundreds of those.
const MOST_BLIND_STATES: usize = 1 << 20;

impl RuleSolver {
    pub(super) fn count_distinct(
        &self,
        start: &Values,
        distance: u64,
        task: &Task,
        oracle: &mut Oracle<'_>,
        watch: &Watch<'_>,
    ) -> Result<Count, Halt> {
        let puzzle = CompiledPuzzle::<AnyWords>::skipping_errors(&task.generator)
            .with_history(self.rules.model(), self.rules.unshown());
        let canonical = self.engine.like_parts(watch)?.map(|form| {
            move |state: &AnyWords| {
                let mut state = state.clone();
                form.apply(&mut state);
                state
            }
        });
        let canonical = canonical.as_ref().map(|form| form as &Canonical<'_, AnyWords>);
        let search = |oracle: &mut Oracle<'_>, most| {
            let mut bound = self.engine.blind_bound();
            let mut ask = |state: &AnyWords, left| Ok(bound(state) <= left && oracle(state, left)?);
            Subgraph::new(&puzzle, &start.0, distance, canonical, &mut ask, most, watch)
        };
        let blind = (task.least_cost == 0).then(|| search(&mut |_, _| Ok(true), MOST_BLIND_STATES));
        let is_too_large = |halt: &Halt| halt.is(Limit::Effort) || halt.is(Limit::Memory);
        let blind = blind.filter(|found| !found.as_ref().is_err_and(is_too_large));
        let subgraph = blind.unwrap_or_else(|| search(oracle, usize::MAX))?;
        let mut name = |state: &AnyWords, rule| {
            let step = self.rules.plain.name_move(state, rule)?;
            Ok((step.choice as u64) << 32 | step.label as u64)
        };
        count_distinct(&subgraph, &mut name, watch)
    }
}
