//! Lists the goal states.

use super::{Model, Rule};
use crate::rank::MixedRadix;

impl Model {
    /// Every goal state, perhaps more than once, unless more than `most` states must be tried.
    pub(in crate::rules) fn goal_states<const WORDS: usize>(
        &self,
        mut most: u64,
    ) -> Option<impl Iterator<Item = [u64; WORDS]>> {
        let mut plans = Vec::new();
        for goal in &self.goals {
            let is_free = |&variable: &usize| {
                goal.tested(variable).is_none()
                    && goal.equalities.iter().all(|pair| pair.1 != variable)
            };
            let free: Vec<_> = (0..self.variables.list.len()).filter(is_free).collect();
            let choices = MixedRadix::new(
                free.iter().map(|&variable| self.variables.domain(variable).size()),
                most,
            )?;
            most = most.checked_sub(choices.size())?;
            plans.push((goal, free, choices));
        }
        let candidates = plans.into_iter().flat_map(move |(goal, free, choices)| {
            (0..choices.size()).map(move |choice| {
                self.fill(goal, free.iter().copied().zip(choices.digits(choice)))
            })
        });
        Some(candidates.filter(|state: &[u64; WORDS]| {
            self.is_goal(state) == Ok(true) && matches!(self.broken_invariant(state), Ok(None))
        }))
    }

    /// The state with the goal's constants and equalities, these values, and the first value elsewhere.
    pub(in crate::rules) fn fill<const WORDS: usize>(
        &self,
        goal: &Rule,
        values: impl Iterator<Item = (usize, u64)>,
    ) -> [u64; WORDS] {
        let mut state = [0; WORDS];
        for (variable, stored) in goal.tests.iter().copied().chain(values) {
            self.variables.field(variable).set(&mut state, stored);
        }
        for &(earlier, later) in &goal.equalities {
            let stored = self.variables.field(earlier).get(&state);
            self.variables.field(later).set(&mut state, stored);
        }
        state
    }
}
