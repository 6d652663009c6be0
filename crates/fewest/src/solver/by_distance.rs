//! Questions that any solver can answer by asking itself for distances.

use super::{Solver, StateOf};
use crate::outcome::Halt;
use crate::runtime::Watch;
use crate::{Count, Limit, Limits, Outcome, Puzzle};

pub(crate) fn is_solvable<S: Solver + ?Sized>(
    solver: &S,
    state: &StateOf<S>,
    limits: &Limits,
) -> Result<bool, Halt> {
    match solver.distance(state, limits)? {
        Outcome::Unsolvable(_) => Ok(false),
        Outcome::Unproved { .. } => Ok(true),
        outcome => outcome.proved().map(|_| true),
    }
}

/// The distance of a state, for work that cannot go on without it. `limits` must be started.
pub(crate) fn proved_distance<S: Solver + ?Sized>(
    solver: &S,
    state: &StateOf<S>,
    limits: &Limits,
) -> Result<Count, Halt> {
    require_proof(solver.distance(state, limits)?, limits)
}

/// A solver may settle for an unproved answer because a limit ended its proof. That limit is then
/// the cause of the stop.
pub(crate) fn require_proof<T>(outcome: Outcome<T>, limits: &Limits) -> Result<T, Halt> {
    if let Outcome::Unproved { lower_bound, .. } = &outcome {
        Watch::start(limits)
            .poll()
            .map_err(|stopped| Halt::from(stopped).with_bound(lower_bound.clone()))?;
    }
    outcome.proved()
}

/// Whether a state is within `bound` of a goal.
pub(crate) fn is_within<S: Solver + ?Sized>(
    solver: &S,
    state: &StateOf<S>,
    bound: &Count,
    limits: &Limits,
) -> Result<bool, Halt> {
    let within = limits.clone().with_max_moves(bound.saturating_u64()).for_proofs_only();
    match solver.distance(state, &within)? {
        Outcome::Unsolvable(_) => Ok(false),
        Outcome::Stopped(stopped) if stopped.reason() == Limit::Moves => Ok(false),
        Outcome::Unproved { best, .. } if best <= *bound => Ok(true),
        outcome => Ok(require_proof(outcome, limits)? <= *bound),
    }
}

/// The moves from a start at `distance` after which the rest of that distance is enough, as `is_within`
/// tells of each successor.
pub(crate) fn first_moves_by<P: Puzzle>(
    puzzle: &P,
    start: &P::State,
    distance: &Count,
    mut is_within: impl FnMut(&P::State, &Count) -> Result<bool, Halt>,
) -> Result<Vec<P::Move>, Halt> {
    let mut edges = Vec::new();
    if !puzzle.is_goal(start) {
        puzzle.successors(start, |step, next| edges.push((step, next)))?;
    }
    let mut first = Vec::new();
    for (step, next) in edges {
        let cost = Count::from(puzzle.cost(start, &step));
        if cost <= *distance && is_within(&next, &distance.saturating_sub(&cost))? {
            first.push(step);
        }
    }
    Ok(first)
}
