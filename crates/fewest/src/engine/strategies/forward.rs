//! The search space from a start towards the goals: canonical states, weighted moves or macro moves,
//! and the greater of the heuristic and the exact distances.

use super::exact_distances::ExactDistances;
use super::registry::hash;
use super::space::{SearchSpace, Successor};
use crate::Error;
use crate::engine::Task;
use crate::engine::compile::successors::{FreeRuns, MacroMoveOrder, SuccessorGenerator};
use crate::engine::heuristics::NEVER;
use crate::engine::heuristics::maximum::{EvaluationContext, MaxHeuristic};
use crate::rank::AnyWords;

/// The bits of a weight that count moves, where lengths matter beside costs.
const LENGTH_BITS: u32 = 26;
/// Stands for every weight from here on. It is far from [`NEVER`], so no overflow looks like a dead end.
const TOO_HEAVY: u64 = 1 << 63;

/// How a path is weighed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scale {
    Cost,
    /// By cost, and among equal costs by length. Every move then weighs something.
    CostThenLength,
}

impl Scale {
    #[inline(always)]
    pub(crate) fn of_move(self, cost: u64) -> u64 {
        self.of_cost(cost) | u64::from(self == Self::CostThenLength)
    }

    #[inline(always)]
    pub(crate) fn of_estimate(self, estimate: u64) -> u64 {
        if estimate == NEVER { NEVER } else { self.of_cost(estimate) }
    }

    #[inline(always)]
    fn of_cost(self, cost: u64) -> u64 {
        let shift = if self == Self::Cost { 0 } else { LENGTH_BITS };
        cost.min(TOO_HEAVY >> shift) << shift
    }

    /// Whether a weight stands for one cost and length, with room for one more move or macro move.
    pub(crate) fn is_exact(self, weight: u64) -> bool {
        weight < TOO_HEAVY && (self == Self::Cost || weight >> (LENGTH_BITS - 1) & 1 == 0)
    }

    pub(crate) fn cost(self, weight: u64) -> u64 {
        if self == Self::Cost { weight } else { weight >> LENGTH_BITS }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Forward<'a> {
    task: &'a Task,
    heuristic: &'a MaxHeuristic,
    exact: Option<&'a ExactDistances>,
    scale: Scale,
    /// If its neighbours are the ends of whole runs. Its successors are still single moves.
    pub(super) runs: Option<&'a FreeRuns>,
    pub(super) epoch: u32,
}

impl<'a> Forward<'a> {
    /// Here a mapping meets the facts that read its results. Its moves and its canonical form are those of
    /// the heuristic's own task, and distances from any other are refused. `version` rises whenever a
    /// search is given another heuristic.
    pub(crate) fn new(
        heuristic: &'a MaxHeuristic,
        version: u64,
        exact: Option<&'a ExactDistances>,
    ) -> Self {
        let task = heuristic.task();
        assert!(exact.is_none_or(|exact| std::ptr::eq(exact.task(), task)), "facts of two scopes");
        // Neither ever falls, so the sum changes whenever one does.
        let epoch = version as u32 + exact.map_or(0, |exact| exact.changes);
        Self { task, heuristic, exact, scale: Scale::Cost, runs: None, epoch }
    }

    pub(crate) fn task(self) -> &'a Task {
        self.task
    }

