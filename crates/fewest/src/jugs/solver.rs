//! The jug solver: arithmetic where it is proved, and breadth-first search elsewhere.

use std::sync::Arc;

use super::compact::{Compact, packing};
use super::obstacle::require_plausible;
use super::tiers::{JugTiers, SmallJugs};
use super::{Amounts, JugMove, Jugs, arithmetic};
use crate::outcome::{Halt, settle};
use crate::rank::{MixedRadix, with_words};
use crate::runtime::Watch;
use crate::search::census::plain_census;
use crate::search::exact::Exact;
use crate::search::schedule::TableSchedule;
use crate::search::starts::Listing;
use crate::search::{breadth_first_within, every_path, list_forwards};
use crate::solver::{Resumable, distinct_count_by, with_early_solution};
use crate::{
    Answer, Census, Count, Error, Limit, Limits, Origin, Random, Solution, Solutions, Solver,
    StartSource,
};

/// The work of a quick search without a time limit. So large a search misses the cache, and takes longer.
const QUICK_SECONDS: f64 = 0.5;

/// Solves water jugs, and gives the first shortest solution in the order of fills, drops, then
/// pours by receiving jug and by source.
///
/// Two jugs that start empty, with a target in either or in one, take no time at any capacity.
/// Otherwise memory follows the states that can be reached, until a batch has repaid a table of every
/// state's distance.
///
/// ```
/// use fewest::jugs::{JugSolver, Jugs, Target};
/// use fewest::{Limits, Solver};
///
/// let solver = JugSolver::new(Jugs::new(&[39_999, 40_000], Target::AnyJug(20_000))?);
/// let start = solver.puzzle().usual_start();
/// assert_eq!(solver.distance(&start, &Limits::new())?.solved().unwrap(), 79_996);
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone)]
pub struct JugSolver {
    schedule: Arc<TableSchedule<JugTiers>>,
}

impl JugSolver {
    /// A solver for these jugs.
    pub fn new(jugs: Jugs) -> Self {
        Self { schedule: Arc::new(TableSchedule::new(JugTiers(jugs))) }
    }

    /// Answers from every shortest solution where arithmetic gives them, from the table where there
    /// is one, and otherwise by a search that counts towards the table.
    fn ask<T>(
        &self,
        start: &Amounts,
        by_arithmetic: impl FnOnce(Vec<Solution<JugMove>>) -> T,
        look_up: impl FnOnce(&Exact<SmallJugs>, &[u64; 1]) -> Result<T, Halt>,
        search: impl FnOnce() -> Result<T, Halt>,
        watch: &Watch<'_>,
    ) -> Result<T, Halt> {
        let jugs = self.puzzle();
        require_plausible(jugs, &jugs.amounts(start.levels())?)?;
        if let Some(solutions) = arithmetic::solutions(jugs, start) {
            watch.tell_method("arithmetic on the two capacities");
            watch.admit(solutions[0].length())?;
            return Ok(by_arithmetic(solutions));
        }
        if let Some(exact) = self.schedule.first_tier(watch)?.tier() {
            return look_up(exact, &exact.puzzle().pack(start));
        }
        watch.tell_method("breadth-first search");
        let found = search();
        self.schedule.record(watch.nodes() as f64 * self.schedule.tiers().seconds_per_node());
        found
    }

    /// Runs a proof, whose stop has the solution with only two of the jugs if there is one.
    fn prove<T>(
        &self,
        start: &Amounts,
        limits: &Limits,
        proof: impl FnOnce(&Watch<'_>) -> Result<T, Halt>,
    ) -> Answer<T> {
        let by_pair = |_, _: &Watch<'_>| Ok(arithmetic::by_best_pair(self.puzzle(), start));
        with_early_solution(limits, by_pair, |watch| settle(proof(watch)))
    }

    /// A search gives up after `most_nodes`.
    fn first_solution(
        &self,
        start: &Amounts,
        most_nodes: usize,
        watch: &Watch<'_>,
    ) -> Result<Solution<JugMove>, Halt> {
        self.ask(
            start,
            |mut all| all.swap_remove(0),
            |exact, packed| self.replay(start, exact.first_solution(packed, watch)?, watch),
            || self.search(start, most_nodes, watch),
            watch,
        )
    }

    fn search(
        &self,
        start: &Amounts,
        most_nodes: usize,
        watch: &Watch<'_>,
    ) -> Result<Solution<JugMove>, Halt> {
        let jugs = self.puzzle();
        let moves = with_words!(packing(jugs).words, WORDS => {
            let compact = Compact::<WORDS>::new(jugs);
            breadth_first_within(&compact, &compact.pack(start), most_nodes, watch)?
        });
        self.replay(start, moves, watch)
    }

    fn replay(
        &self,
        start: &Amounts,
        moves: Vec<JugMove>,
        watch: &Watch<'_>,
    ) -> Result<Solution<JugMove>, Halt> {
        watch.conclude(Solution::replay(self.puzzle(), start, moves)?)?.proved()
    }

    fn search_all(&self, start: &Amounts, watch: &Watch<'_>) -> Result<Solutions<JugMove>, Halt> {
        let jugs = self.puzzle();
        with_words!(packing(jugs).words, WORDS => {
            let compact = Compact::<WORDS>::new(jugs);
            every_path(&compact, &compact.pack(start), |_, _| Ok(0), None, watch)
        })
    }
}

impl Solver for JugSolver {
    type Puzzle = Jugs;

