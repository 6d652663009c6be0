//! Finds solvable starts of a loaded puzzle.

mod proposals;
mod search;
mod stars;

use std::sync::OnceLock;

use proposals::MOST_FORGOTTEN;
pub(super) use proposals::proposals;

use super::machine::Machine;
use super::model::{MOST_RULES, Rule};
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
    for_census: OnceLock<Option<Machine>>,
    for_starts: OnceLock<Option<Machine>>,
    proposals: OnceLock<Option<Machine>>,
    complete: OnceLock<Option<Machine>>,
}

impl Backward {
    /// The backward rules that the file's format defines.
    pub(super) fn declared(&self, rules: &Rules) -> Option<&Machine> {
        lowered(&self.for_census, rules, || rules.backward.for_census.as_deref().map(Vec::from))
    }

    fn for_starts(&self, rules: &Rules) -> Option<&Machine> {
        lowered(&self.for_starts, rules, || rules.backward.for_starts.as_deref().map(Vec::from))
    }

    pub(super) fn proposals(&self, rules: &Rules) -> Option<&Machine> {
        lowered(&self.proposals, rules, || proposals(rules.exact_model(), MOST_FORGOTTEN))
    }

    /// The proposals, however much a move forgets.
    fn complete(&self, rules: &Rules) -> Option<&Machine> {
        lowered(&self.complete, rules, || proposals(rules.exact_model(), MOST_RULES as u64))
    }
}

fn lowered<'a>(
    slot: &'a OnceLock<Option<Machine>>,
    rules: &Rules,
    moves: impl FnOnce() -> Option<Vec<Rule>>,
) -> Option<&'a Machine> {
    slot.get_or_init(|| moves().map(|moves| Machine::with_moves(&rules.model, moves))).as_ref()
}

pub(super) struct Sampler<'a> {
    pub(super) rules: &'a Rules,
    pub(super) machine: &'a Machine,
    pub(super) backward: &'a Backward,
    pub(super) watch: &'a Watch<'a>,
}

impl Sampler<'_> {
    /// The places of the rules of a shortest solution, by blind search.
    pub(super) fn solve(&self, start: &Values) -> Result<Vec<usize>, Halt> {
        let proposals = self.backward.proposals(self.rules);
        with_state_type!(self.machine.words(), State => {
            search::blind_search::<State>(self.machine, proposals, &start.0, self.watch)
        })
    }

    /// The solvable starts: backwards from the goals if the format has backward rules, and else among
    /// the states that `like` reaches.
    pub(super) fn list(
        &self,
        like: &Values,
        wanted: Option<u64>,
        most: u64,
    ) -> Result<Listing<Values>, Halt> {
        match self.backward.for_starts(self.rules) {
            Some(_) if self.rules.backward.trusts_stars => self.list_despite_stars(wanted, most),
            Some(backward) => self.list_backwards(backward, wanted, most),
            None => with_state_type!(self.machine.words(), State => {
                let roots = [State::from_words(&like.0)];
                list_forwards(&Running::new(self.machine), roots, wanted, most, self.watch).map(as_values)
            }),
        }
    }

    fn list_backwards(
        &self,
        backward: &Machine,
        wanted: Option<u64>,
        most: u64,
    ) -> Result<Listing<Values>, Halt> {
        with_state_type!(self.machine.words(), State => {
            self.list_backwards_as::<State>(backward, wanted, most).map(as_values)
        })
    }

    fn list_backwards_as<State: Words>(
        &self,
        backward: &Machine,
        wanted: Option<u64>,
        most: u64,
    ) -> Result<Listing<State>, Halt> {
        let Some(goals) = self.machine.model.goal_states(most) else { return Ok(None) };
        let earlier = |state: &State, visit: &mut dyn FnMut(u64, State)| {
            self.confirmed(backward, state, visit)
        };
        let heap_bytes = State::zeroed(self.machine.words()).heap_bytes();
        list_backwards(goals, earlier, wanted, most, heap_bytes, self.watch)
    }

    /// The end of a long walk backwards from a goal, which needs no search to show that it is
    /// solvable. None if the puzzle has no backward rules, or no goal state is known.
    pub(super) fn walk_back(&self, random: &mut Random) -> Option<Result<Values, Halt>> {
        let declared = self.backward.for_starts(self.rules);
        let backward = declared.or_else(|| self.backward.proposals(self.rules))?;
        let earlier = |state: &_, choices: &mut Vec<_>| {
            self.confirmed(backward, state, &mut |_, earlier| choices.push(earlier))
        };
        let goal = self.rules.some_goal()?.0;
        Some(wander(goal, long_walk(random), earlier, random, self.watch).map(Values))
    }

    /// Calls `visit` with each state that `backward` proposes and the cost of each real move from
    /// there. Most backward rules may propose too much, as where a PSVN star claims something false.
    fn confirmed<State: Words>(
        &self,
        backward: &Machine,
        state: &State,
        visit: &mut dyn FnMut(u64, State),
    ) -> Result<(), Error> {
        let backwards = Running::for_census(backward);
        if self.rules.backward.is_sound {
            let visit = |place, earlier| visit(backwards.cost(state, &place), earlier);
            return backwards.successors(state, visit);
        }
        let forwards = Running::<State>::new(self.machine);
        let mut proposed = Vec::new();
        backwards.successors(state, |_, earlier| proposed.push(earlier))?;
        proposed.into_iter().try_for_each(|earlier| {
            forwards.successors(&earlier, |place, next| {
                if next == *state {
                    visit(forwards.cost(&earlier, &place), earlier.clone());
                }
            })
        })
    }
}

fn as_values<State: Words>(listing: Listing<State>) -> Listing<Values> {
    let convert = |(state, distance): (State, u64)| (Values::new(state.as_ref()), distance);
    listing.map(|listed| listed.into_iter().map(convert).collect())
}
