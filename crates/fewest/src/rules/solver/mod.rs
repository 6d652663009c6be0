//! The solver for loaded puzzles, which derives its method from the model.
//!
//! It ties the [portfolio](crate::engine::portfolio) to the [`Solver`] trait, and replays each answer
//! through the plain rules.
//!
//! Whichever finds the distance, the solution is the least by cost, then length, then move order.

mod bounded;
mod census;
mod distinct;
mod every;
mod resume;
mod sampling;

use std::fmt;
use std::sync::{Arc, OnceLock};

use crate::engine::census::census as fast_census;
use crate::engine::derivation::Engine;
use crate::engine::portfolio::{Anytime, Portfolio};
use crate::engine::tuning::Tuning;
use crate::rank::with_state_type;
use crate::search::census::plain_census;
use crate::search::roll::{plain_roll, roll_from};
use census::as_values;

use super::regression::Regression;
use super::{RuleMove, Rules, Values};
use crate::engine::compile::operators::Effort;
use crate::engine::compile::successors::SuccessorGenerator;
use crate::engine::heuristics::NEVER;
use crate::model::Model;
use crate::outcome::{Halt, settle};
use crate::runtime::{Method, Technique, Watch};
use crate::search::deepening::Wanted;
use crate::search::zero_cost;
use crate::solver::{distinct_count_by, proved_distance, with_early_solution};
use crate::{
    Answer, Argument, Cache, Census, Count, Error, Hint, Limits, Origin, Roll, Solution, Solutions,
    Solver, Unsolvable,
};
use sampling::Sampling;

/// Solves a puzzle that was loaded from text. See [`Rules`] for an example.
///
/// It derives bounds, tables and symmetries from the rules, as the starts that it is given repay them.
/// Clones share what has been derived.
#[derive(Clone)]
pub struct RuleSolver {
    rules: Rules,
    engine: Arc<Engine>,
    exact_generator: OnceLock<SuccessorGenerator>,
    regression: OnceLock<Option<Regression>>,
    sampling: Sampling,
}

impl fmt::Debug for RuleSolver {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("RuleSolver").field("rules", &self.rules).finish_non_exhaustive()
    }
}

impl RuleSolver {
    /// A solver for these rules, which keeps its tables in memory only.
    pub fn new(rules: Rules) -> Self {
        Self::tuned(rules, None, Tuning::default())
    }

    /// Loads tables from `cache`, and saves new ones there.
    pub fn with_cache(self, cache: Cache) -> Self {
        Self::tuned(self.rules, Some(cache), Tuning::default())
    }

    pub(crate) fn tuned(rules: Rules, cache: Option<Cache>, tuning: Tuning) -> Self {
        Self {
            engine: Arc::new(Engine::new(rules.model(), cache, tuning, Arc::clone(&rules.record))),
            rules,
            exact_generator: OnceLock::new(),
            regression: OnceLock::new(),
            sampling: Sampling::default(),
        }
    }

    /// Frees the tables, of this solver and its clones. They are made again if they are needed.
    pub(crate) fn forget_tables(&self) {
        self.engine.forget_tables();
    }

    /// The exact model, in which each position is one state. States are counted and listed in it.
    fn model(&self) -> &Model {
        self.rules.plain.exact().unwrap_or_else(|| self.engine.unrolled_model())
    }

    /// Its successor generator, whose rules are split within the limits.
    fn exact_generator(&self, watch: &Watch<'_>) -> &SuccessorGenerator {
        let Some(exact) = self.rules.plain.exact() else { return self.engine.generator(watch) };
        self.exact_generator.get_or_init(|| SuccessorGenerator::new(exact, Effort::Full))
    }

    fn regression(&self) -> Option<&Regression> {
        self.regression.get_or_init(|| Regression::new(&self.rules)).as_ref()
    }

    fn require_question(&self, start: &Values) -> Result<(), Error> {
        if self.rules.model().goals.is_empty() {
            return Err(Error::input("the puzzle has no goal")
                .with_hint(Hint::new("add one to the file, or give {} STATE", [Argument::Goal])));
        }
        self.rules.require_own(start)
    }

    /// A shortest solution, unless a proof is slow and the file's estimate leads to a solution.
    fn best(&self, start: &Values, wanted: Wanted, limits: &Limits) -> Answer<Solution<RuleMove>> {
        let mut doubt = None;
        let outcome = self.prove(start, limits, |watch| {
            let plan;
            (plan, doubt) = Portfolio::new(&self.engine, &start.0, wanted, watch).best()?;
            Ok(plan)
        })?;
        Ok(outcome.doubted_for(doubt))
    }

    /// Runs a proof, whose stop has the best solution that the anytime search has found beside it.
    fn prove(
        &self,
        start: &Values,
        limits: &Limits,
        proof: impl FnOnce(&Watch<'_>) -> Result<Vec<usize>, Halt>,
    ) -> Answer<Solution<RuleMove>> {
        let mut anytime = Anytime::beside_proof(&self.engine, &start.0);
        let early = |seconds, watch: &Watch<'_>| {
            // What it has found before a stop still counts.
            let _ = anytime.run(seconds, watch);
            Ok(anytime.best().map(|plan| self.replay(start, plan)).transpose()?)
        };
        with_early_solution(limits, early, |watch| self.answer(&self.engine, start, watch, proof))
    }

