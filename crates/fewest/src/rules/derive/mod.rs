//! Facts about a puzzle, derived from its model.
//!
//! Each derivation is one module. It takes the cases, returns a proved fact or nothing, and says in
//! its header why the fact holds. None looks at the name of a puzzle, a variable or a move. The states
//! for which each fact holds are listed in [`scope`].
//!
//! All facts are about the moves that raise no error. Errors are looked for apart from them.

pub(super) mod backward;
pub(super) mod envelope;
pub(super) mod estimator;
pub(super) mod interchange;
pub(super) mod invariants;
pub(super) mod linear;
pub(super) mod matching;
pub(super) mod neighbours;
pub(super) mod numbering;
pub(super) mod partition;
pub(super) mod pieces;
pub(super) mod potential;
pub(super) mod redundant;
pub(super) mod samples;
pub(super) mod scope;
pub(super) mod stated;
pub(super) mod symmetry;
pub(super) mod tables;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use pieces::Pieces;

use super::cases::{Alternative, Case};
use super::machine::Machine;
use super::model::Variables;

/// What every derivation starts from, for the states that have one inventory of pieces.
#[derive(Debug)]
pub(super) struct Basis {
    pub(super) machine: Arc<Machine>,
    pub(super) goals: Arc<[Alternative]>,
    pub(super) pieces: Option<Pieces>,
}

impl Basis {
    pub(super) fn variables(&self) -> &Variables {
        &self.machine.model.variables
    }

    pub(super) fn cases(&self) -> &[Case] {
        &self.machine.cases.list
    }

    /// What the cheapest move costs.
    pub(super) fn least_cost(&self) -> u64 {
        self.cases().iter().map(|case| case.cost).min().unwrap_or(1)
    }

    /// The basis for one start, with all the effort that splitting may take.
    #[cfg(test)]
    pub(super) fn of(rules: &super::Rules, start: &[u64]) -> Self {
        let machine = Arc::new(Machine::new(&rules.model, super::cases::Effort::Full));
        let goals: Arc<[_]> = super::cases::goal_alternatives(&rules.model).into();
        let (cases, watch) = (&machine.cases.list, crate::runtime::Watch::unlimited());
        let layouts = pieces::layouts(&rules.model.variables, cases, watch);
        let pieces =
            layouts.iter().find_map(|layout| Pieces::new(layout, cases, &goals, start, watch));
        Self { machine, goals, pieces }
    }
}
