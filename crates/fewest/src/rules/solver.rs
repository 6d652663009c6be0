//! The solver for loaded puzzles: from both ends where it can, and forwards elsewhere.

use std::sync::OnceLock;

use super::model::RuleSet;
use super::packed::{Packed, TwoWay};
use super::ranking::Ranking;
use super::{RuleMove, Rules, Values, sampling};
use crate::outcome::{Halt, settle};
use crate::rank::with_words;
use crate::runtime::Watch;
use crate::search::census::{Space, dense_census, dense_fits, hashed_census};
use crate::search::{
    a_star_moves, bidirectional_moves, breadth_first_moves, distance_from_both_ends,
    every_path_renamed, zero_cost,
};
use crate::solver::draw_by_walking;
use crate::{
    Answer, Argument, Census, Error, Hint, Limit, Limits, Listing, Puzzle, Random, Solution,
    Solutions, Solver,
};

/// With more candidate goal states than this, listing them costs more than it saves.
const MOST_GOALS: u64 = 20_000;
/// The same for a census, which cannot do without them.
const MOST_CENSUS_GOALS: u64 = 4_000_000;

/// Solves a puzzle that was loaded from text. See [`Rules`] for an example.
#[derive(Clone, Debug)]
pub struct RuleSolver {
    rules: Rules,
    inverse: OnceLock<Option<RuleSet>>,
}

impl RuleSolver {
    /// A solver for these rules.
    pub fn new(rules: Rules) -> Self {
        Self { rules, inverse: OnceLock::new() }
    }

    /// Rules that can fail are searched only forwards, so that an error concerns a state that the
    /// start really reaches.
    fn inverse(&self) -> Option<&RuleSet> {
        let model = &self.rules.model;
        self.inverse.get_or_init(|| if model.can_fail() { None } else { model.inverse() }).as_ref()
    }

    fn two_way<const WORDS: usize>(&self) -> Option<TwoWay<'_, WORDS>> {
        let goals = self.rules.model.goal_states(MOST_GOALS)?;
        Some(TwoWay {
            forwards: Packed::forwards(&self.rules),
            inverse: self.inverse()?,
            goals: goals.collect(),
        })
    }

    fn require_question(&self, start: &Values) -> Result<(), Error> {
        if self.rules.model.goals.is_empty() {
            return Err(Error::input("the puzzle has no goal")
                .with_hint(Hint::new("add one to the file, or give {} STATE", [Argument::Goal])));
        }
        self.rules.require_own(start)
    }

    fn search(&self, start: &Values, watch: &Watch<'_>) -> Result<Vec<RuleMove>, Halt> {
        self.require_question(start)?;
        let places = with_words!(start.0.len(), WORDS => match (self.two_way::<WORDS>(), Packed::<WORDS>::forwards(&self.rules)) {
            (Some(puzzle), _) => bidirectional_moves(&puzzle, &start.padded(), watch)?,
            (None, puzzle) if puzzle.has_costs() => a_star_moves(&puzzle, &start.padded(), watch)?,
            (None, puzzle) => breadth_first_moves(&puzzle, &start.padded(), watch)?,
        });
        let mut state = start.clone();
        let name = |place| {
            let taken = self.rules.by_rule(&state, place)?;
            state = taken.state;
            Ok(taken.step)
        };
        places.into_iter().map(name).collect()
    }

    fn all_shortest<const WORDS: usize>(
        &self,
        start: &Values,
        watch: &Watch<'_>,
    ) -> Result<Solutions<RuleMove>, Halt> {
        if self.rules.model.moves.rules.iter().any(|rule| rule.cost == 0) {
            return Err(zero_cost().into());
        }
        let (puzzle, two_way, start) =
            (Packed::<WORDS>::forwards(&self.rules), self.two_way::<WORDS>(), start.padded());
        let behind = two_way
            .as_ref()
            .map(|puzzle| distance_from_both_ends(puzzle, &start, watch))
            .transpose()?;
        let estimate =
            |state: &_, _| Ok(behind.as_ref().map_or(0, |(_, estimate)| estimate(state)));
        let rename = |state: &[u64; WORDS], place| {
            Ok(self.rules.by_rule(&self.rules.values(state), place)?.step)
        };
        let distance = behind.as_ref().map(|known| known.0);
        every_path_renamed(&puzzle, &start, estimate, distance, watch, rename)
    }

    fn count<const WORDS: usize>(
        &self,
        moves: &RuleSet,
        roots: Vec<[u64; WORDS]>,
        watch: &Watch<'_>,
    ) -> Result<Census<Values>, Error> {
        let puzzle = Packed::for_census(&self.rules, moves);
        let ranking = (!puzzle.has_costs()).then(|| Ranking::new(puzzle, &roots)).flatten();
        let census =
            match ranking.filter(|ranking| dense_fits(ranking.words() as f64, watch).is_ok()) {
                Some(ranking) => dense_census(
                    &ranking,
                    &Vec::from_iter(roots.iter().map(|root| ranking.rank(root))),
                    watch,
                )?
                .map(|rank| ranking.state(rank)),
                None => hashed_census(&puzzle, roots, watch)?,
            };
        Ok(census.map(|state| self.rules.values(&state)))
    }
}

