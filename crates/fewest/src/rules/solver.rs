//! The solver for loaded puzzles: from both ends where it can, and forwards elsewhere.

use std::sync::OnceLock;

use super::compiled::RuleSet;
use super::packed::{Packed, TwoWay};
use super::ranking::Ranking;
use super::{RuleMove, Rules, Values};
use crate::rank::with_words;
use crate::search::census::{Space, dense_census, dense_fits, hashed_census};
use crate::search::{Halt, Watch, a_star_moves, bidirectional_moves, breadth_first_moves};
use crate::{Answer, Census, Error, Limit, Limits, Puzzle, Solution, Solver};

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
    fn two_way<const WORDS: usize>(&self) -> Option<TwoWay<'_, WORDS>> {
        let model = &self.rules.model;
        let goals = model.goal_states(MOST_GOALS)?;
        let inverse = self
            .inverse
            .get_or_init(|| if model.can_fail() { None } else { model.inverse() })
            .as_ref()?;
        Some(TwoWay { forwards: Packed::forwards(&self.rules), inverse, goals: goals.collect() })
    }

    fn require_question(&self, start: &Values) -> Result<(), Error> {
        if self.rules.model.goals.is_empty() {
            return Err(Error::input(
                "the puzzle has no goal; add one to the file, or give --goal STATE",
            ));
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
        let name = |place: usize| {
            let legal =
                self.rules.legal(&state, Some(self.rules.model.moves.rules[place].label))?;
            let taken = legal
                .into_iter()
                .find(|successor| successor.rule == place)
                .ok_or_else(|| Error::internal("a rule does not apply"))?;
            state = taken.state;
            Ok(taken.step)
        };
        places.into_iter().map(name).collect()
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

    fn census(&self, start: &Values, limits: &Limits) -> Result<Census<Values>, Error> {
        self.rules.require_own(start)?;
        with_words!(start.0.len(), WORDS => self.count::<WORDS>(&self.rules.model.moves, vec![start.padded()], &Watch::start(limits)))
    }

    fn census_from_goals(&self, limits: &Limits) -> Result<Census<Values>, Error> {
        let (model, watch) = (&self.rules.model, Watch::start(limits));
        let moves = model.declared_backward.as_ref().ok_or_else(|| {
            Error::input("this puzzle's moves cannot be reversed; give --start STATE")
        })?;
        with_words!(model.variables.packing.words, WORDS => {
            // Each is held as a root, with its hash, and in the table.
            let most = MOST_CENSUS_GOALS.min(watch.memory_left() / (8 * size_of::<[u64; WORDS]>() as u64));
            match model.goal_states::<WORDS>(most) {
                Some(goals) => self.count(moves, goals.collect(), &watch),
                None => Ok(Census::refused(watch.stopped(Limit::Memory).because(format!("the goal lines match more than {most} states; give --start STATE")))),
            }
        })
    }
}
