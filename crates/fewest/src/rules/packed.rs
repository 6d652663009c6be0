//! The puzzle for search: states are arrays of words, moves are places of rules, and rules are
//! found through their index.

use super::Rules;
use super::model::{Model, RuleSet};
use crate::{Error, Puzzle, Reversible};

#[derive(Clone, Copy)]
pub(super) struct Packed<'a, const WORDS: usize> {
    pub(super) model: &'a Model,
    pub(super) moves: &'a RuleSet,
    has_costs: bool,
    checks_goal: bool,
}

impl<'a, const WORDS: usize> Packed<'a, WORDS> {
    pub(super) fn forwards(rules: &'a Rules) -> Self {
        Self {
            model: &rules.model,
            moves: &rules.model.moves,
            has_costs: rules.has_costs(),
            checks_goal: rules.goal_can_fail,
        }
    }

    /// The puzzle with these moves and no regard for its goal.
    pub(super) fn for_census(rules: &'a Rules, moves: &'a RuleSet) -> Self {
        Self { moves, checks_goal: false, ..Self::forwards(rules) }
    }
}

impl<const WORDS: usize> Puzzle for Packed<'_, WORDS> {
    type State = [u64; WORDS];
    type Move = usize;

    #[inline(always)]
    fn successors(
        &self,
        state: &Self::State,
        mut visit: impl FnMut(usize, Self::State),
    ) -> Result<(), Error> {
        if self.checks_goal {
            self.model.is_goal(state)?;
        }
        self.moves.candidates(
            state,
            #[inline(always)]
            |place, rule| {
                let mut next = [0; WORDS];
                if self.model.apply(rule, state, &mut next)? {
                    visit(place, next);
                }
                Ok(())
            },
        )
    }

    #[inline]
    fn is_goal(&self, state: &Self::State) -> bool {
        matches!(self.model.is_goal(state), Ok(true))
    }

    fn has_costs(&self) -> bool {
        self.has_costs
    }

    #[inline]
    fn cost(&self, _state: &Self::State, &place: &usize) -> u64 {
        self.moves.rules[place].cost
    }
}

/// The puzzle with what a search from both ends needs.
pub(super) struct TwoWay<'a, const WORDS: usize> {
    pub(super) forwards: Packed<'a, WORDS>,
    pub(super) inverse: &'a RuleSet,
    pub(super) goals: Vec<[u64; WORDS]>,
}

impl<const WORDS: usize> Puzzle for TwoWay<'_, WORDS> {
    type State = [u64; WORDS];
    type Move = usize;

    #[inline]
    fn successors(
        &self,
        state: &Self::State,
        visit: impl FnMut(usize, Self::State),
    ) -> Result<(), Error> {
        self.forwards.successors(state, visit)
    }

    fn is_goal(&self, state: &Self::State) -> bool {
        self.forwards.is_goal(state)
    }

    fn has_costs(&self) -> bool {
        self.forwards.has_costs
    }

    #[inline]
    fn cost(&self, state: &Self::State, place: &usize) -> u64 {
        self.forwards.cost(state, place)
    }
}

impl<const WORDS: usize> Reversible for TwoWay<'_, WORDS> {
    fn goals(&self, _start: &Self::State) -> Vec<Self::State> {
        self.goals.clone()
    }

    #[inline]
    fn predecessors(
        &self,
        state: &Self::State,
        mut visit: impl FnMut(usize, Self::State),
    ) -> Result<(), Error> {
        let model = self.forwards.model;
        self.inverse.candidates(state, |_, proposer| {
            let (mut earlier, mut again) = ([0; WORDS], [0; WORDS]);
            if model.apply(proposer, state, &mut earlier)?
                && matches!(model.moves.rules[proposer.label].apply(&earlier, &mut again), Ok(true))
                && again == *state
            {
                visit(proposer.label, earlier);
            }
            Ok(())
        })
    }
}
