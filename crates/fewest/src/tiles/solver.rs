//! The tile solver: decides solvability at once, and searches with the tables that pay.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::census::census;
use super::ida_star::Problem;
use super::quick::quick;
use super::schedule::{TileSchedule, TileTiers};
use super::solvable::require_solvable;
use super::{Board, Direction, Shape, Tiles};
use crate::outcome::{Halt, settle};
use crate::runtime::{Watch, lock};
use crate::search::deepening::{Deepening, Numbered, ProofLog, Wanted};
use crate::search::roll::{Reversed, plain_roll, roll_from};
use crate::search::starts::Listing;
use crate::search::{every_path, list_backwards};
use crate::solver::{Resumable, Resume, is_within, proved_distance, with_early_solution};
use crate::{
    Answer, Cache, Census, Count, Error, Limits, Origin, Outcome, Puzzle, Random, Roll, Solution,
    Solutions, Solver, StartSource,
};

/// Solves sliding tiles on any rectangle, and gives the first shortest solution in the order
/// up, down, left, right.
///
/// It starts with no table, and builds stronger ones as the boards that it is given repay them.
///
/// ```
/// use fewest::tiles::{TileSolver, Tiles};
/// use fewest::{Limits, Notation, Solver};
///
/// let solver = TileSolver::new(Tiles::default());
/// let board = "2 3 4/1 5 0/7 6 8".parse()?;
/// let solution = solver.solve(&board, &Limits::new())?.solved().unwrap();
/// let letters: String = solution.moves().map(|step| solver.puzzle().move_text(&step)).collect();
/// assert_eq!(letters, "ullddrurdllurdruldr");
/// # Ok::<(), fewest::Error>(())
/// ```
pub struct TileSolver {
    puzzle: Tiles,
    cache: Option<Cache>,
    schedules: Arc<Mutex<Schedules>>,
}

/// Each schedule with all that it depends on of a goal: its shape, and the cell of its blank.
type Schedules = Vec<((Shape, usize), Arc<TileSchedule>)>;

impl TileSolver {
    /// A solver that keeps its tables in memory only.
    pub fn new(puzzle: Tiles) -> Self {
        Self { puzzle, cache: None, schedules: Arc::default() }
    }

    /// Loads tables from `cache`, and saves new ones there.
    pub fn with_cache(self, cache: Cache) -> Self {
        Self { cache: Some(cache), ..self }
    }

    /// A solver for another goal, which shares this one's tables.
    pub(crate) fn sibling(&self, puzzle: Tiles) -> Self {
        Self {
            cache: self.cache.clone(),
            schedules: Arc::clone(&self.schedules),
            ..Self::new(puzzle)
        }
    }

    /// Loads or builds all tables for boards of this shape now, whatever the need, and returns
    /// their names. A single line, or a board of more than 25 cells, has none.
    pub fn prepare(&self, shape: Shape, limits: &Limits) -> Answer<Vec<String>> {
        let schedule = self.schedule(&self.puzzle.goal_board(shape)?);
        settle(schedule.upgrade_all(&Watch::start(limits)))
    }

    pub(super) fn schedule(&self, goal: &Board) -> Arc<TileSchedule> {
        let outline = (goal.shape(), goal.blank());
        let mut schedules = lock(&self.schedules);
        if let Some((_, schedule)) = schedules.iter().find(|(known, _)| *known == outline) {
            return Arc::clone(schedule);
        }
        let schedule = Arc::new(TileSchedule::new(TileTiers::new(goal, self.cache.clone())));
        schedules.push((outline, Arc::clone(&schedule)));
        schedule
    }

    /// The goal, if a census may begin there. Every move can be undone, so a board reaches all that its
    /// goal does, or only dead ends.
    fn goal_as_root(&self, board: &Board, origin: Origin) -> Result<Option<Board>, Error> {
        let goal = (origin != Origin::Start).then(|| self.puzzle.goal_board(board.shape()));
        Ok(goal
            .transpose()?
            .filter(|goal| origin == Origin::Goals || require_solvable(board, goal).is_ok()))
    }

    fn prove(
        &self,
        board: &Board,
        wanted: Wanted,
        log: Option<&ProofLog>,
        limits: &Limits,
    ) -> Answer<Solution<Direction>> {
        with_early_solution(
            limits,
            |seconds, watch| self.early_solution(board, seconds, watch),
            |watch| {
                self.search(board, Aim::Shortest(wanted, log), watch).or_else(Halt::into_answer)
            },
        )
    }

    /// It has a solver of its own, because the proof may be in the middle of making this one's tables.
    fn early_solution(
        &self,
        board: &Board,
        seconds: f64,
        watch: &Watch<'_>,
    ) -> Result<Option<Solution<Direction>>, Halt> {
        let time = Duration::from_secs_f64(seconds).min(watch.time_left().unwrap_or(Duration::MAX));
        let solver = Self::new(self.puzzle.clone());
        Ok(solver.solve_quickly(board, &watch.limits().with_time(time))?.best().cloned())
    }

    fn search(
        &self,
        board: &Board,
        aim: Aim<'_>,
        watch: &Watch<'_>,
    ) -> Result<Outcome<Solution<Direction>>, Halt> {
        let goal = self.puzzle.goal_board(board.shape())?;
        require_solvable(board, &goal)?;
        let schedule = self.schedule(&goal);
        let moves = match aim {
            Aim::Shortest(wanted, log) => {
                let problem = Problem::new(board, &goal);
                Deepening::new(&problem, &schedule, wanted, watch).keeping(log).shortest()?
            }
            Aim::Quick => quick(board, &goal, &schedule, watch)?,
        };
        Ok(watch.conclude(Solution::replay(&self.puzzle, board, moves)?)?)
    }
}