    pub(crate) fn heuristic(self) -> &'a MaxHeuristic {
        self.heuristic
    }

    /// The same space with another heuristic of the same task.
    pub(crate) fn with_heuristic(self, heuristic: &'a MaxHeuristic) -> Self {
        Self::new(heuristic, 0, self.exact)
    }

    /// That of the perimeter, if there is one.
    pub(crate) fn radius(self) -> Option<u64> {
        self.exact?.radius()
    }

    pub(super) fn weighed(self, scale: Scale) -> Self {
        Self { scale, ..self }
    }

    pub(super) fn with_runs(self, is_wanted: bool) -> Self {
        Self { runs: is_wanted.then(|| self.task.free_runs()).flatten(), ..self }
    }

    #[inline(always)]
    pub(crate) fn generator(&self) -> &SuccessorGenerator {
        &self.task.generator
    }

    /// What the exact distances alone say of a canonical state.
    #[inline(always)]
    pub(super) fn exact_bound(&self, state: &[u64], hash: u64) -> u64 {
        self.exact.map_or(0, |exact| exact.bound(state, hash).0)
    }

    /// Adds the exact distances to the heuristic's bound, and that a state which is no goal needs a move.
    #[inline(always)]
    fn completed(&self, estimate: u64, state: &[u64], hash: u64) -> u64 {
        let exact = if estimate == NEVER { 0 } else { self.exact_bound(state, hash) };
        match estimate.max(exact) {
            0 if !self.is_goal(state) => self.scale.of_move(self.task.least_cost),
            estimate => self.scale.of_estimate(estimate),
        }
    }

    #[inline(always)]
    pub(crate) fn macro_move_weight(&self, action: u32, steps: u64) -> u64 {
        let step_cost = self.generator().agent.as_ref().map_or(0, |agent| agent.step_cost);
        let walk = steps.saturating_mul(self.scale.of_move(step_cost));
        walk.saturating_add(self.scale.of_move(self.task.operators()[action as usize].cost))
    }

    /// Calls `visit` with the operator, the weight and the result of each move, or of each macro
    /// move where there is an agent.
    #[inline(always)]
    pub(crate) fn successors(
        &self,
        order: MacroMoveOrder<'_>,
        state: &[u64],
        scratch: &mut [u64],
        mut visit: impl FnMut(u32, u64, &[u64]),
    ) {
        let generator = self.generator();
        if let Some(agent) = &generator.agent {
            return generator.macro_moves(agent, order, state, scratch, |operator, steps, next| {
                visit(operator, self.macro_move_weight(operator, steps), next);
            });
        }
        generator.legal_successors(
            state,
            &mut scratch[..state.len()],
            #[inline(always)]
            |taken, next| visit(taken.operator, self.scale.of_move(generator.cost(taken)), next),
        )
    }

    /// What the moves or macro moves from a state weigh on average, and at least 1.
    pub(crate) fn mean_weight(&self, state: &[u64]) -> u64 {
        let (mut total, mut count) = (0_u64, 0);
        self.neighbours(state, &mut vec![0; 2 * state.len()], |_, weight, _| {
            (total, count) = (total.saturating_add(weight), count + 1);
        });
        (total / count.max(1)).max(1)
    }

    /// The indexes of the rules that lead from `start` through states with these canonical forms.
    pub(crate) fn follow(&self, start: &[u64], path_to: &[&[u64]]) -> Result<Vec<usize>, Error> {
        let (mut state, mut scratch) = (AnyWords::from(start), vec![0; 2 * start.len()]);
        let mut operators = Vec::new();
        for &wanted in &path_to[1..] {
            let mut best: Option<(u64, u32, AnyWords)> = None;
            self.neighbours(&state, &mut scratch, |operator, weight, next| {
                let mut canonical = AnyWords::from(next);
                self.canonicalise(&mut canonical);
                if canonical[..] == *wanted && best.as_ref().is_none_or(|best| weight < best.0) {
                    best = Some((weight, operator, next.into()));
                }
            });
            let (_, operator, next) =
                best.ok_or_else(|| Error::internal("no move joins two states of a path"))?;
            operators.push(operator);
            state = next;
        }
        self.generator().rules_of(start, &operators)
    }
}

impl SearchSpace for Forward<'_> {
    #[inline(always)]
    fn neighbours(
        &self,
        state: &[u64],
        scratch: &mut [u64],
        mut visit: impl FnMut(u32, u64, &[u64]),
    ) {
        let Some(runs) = self.runs else {
            return self.successors(MacroMoveOrder::Any, state, scratch, visit);
        };
        runs.steps(
            self.generator(),
            state,
            &mut scratch[..state.len()],
            &mut |cost, length, next| {
                visit(0, self.scale.of_move(cost) + (length - 1) * self.scale.of_move(0), next);
            },
        );
    }

    #[inline(always)]
    fn canonicalise(&self, state: &mut [u64]) {
        // Both together would not give equivalent states the same form.
        match (self.task.canonical_form(), &self.generator().agent) {
            (Some(form), _) => form.apply(state),
            (None, Some(agent)) if self.scale == Scale::Cost => agent.move_to_canonical_cell(state),
            _ => {}
        }
    }

    fn is_slow(&self) -> bool {
        self.generator().is_slow()
    }

    fn epoch(&self) -> u32 {
        self.epoch
    }

    fn estimate(&self, state: &[u64], context: &mut EvaluationContext) -> u64 {
        self.completed(self.heuristic.estimate(state, &mut context.scratch), state, hash(state))
    }

    #[inline(always)]
    fn prefetch(&self, hash: u64) {
        if let Some(exact) = self.exact {
            exact.prefetch(hash);
        }
    }

    #[inline(always)]
    fn estimate_successors(
        &self,
        parent: &[u64],
        successors: &mut [Successor],
        states: &[u64],
        context: &mut EvaluationContext,
    ) {
        if self.generator().agent.is_some() || self.runs.is_some() {
            // An operator alone does not tell where a macro move has led.
            for (successor, state) in successors.iter_mut().zip(states.chunks(parent.len())) {
                let estimate = self.heuristic.estimate(state, &mut context.scratch);
                successor.estimate = self.completed(estimate, state, successor.hash);
            }
            return;
        }
        let operators = successors.iter().map(|successor| successor.tag);
        let estimates = self.heuristic.estimate_successors(parent, operators, states, context);
        let estimates = estimates.iter().zip(states.chunks(parent.len()));
        for (successor, (&estimate, state)) in successors.iter_mut().zip(estimates) {
            successor.estimate = self.completed(estimate, state, successor.hash);
        }
    }

    #[inline(always)]
    fn is_goal(&self, state: &[u64]) -> bool {
        self.generator().is_goal(state)
    }
}
