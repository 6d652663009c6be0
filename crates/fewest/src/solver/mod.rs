//! The trait that the verbs stand on, and its implementations for any puzzle.

mod by_distance;
mod distinct;
mod early_solution;
mod generic;
mod resumable;
mod start_source;

pub use generic::{BothEnds, Search};
pub use start_source::StartSource;

pub(crate) use by_distance::{
    first_moves_by, is_solvable, is_within, proved_distance, require_proof,
};
pub(crate) use distinct::distinct_count_by;
pub(crate) use early_solution::with_early_solution;
pub(crate) use resumable::{Resumable, Resume};

use crate::outcome::settle;
use crate::runtime::Watch;
use crate::search::census::plain_census;
use crate::search::every_path;
use crate::search::roll::plain_roll;
use crate::{Answer, Census, Count, Error, Limits, Origin, Puzzle, Roll, Solution, Solutions};

/// The state type of a solver's puzzle.
pub type StateOf<S> = <<S as Solver>::Puzzle as Puzzle>::State;
/// The move type of a solver's puzzle.
pub type MoveOf<S> = <<S as Solver>::Puzzle as Puzzle>::Move;

/// Answers questions about one puzzle. It keeps its tables from one start to the next, and many
/// threads may use it at once.
///
/// A solver of your own needs only [`puzzle`](Self::puzzle) and [`solve`](Self::solve). It keeps to the
/// limits with a [`Watch`], passes its moves through [`Solution::replay`], and ends with [`Watch::conclude`].
pub trait Solver: Sync {
    /// The rules that it solves.
    type Puzzle: Puzzle;

    /// The rules that it solves.
    fn puzzle(&self) -> &Self::Puzzle;

    /// A shortest solution, or the proof that there is none. After a stop, the built-in solvers give
    /// the best solution that they know as [`Stopped::best`](crate::Stopped::best).
    fn solve(&self, start: &StateOf<Self>, limits: &Limits) -> Answer<Solution<MoveOf<Self>>>;

    /// A short solution soon: [`Outcome::Unproved`](crate::Outcome) with a proved lower bound,
    /// unless the two meet. By default it is [`solve`](Self::solve).
    #[doc(alias("suboptimal", "satisficing"))]
    fn solve_quickly(
        &self,
        start: &StateOf<Self>,
        limits: &Limits,
    ) -> Answer<Solution<MoveOf<Self>>> {
        self.solve(start, limits)
    }

    /// The length of a shortest solution, or its cost where moves have costs.
    ///
    /// To ask whether a start is within some distance, set [`Limits::with_max_moves`].
    fn distance(&self, start: &StateOf<Self>, limits: &Limits) -> Answer<Count> {
        Ok(self.solve(start, limits)?.map(|solution| solution.distance().clone()))
    }

    /// All shortest solutions. Fails where a move costs 0.
    fn solutions(&self, start: &StateOf<Self>, limits: &Limits) -> Answer<Solutions<MoveOf<Self>>> {
        let puzzle = self.puzzle();
        settle(every_path(
            puzzle,
            start,
            |state, _| Ok(puzzle.estimate(state)),
            None,
            &Watch::start(limits),
        ))
    }

    /// [`solutions`](Self::solutions) for a start whose `distance` is already proved, which a solver
    /// need not prove again. A stop has that distance as its lower bound.
    fn solutions_at(
        &self,
        start: &StateOf<Self>,
        distance: &Count,
        limits: &Limits,
    ) -> Answer<Solutions<MoveOf<Self>>> {
        settle(
            self.solutions(start, limits)?
                .proved()
                .map_err(|halt| halt.with_bound(distance.clone())),
        )
    }

    /// How many shortest solutions really differ. They count as one if they differ only in the order of
    /// moves that commute, in moves that cost 0, or by renaming like parts. The manual's page on the
    /// commands has the exact definition. Only the built-in solvers know of like parts.
    ///
    /// ```
    /// use fewest::jugs::{JugSolver, Jugs, Target};
    /// use fewest::{Limits, Solver};
    ///
    /// let solver = JugSolver::new(Jugs::new(&[3, 5], Target::Total(8))?);
    /// let (start, limits) = (solver.puzzle().usual_start(), Limits::new());
    /// assert_eq!(solver.solutions(&start, &limits)?.solved().unwrap().count(), 2);
    /// assert_eq!(solver.distinct_count(&start, &limits)?.solved().unwrap(), 1);
    /// # Ok::<(), fewest::Error>(())
    /// ```
    #[doc(alias("traces", "partial order"))]
    fn distinct_count(&self, start: &StateOf<Self>, limits: &Limits) -> Answer<Count> {
        let limits = limits.started();
        match proved_distance(self, start, &limits) {
            Ok(distance) => self.distinct_count_at(start, &distance, &limits),
            Err(halt) => halt.into_answer(),
        }
    }

    /// [`distinct_count`](Self::distinct_count) for a start whose `distance` is already proved. A stop
    /// has that distance as its lower bound.
    fn distinct_count_at(
        &self,
        start: &StateOf<Self>,
        distance: &Count,
        limits: &Limits,
    ) -> Answer<Count> {
        distinct_count_by(self, start, distance, None, limits)
    }

    /// The moves that begin a shortest solution, in move order. A goal has none.
    fn first_moves(&self, start: &StateOf<Self>, limits: &Limits) -> Answer<Vec<MoveOf<Self>>> {
        let limits = limits.started();
        match proved_distance(self, start, &limits) {
            Ok(distance) => self.first_moves_at(start, &distance, &limits),
            Err(halt) => halt.into_answer(),
        }
    }

    /// [`first_moves`](Self::first_moves) for a start whose `distance` is already proved. A stop has
    /// that distance as its lower bound.
    fn first_moves_at(
        &self,
        start: &StateOf<Self>,
        distance: &Count,
        limits: &Limits,
    ) -> Answer<Vec<MoveOf<Self>>> {
        let limits = &limits.started();
        let is_near = |next: &_, left: &_| is_within(self, next, left, limits);
        let first = first_moves_by(self.puzzle(), start, distance, is_near);
        settle(first.map_err(|halt| halt.with_bound(distance.clone())))
    }

    /// Counts the states by their distance from `origin`. A limit on moves ends it after that layer.
    ///
    /// By default [`Origin::Goals`] is an error. For [`Origin::NearestGoal`] every state and move is
    /// kept, and no layer is finished before all have been met.
    #[doc(alias = "breadth-first enumeration")]
    fn census(
        &self,
        start: &StateOf<Self>,
        origin: Origin,
        limits: &Limits,
    ) -> Result<Census<StateOf<Self>>, Error> {
        plain_census(self.puzzle(), start, origin, &Watch::start(limits))
    }

    /// Each state that [`census`](Self::census) counts, as far as the limit on moves.
    fn roll(
        &self,
        start: &StateOf<Self>,
        origin: Origin,
        limits: &Limits,
    ) -> Answer<Roll<StateOf<Self>>> {
        settle(plain_roll(self.puzzle(), start, origin, &Watch::start(limits)))
    }
}
