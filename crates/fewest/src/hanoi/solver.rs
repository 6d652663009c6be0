//! The Hanoi solver: a closed form where one is proved, and search elsewhere.

use super::plan::Plan;
use super::{DiscMove, Hanoi, Towers, Variant, three_pegs};
use crate::search::{Halt, Watch, breadth_first_moves, settle};
use crate::{Answer, Limits, Solution, Solver};

/// Solves the Tower of Hanoi. Solutions that come from a closed form take no memory, and can be
/// entered at any move.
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

    fn shortest(&self, start: &Towers, watch: &Watch<'_>) -> Result<Solution<DiscMove>, Halt> {
        let (goal, variant) = (self.puzzle.goal_for(start)?, self.puzzle.variant);
        if start.pegs() == 3 && variant == Variant::Classic {
            let routes = three_pegs::routes(&start.places(), &goal.places()).into_iter();
            let solutions = routes
                .map(|transfers| Plan { variant, start: start.clone(), transfers }.into_solution());
            if let Some(best) = solutions.min_by_key(|solution| solution.length().clone()) {
                watch.admit(best.length())?;
                return Ok(best);
            }
        }
        Ok(Solution::replay(&self.puzzle, start, breadth_first_moves(&self.puzzle, start, watch)?)?)
    }
}

impl Solver for HanoiSolver {
    type Puzzle = Hanoi;

    fn puzzle(&self) -> &Hanoi {
        &self.puzzle
    }

    fn solve(&self, start: &Towers, limits: &Limits) -> Answer<Solution<DiscMove>> {
        settle(self.shortest(start, &Watch::start(limits)))
    }
}
