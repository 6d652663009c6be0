//! The Hanoi solver: a closed form where one is proved, and search elsewhere.

use super::climb::climb;
use super::packed::Packed;
use super::plan::Plan;
use super::space::Discs;
use super::transfer::Transfer;
use super::{DiscMove, Hanoi, Towers, Variant, midpoint, three_pegs};
use crate::search::census::{dense_census, dense_fits, hashed_census};
use crate::search::{Halt, Watch, bidirectional_moves, settle};
use crate::{Answer, Census, Error, Limit, Limits, Outcome, Solution, Solver};

/// Solves the Tower of Hanoi. Solutions that come from a closed form take no memory, and can be
/// entered at any move.
///
/// A full tower on five or more pegs is [`Outcome::Unproved`] unless counting or a search of
/// fixed effort proves it. With a time limit, that search goes on until the time is up.
///
/// ```
/// use fewest::hanoi::{Hanoi, HanoiSolver, Towers};
/// use fewest::{Count, Limits, Notation, Solver};
///
/// let solver = HanoiSolver::new(Hanoi::default());
/// let start = Towers::full(64, 3, 0)?;
/// let solution = solver.solve(&start, &Limits::new())?.solved().unwrap();
/// assert_eq!(*solution.length(), u64::MAX);
///
/// let half = Count::from(u64::MAX / 2);
/// let middle = solution.moves_after(&half).next().unwrap();
/// assert_eq!(solver.puzzle().move_text(&middle), "A->C");
/// assert_eq!(solution.state_after(solver.puzzle(), &start, &half)?.stack(0), [64]);
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct HanoiSolver {
    puzzle: Hanoi,
}

impl HanoiSolver {
    /// A solver for this puzzle.
    pub fn new(puzzle: Hanoi) -> Self {
        Self { puzzle }
    }

    fn shortest(
        &self,
        start: &Towers,
        limits: &Limits,
    ) -> Result<Outcome<Solution<DiscMove>>, Halt> {
        let (task, watch) = (Task::new(&self.puzzle, start)?, Watch::start(limits));
        if let Some(solution) = task.closed_forms().into_iter().next() {
            watch.admit(solution.length())?;
            return Ok(Outcome::Solved(solution));
        }
        if let Some(transfer) = task.as_transfer().filter(|_| task.variant == Variant::Classic) {
            let solution = task.solution(vec![transfer]);
            let bound = midpoint::lower_bound(
                task.from.len(),
                start.pegs(),
                solution.length().saturating_u64(),
                limits,
            )?;
            watch.prove(bound)?;
            return Ok(Outcome::bounded(solution, bound));
        }
        let moves = match Packed::new(
            task.to.iter().map(|peg| 1 << peg).collect(),
            start.pegs(),
            task.variant,
        ) {
            Some(mut packed) => {
                let start = packed.pack(&task.from);
                climb(&mut packed, start, f64::MAX, u64::MAX, &watch)?
                    .ok_or_else(|| watch.stopped(Limit::Memory))?
            }
            // With so many discs to move, only a shallow solution can be found at all.
            None => bidirectional_moves(&self.puzzle, start, &watch)?,
        };
        Ok(Outcome::Solved(Solution::replay(&self.puzzle, start, moves)?))
    }
}

/// A start and its goal, less the largest discs that are already home and so need never move.
struct Task<'a> {
    start: &'a Towers,
    variant: Variant,
    /// Each disc's peg at the start and in the goal.
    from: Vec<u8>,
    to: Vec<u8>,
}

impl<'a> Task<'a> {
    fn new(puzzle: &Hanoi, start: &'a Towers) -> Result<Self, Error> {
        let (mut from, mut to) = (start.places(), puzzle.goal_for(start)?.places());
        while !from.is_empty() && from.last() == to.last() {
            from.pop();
            to.pop();
        }
        Ok(Self { start, variant: puzzle.variant, from, to })
    }

    /// The task as the move of one whole tower, if it is that.
    fn as_transfer(&self) -> Option<Transfer> {
        let only_peg = |places: &[u8]| {
            places.first().copied().filter(|first| places.iter().all(|peg| peg == first))
        };
        Some(Transfer::tower(
            self.from.len(),
            only_peg(&self.from)?,
            only_peg(&self.to)?,
            self.start.pegs(),
        ))
    }

    fn solution(&self, transfers: Vec<Transfer>) -> Solution<DiscMove> {
        Plan { variant: self.variant, start: self.start.clone(), transfers }.into_solution()
    }

    /// Shortest solutions that need no search. On three pegs they are all that there are.
    fn closed_forms(&self) -> Vec<Solution<DiscMove>> {
        let routes = match (self.start.pegs(), self.variant, self.as_transfer()) {
            _ if self.from.is_empty() => vec![Vec::new()],
            (3, Variant::Classic, _) => three_pegs::routes(&self.from, &self.to).into(),
            // On four pegs, Bousch proved the Frame-Stewart solution shortest.
            (3, _, Some(transfer)) | (4, Variant::Classic, Some(transfer)) => vec![vec![transfer]],
            _ => Vec::new(),
        };
        let mut solutions: Vec<_> = routes.into_iter().map(|route| self.solution(route)).collect();
        let least = solutions.iter().map(|solution| solution.length().clone()).min();
        solutions.retain(|solution| Some(solution.length()) == least.as_ref());
        solutions
    }
}

impl Solver for HanoiSolver {
    type Puzzle = Hanoi;

    fn puzzle(&self) -> &Hanoi {
        &self.puzzle
    }

    fn solve(&self, start: &Towers, limits: &Limits) -> Answer<Solution<DiscMove>> {
        self.shortest(start, limits).or_else(|halt| settle(Err(halt)))
    }

    fn census(&self, start: &Towers, limits: &Limits) -> Result<Census<Towers>, Error> {
        let (discs, pegs, watch) = (start.discs(), start.pegs(), Watch::start(limits));
        match dense_fits(Discs::words_for(discs, pegs), &watch) {
            Ok(()) => {
                let space = Discs::new(discs, pegs, self.puzzle.variant, false);
                let census = dense_census(&space, &[space.number(&start.places())], &watch)?;
                Ok(census.map(|number| Towers::from_places(&space.places(number), pegs)))
            }
            // The first layers of a large space fit a hash table.
            Err(_) if watch.max_moves() < u64::MAX => {
                hashed_census(&self.puzzle, vec![start.clone()], &watch)
            }
            Err(stopped) => Ok(Census::refused(stopped)),
        }
    }
}
