//! The blind search for puzzles whose moves cost too much for the derived searches.

use super::proposals;
use crate::outcome::Halt;
use crate::rank::{Words, with_state_type};
use crate::rules::machine::Machine;
use crate::rules::running::Running;
use crate::runtime::Watch;
use crate::search::{a_star_moves, bidirectional_moves, breadth_first_moves};
use crate::{Error, Puzzle, Reversible};

/// With more candidate goal states than this, listing them costs more than it saves.
const MOST_GOALS: u64 = 20_000;

/// A move that forgets more combinations of values is not reversed.
const MOST_FORGOTTEN: u64 = 64;

/// The places of the rules of a shortest solution: from both ends where it can, and else forwards.
pub(in crate::rules) fn blind_solution(
    machine: &Machine,
    start: &[u64],
    watch: &Watch<'_>,
) -> Result<Vec<usize>, Halt> {
    let proposals = proposals(&machine.model, MOST_FORGOTTEN)
        .map(|moves| Machine::with_moves(&machine.model, moves));
    with_state_type!(machine.words(), State => {
        blind_search::<State>(machine, proposals.as_ref(), start, watch)
    })
}

fn blind_search<State: Words>(
    machine: &Machine,
    proposals: Option<&Machine>,
    start: &[u64],
    watch: &Watch<'_>,
) -> Result<Vec<usize>, Halt> {
    let (forwards, start) = (Running::new(machine), State::from_words(start));
    match (proposals, machine.model.goal_states(MOST_GOALS)) {
        (Some(proposals), Some(goals)) => bidirectional_moves(
            &TwoWay { forwards, proposals, goals: goals.collect() },
            &start,
            watch,
        ),
        _ if forwards.has_costs() => a_star_moves(&forwards, &start, watch),
        _ => breadth_first_moves(&forwards, &start, watch),
    }
}

/// The puzzle with what a search from both ends needs.
struct TwoWay<'a, State> {
    forwards: Running<'a, State>,
    proposals: &'a Machine,
    goals: Vec<State>,
}

impl<State: Words> Puzzle for TwoWay<'_, State> {
    type State = State;
    type Move = usize;

    #[inline]
    fn successors(&self, state: &State, visit: impl FnMut(usize, State)) -> Result<(), Error> {
        self.forwards.successors(state, visit)
    }

    fn is_goal(&self, state: &State) -> bool {
        self.forwards.is_goal(state)
    }

    fn has_costs(&self) -> bool {
        self.forwards.has_costs()
    }

    #[inline]
    fn cost(&self, state: &State, place: &usize) -> u64 {
        self.forwards.cost(state, place)
    }

    fn heap_bytes(&self, state: &State) -> usize {
        state.heap_bytes()
    }
}

impl<State: Words> Reversible for TwoWay<'_, State> {
    fn goals(&self, _start: &State) -> Vec<State> {
        self.goals.clone()
    }

    #[inline]
    fn predecessors(
        &self,
        state: &State,
        mut visit: impl FnMut(usize, State),
    ) -> Result<(), Error> {
        let (mut proposed, mut again) = (state.clone(), state.clone());
        self.proposals.successors(state.as_ref(), proposed.as_mut(), |taken, earlier| {
            let place = self.proposals.model.moves[taken.rule as usize].label;
            if self.forwards.machine.apply(place, earlier, again.as_mut()) && again == *state {
                visit(place, State::from_words(earlier));
            }
        })
    }
}
