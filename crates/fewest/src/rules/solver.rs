//! The solver for loaded puzzles.

use std::sync::OnceLock;

use super::cases::Effort;
use super::census::{census_from, census_from_goals};
use super::machine::Machine;
use super::running::Running;
use super::sampling::{Backward, Sampler};
use super::{RuleMove, Rules, Values};
use crate::outcome::{Halt, settle};
use crate::rank::AnyWords;
use crate::runtime::Watch;
use crate::search::{every_path_renamed, zero_cost};
use crate::solver::{Choose, draw_by_walking, proved_distance};
use crate::{
    Answer, Argument, Cache, Census, Error, Hint, Limits, Listing, Outcome, Random, Solution,
    Solutions, Solver,
};

/// Solves a puzzle that was loaded from text. See [`Rules`] for an example.
#[derive(Clone, Debug)]
pub struct RuleSolver {
    rules: Rules,
    #[allow(dead_code)]
    cache: Option<Cache>,
    machine: OnceLock<Machine>,
    exact_machine: OnceLock<Machine>,
    backward: Backward,
}

impl RuleSolver {
    /// A solver for these rules, which keeps its tables in memory only.
    pub fn new(rules: Rules) -> Self {
        Self {
            rules,
            cache: None,
            machine: OnceLock::new(),
            exact_machine: OnceLock::new(),
            backward: Backward::default(),
        }
    }

    /// Loads tables from `cache`, and saves new ones there.
    pub fn with_cache(self, cache: Cache) -> Self {
        Self { cache: Some(cache), ..self }
    }

    fn machine(&self) -> &Machine {
        self.machine.get_or_init(|| Machine::new(&self.rules.model, Effort::Full))
    }

    /// The machine for counting and listing positions, in which each is one state.
    fn exact_machine(&self) -> &Machine {
        match &self.rules.exact {
            Some(exact) => self.exact_machine.get_or_init(|| Machine::new(exact, Effort::Full)),
            None => self.machine(),
        }
    }

    fn sampler<'a>(&'a self, watch: &'a Watch<'a>) -> Sampler<'a> {
        Sampler {
            rules: &self.rules,
            machine: self.exact_machine(),
            backward: &self.backward,
            watch,
        }
    }

    fn require_question(&self, start: &Values) -> Result<(), Error> {
        if self.rules.model.goals.is_empty() {
            return Err(Error::input("the puzzle has no goal")
                .with_hint(Hint::new("add one to the file, or give {} STATE", [Argument::Goal])));
        }
        self.rules.require_own(start)
    }

    /// The shortest solution that seeds rely on.
    fn solve_blindly(&self, start: &Values, limits: &Limits) -> Answer<Solution<RuleMove>> {
        self.require_question(start)?;
        let places = self.sampler(&Watch::start(limits)).solve(start);
        let moves = places.and_then(|places| Ok(self.rules.name_moves(start, &places)?));
        Solution::searched(&self.rules, start, moves)
    }

    fn all_shortest(&self, start: &Values, watch: &Watch<'_>) -> Result<Solutions<RuleMove>, Halt> {
        if self.rules.model.moves.iter().any(|rule| rule.cost == 0) {
            return Err(zero_cost().into());
        }
        let puzzle = Running::<AnyWords>::new(self.machine());
        let rename = |state: &AnyWords, place| self.rules.name_move(state, place);
        every_path_renamed(&puzzle, &start.0, |_, _| Ok(0), None, watch, rename)
    }
}

impl Solver for RuleSolver {
    type Puzzle = Rules;

    fn puzzle(&self) -> &Rules {
        &self.rules
    }

    fn solve(&self, start: &Values, limits: &Limits) -> Answer<Solution<RuleMove>> {
        self.solve_blindly(start, limits)
    }

    fn solutions(&self, start: &Values, limits: &Limits) -> Answer<Solutions<RuleMove>> {
        self.require_question(start)?;
        settle(self.all_shortest(start, &Watch::start(limits)))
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
        settle(self.sampler(&Watch::start(limits)).list(like, distance, most))
    }

    fn draw(
        &self,
        like: &Values,
        _distance: Option<u64>,
        random: &mut Random,
        limits: &Limits,
    ) -> Answer<Values> {
        self.require_question(like)?;
        match self.sampler(&Watch::start(limits)).walk_back(random) {
            Some(walked) => settle(walked),
            None => draw_by_walking(self, like, random, limits),
        }
    }

    fn choose_starts(
        &self,
        distance: Option<u64>,
        most: u64,
        choose: Choose<'_, Values>,
        limits: &Limits,
    ) -> Answer<Listing<Values>> {
        let limits = limits.started();
        let prove = |start: &Values| Ok(proved_distance(self, start, &limits)?.saturating_u64());
        settle(self.sampler(&Watch::start(&limits)).choose_by_stars(distance, most, choose, prove))
    }

    fn solve_for_sampling(
        &self,
        start: &Values,
        wanted: u64,
        limits: &Limits,
    ) -> Answer<Solution<RuleMove>> {
        let limits = limits.started();
        let first = self.solve(start, &limits)?;
        let Outcome::Solved(solution) = &first else { return Ok(first) };
        let distance = solution.distance().saturating_u64();
        if distance <= wanted {
            return Ok(first);
        }
        match self.sampler(&Watch::start(&limits)).is_pinned(start, distance) {
            Ok(true) => self.solve_blindly(start, &limits),
            Ok(false) => Ok(first),
            Err(halt) => halt.into_answer(),
        }
    }

    fn census(&self, start: &Values, limits: &Limits) -> Result<Census<Values>, Error> {
        self.rules.require_own(start)?;
        census_from(self.exact_machine(), start, &Watch::start(limits))
    }

    fn census_from_goals(&self, limits: &Limits) -> Result<Census<Values>, Error> {
        let backward = self.backward.declared(&self.rules).ok_or_else(|| {
            Error::input("this puzzle's moves cannot be reversed").with_hint(Hint::give_start())
        })?;
        census_from_goals(self.rules.exact_model(), backward, &Watch::start(limits))
    }
}
