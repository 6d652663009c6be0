//! Type erasure: the only code of the request layer that is compiled once for each solver.
//!
//! Each method is a thin call of the solver or its puzzle. Searches and the writing of moves stay on this
//! side, so they make a few virtual calls for each start and none for each move.

mod dot;
mod play;
mod puzzle;
mod resume;
mod search;
mod solution;
mod view;

pub(super) use puzzle::{AnyPuzzle, TypedPuzzle};

use std::sync::Arc;

use super::presentation::Erasable;
use super::{Position, Route};
use crate::{MoveOf, Solution, StateOf};

/// A state with its solver. All parts of a report share one, so that a start is never copied.
struct TypedState<S: Erasable> {
    solver: Arc<S>,
    state: StateOf<S>,
}

impl<S: Erasable> TypedState<S> {
    fn puzzle(&self) -> &S::Puzzle {
        self.solver.puzzle()
    }
}

fn position<S: Erasable>(solver: &Arc<S>, state: StateOf<S>) -> Position {
    Position(Arc::new(TypedState { solver: Arc::clone(solver), state }))
}

/// A start with a solution that is known already.
pub(super) fn solved_start<S: Erasable>(
    solver: &Arc<S>,
    state: StateOf<S>,
    solution: Solution<MoveOf<S>>,
) -> (Position, Route) {
    let start = Arc::new(TypedState { solver: Arc::clone(solver), state });
    (Position(start.clone()), start.route(solution))
}
