//! The Hanoi solver: a closed form where one is proved, and search elsewhere.

use super::searcher::{Searcher, Searchers};
use super::space::Discs;
use super::task::Task;
use super::{DiscMove, Hanoi, Towers, Variant, midpoint, three_pegs};
use crate::outcome::{Halt, settle};
use crate::runtime::Watch;
use crate::search::census::{dense_census, dense_fits, oversized_census};
use crate::search::exact::Exact;
use crate::search::roll::{Reversed, roll_from};
use crate::search::starts::Listing;
use crate::search::{
    bidirectional_moves, breadth_first_within, every_path_from_both_ends, list_backwards,
};
use crate::solver::{Resumable, distinct_count_by, first_moves_by, is_within, with_early_solution};
use crate::{
    Answer, Census, Count, Error, Limits, Origin, Outcome, Puzzle, Random, Roll, Solution,
    Solutions, Solver, StartSource,
};

/// How much of states too large for a word a quick search expands.
const QUICK_BYTES: usize = 2_000_000;

type Solved = Result<Outcome<Solution<DiscMove>>, Halt>;

/// Solves the Tower of Hanoi. Solutions that come from a closed form take no memory, and can be
/// entered at any move. One that comes from a search is the first shortest in the order of source peg,
/// then target peg.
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
#[derive(Clone)]
pub struct HanoiSolver {
    puzzle: Hanoi,
    searchers: Searchers,
}

impl HanoiSolver {
    /// A solver for this puzzle.
    pub fn new(puzzle: Hanoi) -> Self {
        Self { puzzle, searchers: Searchers::default() }
    }

    /// The answer by a recursion where there is one, and otherwise by search.
    fn shortest(&self, start: &Towers, watch: &Watch<'_>) -> Solved {
        let task = Task::new(&self.puzzle, start)?;
        if !task.needs_search() {
            return by_recursion(&task, &watch.limits());
        }
        let found =
            self.searchers.ask(&task, |searcher| searcher.first_solution(&task.from, watch));
        let moves = found.unwrap_or_else(|| self.many_discs(start, watch))?;
        Ok(watch.conclude(Solution::replay(&self.puzzle, start, moves)?)?)
    }

    /// Runs a proof, whose stop has the recursive solution if there is one.
    fn prove<T>(
        &self,
        start: &Towers,
        limits: &Limits,
        proof: impl FnOnce(&Watch<'_>) -> Answer<T>,
    ) -> Answer<T> {
        let recursive = |_, _: &Watch<'_>| {
            let task = Task::new(&self.puzzle, start)?;
            let route = task.needs_search().then(|| task.decomposition()).flatten();
            Ok(route.map(|route| task.solution(route)))
        };
        with_early_solution(limits, recursive, proof)
    }

    /// With so many discs to move, only a shallow solution can be found at all.
    fn many_discs(&self, start: &Towers, watch: &Watch<'_>) -> Result<Vec<DiscMove>, Halt> {
        watch.tell_method("search from both ends");
        bidirectional_moves(&self.puzzle, start, watch)
    }

