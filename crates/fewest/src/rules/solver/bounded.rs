//! Questions that are given up beyond some amount of work. That is modelled and not timed, so whether one
//! is answered depends only on what this solver has been asked before.

use super::RuleSolver;
use super::census::as_values;
use crate::Roll;
use crate::engine::compile::as_puzzle::CompiledPuzzle;
use crate::engine::portfolio::Portfolio;
use crate::model::Rule;
use crate::outcome::Halt;
use crate::rank::{Words, with_state_type};
use crate::rules::Values;
use crate::runtime::Watch;
use crate::search::deepening::Wanted;
use crate::search::roll::small_roll;

impl RuleSolver {
    /// The distance, where a move that raises an error counts as illegal.
    pub(in crate::rules) fn distance_within(
        &self,
        start: &Values,
        seconds: f64,
        watch: &Watch<'_>,
    ) -> Result<Option<u64>, Halt> {
        let portfolio = Portfolio::new(&self.engine, &start.0, Wanted::Any, watch);
        Ok(portfolio.shortest_within(seconds)?.map(|plan| self.rules.model().cost_of(&plan)))
    }

    /// About what loading its level and compiling its moves have taken.
    pub(in crate::rules) fn seconds_to_load(&self) -> f64 {
        const LEAST: f64 = 1e-4;
        const PER_OPERATION: f64 = 5e-7;
        LEAST
            + PER_OPERATION
                * self.rules.model().moves.iter().map(Rule::unrolled_size).sum::<usize>() as f64
    }

    /// About what expanding one state takes.
    pub(in crate::rules) fn seconds_per_node(&self) -> f64 {
        const LEAST: f64 = 5e-7;
        const PER_OPERATION: f64 = 2e-9;
        LEAST + PER_OPERATION * self.engine.first_generator().whole_work as f64
    }

    /// The positions that `start` reaches, by their distance to a goal.
    pub(in crate::rules) fn roll_within(
        &self,
        start: &Values,
        most_states: u64,
        watch: &Watch<'_>,
    ) -> Result<Option<Roll<Values>>, Halt> {
        with_state_type!(self.words(), State => {
            let puzzle = CompiledPuzzle::<State>::new(self.engine.first_generator())
                .with_history(self.rules.model(), self.rules.unshown());
            Ok(small_roll(&puzzle, &State::from_words(&start.0), most_states, watch)?.map(as_values))
        })
    }
}
