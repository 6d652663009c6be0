//! Guides: estimates that are read off the goal or the file, and need no analysis of the moves. They
//! may be far from admissible, so they only order a search.
//!
//! The goal count is the number of the goal's conditions that are false. The branch distance (Korel
//! 1990) also says by how much a comparison fails. Both add up over a conjunction, and take the least
//! over a disjunction.

use std::sync::Arc;

use super::stated::TabulatedEstimate;
use crate::model::{
    Check, Extraction, Model, Operation, Operator, Rule, Term, Terms, Variables, fold_terms,
};

/// Alternative goals beyond so many, or so many operations, are left out, since each state would pay.
const MOST_ALTERNATIVES: usize = 256;
const MOST_OPERATIONS: usize = 20_000;
/// Stands for the goal count of a state in which some part of every goal raises an error.
const UNKNOWN: u64 = 1 << 20;
/// A step of the plain evaluator takes about as long as this many operations on terms.
const OPERATIONS_PER_STEP: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GuideKind {
    GoalCount,
    BranchDistance,
    /// The file's own `estimate`, which is in units of cost. The others are about moves.
    Stated,
}

pub(crate) struct Guides {
    goal_count: Guide,
    /// None where it would be the goal count.
    branch_distance: Option<Guide>,
    stated: Option<Guide>,
}

pub(crate) enum Guide {
    /// The least of these.
    Tabulated(Vec<TabulatedEstimate>),
    /// The goal count of a model that has a goal with no terms.
    Interpreted(Arc<Model>),
}

impl Guides {
    pub(crate) fn new(model: &Arc<Model>) -> Self {
        let tabulated = |alternatives: &[Vec<Operation>]| {
            let tabulate =
                |operations: &Vec<_>| TabulatedEstimate::new(&model.variables, operations);
            Guide::Tabulated(alternatives.iter().map(tabulate).collect())
        };
        let stated = model.estimate.as_ref().map(std::slice::from_ref).map(tabulated);
        if model.goals.iter().any(Rule::is_interpreted) {
            let goal_count = Guide::Interpreted(Arc::clone(model));
            return Self { goal_count, branch_distance: None, stated };
        }
        let [count, distance] = [false, true].map(|is_graded| {
            Shortfall { variables: &model.variables, terms: Terms::default(), is_graded }
                .alternatives(&model.goals)
        });
        let branch_distance = (distance != count).then(|| tabulated(&distance));
        Self { goal_count: tabulated(&count), branch_distance, stated }
    }

    pub(crate) fn get(&self, kind: GuideKind) -> Option<&Guide> {
        match kind {
            GuideKind::GoalCount => Some(&self.goal_count),
            GuideKind::BranchDistance => self.branch_distance.as_ref(),
            GuideKind::Stated => self.stated.as_ref(),
        }
    }
}

impl Guide {
    #[inline]
    pub(crate) fn estimate(&self, state: &[u64]) -> u64 {
        match self {
            Self::Tabulated(all) => all.iter().map(|one| one.estimate(state)).min().unwrap_or(0),
            Self::Interpreted(model) => {
                let unmet = |goal: &Rule| goal.call.as_ref()?.unmet_parts(&model.variables, state);
                model.goals.iter().filter_map(unmet).min().unwrap_or(UNKNOWN)
            }
        }
    }

    /// About the operations that it takes in states like this one.
    pub(crate) fn work(&self, state: &[u64]) -> usize {
        match self {
            Self::Tabulated(all) => all.iter().map(TabulatedEstimate::work).sum(),
            Self::Interpreted(model) => {
                let steps = |goal: &Rule| goal.size().max(goal.plain_work(&model.variables, state));
                OPERATIONS_PER_STEP * model.goals.iter().map(steps).sum::<usize>()
            }
        }
    }
}

/// Makes the term that says how far a state is from meeting a goal.
struct Shortfall<'a> {
    variables: &'a Variables,
    terms: Terms,
    /// Whether it is the branch distance.
    is_graded: bool,
}

/// How far a condition is from being true, and from being false.
#[derive(Clone, Copy)]
struct Gaps {
    to_true: Term,
    to_false: Term,
}

