//! A loaded puzzle, and its plain rules: every rule is tried in turn, with no index.

use std::collections::HashMap;

use smallvec::SmallVec;

use super::model::{MOST_WORDS, Model};
use super::source::Source;
use super::{language, psvn};
use crate::{Error, Puzzle};

/// A value for each variable. It is written as the values in order of declaration.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Values(pub(super) SmallVec<[u64; 2]>);

/// A move, such as `over(1,1)`. A PSVN label that has several successors is followed by `#k`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RuleMove {
    pub(super) label: usize,
    /// Which of the label's successors, from 1, or 0 if it has only one.
    pub(super) choice: usize,
}

/// A puzzle that was loaded from text.
///
/// ```
/// use fewest::rules::{RuleSolver, Rules};
/// use fewest::{Limits, Notation, Solver};
///
/// let text = "
///     rules 1
///     param target = 10
///     state n: 1..100 = 1
///     move add { n += 1 }
///     move double { n = 2 * n }
///     goal n == target
/// ";
/// let solver = RuleSolver::new(Rules::parse(text, &[("target", "100")])?);
/// let start = solver.puzzle().start().unwrap();
/// assert_eq!(solver.distance(&start, &Limits::new())?.solved().unwrap(), 8);
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Rules {
    pub(super) model: Model,
    /// Each label's place, by its text. PSVN's are in lower case.
    pub(super) labels: HashMap<String, usize>,
    pub(super) is_psvn: bool,
    pub(super) goal_can_fail: bool,
    has_costs: bool,
    warnings: Vec<String>,
}

/// A legal move, with the place of its rule and its result.
pub(super) struct Successor {
    pub(super) step: RuleMove,
    rule: usize,
    pub(super) state: Values,
}

impl Rules {
    /// The most bytes that a file may have.
    pub const LARGEST_FILE: usize = super::source::LARGEST_FILE;

    /// Loads a puzzle in the `.rules` language. Each setting is a parameter's name and its value.
    pub fn parse(text: &str, settings: &[(&str, &str)]) -> Result<Self, Error> {
        Ok(Self::new(language::load(&Source::new(text)?, settings)?, false, Vec::new()))
    }

    /// Loads a puzzle in PSVN.
    pub fn parse_psvn(text: &str) -> Result<Self, Error> {
        let source = Source::new(text)?;
        let (model, warnings) = psvn::load(&source).map_err(|fault| source.error(fault))?;
        Ok(Self::new(
            model,
            true,
            warnings.into_iter().map(|warning| source.error(warning).to_string()).collect(),
        ))
    }

    fn new(model: Model, is_psvn: bool, warnings: Vec<String>) -> Self {
        let key = |label: &String| if is_psvn { label.to_lowercase() } else { label.clone() };
        let labels = model.labels.iter().map(key).zip(0..).collect();
        Self {
            labels,
            is_psvn,
            goal_can_fail: model.goals.iter().any(|goal| goal.can_fail()),
            has_costs: model.has_costs(),
            warnings,
            model,
        }
    }

    /// Things in the file that are legal but look like slips.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The start that the file gives. PSVN gives none.
    pub fn start(&self) -> Option<Values> {
        let start = self.model.start.as_ref()?;
        Some(self.values(&self.model.variables.packing.pack::<MOST_WORDS>(start.iter().copied())))
    }

    /// One goal state, if the goal's constants are enough to find one. In PSVN they always are.
    pub fn some_goal(&self) -> Option<Values> {
        let state = self.model.fill::<MOST_WORDS>(self.model.goals.first()?, std::iter::empty());
        Some(self.values(&state)).filter(|state| self.is_goal(state))
    }

    /// Each variable's name and its value in `state`, in order of declaration.
    pub fn describe(&self, state: &Values) -> Vec<(String, String)> {
        let variables = &self.model.variables;
        variables
            .list
            .iter()
            .map(|variable| variable.name.clone())
            .zip(variables.texts(&state.padded::<MOST_WORDS>()))
            .collect()
    }

    pub(super) fn values(&self, words: &[u64]) -> Values {
        Values(words[..self.model.variables.packing.words].into())
    }