impl Solver for RuleSolver {
    type Puzzle = Rules;

    fn puzzle(&self) -> &Rules {
        &self.rules
    }

    fn solve(&self, start: &Values, limits: &Limits) -> Answer<Solution<RuleMove>> {
        Solution::searched(&self.rules, start, self.search(start, &Watch::start(limits)))
    }

    fn solutions(&self, start: &Values, limits: &Limits) -> Answer<Solutions<RuleMove>> {
        self.require_question(start)?;
        settle(
            with_words!(start.0.len(), WORDS => self.all_shortest::<WORDS>(start, &Watch::start(limits))),
        )
    }

    /// The starts of a `.rules` file are those that `like` reaches. PSVN has no start, so there
    /// they are found backwards from the goals.
    fn list_starts(
        &self,
        like: &Values,
        distance: Option<u64>,
        most: u64,
        limits: &Limits,
    ) -> Answer<Listing<Values>> {
        self.require_question(like)?;
        settle(
            with_words!(like.0.len(), WORDS => sampling::list::<WORDS>(&self.rules, like, (distance, most), &Watch::start(limits))),
        )
    }

    fn draw(
        &self,
        like: &Values,
        _distance: Option<u64>,
        random: &mut Random,
        limits: &Limits,
    ) -> Answer<Values> {
        self.require_question(like)?;
        let model = &self.rules.model;
        match (model.declared_backward.as_ref().or_else(|| self.inverse()), self.rules.some_goal())
        {
            (Some(backward), Some(goal)) => settle(sampling::walk_back(
                &self.rules,
                backward,
                &goal,
                random,
                &Watch::start(limits),
            )),
            _ => draw_by_walking(self, like, random, limits),
        }
    }

    fn census(&self, start: &Values, limits: &Limits) -> Result<Census<Values>, Error> {
        self.rules.require_own(start)?;
        with_words!(start.0.len(), WORDS => self.count::<WORDS>(&self.rules.model.moves, vec![start.padded()], &Watch::start(limits)))
    }

    fn census_from_goals(&self, limits: &Limits) -> Result<Census<Values>, Error> {
        let (model, watch) = (&self.rules.model, Watch::start(limits));
        let moves = model.declared_backward.as_ref().ok_or_else(|| {
            Error::input("this puzzle's moves cannot be reversed").with_hint(Hint::give_start())
        })?;
        with_words!(model.variables.packing.words, WORDS => {
            // Each is held as a root, with its hash, and in the table.
            let most = MOST_CENSUS_GOALS.min(watch.memory_left() / (8 * size_of::<[u64; WORDS]>() as u64));
            match model.goal_states::<WORDS>(most) {
                Some(goals) => self.count(moves, goals.collect(), &watch),
                None => Ok(Census::refused(watch.stopped(Limit::Memory).because(format!("the goal lines match more than {most} states")).with_hint(Hint::give_start()))),
            }
        })
    }
}
