//! The trait that the verbs stand on, and its implementation for any puzzle.

use super::census::hashed_census;
use super::{Watch, a_star, breadth_first};
use crate::{Answer, Census, Count, Error, Limits, Puzzle, Solution};

/// The state type of a solver's puzzle.
pub type StateOf<S> = <<S as Solver>::Puzzle as Puzzle>::State;
/// The move type of a solver's puzzle.
pub type MoveOf<S> = <<S as Solver>::Puzzle as Puzzle>::Move;

/// Answers questions about one puzzle. It keeps its tables from one start to the next, and many
/// threads may use it at once.
pub trait Solver: Sync {
    /// The rules that it solves.
    type Puzzle: Puzzle;

    /// The rules that it solves.
    fn puzzle(&self) -> &Self::Puzzle;

    /// A shortest solution, or the proof that there is none.
    fn solve(&self, start: &StateOf<Self>, limits: &Limits) -> Answer<Solution<MoveOf<Self>>>;

    /// The length of a shortest solution, or its cost where moves have costs.
    ///
    /// To ask whether a start is within some distance, set [`Limits::with_max_moves`].
    fn distance(&self, start: &StateOf<Self>, limits: &Limits) -> Answer<Count> {
        Ok(self.solve(start, limits)?.map(|solution| solution.distance().clone()))
    }

    /// Counts the states that can be reached from `start`, by distance. The goal plays no part.
    ///
    /// A limit on moves ends it after that layer.
    fn census(
        &self,
        start: &StateOf<Self>,
        limits: &Limits,
    ) -> Result<Census<StateOf<Self>>, Error> {
        hashed_census(self.puzzle(), vec![start.clone()], &Watch::start(limits))
    }

    /// Counts the states by their distance to the nearest goal. Only a PSVN puzzle can, by the
    /// backward rules that the language defines.
    fn census_from_goals(&self, _limits: &Limits) -> Result<Census<StateOf<Self>>, Error> {
        Err(Error::input("a census of this puzzle needs a start"))
    }
}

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
