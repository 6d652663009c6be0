//! A machine as a [`Puzzle`], for the searches that are generic: states are words, and moves are
//! places of rules.

use std::marker::PhantomData;

use super::machine::Machine;
use crate::rank::Words;
use crate::{Error, Puzzle};

pub(super) struct Running<'a, State> {
    pub(super) machine: &'a Machine,
    heeds_goal: bool,
    state: PhantomData<fn() -> State>,
}

impl<'a, State> Running<'a, State> {
    pub(super) fn new(machine: &'a Machine) -> Self {
        Self { machine, heeds_goal: true, state: PhantomData }
    }

    /// The moves, with no regard for errors in the goal.
    pub(super) fn for_census(machine: &'a Machine) -> Self {
        Self { heeds_goal: false, ..Self::new(machine) }
    }
}

impl<State: Words> Puzzle for Running<'_, State> {
    type State = State;
    type Move = usize;

    #[inline(always)]
    fn successors(&self, state: &State, mut visit: impl FnMut(usize, State)) -> Result<(), Error> {
        if self.heeds_goal {
            self.machine.raise_goal_error(state.as_ref())?;
        }
        self.machine.successors_without_goal(
            state.as_ref(),
            state.clone().as_mut(),
            #[inline(always)]
            |taken, next| visit(taken.rule as usize, State::from_words(next)),
        )
    }

    #[inline]
    fn is_goal(&self, state: &State) -> bool {
        self.machine.is_goal(state.as_ref())
    }

    fn has_costs(&self) -> bool {
        self.machine.has_costs
    }

    #[inline]
    fn cost(&self, _state: &State, &place: &usize) -> u64 {
        self.machine.model.moves[place].cost
    }

    fn heap_bytes(&self, state: &State) -> usize {
        state.heap_bytes()
    }
}
