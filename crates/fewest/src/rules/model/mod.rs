//! The compiled form: finite-domain variables packed into words, and ground rules.
//!
//! A rule's tests and effects stay declared variable by variable, which is what reversing it,
//! ranking its states and deriving abstractions from it need. What a search runs is derived from
//! them: masks for constants, rotations for copies, and straight-line code for the rest.

mod builder;
mod goals;
mod inverse;
mod program;
mod rule;
mod rule_set;
mod terms;
mod variable;

pub(super) use builder::Builder;
pub(super) use program::Operator;
pub(super) use rule::{Effect, Rule};
pub(super) use rule_set::RuleSet;
pub(super) use terms::Term;
pub(super) use variable::{Domain, Variable, Variables};

use super::source::{Fault, Source};
use crate::Error;

/// The most rules that a file may expand to.
pub(super) const MOST_RULES: usize = 100_000;
/// The most operations in all rules together, which bounds their memory.
pub(super) const LARGEST_TOTAL_SIZE: usize = 2_000_000;
/// The most words in a state.
pub(super) const MOST_WORDS: usize = 16;

#[derive(Clone, Debug)]
pub(super) struct Model {
    pub(super) source: Source,
    pub(super) variables: Variables,
    pub(super) moves: RuleSet,
    /// A state that meets any one of these is a goal.
    pub(super) goals: Vec<Rule>,
    /// Every state must meet all of these.
    pub(super) invariants: Vec<Rule>,
    pub(super) labels: Vec<String>,
    /// The stored values of the start.
    pub(super) start: Option<Vec<u64>>,
    /// PSVN's own backward rules, which trust the file's stars.
    pub(super) declared_backward: Option<RuleSet>,
}

impl Model {
    pub(super) fn has_costs(&self) -> bool {
        self.moves.rules.iter().any(|rule| rule.cost != 1)
    }

    /// Whether some state might raise an error, such as a division by zero.
    pub(super) fn can_fail(&self) -> bool {
        self.moves.rules.iter().chain(&self.goals).chain(&self.invariants).any(Rule::can_fail)
    }

    /// Makes `next` the result of a move, and returns whether the move is legal.
    #[inline(always)]
    pub(super) fn apply(
        &self,
        rule: &Rule,
        state: &[u64],
        next: &mut [u64],
    ) -> Result<bool, Error> {
        Ok(rule.apply(state, next).map_err(|fault| self.error(fault, state))?
            && (self.invariants.is_empty() || self.broken_invariant(next)?.is_none()))
    }

    pub(super) fn broken_invariant(&self, state: &[u64]) -> Result<Option<&Rule>, Error> {
        for invariant in &self.invariants {
            if !invariant.holds(state).map_err(|fault| self.error(fault, state))? {
                return Ok(Some(invariant));
            }
        }
        Ok(None)
    }

    #[inline]
    pub(super) fn is_goal(&self, state: &[u64]) -> Result<bool, Error> {
        for goal in &self.goals {
            if goal.holds(state).map_err(|fault| self.error(fault, state))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[cold]
    fn error(&self, fault: &Fault, state: &[u64]) -> Error {
        let mut message = format!("{} in the state ", fault.message);
        self.variables.write(state, &mut message);
        self.source.error(fault.span.fault(message))
    }
}
