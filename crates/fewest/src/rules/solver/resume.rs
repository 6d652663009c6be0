//! Goes on with a proof that a ledger keeps. Its moves are numbered by the places of their rules.

use super::RuleSolver;
use crate::rules::{RuleMove, Values};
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
        self.answer(start, limits, |watch| {
            if self.is_too_dear {
                ledger.warn_of_no_use(watch);
            }
            match self.solve_blind(&start.0, wanted, watch)? {
                Some(rules) => Ok(rules),
                None => self.engine.shortest(&start.0, wanted, Some(ledger), watch),
            }
        })
    }

    /// The number that a ledger has for a legal move.
    pub(crate) fn move_number(&self, state: &Values, step: &RuleMove) -> Result<u32, Error> {
        Ok(self.rules.place_of(state, step)? as u32)
    }
}
