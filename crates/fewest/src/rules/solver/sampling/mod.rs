//! Finds solvable starts of a loaded puzzle.
//!
//! No start may hold pieces that the puzzle lacks, and only its moves know what those are. So a start
//! is made by moves, from a state that the file or the user has given in full: see [`Scope`].
//!
//! A draw is the end of a long random walk. Where moves cannot be undone, it is a random state of a
//! [`BackwardWalk`], if the goal names every value that a move changes and that walk adds no pieces.
//! Failing that, the walk from the start is cut back to a random point that is still solvable, which
//! takes a few searches.

mod backward_walk;

use std::sync::{Arc, Mutex, OnceLock};

use backward_walk::BackwardWalk;

use super::RuleSolver;
use super::census::as_values;
use crate::engine::compile::as_puzzle::CompiledPuzzle;
use crate::outcome::{Halt, settle};
use crate::rank::{AnyWords, Words, with_state_type};
use crate::rules::Values;
use crate::rules::regression::Regression;
use crate::runtime::{Watch, lock};
use crate::search::starts::Listing;
use crate::search::walks::{Walk, long_walk, random_walk};
use crate::search::{list_backwards, list_forwards};
use crate::solver::is_solvable;
use crate::{Answer, Limits, Origin, Puzzle, Random, StartSource, Unsolvable};

/// What a solver keeps for making starts.
#[derive(Clone, Debug, Default)]
pub(super) struct Sampling {
    backward_walk: OnceLock<Option<BackwardWalk>>,
    /// Whether the state that `generate` is given is a stand-in, which tells nothing of the pieces.
    lacks_start: bool,
    /// The last state that walks began from, and whether it is solvable.
    root: Arc<Mutex<Option<(Values, bool)>>>,
}

/// The states among which starts are chosen.
enum Scope<'a> {
    /// All that reach a goal.
    ToGoals(&'a Regression),
    /// The solvable ones that `root` reaches. `goal` is the only goal state, if there is just one.
    /// A draw may also be a state that it reaches, or that reaches it: see [`BackwardWalk`].
    Reached { root: Values, goal: Option<Values> },
}

impl StartSource for RuleSolver {
    fn list_starts(
        &self,
        like: &Values,
        distance: Option<u64>,
        most: u64,
        limits: &Limits,
    ) -> Answer<Listing<Values>> {
        self.require_question(like)?;
        settle(with_state_type!(self.words(), State => {
            let listed = self.list_as::<State>(like, distance, most, &Watch::start(limits));
            listed.map(|listing| listing.map(as_values))
        }))
    }

    /// A solvable state of a long random walk.
    fn draw(
        &self,
        like: &Values,
        distance: Option<u64>,
        random: &mut Random,
        limits: &Limits,
    ) -> Answer<Values> {
        self.require_question(like)?;
        let limits = &limits.started();
        settle(match self.scope(like) {
            Scope::ToGoals(regression) => {
                let goal = self.random_goal(like, random);
                if !self.rules.is_goal(&goal) {
                    return settle(Err(Unsolvable::exhausted().into()));
                }
                let (backwards, steps) =
                    (CompiledPuzzle::for_census(&regression.generator), long_walk(random));
                random_walk(&backwards, goal.0, steps, random, &Watch::start(limits)).map(Values)
            }
            Scope::Reached { root, goal } => {
                self.draw_reached(root, goal, distance, random, limits)
            }
        })
    }

    fn scope_of_starts(&self, like: &Values) -> Option<&'static str> {
        self.rules.require_own(like).ok()?;
        match self.scope(like) {
            Scope::ToGoals(regression) => {
                regression.relies_on_stars.then_some("the states that the file's stars allow")
            }
            Scope::Reached { .. } if self.sampling.lacks_start => {
                Some("the states that moves make of the file's own goal")
            }
            Scope::Reached { root, goal } => {
                let solved = self.rules.solved();
                Some(match (solved.as_ref() == Some(&root), solved.and(goal).is_some()) {
                    (true, true) => {
                        "the states that moves make of the solved position or of the goal"
                    }
                    (true, false) => "the states that moves make of the solved position",
                    (false, true) => "the states that moves make of the given start or of the goal",
                    _ if self.rules.start() == Some(root) => {
                        "the states that moves make of the puzzle's own start"
                    }
                    _ => "the states that moves make of the given start",
                })
            }
        }
    }

    /// A goal if moves lead on from one, and else the root.
    fn walk_origin(&self, like: &Values, random: &mut Random) -> Option<Values> {
        let like = &Values(self.rules.fitted(like));
        Some(match self.scope(like) {
            Scope::ToGoals(_) => self.random_goal(like, random),
            Scope::Reached { root, goal } => {
                goal.filter(|goal| self.has_moves(goal)).unwrap_or(root)
            }
        })
    }

    /// Whether no walk can climb from the goal, but a draw can go back from it to a wanted distance.
    fn solves_any_start(&self, like: &Values) -> bool {
        self.rules.require_own(like).is_ok()
            && matches!(self.scope(like), Scope::Reached { goal: Some(goal), .. } if !self.has_moves(&goal))
            && self.backward_walk().is_some()
    }
}