    fn puzzle(&self) -> &Jugs {
        &self.schedule.tiers().0
    }

    fn solve(&self, start: &Amounts, limits: &Limits) -> Answer<Solution<JugMove>> {
        self.prove(start, limits, |watch| self.first_solution(start, usize::MAX, watch))
    }

    /// Where a brief search, or one until the time limit, finds no solution, it settles for one that
    /// uses only two of the jugs. Where there is none of those, it searches to the end.
    fn solve_quickly(&self, start: &Amounts, limits: &Limits) -> Answer<Solution<JugMove>> {
        let start = &self.puzzle().amounts(start.levels())?;
        let Some(fallback) = arithmetic::by_best_pair(self.puzzle(), start) else {
            return self.solve(start, limits);
        };
        let watch = Watch::start(limits);
        let brief = (QUICK_SECONDS / self.schedule.tiers().seconds_per_node()) as usize;
        match self.first_solution(start, watch.time_left().map_or(brief, |_| usize::MAX), &watch) {
            Err(halt @ Halt::Stopped(_)) if !halt.is(Limit::Moves) => {
                watch.tell_method("arithmetic on the best pair of jugs");
                watch.conclude(fallback)
            }
            found => settle(found),
        }
    }

    fn distance(&self, start: &Amounts, limits: &Limits) -> Answer<Count> {
        self.prove(start, limits, |watch| {
            self.ask(
                start,
                |all| all[0].length().clone(),
                |exact, packed| exact.distance(packed, watch).map(Count::from),
                || Ok(self.search(start, usize::MAX, watch)?.length().clone()),
                watch,
            )
        })
    }

    fn solutions(&self, start: &Amounts, limits: &Limits) -> Answer<Solutions<JugMove>> {
        self.prove(start, limits, |watch| {
            let look_up = |exact: &Exact<_>, packed: &_| exact.solutions(packed, watch);
            self.ask(start, Solutions::listed, look_up, || self.search_all(start, watch), watch)
        })
    }

    fn distinct_count_at(
        &self,
        start: &Amounts,
        distance: &Count,
        limits: &Limits,
    ) -> Answer<Count> {
        let like = self.puzzle().like_jugs();
        let sorted = |amounts: &Amounts| amounts.with_sorted(&like);
        let canonical = (!like.is_empty()).then_some(&sorted as _);
        distinct_count_by(self, start, distance, canonical, limits)
    }

    fn first_moves_at(
        &self,
        start: &Amounts,
        distance: &Count,
        limits: &Limits,
    ) -> Answer<Vec<JugMove>> {
        let watch = &Watch::start(limits);
        let found = self.ask(
            start,
            |all| Solutions::listed(all).first_moves(),
            |exact, packed| exact.first_moves(packed, watch),
            || Ok(self.search_all(start, watch)?.first_moves()),
            watch,
        );
        settle(found.map_err(|halt| halt.with_bound(distance.clone())))
    }

    fn census(
        &self,
        start: &Amounts,
        origin: Origin,
        limits: &Limits,
    ) -> Result<Census<Amounts>, Error> {
        let jugs = self.puzzle();
        let start = jugs.amounts(start.levels())?;
        with_words!(packing(jugs).words, WORDS => {
            let compact = Compact::<WORDS>::new(jugs);
            let census = plain_census(&compact, &compact.pack(&start), origin, &Watch::start(limits))?;
            Ok(census.map(|state| compact.unpack(&state)))
        })
    }
}

impl Resumable for JugSolver {}

impl StartSource for JugSolver {
    /// Any amounts may be a start, whether or not `like` reaches them.
    fn list_starts(
        &self,
        _like: &Amounts,
        distance: Option<u64>,
        most: u64,
        limits: &Limits,
    ) -> Answer<Listing<Amounts>> {
        let Some(all) =
            MixedRadix::new(self.puzzle().capacities.iter().map(|capacity| capacity + 1), most)
        else {
            return settle(Ok(None));
        };
        let states = (0..all.size()).map(|rank| Amounts(all.digits(rank).collect()));
        settle(list_forwards(self.puzzle(), states, distance, most, &Watch::start(limits)))
    }

    fn draw(
        &self,
        _like: &Amounts,
        _distance: Option<u64>,
        random: &mut Random,
        limits: &Limits,
    ) -> Answer<Amounts> {
        let state = Amounts(
            self.puzzle().capacities.iter().map(|capacity| random.below(capacity + 1)).collect(),
        );
        Ok(self.distance(&state, limits)?.map(|_| state))
    }
}