    /// The shortest solution if a brief search finds it, and otherwise `fallback`.
    fn improved(
        &self,
        task: &Task<'_>,
        start: &Towers,
        fallback: Solution<DiscMove>,
        watch: &Watch<'_>,
    ) -> Answer<Solution<DiscMove>> {
        let search = || {
            watch.prove(task.misplaced())?;
            let first = |searcher: &Searcher| searcher.first_solution(&task.from, watch);
            let found = if self.solves_any_start(start) {
                // The tables of a small space are worth keeping for the rest of a batch.
                self.searchers.ask(task, first)
            } else {
                task.packed().map(|packed| first(&Searcher::brief(packed, watch)))
            };
            found.unwrap_or_else(|| {
                if watch.time_left().is_none() {
                    // It stops unless the goal is within reach.
                    let nodes = QUICK_BYTES / (size_of_val(start) + start.heap_bytes());
                    breadth_first_within(&self.puzzle, start, nodes, watch)?;
                }
                self.many_discs(start, watch)
            })
        };
        match search() {
            Ok(moves) => watch.conclude(Solution::replay(&self.puzzle, start, moves)?),
            Err(Halt::Stopped(_)) => {
                watch.tell_method("gathering the smaller discs whenever a larger one moves");
                watch.conclude(fallback)
            }
            Err(halt) => halt.into_answer(),
        }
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
        if task.has_all_closed_forms() {
            let listed = task.closed_forms();
            watch.admit(listed[0].length())?;
            return Ok(Solutions::listed(listed));
        }
        let found = self.searchers.ask(&task, |searcher| {
            searcher.answer(&task.from, |paths| paths.all(), Exact::solutions, watch)
        });
        found.unwrap_or_else(|| every_path_from_both_ends(&self.puzzle, start, watch))
    }
}

/// The answer to a task that needs no search, though its proof may.
fn by_recursion(task: &Task<'_>, limits: &Limits) -> Solved {
    let limits = limits.started();
    let watch = Watch::start(&limits);
    if let Some(solution) = task.closed_forms().into_iter().next() {
        watch.tell_method("a closed form");
        watch.admit(solution.length())?;
        return Ok(Outcome::Solved(solution));
    }
    let route = task.frame_stewart().ok_or_else(|| Error::internal("a task has no recursion"))?;
    let solution = task.solution(route);
    watch.tell_method("the Frame-Stewart recursion, with a lower bound from its midpoint");
    let length = solution.length().saturating_u64();
    watch.prove(midpoint::lower_bound(task.from.len(), task.pegs(), length, &limits)?)?;
    Ok(watch.conclude(solution)?)
}

impl Solver for HanoiSolver {
    type Puzzle = Hanoi;

    fn puzzle(&self) -> &Hanoi {
        &self.puzzle
    }

    fn solve(&self, start: &Towers, limits: &Limits) -> Answer<Solution<DiscMove>> {
        self.prove(start, limits, |watch| self.shortest(start, watch).or_else(Halt::into_answer))
    }

    /// Where a search of a second or two, or until the time limit, finds no solution, it settles for a
    /// recursive one. The variants have none on more than three pegs, and search to the end.
    fn solve_quickly(&self, start: &Towers, limits: &Limits) -> Answer<Solution<DiscMove>> {
        let task = Task::new(&self.puzzle, start)?;
        let Some(route) = task.needs_search().then(|| task.decomposition()).flatten() else {
            return self.solve(start, limits);
        };
        self.improved(&task, start, task.solution(route), &Watch::start(limits))
    }

    fn distance(&self, start: &Towers, limits: &Limits) -> Answer<Count> {
        let task = Task::new(&self.puzzle, start)?;
        if !task.needs_search() {
            let outcome = by_recursion(&task, limits).or_else(Halt::into_answer)?;
            return Ok(outcome.map(|solution| solution.length().clone()));
        }
        let measure =
            |moves| Ok(Solution::replay(&self.puzzle, start, moves)?.length().saturating_u64());
        self.prove(start, limits, |watch| {
            let found =
                self.searchers.ask(&task, |searcher| searcher.distance(&task.from, measure, watch));
            let distance = found.unwrap_or_else(|| Ok(self.many_discs(start, watch)?.len() as u64));
            settle(distance.map(Count::from))
        })
    }

    fn solutions(&self, start: &Towers, limits: &Limits) -> Answer<Solutions<DiscMove>> {
        self.prove(start, limits, |watch| settle(self.all_shortest(start, watch)))
    }