impl RuleSolver {
    /// The same solver for [`generate`](crate::generate) where no start is known, so that it does not
    /// take the puzzle's pieces from the stand-in that it is given.
    pub fn without_start(&self) -> Self {
        Self { sampling: Sampling { lacks_start: true, ..Sampling::default() }, ..self.clone() }
    }

    fn scope(&self, like: &Values) -> Scope<'_> {
        let (rules, model) = (&self.rules, self.model());
        let example =
            if self.sampling.lacks_start { rules.backward.example.as_ref() } else { Some(like) };
        // An open goal matches states with any pieces, which is right only if none are known.
        if (example.is_none() || !model.has_open_goal())
            && let Some(regression) = self.regression()
        {
            return Scope::ToGoals(regression);
        }
        // A level that is a scramble may need moves that were left out.
        let solved = rules.solved().filter(|_| rules.start().as_ref() == example);
        let root = solved.unwrap_or_else(|| example.unwrap_or(like).clone());
        Scope::Reached { goal: model.only_goal_for(&root.0).map(Values), root }
    }

    fn list_as<State: Words>(
        &self,
        like: &Values,
        wanted: Option<u64>,
        most: u64,
        watch: &Watch<'_>,
    ) -> Result<Listing<State>, Halt> {
        match self.scope(like) {
            Scope::ToGoals(regression) => {
                let Some(goals) = self.model().goal_states(most) else { return Ok(None) };
                let backwards = CompiledPuzzle::<State>::for_census(&regression.generator);
                list_backwards(&backwards, goals, wanted, most, watch)
            }
            Scope::Reached { root, goal } => {
                // A goal may have other pieces than a real start. A solved position only stands in for one.
                let is_stand_in = self.sampling.lacks_start || self.rules.solved().is_some();
                let goal = goal.filter(|_| is_stand_in);
                let roots = [root].into_iter().chain(goal).map(|root| State::from_words(&root.0));
                let puzzle = self.space(like, Origin::NearestGoal, watch)?;
                list_forwards(&puzzle, roots, wanted, most, watch)
            }
        }
    }

    fn random_goal(&self, like: &Values, random: &mut Random) -> Values {
        self.model().random_goal(random).map_or_else(|| like.clone(), Values)
    }

    fn has_moves(&self, state: &Values) -> bool {
        self.rules.plain.successors(state).is_ok_and(|legal| !legal.is_empty())
    }

    fn draw_reached(
        &self,
        root: Values,
        goal: Option<Values>,
        wanted: Option<u64>,
        random: &mut Random,
        limits: &Limits,
    ) -> Result<Values, Halt> {
        let watch = Watch::start(limits);
        let puzzle = self.space::<AnyWords>(&root, Origin::NearestGoal, &watch)?;
        let walk = Walk::from(&puzzle, root.0.clone(), random, &watch)?;
        // A walk from the goal needs no search at all.
        if let Some(goal) = goal {
            let drawn = if walk.undoable_end().is_some() {
                let walk = Walk::from(&puzzle, goal.0.clone(), random, &watch)?;
                walk.undoable_end().filter(|end| **end != goal.0).cloned()
            } else if let Some(backward_walk) = self.backward_walk() {
                backward_walk.draw(puzzle.generator, [&root.0, &goal.0], wanted, random, &watch)?
            } else {
                None
            };
            if let Some(drawn) = drawn {
                return Ok(Values(drawn));
            }
        }
        if !self.is_root_solvable(root, limits)? {
            return Err(Unsolvable::exhausted().into());
        }
        let test = |state: &AnyWords| is_solvable(self, &Values::new(state), limits);
        walk.solvable_state(test, random).map(Values)
    }

    pub(in crate::rules) fn has_one_goal(&self, like: &Values) -> bool {
        self.model().only_goal_for::<AnyWords>(&like.0).is_some()
    }

    /// A state that is at most this far from the puzzle's only goal state, if it has one and its moves can be undone.
    pub(in crate::rules) fn walked_back(
        &self,
        like: &Values,
        distance: u64,
        random: &mut Random,
        watch: &Watch<'_>,
    ) -> Result<Option<Values>, Halt> {
        let Some(goal) = self.model().only_goal_for(&like.0) else { return Ok(None) };
        let Some(walk) = self.backward_walk() else { return Ok(None) };
        let generator = self.engine.first_generator();
        Ok(walk.draw(generator, [&like.0, &goal], Some(distance), random, watch)?.map(Values))
    }

    fn backward_walk(&self) -> Option<&BackwardWalk> {
        self.sampling.backward_walk.get_or_init(|| BackwardWalk::new(self.model())).as_ref()
    }

    fn is_root_solvable(&self, root: Values, limits: &Limits) -> Result<bool, Halt> {
        if let Some((_, known)) = lock(&self.sampling.root).as_ref().filter(|last| last.0 == root) {
            return Ok(*known);
        }
        let found = is_solvable(self, &root, limits)?;
        *lock(&self.sampling.root) = Some((root, found));
        Ok(found)
    }
}
