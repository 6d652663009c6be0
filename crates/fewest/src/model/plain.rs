//! The plain rules: a model run as it stands, by trying each rule in turn.
//!
//! Every answer is replayed through them, so they share no code with the searches.

use std::sync::Arc;

use super::labelled::Labelled;
use super::sorted::{entry, lookup};
use super::{Model, Origin, Rule, Values};
use crate::Error;

/// A move, such as `over(1,1)`. A PSVN label that has several successors is followed by `#k`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RuleMove {
    pub(crate) label: usize,
    /// Which of the label's successors, from 1, or 0 if it has only one.
    pub(crate) choice: usize,
}

impl RuleMove {
    /// The move of a label alone, which may have several successors.
    pub(crate) fn of(label: usize) -> Self {
        Self { label, choice: 0 }
    }

    pub(crate) fn without_choice(self) -> Self {
        Self::of(self.label)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct PlainRules {
    model: Arc<Model>,
    /// Where `model` has several states for one position, the same puzzle with just one of them.
    /// It has the same variables, moves and distances, but less can be derived from it.
    exact: Option<Arc<Model>>,
    /// For each label, its rules.
    labelled: Vec<Labelled>,
    pub(crate) has_costs: bool,
    /// Whether another goal has replaced the model's own.
    pub(crate) has_given_goal: bool,
    /// The labels that no state allows, in order, each with the reason.
    impossible: Vec<(usize, Origin)>,
    /// The labels that the user or the format has left out, in order, each with the reason.
    pub(crate) excluded: Vec<(usize, &'static str)>,
}

/// A legal move, with the index of its rule and its result.
pub(crate) struct Successor {
    pub(crate) step: RuleMove,
    pub(crate) rule: usize,
    pub(crate) state: Values,
}

impl PlainRules {
    pub(crate) fn new(
        model: Model,
        exact: Option<Model>,
        impossible: Vec<(usize, Origin)>,
    ) -> Self {
        Self {
            labelled: Labelled::all(exact.as_ref().unwrap_or(&model)),
            has_costs: model.has_costs(),
            has_given_goal: false,
            model: Arc::new(model),
            exact: exact.map(Arc::new),
            impossible,
            excluded: Vec::new(),
        }
    }

    pub(crate) fn model(&self) -> &Arc<Model> {
        &self.model
    }

    pub(crate) fn exact(&self) -> Option<&Arc<Model>> {
        self.exact.as_ref()
    }

    /// The model in which each position is one state. Moves are played and states are counted in it.
    pub(crate) fn played_model(&self) -> &Model {
        self.exact.as_ref().unwrap_or(&self.model)
    }

    pub(crate) fn set_start(&mut self, start: &Values) {
        let stored = self.model.variables.packing.unpack(&start.0).collect();
        Arc::make_mut(&mut self.model).start = Some(stored);
    }

    /// Makes the goal a partial assignment. An exact model gets `exact_goal`, or if that is none,
    /// becomes the only model.
    pub(crate) fn set_goal(&mut self, goal: &[Option<u64>], exact_goal: Option<&[Option<u64>]>) {
        if let (Some(exact), Some(goal)) = (&mut self.exact, exact_goal) {
            Arc::make_mut(exact).set_goal(goal);
        } else if let Some(exact) = self.exact.take() {
            self.model = exact;
        }
        Arc::make_mut(&mut self.model).set_goal(goal);
        self.has_given_goal = true;
    }

    /// Replaces the goal by these alternatives.
    pub(crate) fn set_goals(&mut self, first: &[Option<u64>], others: &[Vec<Option<u64>>]) {
        self.set_goal(first, None);
        others.iter().for_each(|goal| Arc::make_mut(&mut self.model).add_goal(goal));
    }

    /// Leaves out the moves of the other labels. Whoever plays one is told the reason.
    pub(crate) fn retain(&mut self, is_kept: impl Fn(usize) -> bool, reason: &'static str) {
        for label in (0..self.labelled.len()).filter(|&label| !is_kept(label)) {
            entry(&mut self.excluded, label, || reason);
        }
        for model in self.exact.iter_mut().chain([&mut self.model]) {
            Arc::make_mut(model).moves.retain(|rule| is_kept(rule.label));
        }
        self.has_costs = self.model.has_costs();
        self.labelled = Labelled::all(self.played_model());
    }

    /// One move for each label, but for those that were left out or can never apply.
    pub(crate) fn moves_with_rules(&self) -> Vec<RuleMove> {
        let has_rules = |&label: &usize| !self.labelled[label].rules.is_empty();
        (0..self.labelled.len()).filter(has_rules).map(RuleMove::of).collect()
    }

    /// The legal moves, in move order.
    pub(crate) fn successors(&self, state: &Values) -> Result<Vec<Successor>, Error> {
        self.model.variables.require_own(state)?;
        let mut legal = Vec::new();
        for label in 0..self.labelled.len() {
            legal.extend(self.legal(state, label)?);
        }
        legal.sort_unstable_by_key(|successor| successor.rule);
        // `Puzzle::is_goal` cannot report an error, so it is raised when the state is expanded.
        self.model.is_goal(&state.0)?;
        Ok(legal)
    }

    /// About the operations that a search spends on one state, with `per_move` more for each rule.
    pub(crate) fn expansion_work(&self, state: &Values, per_move: usize) -> usize {
        let model = self.played_model();
        let work = |rule: &Rule| rule.plain_work(&model.variables, &state.0);
        let size = |rules: &[Rule]| rules.iter().map(work).sum::<usize>();
        let per_rule = per_move + state.0.len() + size(&model.invariants);
        // The goal is tested when the state is met, and again when it is expanded.
        let work = size(&model.moves) + 2 * size(&self.model.goals);
        work.saturating_add(model.moves.len().saturating_mul(per_rule))
    }

    /// The legal moves of one label.
    fn legal(&self, state: &Values, label: usize) -> Result<Vec<Successor>, Error> {
        let model = self.played_model();
        let mut found = Vec::new();
        let Some(labelled) = self.labelled.get(label) else { return Ok(found) };
        for &rule in labelled.candidates(&model.variables, &state.0).iter() {
            let mut next = state.clone();
            if model.apply(&model.moves[rule], &state.0, &mut next.0)? {
                let step = RuleMove { label, choice: found.len() + 1 };
                found.push(Successor { step, rule, state: next });
            }
        }
        if let [only] = &mut found[..] {
            only.step.choice = 0;
        }
        Ok(found)
    }

    /// The name of the move that the rule at `index` makes in a state where it applies.
    pub(crate) fn name_move(&self, state: &[u64], index: usize) -> Result<RuleMove, Error> {
        let label = self.model.moves[index].label;
        if self.labelled[label].rules.len() == 1 {
            return Ok(RuleMove::of(label));
        }
        let legal = self.legal(&Values::new(state), label)?;
        let taken = legal.into_iter().find(|successor| successor.rule == index);
        Ok(taken.ok_or_else(|| Error::internal("a rule does not apply"))?.step)
    }

    /// The names of the moves that the rules at `indexes` make, one after the other.
    pub(crate) fn name_moves(
        &self,
        start: &Values,
        indexes: &[usize],
    ) -> Result<Vec<RuleMove>, Error> {
        let mut state = start.clone();
        let mut moves = Vec::new();
        for &index in indexes {
            moves.push(self.name_move(&state.0, index)?);
            let before = state.clone();
            self.model.apply(&self.model.moves[index], &before.0, &mut state.0)?;
        }
        Ok(moves)
    }

    /// A legal move whose spelling differs from that of an illegal one only in letter case.
    fn legal_in_other_case(&self, state: &Values, illegal: usize) -> Option<&str> {
        let labels = &self.model.labels;
        let spelling = labels.get(illegal)?;
        let mut alike =
            (0..labels.len()).filter(|&label| labels[label].eq_ignore_ascii_case(spelling));
        let legal =
            alike.find(|&label| self.legal(state, label).is_ok_and(|next| !next.is_empty()))?;
        Some(&labels[legal])
    }

    pub(crate) fn successor(&self, state: &Values, step: &RuleMove) -> Result<Successor, Error> {
        self.model.variables.require_own(state)?;
        let mut legal = self.legal(state, step.label)?;
        match (step.choice, legal.len()) {
            (_, 0) => {
                let advice = self
                    .legal_in_other_case(state, step.label)
                    .map(|label| format!("; did you mean `{label}`?"));
                Err(Error::illegal_move(
                    self.why_illegal(&state.0, step.label) + &advice.unwrap_or_default(),
                ))
            }
            (0, 1) => Ok(legal.swap_remove(0)),
            (choice, count) if (1..=count).contains(&choice) => Ok(legal.swap_remove(choice - 1)),
            (_, count) => Err(Error::illegal_move(format!(
                "its successors here are #1 to #{count}; name one"
            ))),
        }
    }

    /// The condition that keeps every rule of a label from applying in `state`.
    fn why_illegal(&self, state: &[u64], label: usize) -> String {
        if let Some(&reason) = lookup(&self.excluded, label) {
            return reason.to_owned();
        }
        let model = &self.model;
        let impossible = lookup(&self.impossible, label);
        let reason = match (self.labelled.get(label).map(|it| &it.rules[..]), impossible) {
            (_, Some(&origin)) => model.unmet_origin(origin),
            (Some(&[only]), _) => model.unmet_by(&model.moves[only], state),
            (Some(indexes), _) => {
                let rules = indexes.iter().map(|&index| &model.moves[index]);
                let is_one_move = rules.clone().any(Rule::is_for_one_cost);
                rules.filter(|_| is_one_move).find_map(|rule| model.unmet_by(rule, state))
            }
            _ => None,
        };
        reason.unwrap_or_else(|| {
            "its conditions are not met, or its result is not allowed".to_owned()
        })
    }
}
