//! Shows, without visiting them, that more than about a billion states lie within some distance.
//!
//! Two independent walks that stay among `n` states end in the same one with a chance of at least
//! `1 / n`, however they choose their steps. So where ten billion pairs of walks hardly ever do, `n` is
//! large. A lopsided walk can only make a space seem smaller than it is. The random numbers are fixed,
//! so the answer is too.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use hashbrown::HashSet;

use crate::rank::Words;
use crate::rules::machine::Machine;
use crate::runtime::Watch;
use crate::{Random, Stopped};

/// They make ten billion pairs. Among half a billion states 20 or more repeats are to be expected,
/// and five or fewer occur less than once in ten thousand times.
const WALKS: u64 = 141_500;
const MOST_REPEATS: usize = 5;
/// Moves may cost nothing, and a walk that ends early is still within its distance.
const MOST_STEPS: usize = 200;
/// For each rule, how often a step draws one before the walk ends as stuck.
const DRAWS_PER_RULE: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Walker<'a> {
    pub(super) machine: &'a Machine,
    /// With these it walks backwards.
    pub(super) proposals: Option<&'a Machine>,
}

impl Walker<'_> {
    /// Whether the states within `radius` of `roots` are shown to be that many.
    pub(super) fn is_vast<State: Words>(
        self,
        roots: &[State],
        radius: u64,
        watch: &Watch<'_>,
    ) -> Result<bool, Stopped> {
        let _ends = watch.book(4 * WALKS * size_of::<u64>() as u64)?;
        let mut ends = HashSet::with_hasher(FixedState::default());
        let mut random = Random::new(0, 0);
        let mut repeats = 0;
        for walk in 0..WALKS {
            let Some(root) = roots.get(random.index(roots.len())) else { return Ok(false) };
            let end = self.walk(root.clone(), radius, &mut random);
            repeats += usize::from(!ends.insert(FixedState::default().hash_one(end)));
            if repeats > MOST_REPEATS {
                return Ok(false);
            }
            if walk.is_multiple_of(16) {
                watch.poll()?;
            }
        }
        Ok(true)
    }

    /// The end of a walk that costs at most `budget` and never goes straight back.
    fn walk<State: Words>(self, mut state: State, mut budget: u64, random: &mut Random) -> State {
        let rules = &self.proposals.unwrap_or(self.machine).model.moves;
        let mut previous = state.clone();
        let mut next = state.clone();
        for _ in 0..MOST_STEPS {
            let mut draws = (0..DRAWS_PER_RULE * rules.len()).map(|_| random.index(rules.len()));
            let leads_on = |&place: &usize| {
                self.step(place, &state, &mut next) && next != previous && next != state
            };
            let Some(place) = draws.find(leads_on) else { break };
            let Some(left) = budget.checked_sub(rules[place].cost) else { break };
            budget = left;
            previous = std::mem::replace(&mut state, next.clone());
        }
        state
    }

    fn step<State: Words>(self, place: usize, state: &State, next: &mut State) -> bool {
        let Some(proposals) = self.proposals else {
            return self.machine.apply(place, state.as_ref(), next.as_mut());
        };
        if !proposals.apply(place, state.as_ref(), next.as_mut()) {
            return false;
        }
        let mut again = state.clone();
        self.machine.apply(proposals.model.moves[place].label, next.as_ref(), again.as_mut())
            && again == *state
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Limits;
    use crate::rules::Rules;
    use crate::rules::cases::Effort;
    use crate::rules::sampling::Backward;

    #[test]
    fn only_a_space_that_is_vast_is_called_so() {
        // Within `radius` of the start lie all choices of that many of the 60 switches, or fewer.
        let text =
            "rules 1 \n state on[1..60]: 0..1 = 0 \n move flip(i: 1..60) { on[i] = 1 - on[i] }";
        let rules = Rules::parse(text, &[]).unwrap();
        let machine = Machine::new(&rules.model, Effort::Light);
        let (backward, limits) = (Backward::default(), Limits::new());
        for proposals in [None, Some(backward.proposals(&rules).unwrap())] {
            let walker = Walker { machine: &machine, proposals };
            let is_vast =
                |radius| walker.is_vast(&[[0_u64]], radius, &Watch::start(&limits)).unwrap();
            // They number 56 million, 442 million and 90 billion.
            assert_eq!([6, 7, 10].map(is_vast), [false, false, true]);
        }
    }
}