    /// Replays what `search` finds through the plain rules, and holds it against the bound.
    fn answer(
        &self,
        engine: &Engine,
        start: &Values,
        watch: &Watch<'_>,
        search: impl FnOnce(&Watch<'_>) -> Result<Vec<usize>, Halt>,
    ) -> Answer<Solution<RuleMove>> {
        self.require_question(start)?;
        match engine.reporting_errors(&start.0, watch, |plan| plan, || search(watch)) {
            Ok(plan) => watch.conclude(self.replay(start, &plan)?),
            Err(halt) => self.rules.explained(halt, start).into_answer(),
        }
    }

    fn replay(&self, start: &Values, plan: &[usize]) -> Result<Solution<RuleMove>, Error> {
        Solution::replay(&self.rules, start, self.rules.plain.name_moves(start, plan)?)
    }

    /// The distance, if the exact distances have it.
    fn known_distance(&self, start: &[u64], watch: &Watch<'_>) -> Result<Option<Count>, Halt> {
        let facts =
            self.engine.has_analysed().then(|| self.engine.facts(start, watch)).transpose()?;
        let Some(distance) = facts.and_then(|facts| facts.exact_distance(start)) else {
            return Ok(None);
        };
        self.engine.reporting_errors(
            start,
            watch,
            |_| Some(distance.into()),
            || {
                let method = Method::only(Technique::ExactDistances, "a table of exact distances");
                watch.tell_techniques(&method);
                if distance == NEVER {
                    return Err(Unsolvable::exhausted().into());
                }
                watch.prove(distance)?;
                Ok(Some(distance.into()))
            },
        )
    }

    fn require_countable(&self, start: &Values) -> Result<(), Error> {
        self.require_question(start)?;
        // Only unrolling shows that a condition rules a cost out.
        let has_free_move =
            |model: &Model| model.moves.iter().any(|rule| rule.cost == 0 && !rule.is_dead());
        if has_free_move(self.rules.model()) && has_free_move(self.model()) {
            Err(zero_cost())
        } else {
            Ok(())
        }
    }
}

impl Solver for RuleSolver {
    type Puzzle = Rules;

    fn puzzle(&self) -> &Rules {
        &self.rules
    }

    fn solve(&self, start: &Values, limits: &Limits) -> Answer<Solution<RuleMove>> {
        self.best(start, Wanted::First, limits)
    }

    /// With a time limit, the answer improves until the time is up. With none, the effort is fixed, and
    /// the answer depends on no other start, thread or stored table.
    fn solve_quickly(&self, start: &Values, limits: &Limits) -> Answer<Solution<RuleMove>> {
        let quick = |engine: &Engine, limits: &Limits| {
            self.answer(engine, start, &Watch::start(limits), |watch| {
                Portfolio::new(engine, &start.0, Wanted::First, watch).quick()
            })
        };
        if limits.wants_same_solution && Watch::start(limits).time_left().is_none() {
            quick(&self.engine.afresh(), &limits.clone().with_threads(1))
        } else {
            quick(&self.engine, limits)
        }
    }

    fn distance(&self, start: &Values, limits: &Limits) -> Answer<Count> {
        self.require_question(start)?;
        let limits = &limits.started();
        if let Some(known) = self.known_distance(&start.0, &Watch::start(limits)).transpose() {
            return settle(known.map_err(|halt| self.rules.explained(halt, start)));
        }
        let outcome = self.best(start, Wanted::Any, limits)?;
        Ok(outcome.map(|solution| solution.distance().clone()))
    }

    fn solutions(&self, start: &Values, limits: &Limits) -> Answer<Solutions<RuleMove>> {
        self.require_countable(start)?;
        let limits = limits.started();
        match proved_distance(self, start, &limits) {
            Ok(distance) => self.solutions_at(start, &distance, &limits),
            Err(halt) => halt.into_answer(),
        }
    }

    fn solutions_at(
        &self,
        start: &Values,
        distance: &Count,
        limits: &Limits,
    ) -> Answer<Solutions<RuleMove>> {
        self.every_solution(start, distance, limits, |step| step)
    }

    fn distinct_count_at(
        &self,
        start: &Values,
        distance: &Count,
        limits: &Limits,
    ) -> Answer<Count> {
        self.require_question(start)?;
        if self.rules.plain.exact().is_some() {
            // The engine's model has several states for one position, and only the plain rules have one.
            return distinct_count_by(self, start, distance, None, limits);
        }
        self.ask(start, distance, limits, |task, oracle, watch| {
            let distance = distance.saturating_u64();
            self.count_distinct(start, distance, distinct::MOST_BLIND_STATES, task, oracle, watch)
        })
    }

    fn first_moves_at(
        &self,
        start: &Values,
        distance: &Count,
        limits: &Limits,
    ) -> Answer<Vec<RuleMove>> {
        self.require_question(start)?;
        self.every_first_move(start, distance, limits)
    }

    fn census(
        &self,
        start: &Values,
        origin: Origin,
        limits: &Limits,
    ) -> Result<Census<Values>, Error> {
        let watch = &Watch::start(limits);
        with_state_type!(self.words(), State => {
            let puzzle = self.space::<State>(start, origin, watch)?;
            Ok(match self.roots(start, origin, watch) {
                Ok(roots) if origin == Origin::NearestGoal => {
                    plain_census(&puzzle, &roots[0], origin, watch)?.map(|far| Values::new(&far))
                }
                Ok(roots) => fast_census(&puzzle, roots, watch)?.map(Values),
                Err(stopped) => Census::refused(stopped),
            })
        })
    }

    fn roll(&self, start: &Values, origin: Origin, limits: &Limits) -> Answer<Roll<Values>> {
        let watch = &Watch::start(limits);
        settle(with_state_type!(self.words(), State => {
            let puzzle = self.space::<State>(start, origin, watch)?;
            match self.roots(start, origin, watch) {
                Ok(roots) if origin == Origin::Goals => roll_from(&puzzle, roots, watch).map(as_values),
                Ok(roots) => plain_roll(&puzzle, &roots[0], origin, watch).map(as_values),
                Err(stopped) => Err(stopped.into()),
            }
        }))
    }
}
