//! Finds solvable starts of a loaded puzzle.

mod proposals;
mod search;

use std::sync::OnceLock;

use super::machine::Machine;
use super::running::Running;
use super::{Rules, Values};
use crate::outcome::Halt;
use crate::rank::{Words, with_state_type};
use crate::runtime::Watch;
use crate::search::{list_backwards, list_forwards, long_walk, wander};
use crate::{Error, Listing, Puzzle, Random};

/// The backward rules of one puzzle, each lowered when it is first needed.
#[derive(Clone, Debug, Default)]
pub(super) struct Backward {
    declared: OnceLock<Option<Machine>>,
    proposals: OnceLock<Option<Machine>>,
}

impl Backward {
    /// The backward rules that the file's format defines.
    pub(super) fn declared(&self, rules: &Rules) -> Option<&Machine> {
        let lower = |moves: &[_]| Machine::with_moves(&rules.model, moves.to_vec());
        self.declared.get_or_init(|| rules.declared_backward.as_deref().map(lower)).as_ref()
    }

    pub(super) fn proposals(&self, rules: &Rules) -> Option<&Machine> {
        let lower = |moves| Machine::with_moves(&rules.model, moves);
        self.proposals.get_or_init(|| proposals::proposals(rules.exact_model()).map(lower)).as_ref()
    }
}

pub(super) struct Sampler<'a> {
    pub(super) rules: &'a Rules,
    pub(super) machine: &'a Machine,
    pub(super) backward: &'a Backward,
    pub(super) watch: &'a Watch<'a>,
}

impl Sampler<'_> {
    /// The places of the rules of the shortest solution that seeds rely on.
    pub(super) fn solve(&self, start: &Values) -> Result<Vec<usize>, Halt> {
        let proposals = self.backward.proposals(self.rules);
        with_state_type!(self.machine.words(), State => {
            search::blind_search::<State>(self.machine, proposals, &start.0, self.watch)
        })
    }

    pub(super) fn list(
        &self,
        like: &Values,
        wanted: Option<u64>,
        most: u64,
    ) -> Result<Listing<Values>, Halt> {
        with_state_type!(self.machine.words(), State => self.list_as::<State>(like, wanted, most))
    }

    fn list_as<State: Words>(
        &self,
        like: &Values,
        wanted: Option<u64>,
        most: u64,
    ) -> Result<Listing<Values>, Halt> {
        let like = State::from_words(&like.0);
        let listed = match self.backward.declared(self.rules) {
            Some(backward) => {
                let Some(goals) = self.machine.model.goal_states(most) else { return Ok(None) };
                let earlier = |state: &State, visit: &mut dyn FnMut(u64, State)| {
                    self.confirmed(backward, state, visit)
                };
                list_backwards(goals, earlier, wanted, most, like.heap_bytes(), self.watch)?
            }
            None => list_forwards(&Running::new(self.machine), [like], wanted, most, self.watch)?,
        };
        let convert = |(state, distance): (State, u64)| (Values::new(state.as_ref()), distance);
        Ok(listed.map(|listed| listed.into_iter().map(convert).collect()))
    }

    /// The end of a long walk backwards from a goal, which needs no search to show that it is
    /// solvable. None if the puzzle has no backward rules, or no goal state is known.
    pub(super) fn walk_back(&self, random: &mut Random) -> Option<Result<Values, Halt>> {
        let declared = self.backward.declared(self.rules);
        let backward = declared.or_else(|| self.backward.proposals(self.rules))?;
        let earlier = |state: &_, choices: &mut Vec<_>| {
            self.confirmed(backward, state, &mut |_, earlier| choices.push(earlier))
        };
        let goal = self.rules.some_goal()?.0;
        Some(wander(goal, long_walk(random), earlier, random, self.watch).map(Values))
    }

    /// Calls `visit` with each state that `backward` proposes and the cost of each real move from
    /// there. Backward rules are not trusted, because a PSVN star may claim something false.
    fn confirmed<State: Words>(
        &self,
        backward: &Machine,
        state: &State,
        visit: &mut dyn FnMut(u64, State),
    ) -> Result<(), Error> {
        let forwards = Running::<State>::new(self.machine);
        let mut proposed = Vec::new();
        Running::for_census(backward).successors(state, |_, earlier| proposed.push(earlier))?;
        proposed.into_iter().try_for_each(|earlier| {
            forwards.successors(&earlier, |place, next| {
                if next == *state {
                    visit(forwards.cost(&earlier, &place), earlier.clone());
                }
            })
        })
    }
}
