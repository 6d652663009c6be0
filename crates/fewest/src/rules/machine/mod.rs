//! Runs rules fast, on packed states. It is lowered from the cases, and shares no move code with
//! the model's own, plain way of running them.

mod action;
mod code;
mod index;
mod program;

use std::sync::Arc;

use code::{Code, Legality};
use index::Index;

use super::cases::{Cases, Condition, Effort};
use super::model::{Model, Rule, Variables};
use crate::Error;

/// A legal move.
#[derive(Clone, Copy, Debug)]
pub(super) struct Taken {
    /// The place of its rule.
    pub(super) rule: u32,
    /// The place of its case.
    pub(super) case: u32,
}

/// A list of rules, ready to run.
#[derive(Clone, Debug)]
pub(super) struct RuleCode {
    index: Index,
    code: Code,
    /// For each rule, where its code begins.
    entries: Vec<u32>,
}

/// The rule at this place raises an error.
pub(super) struct Failure(usize);

impl RuleCode {
    /// `rules` are needed only for the cases that were not split.
    pub(super) fn new(
        variables: &Variables,
        rules: &[Rule],
        invariants: &[Rule],
        cases: &Cases,
    ) -> Self {
        let requirements: Vec<&[Condition]> =
            cases.decisions.iter().map(|decision| &decision.requires[..]).collect();
        let index = Index::new(variables, &requirements);
        let mut code = Code::new(variables, invariants, &cases.list);
        let add = |(place, decision)| {
            code.add(variables, rules.get(place), decision, |part| index.settles(part))
        };
        let entries = cases.decisions.iter().enumerate().map(add).collect();
        Self { index, code, entries }
    }

    /// Calls `visit` with each legal move, in order, and with its result, which is left in `next`.
    #[inline(always)]
    pub(super) fn successors(
        &self,
        state: &[u64],
        next: &mut [u64],
        mut visit: impl FnMut(Taken, &[u64]),
    ) -> Result<(), Failure> {
        self.index.candidates(
            state,
            #[inline(always)]
            |rule| {
                match self.code.run(self.entries[rule], state, next) {
                    Legality::Legal(case) => visit(Taken { rule: rule as u32, case }, next),
                    Legality::Illegal => {}
                    Legality::Fails => return Err(Failure(rule)),
                }
                Ok(())
            },
        )
    }

    /// About how many moves are legal: those that the quickest tests do not rule out.
    pub(super) fn mobility(&self, state: &[u64]) -> u32 {
        let mut count = 0;
        let _ = self.index.candidates(state, |_| {
            count += 1;
            Ok::<(), ()>(())
        });
        count
    }
}

/// A model's moves and its goal, ready to run.
#[derive(Clone, Debug)]
pub(super) struct Machine {
    pub(super) model: Arc<Model>,
    pub(super) cases: Cases,
    pub(super) moves: RuleCode,
    goals: RuleCode,
    goal_can_fail: bool,
    pub(super) has_costs: bool,
}

impl Machine {
    pub(super) fn new(model: &Arc<Model>, effort: Effort) -> Self {
        let variables = &model.variables;
        let cases = Cases::new(variables, &model.moves, &model.invariants, effort);
        let goal_cases = Cases::new(variables, &model.goals, &[], Effort::Light);
        Self {
            moves: RuleCode::new(variables, &model.moves, &model.invariants, &cases),
            goals: RuleCode::new(variables, &model.goals, &[], &goal_cases),
            goal_can_fail: model.goals.iter().any(Rule::can_fail),
            has_costs: model.has_costs(),
            model: Arc::clone(model),
            cases,
        }
    }

    /// A machine with other moves and no goal.
    pub(super) fn with_moves(model: &Model, moves: Vec<Rule>) -> Self {
        let model = Model {
            source: model.source.clone(),
            variables: model.variables.clone(),
            moves,
            goals: Vec::new(),
            invariants: model.invariants.clone(),
            labels: Vec::new(),
            start: None,
        };
        Self::new(&Arc::new(model), Effort::Light)
    }

    /// The same machine, with other descriptions of the same cases.
    pub(super) fn described_by(&self, cases: Cases) -> Self {
        Self { cases, ..self.clone() }
    }

    pub(super) fn words(&self) -> usize {
        self.model.variables.packing.words
    }

    #[inline(always)]
    pub(super) fn cost(&self, taken: Taken) -> u64 {
        self.model.moves[taken.rule as usize].cost
    }

    /// Calls `visit` with each legal move and its result. A goal that raises an error in this state
    /// does so here, because [`is_goal`](Self::is_goal) cannot.
    #[inline(always)]
    pub(super) fn successors(
        &self,
        state: &[u64],
        next: &mut [u64],
        visit: impl FnMut(Taken, &[u64]),
    ) -> Result<(), Error> {
        self.raise_goal_error(state)?;
        self.successors_without_goal(state, next, visit)
    }

    #[inline(always)]
    pub(super) fn raise_goal_error(&self, state: &[u64]) -> Result<(), Error> {
        if self.goal_can_fail { self.model.is_goal(state).map(drop) } else { Ok(()) }
    }

    #[inline(always)]
    pub(super) fn successors_without_goal(
        &self,
        state: &[u64],
        next: &mut [u64],
        visit: impl FnMut(Taken, &[u64]),
    ) -> Result<(), Error> {
        self.moves.successors(state, next, visit).map_err(|failure| self.error(&failure, state))
    }

    /// Whether the rule at `place` is legal and raises no error. If so, `next` is its result.
    #[inline(always)]
    pub(super) fn apply(&self, place: usize, state: &[u64], next: &mut [u64]) -> bool {
        let RuleCode { index, code, entries } = &self.moves;
        index.allows(place, state)
            && matches!(code.run(entries[place], state, next), Legality::Legal(_))
    }

    /// Makes `next` the result of the rule at `place`, which must be legal.
    #[inline(always)]
    pub(super) fn play(&self, place: usize, state: &[u64], next: &mut [u64]) {
        self.moves.code.run(self.moves.entries[place], state, next);
    }

    /// Whether a state meets the invariants, and raises no error in them.
    pub(super) fn keeps_invariants(&self, state: &[u64]) -> bool {
        matches!(self.moves.code.test_invariants(state), Legality::Legal(_))
    }

    #[inline]
    pub(super) fn is_goal(&self, state: &[u64]) -> bool {
        let RuleCode { index, code, entries } = &self.goals;
        // The first goal that holds or fails ends the search, as in the plain rules.
        let ending = index.candidates(state, |goal| match code.test(entries[goal], state) {
            Legality::Illegal => Ok(()),
            verdict => Err(verdict),
        });
        matches!(ending, Err(Legality::Legal(_)))
    }

    /// The plain rules say what the error is.
    #[cold]
    fn error(&self, failure: &Failure, state: &[u64]) -> Error {
        let plain = self.model.apply(&self.model.moves[failure.0], state, &mut state.to_vec());
        plain
            .err()
            .unwrap_or_else(|| Error::internal("the fast rules fail where the plain ones do not"))
    }
}
