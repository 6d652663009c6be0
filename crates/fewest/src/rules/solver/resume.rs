//! Goes on with a proof that a ledger keeps. Its moves are numbered by the places of their rules.

use super::RuleSolver;
use crate::outcome::Halt;
use crate::rules::{RuleMove, Values};
use crate::runtime::Watch;
use crate::search::deepening::{Ledger, Wanted};
use crate::{Answer, Error, Limits, Solution};

impl RuleSolver {
    pub(crate) fn resume(
        &self,
        start: &Values,
        wanted: Wanted,
        ledger: &Ledger,
        limits: &Limits,
    ) -> Answer<Solution<RuleMove>> {
        self.answer(start, limits, |watch| self.engine.solve(&start.0, wanted, Some(ledger), watch))
    }

    /// Fails unless `start` reaches no error, of which a ledger says nothing.
    pub(crate) fn rule_out_errors(&self, start: &Values, watch: &Watch<'_>) -> Result<(), Halt> {
        self.engine.rule_out_errors(&start.0, watch)
    }

    /// The number that a ledger has for a legal move.
    pub(crate) fn move_number(&self, state: &Values, step: &RuleMove) -> Result<u32, Error> {
        Ok(self.rules.place_of(state, step)? as u32)
    }
}