enum Aim<'a> {
    Shortest(Wanted, Option<&'a ProofLog>),
    Quick,
}

impl Solver for TileSolver {
    type Puzzle = Tiles;

    fn puzzle(&self) -> &Tiles {
        &self.puzzle
    }

    fn solve(&self, board: &Board, limits: &Limits) -> Answer<Solution<Direction>> {
        self.prove(board, Wanted::First, None, limits)
    }

    /// The effort is fixed, so the answer repeats while the stored tables stay the same. With a
    /// time limit, the answer improves until the time is up. Cancelling gives the best so far.
    fn solve_quickly(&self, board: &Board, limits: &Limits) -> Answer<Solution<Direction>> {
        self.search(board, Aim::Quick, &Watch::start(limits)).or_else(Halt::into_answer)
    }

    fn distance(&self, board: &Board, limits: &Limits) -> Answer<Count> {
        let outcome = self.prove(board, Wanted::Any, None, limits)?;
        Ok(outcome.map(|solution| solution.length().clone()))
    }

    fn solutions(&self, board: &Board, limits: &Limits) -> Answer<Solutions<Direction>> {
        let limits = limits.started();
        match proved_distance(self, board, &limits) {
            Ok(distance) => self.solutions_at(board, &distance, &limits),
            Err(halt) => halt.into_answer(),
        }
    }

    /// The automaton hides all solutions but the first, so each successor of a state on a shortest
    /// solution gets a search of its own, which only asks whether it is on one too.
    fn solutions_at(
        &self,
        board: &Board,
        distance: &Count,
        limits: &Limits,
    ) -> Answer<Solutions<Direction>> {
        let limits = limits.started();
        let distance = distance.saturating_u64();
        let estimate = |next: &Board, left: Option<u64>| {
            let left = left.unwrap_or(distance);
            Ok(if is_within(self, next, &left.into(), &limits)? {
                left
            } else {
                left.saturating_add(1)
            })
        };
        let found =
            every_path(&self.puzzle, board, estimate, Some(distance), &Watch::start(&limits));
        settle(found.map_err(|halt| halt.with_bound(distance)))
    }

    fn census(
        &self,
        board: &Board,
        origin: Origin,
        limits: &Limits,
    ) -> Result<Census<Board>, Error> {
        let count =
            |root: &Board, limits: &Limits| census(&self.puzzle, root, &Watch::start(limits));
        Ok(match self.goal_as_root(board, origin)? {
            Some(goal) => count(&goal, limits)?.with_dead_ends(0),
            None if origin == Origin::Start => count(board, limits)?,
            None => count(board, &limits.clone().with_max_moves(u64::MAX))?.into_dead_ends(),
        })
    }

    fn roll(&self, board: &Board, origin: Origin, limits: &Limits) -> Answer<Roll<Board>> {
        settle(match self.goal_as_root(board, origin)? {
            Some(goal) => roll_from(&self.puzzle, vec![goal], &Watch::start(limits)),
            None => plain_roll(&self.puzzle, board, origin, &Watch::start(limits)),
        })
    }
}

/// A proof log numbers the moves as [`Direction`] lists them.
impl Resumable for TileSolver {
    const RESUME: Option<Resume<Self>> =
        Some(|solver, board, wanted, log, limits| solver.prove(board, wanted, Some(log), limits));

    fn log_number(&self, _board: &Board, step: &Direction) -> Result<Option<u32>, Error> {
        Ok(Some(step.number()))
    }

    fn question(&self, start: &Board) -> String {
        let goal = self.puzzle.goal(start).map(|goal| goal.to_string());
        format!("{} {start} to {}", start.shape(), goal.unwrap_or_default())
    }
}

impl StartSource for TileSolver {
    fn list_starts(
        &self,
        like: &Board,
        distance: Option<u64>,
        most: u64,
        limits: &Limits,
    ) -> Answer<Listing<Board>> {
        let shape = like.shape();
        let goal = self.puzzle.goal_board(like.shape())?;
        // Korf and Schultze searched the whole 4x4 space from a corner, and found its radius to be 80.
        let is_beyond_radius = (shape.width(), shape.height()) == (4, 4)
            && [0, 3, 12, 15].contains(&goal.blank())
            && distance > Some(80);
        let reversed = Reversed(&self.puzzle);
        settle(match distance {
            _ if is_beyond_radius => Ok(Some(Vec::new())),
            None if shape.solvable_boards() > most as f64 && !shape.is_line() => Ok(None),
            _ => list_backwards(&reversed, [goal], distance, most, &Watch::start(limits)),
        })
    }

    fn draw(
        &self,
        like: &Board,
        _distance: Option<u64>,
        random: &mut Random,
        _limits: &Limits,
    ) -> Answer<Board> {
        let goal = self.puzzle.goal_board(like.shape())?;
        let mut tiles = goal.tiles().to_vec();
        random.shuffle(&mut tiles);
        let board = Board::new(like.shape(), &tiles)?;
        settle(require_solvable(&board, &goal).map(|()| board).map_err(Halt::from))
    }

    fn census_of_starts(
        &self,
        like: &Board,
        limits: &Limits,
    ) -> Result<Option<Census<Board>>, Error> {
        self.census(like, Origin::Goals, limits).map(Some)
    }

    fn solves_any_start(&self, like: &Board) -> bool {
        like.shape().cells() <= 16 && like.shape().width().max(like.shape().height()) <= 6
    }
}
