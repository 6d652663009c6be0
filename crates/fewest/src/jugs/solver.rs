//! The jug solver: arithmetic where it is proved, and breadth-first search elsewhere.

use super::compact::{Compact, packing};
use super::obstacle::require_plausible;
use super::{Amounts, JugMove, Jugs, arithmetic};
use crate::outcome::{Halt, settle};
use crate::rank::{MixedRadix, with_words};
use crate::runtime::Watch;
use crate::search::census::hashed_census;
use crate::search::{breadth_first_moves, every_path, list_forwards};
use crate::{Answer, Census, Count, Error, Limits, Listing, Random, Solution, Solutions, Solver};

/// Solves water jugs, and gives the first shortest solution in the order of fills, drops, then
/// pours by receiving jug and by source.
///
/// Two jugs that start empty, with a target in either or in one, take no time at any capacity.
/// Otherwise memory follows the states that can be reached.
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
#[derive(Clone, Debug)]
pub struct JugSolver(Jugs);

impl JugSolver {
    /// A solver for these jugs.
    pub fn new(jugs: Jugs) -> Self {
        Self(jugs)
    }

    /// Every shortest solution, if arithmetic applies.
    fn by_arithmetic(
        &self,
        start: &Amounts,
        watch: &Watch<'_>,
    ) -> Result<Option<Vec<Solution<JugMove>>>, Halt> {
        require_plausible(&self.0, &self.0.amounts(start.levels())?)?;
        let Some(solutions) = arithmetic::solutions(&self.0, start) else { return Ok(None) };
        watch.tell_method("arithmetic on the two capacities");
        watch.admit(solutions[0].length())?;
        Ok(Some(solutions))
    }

    fn first_solution(
        &self,
        start: &Amounts,
        watch: &Watch<'_>,
    ) -> Result<Solution<JugMove>, Halt> {
        if let Some(mut solutions) = self.by_arithmetic(start, watch)? {
            return Ok(solutions.swap_remove(0));
        }
        watch.tell_method("breadth-first search");
        let moves = with_words!(packing(&self.0).words, WORDS => {
            let compact = Compact::<WORDS>::new(&self.0);
            breadth_first_moves(&compact, &compact.pack(start), watch)?
        });
        Ok(Solution::replay(&self.0, start, moves)?)
    }
}

impl Solver for JugSolver {
    type Puzzle = Jugs;

    fn puzzle(&self) -> &Jugs {
        &self.0
    }

    fn solve(&self, start: &Amounts, limits: &Limits) -> Answer<Solution<JugMove>> {
        settle(self.first_solution(start, &Watch::start(limits)))
    }

    fn solutions(&self, start: &Amounts, limits: &Limits) -> Answer<Solutions<JugMove>> {
        let watch = Watch::start(limits);
        settle(self.by_arithmetic(start, &watch).and_then(|listed| match listed {
            Some(listed) => Ok(Solutions::listed(listed)),
            None => with_words!(packing(&self.0).words, WORDS => {
                let compact = Compact::<WORDS>::new(&self.0);
                every_path(&compact, &compact.pack(start), |_, _| Ok(0), None, &watch)
            }),
        }))
    }

    fn first_moves(&self, start: &Amounts, limits: &Limits) -> Answer<Vec<JugMove>> {
        Ok(self.solutions(start, limits)?.map(|solutions| solutions.first_moves()))
    }

    fn first_moves_at(
        &self,
        start: &Amounts,
        distance: &Count,
        limits: &Limits,
    ) -> Answer<Vec<JugMove>> {
        Ok(self.solutions_at(start, distance, limits)?.map(|solutions| solutions.first_moves()))
    }

    /// Any amounts may be a start, whether or not `like` reaches them.
    fn list_starts(
        &self,
        _like: &Amounts,
        distance: Option<u64>,
        most: u64,
        limits: &Limits,
    ) -> Answer<Listing<Amounts>> {
        let Some(all) =
            MixedRadix::new(self.0.capacities.iter().map(|capacity| capacity + 1), most)
        else {
            return settle(Ok(None));
        };
        let states = (0..all.size()).map(|rank| Amounts(all.digits(rank).collect()));
        settle(list_forwards(&self.0, states, distance, most, &Watch::start(limits)))
    }

    fn draw(
        &self,
        _like: &Amounts,
        _distance: Option<u64>,
        random: &mut Random,
        limits: &Limits,
    ) -> Answer<Amounts> {
        let state =
            Amounts(self.0.capacities.iter().map(|capacity| random.below(capacity + 1)).collect());
        Ok(self.distance(&state, limits)?.map(|_| state))
    }

    fn census(&self, start: &Amounts, limits: &Limits) -> Result<Census<Amounts>, Error> {
        let start = self.0.amounts(start.levels())?;
        with_words!(packing(&self.0).words, WORDS => {
            let compact = Compact::<WORDS>::new(&self.0);
            let census = hashed_census(&compact, vec![compact.pack(&start)], &Watch::start(limits))?;
            Ok(census.map(|state| compact.unpack(&state)))
        })
    }
}
