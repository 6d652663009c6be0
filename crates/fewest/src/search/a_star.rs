//! A*, which is Dijkstra's search where a puzzle has no estimate.

use super::expand::{add_costs, expand, moves_along};
use super::frontier::Frontier;
use crate::outcome::Halt;
use crate::runtime::{Ticker, Watch};
use crate::{Answer, Limit, Limits, Puzzle, Solution, Unsolvable};

/// Finds a solution of least cost, guided by [`Puzzle::estimate`].
///
/// Costs may be zero. The estimate must never exceed the true distance, but need not be
/// consistent: a state is expanded again when a cheaper way to it turns up.
pub fn a_star<P: Puzzle>(
    puzzle: &P,
    start: &P::State,
    limits: &Limits,
) -> Answer<Solution<P::Move>> {
    Solution::searched(puzzle, start, a_star_moves(puzzle, start, &Watch::start(limits)))
}

pub(crate) fn a_star_moves<P: Puzzle>(
    puzzle: &P,
    start: &P::State,
    watch: &Watch<'_>,
) -> Result<Vec<P::Move>, Halt> {
    Ok(a_star_within(puzzle, start, u64::MAX, watch)?
        .ok_or_else(|| watch.stopped(Limit::Effort))?)
}

/// Gives up, with no moves, after expanding `most_nodes`.
pub(crate) fn a_star_within<P: Puzzle>(
    puzzle: &P,
    start: &P::State,
    most_nodes: u64,
    watch: &Watch<'_>,
) -> Result<Option<Vec<P::Move>>, Halt> {
    let mut frontier = Frontier::new(puzzle.heap_bytes(start), watch)?;
    frontier.offer(start.clone(), None, 0, |state| puzzle.estimate(state))?;
    let mut edges = Vec::new();
    let mut ticker = Ticker::new(watch);
    for _ in 0..=most_nodes {
        let (priority, number) = frontier.pop().ok_or_else(Unsolvable::exhausted)?;
        watch.prove(priority)?;
        let state = frontier.visited.state(number).clone();
        let cost = frontier.visited[number].cost;
        if puzzle.is_goal(&state) {
            let mut chain = frontier.ancestry(number);
            chain.reverse();
            return Ok(Some(moves_along(puzzle, &chain)?));
        }
        expand(puzzle, &state, &mut edges, &mut ticker)?;
        for (step, next) in edges.drain(..) {
            let cost = add_costs(cost, puzzle.cost(&state, &step))?;
            frontier.offer(next, Some(number), cost, |state| puzzle.estimate(state))?;
        }
    }
    Ok(None)
}
