//! The task: what every derivation starts from, together with the scope in which it holds.

use std::sync::Arc;

use super::compile::operators::{Alternative, GroundOperator, GroundOperators, goal_alternatives};
use super::compile::successors::{FreeRuns, SuccessorGenerator};
use super::pieces::{Layout, Pieces, layouts};
use super::reachable_values::ReachableValues;
use super::scope::{CanonicalForm, Scope};
use super::symmetry::objects::ObjectSymmetry;
use crate::model::{Rule, Variables};
use crate::runtime::{Booking, Watch};

/// Operators are narrowed only if a copy of them is cheap.
const MOST_NARROWED_OPERATORS: usize = 5000;

/// The operators, goals and pieces of the states in one scope. A fact that is derived from it has
/// that scope, and its canonical form keeps it.
#[derive(Debug)]
pub(crate) struct Task {
    pub(crate) generator: Arc<SuccessorGenerator>,
    pub(crate) goals: Arc<[Alternative]>,
    pub(crate) pieces: Option<Pieces>,
    scope: Scope,
    canonical_form: Option<CanonicalForm>,
    /// What the cheapest move costs.
    pub(crate) least_cost: u64,
}

impl Task {
    /// One for all states, with nothing derived. It has goals only where there is an agent, for the
    /// matching heuristic.
    pub(crate) fn blind(generator: &Arc<SuccessorGenerator>) -> Self {
        let goals = generator.agent.as_ref().map(|_| goal_alternatives(&generator.model));
        Self::on(generator, &goals.unwrap_or_default().into())
    }

    fn on(generator: &Arc<SuccessorGenerator>, goals: &Arc<[Alternative]>) -> Self {
        let costs = generator.operators.list.iter().map(|operator| operator.cost);
        Self {
            generator: Arc::clone(generator),
            goals: Arc::clone(goals),
            pieces: None,
            scope: Scope::EVERY_STATE,
            canonical_form: None,
            least_cost: costs.min().unwrap_or(1),
        }
    }

    pub(crate) fn variables(&self) -> &Variables {
        &self.generator.model.variables
    }

    pub(crate) fn operators(&self) -> &[GroundOperator] {
        &self.generator.operators.list
    }

    /// For each variable, whether some operator changes it.
    pub(crate) fn changed_variables(&self) -> Vec<bool> {
        let mut is_changed = vec![false; self.variables().list.len()];
        for (variable, _) in self.operators().iter().flat_map(|operator| &operator.effects) {
            is_changed[*variable] = true;
        }
        is_changed
    }

    /// About what a successor takes for its canonical form and for the invariants.
    pub(crate) fn seconds_beyond_operator(&self) -> f64 {
        const PER_SORTED_VARIABLE: f64 = 1e-8;
        const PER_OPERATION: f64 = 2e-9;
        let sorted = self.canonical_form().map_or(0, |_| self.variables().list.len());
        let operations: usize =
            self.generator.model.invariants.iter().map(Rule::unrolled_size).sum();
        sorted as f64 * PER_SORTED_VARIABLE + operations as f64 * PER_OPERATION
    }

    pub(crate) fn scope(&self) -> &Scope {
        &self.scope
    }

    pub(crate) fn free_runs(&self) -> Option<&FreeRuns> {
        self.generator.free_runs().filter(|runs| self.scope.ignores(&runs.is_history))
    }

    pub(crate) fn canonical_form(&self) -> Option<&CanonicalForm> {
        self.canonical_form.as_ref()
    }

    #[inline(always)]
    pub(crate) fn canonicalise(&self, state: &mut [u64]) {
        if let Some(form) = &self.canonical_form {
            form.apply(state);
        }
    }
}

/// The operators for all states, or for those within some reachable values. It has one task for each
/// inventory of pieces.
pub(crate) struct TaskFamily {
    pub(crate) generator: Arc<SuccessorGenerator>,
    goals: Arc<[Alternative]>,
    reachable: Option<(Arc<ReachableValues>, [Booking; 2])>,
    /// The ways to see the operators as moving pieces.
    layouts: Vec<Arc<Layout>>,
}

impl TaskFamily {
    pub(crate) fn general(generator: Arc<SuccessorGenerator>, watch: &Watch<'_>) -> Self {
        Self {
            goals: goal_alternatives(&generator.model).into(),
            reachable: None,
            layouts: layouts(&generator.model.variables, &generator.operators.list, watch),
            generator,
        }
    }

    /// The family for the values that `start` can reach, where those tell more of the operators.
    pub(crate) fn narrowed(&self, start: &[u64], watch: &Watch<'_>) -> Option<Self> {
        let (variables, all) = (&self.generator.model.variables, &self.generator.operators);
        if all.list.len() > MOST_NARROWED_OPERATORS
            || ReachableValues::control(variables, &all.list).is_empty()
        {
            return None;
        }
        let (reachable, values) = ReachableValues::new(variables, &all.list, start, watch)?;
        let bytes = all.list.iter().map(GroundOperator::bytes).sum::<usize>();
        let copy = watch.book(bytes as u64).ok()?;
        let operators = GroundOperators { list: reachable.narrowed(&all.list)?, ..all.clone() };
        Some(Self {
            goals: Arc::clone(&self.goals),
            reachable: Some((Arc::new(reachable), [values, copy])),
            layouts: layouts(variables, &operators.list, watch),
            generator: Arc::new(self.generator.described_by(operators)),
        })
    }

    pub(crate) fn contains(&self, state: &[u64]) -> bool {
        let variables = &self.generator.model.variables;
        self.reachable.as_ref().is_none_or(|(reachable, _)| reachable.contains(variables, state))
    }

    /// The scope of the task for a start that it contains.
    pub(crate) fn scope_of(&self, start: &[u64]) -> Scope {
        Scope::around(start, self.reachable.as_ref().map(|(reachable, _)| reachable), &self.layouts)
    }

    /// The task for a start that it contains, and the [scope](Self::scope_of) of that. Its object
    /// symmetry is cut down to the swaps that keep the scope.
    pub(super) fn task(
        &self,
        scope: Scope,
        start: &[u64],
        symmetry: Option<&ObjectSymmetry>,
        watch: &Watch<'_>,
    ) -> Task {
        let plain = Task::on(&self.generator, &self.goals);
        let pieces = |layout| Pieces::new(layout, plain.operators(), &self.goals, start, watch);
        let form = |symmetry| scope.canonical_form(symmetry, plain.variables(), watch);
        Task {
            pieces: scope.layout().and_then(pieces),
            canonical_form: symmetry.and_then(form),
            scope,
            ..plain
        }
    }
}
