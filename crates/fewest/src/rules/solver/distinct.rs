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
pub(super) const MOST_BLIND_STATES: usize = 1 << 20;

impl RuleSolver {
    pub(super) fn count_distinct(
        &self,
        start: &Values,
        distance: u64,
        most_blind_states: usize,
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
        let blind = (task.least_cost == 0).then(|| search(&mut |_, _| Ok(true), most_blind_states));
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Rules;
    use crate::{Limits, Solver};

    /// The count, and whether the oracle was asked.
    fn count(rules: &Rules, most_blind_states: usize) -> (Count, bool) {
        let (solver, start, limits) =
            (RuleSolver::new(rules.clone()), rules.start().unwrap(), Limits::new());
        let distance = solver.distance(&start, &limits).unwrap().solved().unwrap();
        let mut is_asked = false;
        let count = solver.ask(&start, &distance, &limits, |task, oracle, watch| {
            let oracle: &mut Oracle<'_> = &mut |state, left| {
                is_asked = true;
                oracle(state, left)
            };
            solver.count_distinct(
                &start,
                distance.saturating_u64(),
                most_blind_states,
                task,
                oracle,
                watch,
            )
        });
        (count.unwrap().solved().unwrap(), is_asked)
    }

    #[test]
    fn the_search_with_the_oracle_counts_as_the_blind_one_does() {
        let sokoban =
            Rules::parse(include_str!("../../../puzzles/sokoban.rules"), &[("measure", "pushes")])
                .unwrap();
        let klotski = Rules::parse(include_str!("../../../puzzles/klotski.rules"), &[]).unwrap();
        let levels = [
            (&sokoban, "#######/#@----#/#-$---#/#--#--#/#---.-#/#-----#/#######"),
            (&sokoban, "#######/#@----#/#-$$$-#/#-.---#/#--.-.#/#######"),
            (&klotski, ".AA./.AA./.BB./.C.."),
            (&klotski, "AAB./AA../.CC./D..."),
        ];
        for (game, level) in levels {
            let rules = game.with_level(level).unwrap();
            let [(blind, asks_blind), (informed, asks)] =
                [MOST_BLIND_STATES, 0].map(|most| count(&rules, most));
            assert_eq!((informed, asks_blind, asks), (blind, false, true), "{level}");
        }
    }
}
