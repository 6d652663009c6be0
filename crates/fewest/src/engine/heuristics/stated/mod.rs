//! The file's own `estimate`, which counts as a lower bound only once it is proved to be one.
//!
//! If it is at most 0 at every goal, and no move lowers it by more than the move costs, then along
//! any solution it falls to 0 or below by at most the solution's cost. Both are proved for all states
//! that meet the invariants and the operators' guards, whether or not a start reaches them.

mod claim;
mod local;
mod sum;
mod tabulated;
mod trial;

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Guarantee, Heuristic, Heuristics, Scratch, erased};
use crate::engine::Task;
use crate::model::{Operation, Operator, Term};
use crate::runtime::{Phrase, Technique, Watch};
pub(super) use tabulated::TabulatedEstimate;

pub(crate) const TECHNIQUE: Technique = Technique::Heuristic("stated_estimate");

pub(crate) struct StatedEstimate {
    tabulated: TabulatedEstimate,
    /// Why it is not proved consistent, if it is not.
    pub(crate) doubt: Option<String>,
}

pub(super) fn derive(task: &Arc<Task>, _start: &[u64], watch: &Watch<'_>) -> Heuristics {
    erased(StatedEstimate::new(task, watch))
}

impl StatedEstimate {
    /// None if the file has no estimate.
    pub(crate) fn new(task: &Task, watch: &Watch<'_>) -> Option<Self> {
        let operations = task.generator.model.estimate.as_deref()?;
        let tabulated = TabulatedEstimate::new(task.variables(), operations);
        Some(Self { doubt: trial::doubt(task, operations, &tabulated, watch), tabulated })
    }
}

impl Heuristic for StatedEstimate {
    fn guarantee(&self) -> Guarantee {
        if self.doubt.is_none() { Guarantee::Consistent } else { Guarantee::Safe }
    }

    fn phrase(&self, _in_use: &Heuristics) -> Phrase {
        Phrase::new(TECHNIQUE, "the file's estimate (proved)")
    }

    fn estimate(&self, state: &[u64], _scratch: &mut Scratch) -> u64 {
        self.tabulated.estimate(state)
    }
}

/// A term that is divided by a positive number, rounding down.
#[derive(Clone, Copy)]
struct Quotient {
    dividend: Term,
    divisor: i64,
}

impl Quotient {
    fn whole(operations: &[Operation]) -> Self {
        Self { dividend: Term(operations.len() as u32 - 1), divisor: 1 }
    }

    /// Those of which the last operation is the greatest.
    fn all(operations: &[Operation]) -> Vec<Self> {
        let mut waiting = BTreeSet::from([Self::whole(operations).dividend]);
        let mut quotients = Vec::new();
        while let Some(term) = waiting.pop_last() {
            match operations[term.index()] {
                Operation::Apply(Operator::Greatest, left, right) => waiting.extend([left, right]),
                Operation::Apply(Operator::Divide, dividend, right)
                    if let Operation::Constant(divisor @ 1..) = operations[right.index()] =>
                {
                    quotients.push(Self { dividend, divisor });
                }
                _ => quotients.push(Self { dividend: term, divisor: 1 }),
            }
        }
        quotients
    }
}