impl Shortfall<'_> {
    /// The terms of which the least counts. Apart, each is a sum that tables can stand for.
    fn alternatives(mut self, goals: &[Rule]) -> Vec<Vec<Operation>> {
        let (mut alternatives, mut size) = (Vec::new(), 0);
        for goal in goals.iter().filter(|goal| !goal.is_dead()) {
            let mut waiting = vec![self.of_goal(goal)];
            while let Some(term) = waiting.pop() {
                match self.terms.operation(term) {
                    _ if size > MOST_OPERATIONS || alternatives.len() == MOST_ALTERNATIVES => {
                        return alternatives;
                    }
                    Operation::Apply(Operator::Least, left, right) => waiting.extend([right, left]),
                    _ => {
                        let mut extraction = Extraction::new(|term| self.terms.operation(term));
                        extraction.take(term);
                        size += extraction.operations.len();
                        alternatives.push(extraction.operations);
                    }
                }
            }
        }
        alternatives
    }

    fn of_goal(&mut self, goal: &Rule) -> Term {
        let variables = self.variables;
        let load = |terms: &mut Terms, variable| terms.load(variable, variables.domain(variable));
        let mut parts = Vec::new();
        for test in &goal.tests {
            let found = load(&mut self.terms, test.variable);
            let wanted = variables.domain(test.variable).value(test.stored);
            let is_met = self.terms.is_equal_to(found, wanted);
            parts.push(self.of_comparison(is_met).to_true);
        }
        let adopted = self.terms.adopt(&goal.operations, load);
        let mut terms = adopted.iter();
        let gaps = fold_terms(&goal.operations, |operation, earlier| {
            let term = *terms.next()?;
            let of_atom = |it: &mut Self| it.terms.is_truth(term).then(|| it.of_comparison(term));
            self.of_connective(operation, &adopted, earlier).or_else(|| of_atom(self))
        });
        let required = goal.checks.iter().filter(|check| matches!(check, Check::Require(..)));
        parts.extend(required.filter_map(|check| Some(gaps[check.term().index()]?.to_true)));
        parts.into_iter().fold(Terms::FALSE, |sum, part| self.terms.apply(Operator::Add, sum, part))
    }

    /// None unless the operation is `and`, `or`, `not` or a choice among conditions.
    fn of_connective(
        &mut self,
        operation: Operation,
        adopted: &[Term],
        earlier: &[Option<Gaps>],
    ) -> Option<Gaps> {
        let (terms, of) = (&mut self.terms, |term: Term| earlier[term.index()]);
        let (to_true, to_false) = match operation {
            Operation::Apply(operator @ (Operator::Least | Operator::Greatest), left, right) => {
                let (left, right) = (of(left)?, of(right)?);
                let (for_true, for_false) = match operator {
                    Operator::Least => (Operator::Add, Operator::Least),
                    _ => (Operator::Least, Operator::Add),
                };
                (
                    terms.apply(for_true, left.to_true, right.to_true),
                    terms.apply(for_false, left.to_false, right.to_false),
                )
            }
            Operation::Apply(Operator::Subtract, one, inner)
                if adopted[one.index()] == Terms::TRUE =>
            {
                (of(inner)?.to_false, of(inner)?.to_true)
            }
            Operation::Choose(condition, yes, no) => {
                let (condition, yes, no) = (adopted[condition.index()], of(yes)?, of(no)?);
                (
                    terms.choose(condition, yes.to_true, no.to_true),
                    terms.choose(condition, yes.to_false, no.to_false),
                )
            }
            _ => return None,
        };
        Some(Gaps { to_true, to_false })
    }

    /// Any other condition counts as 1 where it has the wrong value.
    fn of_comparison(&mut self, condition: Term) -> Gaps {
        let plain = Gaps { to_true: self.terms.not(condition), to_false: condition };
        let Operation::Apply(operator @ (Operator::Equal | Operator::Less), left, right) =
            self.terms.operation(condition)
        else {
            return plain;
        };
        if !self.is_graded || !(self.is_quantity(left) || self.is_quantity(right)) {
            return plain;
        }
        let terms = &mut self.terms;
        let above = terms.apply(Operator::Subtract, left, right);
        let below = terms.apply(Operator::Subtract, right, left);
        if operator == Operator::Equal {
            return Gaps { to_true: terms.apply(Operator::Greatest, above, below), ..plain };
        }
        let excess = terms.apply(Operator::Add, above, Terms::TRUE);
        Gaps {
            to_true: terms.apply(Operator::Greatest, excess, Terms::FALSE),
            to_false: terms.apply(Operator::Greatest, below, Terms::FALSE),
        }
    }

    /// Whether it has three values or more, whose differences may mean something.
    fn is_quantity(&self, term: Term) -> bool {
        let is_named = |variable| self.variables.domain(variable).names.is_some();
        let (low, high) = self.terms.bounds(term);
        high - low > 1 && !self.terms.as_variable(term).is_some_and(is_named)
    }
}
