//! The tile solver: decides solvability at once, and searches with the tables that pay.

use std::sync::{Arc, Mutex};

use super::ladder::Ladder;
use super::proof::{Problem, Wanted, shortest};
use super::solvable::require_solvable;
use super::{Board, Direction, Shape, Tiles};
use crate::search::{Halt, Watch, lock, settle};
use crate::{Answer, Cache, Count, Limits, Solution, Solver};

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
    ladders: Mutex<Vec<(Shape, Arc<Ladder>)>>,
}

impl TileSolver {
    /// A solver that keeps its tables in memory only.
    pub fn new(puzzle: Tiles) -> Self {
        Self { puzzle, cache: None, ladders: Mutex::default() }
    }

    /// Loads tables from `cache`, and saves new ones there.
    pub fn with_cache(self, cache: Cache) -> Self {
        Self { cache: Some(cache), ..self }
    }

    /// Loads or builds all tables for boards of this shape now, whatever the need, and returns
    /// their names. A single line, or a board of more than 25 cells, has none.
    pub fn prepare(&self, shape: Shape, limits: &Limits) -> Answer<Vec<String>> {
        let ladder = self.ladder(&self.puzzle.goal_board(shape)?);
        settle(ladder.climb_all(&Watch::start(limits)).map_err(Halt::from))
    }

    pub(super) fn ladder(&self, goal: &Board) -> Arc<Ladder> {
        let mut ladders = lock(&self.ladders);
        if let Some((_, ladder)) = ladders.iter().find(|(shape, _)| *shape == goal.shape()) {
            return Arc::clone(ladder);
        }
        let ladder = Arc::new(Ladder::new(goal, self.cache.clone()));
        ladders.push((goal.shape(), Arc::clone(&ladder)));
        ladder
    }

    fn search(
        &self,
        board: &Board,
        wanted: Wanted,
        limits: &Limits,
    ) -> Result<Vec<Direction>, Halt> {
        let goal = self.puzzle.goal_board(board.shape())?;
        require_solvable(board, &goal)?;
        shortest(&Problem::new(board, &goal), &self.ladder(&goal), wanted, &Watch::start(limits))
    }
}

impl Solver for TileSolver {
    type Puzzle = Tiles;

    fn puzzle(&self) -> &Tiles {
        &self.puzzle
    }

    fn solve(&self, board: &Board, limits: &Limits) -> Answer<Solution<Direction>> {
        Solution::searched(&self.puzzle, board, self.search(board, Wanted::First, limits))
    }

    fn distance(&self, board: &Board, limits: &Limits) -> Answer<Count> {
        let solution =
            Solution::searched(&self.puzzle, board, self.search(board, Wanted::Any, limits))?;
        Ok(solution.map(|solution| solution.length().clone()))
    }
}
