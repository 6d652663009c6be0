//! Goes on with a proof that a proof log keeps. Its moves are numbered by the indexes of their rules.

use super::RuleSolver;
use crate::engine::portfolio::Portfolio;
use crate::formats::language::compares_inside_size;
use crate::outcome::Halt;
use crate::rules::{RuleMove, Values};
use crate::runtime::Watch;
use crate::search::deepening::{Findings, ProofLog, Wanted};
use crate::solver::{Resumable, Resume};
use crate::{Answer, Error, Limits, Solution};

impl RuleSolver {
    pub(crate) fn resume(
        &self,
        start: &Values,
        wanted: Wanted,
        log: &ProofLog,
        limits: &Limits,
    ) -> Answer<Solution<RuleMove>> {
        self.prove(start, limits, |watch| {
            Portfolio { log: Some(log), ..Portfolio::new(&self.engine, &start.0, wanted, watch) }
                .shortest()
        })
    }
}

impl Resumable for RuleSolver {
    const RESUME: Option<Resume<Self>> = Some(Self::resume);

    /// Fails unless `start` reaches no error, of which a proof log says nothing.
    fn confirm_unsolvable(&self, start: &Values, watch: &Watch<'_>) -> Result<(), Halt> {
        self.engine.rule_out_errors(&start.0, watch)
    }

    /// Whether none of the false proofs of release 0.2 could have led to these findings. It took an
    /// overflow of costs or of the file's estimate for a dead end, missed the first solution among dear
    /// moves, swapped like parts out of the scope of its facts, and gave one level the rules of another.
    fn trusts_former(
        &self,
        findings: &Findings,
        start: &Values,
        watch: &Watch<'_>,
    ) -> Result<bool, Halt> {
        const DEAR: u64 = 1 << 20;
        const VAST: u64 = 1 << 23;
        let model = self.rules.model();
        let may_overflow = model.has_costs() || model.estimate.is_some();
        if (may_overflow && (findings.is_unsolvable() || findings.bound >= VAST))
            || (self.rules.own_level().is_some() && compares_inside_size(&model.source))
            || model.moves.iter().any(|rule| rule.cost >= DEAR)
        {
            return Ok(false);
        }
        self.engine.keeps_all_object_symmetry(&start.0, watch)
    }

    fn log_number(&self, state: &Values, step: &RuleMove) -> Result<Option<u32>, Error> {
        Ok(Some(self.rules.plain.successor(state, step)?.rule as u32))
    }

    fn without_start(&self) -> Option<Self> {
        Some(Self::without_start(self))
    }

    /// Whether a state is printed as a level may depend on the file's picture, and its values do not.
    fn question(&self, start: &Values) -> String {
        Vec::from_iter(self.rules.describe(start).into_iter().map(|(_, value)| value)).join(" ")
    }
}