    fn distinct_count_at(
        &self,
        start: &Towers,
        distance: &Count,
        limits: &Limits,
    ) -> Answer<Count> {
        if Task::new(&self.puzzle, start)?.has_all_closed_forms() {
            // Two closed forms differ in how often one disc moves, which no order or renaming changes.
            return Ok(self.solutions_at(start, distance, limits)?.map(|all| all.count()));
        }
        let like = self.puzzle.like_pegs(start)?;
        let sorted = |towers: &Towers| towers.with_sorted(&like);
        let canonical = (like.len() > 1).then_some(&sorted as _);
        distinct_count_by(self, start, distance, canonical, limits)
    }

    fn first_moves_at(
        &self,
        start: &Towers,
        distance: &Count,
        limits: &Limits,
    ) -> Answer<Vec<DiscMove>> {
        let task = Task::new(&self.puzzle, start)?;
        if let Some(moves) = task.closed_first_moves() {
            return settle(Ok(moves));
        }
        let watch = Watch::start(limits);
        let found = self.searchers.ask(&task, |searcher| {
            searcher.answer(&task.from, |paths| paths.first_moves(), Exact::first_moves, &watch)
        });
        let is_near = |next: &_, left: &_| is_within(self, next, left, &watch.limits());
        let moves = found.unwrap_or_else(|| first_moves_by(&self.puzzle, start, distance, is_near));
        settle(moves.map_err(|halt| halt.with_bound(distance.clone())))
    }

    /// Every state can reach every other, so for the distances to the goal the start tells only the size.
    fn census(
        &self,
        start: &Towers,
        origin: Origin,
        limits: &Limits,
    ) -> Result<Census<Towers>, Error> {
        let (puzzle, watch) = (&self.puzzle, &Watch::start(limits));
        let is_backwards = origin != Origin::Start;
        let root = &if is_backwards { puzzle.goal_for(start)? } else { start.clone() };
        let (discs, pegs) = (root.discs(), root.pegs());
        let census = match dense_fits(Discs::words_for(discs, pegs), watch) {
            Ok(()) => {
                let space = Discs::new(discs, pegs, puzzle.variant, is_backwards);
                let census = dense_census(&space, &[space.number(&root.places())], watch)?;
                census.map(|number| Towers::from_places(&space.places(number), pegs))
            }
            Err(stop) if is_backwards => oversized_census(&Reversed(puzzle), root, stop, watch)?,
            Err(stop) => oversized_census(puzzle, root, stop, watch)?,
        };
        Ok(if is_backwards { census.with_dead_ends(0) } else { census })
    }

    fn roll(&self, start: &Towers, origin: Origin, limits: &Limits) -> Answer<Roll<Towers>> {
        let (puzzle, watch) = (&self.puzzle, &Watch::start(limits));
        settle(match origin {
            Origin::Start => roll_from(puzzle, vec![start.clone()], watch),
            _ => roll_from(&Reversed(puzzle), vec![puzzle.goal_for(start)?], watch),
        })
    }
}

impl Resumable for HanoiSolver {}

impl StartSource for HanoiSolver {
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
            if count > most {
                return settle(Ok(None));
            }
            // Too little memory is a stop, since drawing instead would give a seed other starts.
            let bytes = size_of::<(Towers, u64)>() + self.puzzle.heap_bytes(like);
            let booked = Watch::start(limits).book(count.saturating_mul(bytes as u64));
            return settle(
                booked.map(|_| Some((0..count).map(state).collect())).map_err(Halt::from),
            );
        }
        let reversed = Reversed(&self.puzzle);
        settle(list_backwards(&reversed, [goal], distance, most, &Watch::start(limits)))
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

    fn census_of_starts(
        &self,
        like: &Towers,
        limits: &Limits,
    ) -> Result<Option<Census<Towers>>, Error> {
        self.census(like, Origin::Goals, limits).map(Some)
    }

    fn solves_any_start(&self, like: &Towers) -> bool {
        (like.pegs(), self.puzzle.variant) == (3, Variant::Classic)
            || (like.pegs() as f64).powi(like.discs() as i32) < 2e7
    }
}
