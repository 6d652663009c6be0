//! The Hanoi solver: a closed form where one is proved, and search elsewhere.

use super::climb::climb;
use super::space::Discs;
use super::task::Task;
use super::{DiscMove, Hanoi, Towers, Variant, midpoint, three_pegs};
use crate::outcome::{Halt, settle};
use crate::runtime::Watch;
use crate::search::census::{dense_census, dense_fits, oversized_census};
use crate::search::{bidirectional_moves, every_path, list_to_goal};
use crate::solver::first_moves_by_distance;
use crate::{
    Answer, Census, Count, Error, Limit, Limits, Listing, Outcome, Puzzle, Random, Solution,
    Solutions, Solver,
};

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
        let task = Task::new(&self.puzzle, start)?;
        let watch = Watch::start(limits);
        if let Some(solution) = task.closed_forms().into_iter().next() {
            watch.tell_method("a closed form");
            watch.admit(solution.length())?;
            return Ok(Outcome::Solved(solution));
        }
        if let Some(route) = task.frame_stewart() {
            watch.tell_method("the Frame-Stewart recursion, with a lower bound from its midpoint");
            let solution = task.solution(route);
            let bound = midpoint::lower_bound(
                task.from.len(),
                start.pegs(),
                solution.length().saturating_u64(),
                limits,
            )?;
            watch.prove(bound)?;
            return Ok(watch.conclude(solution)?);
        }
        let moves = match task.packed() {
            Some((mut packed, start)) => climb(&mut packed, start, f64::MAX, u64::MAX, &watch)?
                .ok_or_else(|| watch.stopped(Limit::Memory))?,
            // With so many discs to move, only a shallow solution can be found at all.
            None => bidirectional_moves(&self.puzzle, start, &watch)?,
        };
        Ok(Outcome::Solved(Solution::replay(&self.puzzle, start, moves)?))
    }

    /// The goal's peg, if the goal is one tower and the puzzle is the classic one on three pegs.
    fn classic_goal_peg(&self, like: &Towers) -> Option<u8> {
        let goal = self
            .puzzle
            .goal(like)
            .filter(|goal| (goal.pegs(), self.puzzle.variant) == (3, Variant::Classic))?;
        (0..3).find(|&peg| goal.stack(peg.into()).len() == goal.discs())
    }

    fn all_shortest(&self, start: &Towers, watch: &Watch<'_>) -> Result<Solutions<DiscMove>, Halt> {
        let task = Task::new(&self.puzzle, start)?;
        let listed = if start.pegs() == 3 { task.closed_forms() } else { Vec::new() };
        if let Some(first) = listed.first() {
            watch.admit(first.length())?;
            return Ok(Solutions::listed(listed));
        }
        let Some((mut packed, start)) = task.packed() else {
            return every_path(&self.puzzle, start, |_, _| Ok(0), None, watch);
        };
        // The search for one solution leaves the tables that suit this start.
        let distance =
            climb(&mut packed, start, f64::MAX, u64::MAX, watch)?.map(|moves| moves.len() as u64);
        every_path(&packed, &start, |state, _| Ok(packed.estimate(state)), distance, watch)
    }
}

impl Solver for HanoiSolver {
    type Puzzle = Hanoi;

    fn puzzle(&self) -> &Hanoi {
        &self.puzzle
    }

    fn solve(&self, start: &Towers, limits: &Limits) -> Answer<Solution<DiscMove>> {
        self.shortest(start, limits).or_else(Halt::into_answer)
    }

    fn solutions(&self, start: &Towers, limits: &Limits) -> Answer<Solutions<DiscMove>> {
        settle(self.all_shortest(start, &Watch::start(limits)))
    }

    fn first_moves_at(
        &self,
        start: &Towers,
        distance: &Count,
        limits: &Limits,
    ) -> Answer<Vec<DiscMove>> {
        if start.pegs() == 3 {
            return Ok(self.solutions_at(start, distance, limits)?.map(|solutions| {
                // The two routes of a closed form come in no order, and may begin alike.
                let mut moves = solutions.first_moves();
                moves.sort_by_key(|step| (step.from(), step.to()));
                moves.dedup();
                moves
            }));
        }
        settle(first_moves_by_distance(self, start, distance, &limits.started()))
    }

    fn list_starts(
        &self,
        like: &Towers,
        distance: Option<u64>,
        most: u64,
        limits: &Limits,
    ) -> Answer<Listing<Towers>> {
        if distance.is_none() && (like.pegs() as f64).powi(like.discs() as i32) > most as f64 {
            return settle(Ok(None));
        }
        // States of many discs are large, so fewer of them are worth listing.
        let goal = self.puzzle.goal_for(like)?;
        let most = most / (1 + like.discs() as u64 / 64);
        if let Some((peg, distance)) = self.classic_goal_peg(like).zip(distance) {
            let is_possible = (u64::BITS - distance.leading_zeros()) as usize <= like.discs();
            let count = if is_possible { 2_u64.saturating_pow(distance.count_ones()) } else { 0 };
            let state = |choices| {
                (
                    Towers::from_places(
                        &three_pegs::at_distance(like.discs(), peg, distance, choices),
                        3,
                    ),
                    distance,
                )
            };
            let fits = count.saturating_mul(2 * self.puzzle.heap_bytes(like) as u64)
                <= Watch::start(limits).memory_left();
            return settle(Ok((count <= most && fits).then(|| (0..count).map(state).collect())));
        }
        settle(list_to_goal(&self.puzzle, goal, distance, most, &Watch::start(limits)))
    }

    /// Every state can reach every other, in each variant.
    fn draw(
        &self,
        like: &Towers,
        distance: Option<u64>,
        random: &mut Random,
        _limits: &Limits,
    ) -> Answer<Towers> {
        let places = match self.classic_goal_peg(like).zip(distance) {
            Some((peg, distance)) => {
                three_pegs::at_distance(like.discs(), peg, distance, random.below(u64::MAX))
            }
            None => (0..like.discs()).map(|_| random.index(like.pegs()) as u8).collect(),
        };
        settle(Ok(Towers::from_places(&places, like.pegs())))
    }

    fn solves_any_start(&self, like: &Towers) -> bool {
        (like.pegs(), self.puzzle.variant) == (3, Variant::Classic)
            || (like.pegs() as f64).powi(like.discs() as i32) < 2e7
    }

    fn census(&self, start: &Towers, limits: &Limits) -> Result<Census<Towers>, Error> {
        let discs = start.discs();
        let pegs = start.pegs();
        let watch = Watch::start(limits);
        match dense_fits(Discs::words_for(discs, pegs), &watch) {
            Ok(()) => {
                let space = Discs::new(discs, pegs, self.puzzle.variant, false);
                let census = dense_census(&space, &[space.number(&start.places())], &watch)?;
                Ok(census.map(|number| Towers::from_places(&space.places(number), pegs)))
            }
            Err(stopped) => oversized_census(&self.puzzle, start, stopped, &watch),
        }
    }
}