    /// Fails for a state that another puzzle made.
    pub(super) fn require_own(&self, state: &Values) -> Result<(), Error> {
        let variables = &self.model.variables;
        let fits = || {
            variables
                .packing
                .unpack(&state.0)
                .zip(&variables.list)
                .all(|(stored, variable)| stored < variable.domain.size())
        };
        if state.0.len() == variables.packing.words && fits() {
            Ok(())
        } else {
            Err(Error::input("the state belongs to another puzzle"))
        }
    }

    /// The legal moves, of one label or of all.
    fn legal(&self, state: &Values, only: Option<usize>) -> Result<Vec<Successor>, Error> {
        self.require_own(state)?;
        let (mut found, mut counts) = (Vec::new(), HashMap::<usize, usize>::new());
        for (place, rule) in self
            .model
            .moves
            .rules
            .iter()
            .enumerate()
            .filter(|(_, rule)| only.is_none_or(|label| label == rule.label))
        {
            let mut next = state.clone();
            if self.model.apply(rule, &state.0, &mut next.0)? {
                let count = counts.entry(rule.label).or_default();
                *count += 1;
                found.push(Successor {
                    step: RuleMove { label: rule.label, choice: *count },
                    rule: place,
                    state: next,
                });
            }
        }
        found
            .iter_mut()
            .filter(|successor| counts[&successor.step.label] == 1)
            .for_each(|successor| successor.step.choice = 0);
        Ok(found)
    }

    /// The move that the rule at `place` makes, which must apply.
    pub(super) fn by_rule(&self, state: &Values, place: usize) -> Result<Successor, Error> {
        let legal = self.legal(state, Some(self.model.moves.rules[place].label))?;
        legal
            .into_iter()
            .find(|successor| successor.rule == place)
            .ok_or_else(|| Error::internal("a rule does not apply"))
    }

    fn successor(&self, state: &Values, step: &RuleMove) -> Result<Successor, Error> {
        let mut legal = self.legal(state, Some(step.label))?;
        match (step.choice, legal.len()) {
            (_, 0) => {
                Err(Error::illegal_move("its conditions are not met, or its result is not allowed"))
            }
            (0, 1) => Ok(legal.swap_remove(0)),
            (choice, count) if (1..=count).contains(&choice) => Ok(legal.swap_remove(choice - 1)),
            (_, count) => Err(Error::illegal_move(format!(
                "its successors here are #1 to #{count}; name one"
            ))),
        }
    }
}

impl Values {
    pub(super) fn padded<const WORDS: usize>(&self) -> [u64; WORDS] {
        std::array::from_fn(|word| self.0.get(word).copied().unwrap_or(0))
    }
}

impl Puzzle for Rules {
    type State = Values;
    type Move = RuleMove;

    fn successors(
        &self,
        state: &Values,
        mut visit: impl FnMut(RuleMove, Values),
    ) -> Result<(), Error> {
        let legal = self.legal(state, None)?;
        // `is_goal` cannot report an error, so it is raised when the state is expanded.
        self.model.is_goal(&state.0)?;
        legal.into_iter().for_each(|successor| visit(successor.step, successor.state));
        Ok(())
    }

    fn is_goal(&self, state: &Values) -> bool {
        self.model.is_goal(&state.padded::<MOST_WORDS>()) == Ok(true)
    }

    fn goal(&self, _start: &Values) -> Option<Values> {
        let mut goals = self.model.goal_states::<MOST_WORDS>(1)?;
        goals.next().map(|goal| self.values(&goal))
    }

    fn has_costs(&self) -> bool {
        self.has_costs
    }

    fn cost(&self, state: &Values, step: &RuleMove) -> u64 {
        let successor = self.has_costs.then(|| self.successor(state, step).ok()).flatten();
        successor.map_or(1, |successor| self.model.moves.rules[successor.rule].cost)
    }

    fn play(&self, state: &mut Values, step: &RuleMove) -> Result<(), Error> {
        *state = self.successor(state, step)?.state;
        Ok(())
    }

    fn heap_bytes(&self, state: &Values) -> usize {
        if state.0.spilled() { size_of_val(&state.0[..]) + 16 } else { 0 }
    }
}
