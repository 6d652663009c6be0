//! The solvers for puzzles that have none of their own.

use super::Solver;
use crate::search::{a_star, breadth_first};
use crate::{Answer, Limits, Puzzle, Solution};

/// The solver for any [`Puzzle`]: A* where there are costs or estimates, and otherwise
/// breadth-first search, which gives the first shortest solution in move order.
#[derive(Clone, Debug)]
pub struct Search<P>(P);

impl<P: Puzzle> Search<P> {
    /// A solver for `puzzle`.
    pub fn new(puzzle: P) -> Self {
        Self(puzzle)
    }
}

impl<P: Puzzle> Solver for Search<P> {
    type Puzzle = P;

    fn puzzle(&self) -> &P {
        &self.0
    }

    fn solve(&self, start: &P::State, limits: &Limits) -> Answer<Solution<P::Move>> {
        if self.0.has_costs() || self.0.estimate(start) > 0 {
            a_star(&self.0, start, limits)
        } else {
            breadth_first(&self.0, start, limits)
        }
    }
}
