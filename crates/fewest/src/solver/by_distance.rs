//! Questions that any solver can answer by asking itself for distances.

use super::{MoveOf, Solver, StateOf};
use crate::outcome::{Halt, settle};
use crate::runtime::Watch;
use crate::search::{long_walk, wander_forwards};
use crate::{Answer, Count, Limit, Limits, Outcome, Puzzle, Random};

pub(crate) fn draw_by_walking<S: Solver + ?Sized>(
    solver: &S,
    like: &StateOf<S>,
    random: &mut Random,
    limits: &Limits,
) -> Answer<StateOf<S>> {
    match wander_forwards(
        solver.puzzle(),
        like.clone(),
        long_walk(random),
        random,
        &Watch::start(limits),
    ) {
        Ok(state) => Ok(solver.distance(&state, limits)?.map(|_| state)),
        halted => settle(halted),
    }
}

/// Whether a state is within `bound` of a goal.
pub(crate) fn is_within<S: Solver + ?Sized>(
    solver: &S,
    state: &StateOf<S>,
    bound: &Count,
    limits: &Limits,
) -> Result<bool, Halt> {
    match solver.distance(state, &limits.clone().with_max_moves(bound.saturating_u64()))? {
        Outcome::Unsolvable(_) => Ok(false),
        Outcome::Stopped(stopped) if stopped.reason() == Limit::Moves => Ok(false),
        Outcome::Unproved { best, .. } if best <= *bound => Ok(true),
        outcome => Ok(outcome.proved()? <= *bound),
    }
}

pub(crate) fn first_moves_by_distance<S: Solver + ?Sized>(
    solver: &S,
    start: &StateOf<S>,
    limits: &Limits,
) -> Result<Vec<MoveOf<S>>, Halt> {
    let (puzzle, distance) = (solver.puzzle(), solver.distance(start, limits)?.proved()?);
    let (mut edges, mut first) = (Vec::new(), Vec::new());
    if !puzzle.is_goal(start) {
        puzzle.successors(start, |step, next| {
            edges.push((Count::from(puzzle.cost(start, &step)), step, next))
        })?;
    }
    for (cost, step, next) in edges.into_iter().filter(|(cost, ..)| *cost <= distance) {
        if is_within(solver, &next, &distance.saturating_sub(&cost), limits)
            .map_err(|halt| halt.with_bound(distance.clone()))?
        {
            first.push(step);
        }
    }
    Ok(first)
}
