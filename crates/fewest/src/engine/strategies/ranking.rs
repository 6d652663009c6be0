//! How the searches that prove nothing rank their states, measure their work and report.

use super::Plan;

/// Gives the [`Promise`] of a canonical state, from the state and its admissible estimate.
pub(crate) type Ranking<'a> = dyn Fn(&[u64], u64) -> Promise + 'a;

/// The less, the better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Promise {
    /// A guess at the cost that is left, which may be weighted.
    pub(crate) remaining: u64,
    pub(crate) tie_break: u64,
}

/// How much a search may do. The unit of work is one successor.
#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    pub(crate) work: u64,
    /// What an expansion counts as, beside its successors.
    pub(crate) per_expansion: u64,
}

impl Allowance {
    pub(super) fn work_of(self, successors: usize) -> u64 {
        self.per_expansion + successors as u64
    }
}

pub(crate) struct SearchResult {
    pub(crate) plan: Option<Plan>,
    pub(crate) work: u64,
    /// Whether it left out no state, so that more work would find nothing better.
    pub(crate) is_exhaustive: bool,
}
