//! The census by cost, which is Dijkstra's search, on one thread.

use super::{FEW, Tally};
use crate::Puzzle;
use crate::outcome::Halt;
use crate::runtime::Ticker;
use crate::search::expand::add_costs;
use crate::search::frontier::Frontier;

pub(super) fn weighted_layers<P: Puzzle>(
    puzzle: &P,
    roots: Vec<P::State>,
    tally: &mut Tally<'_>,
) -> Result<Vec<P::State>, Halt> {
    let mut frontier =
        Frontier::new(roots.first().map_or(0, |root| puzzle.heap_bytes(root)), tally.watch)?;
    for root in roots {
        frontier.offer(root, None, 0, |_| 0)?;
    }
    let mut edges = Vec::new();
    let mut ticker = Ticker::silent(tally.watch);
    let mut distance = 0;
    let mut states = 0;
    let mut farthest = Vec::new();
    while let Some((cost, number)) = frontier.pop() {
        if cost > distance {
            tally.add(distance, states, None)?;
            (distance, states, farthest) = (cost, 0, Vec::new());
        }
        let state = frontier.visited.state(number).clone();
        puzzle.successors(&state, |step, next| edges.push((puzzle.cost(&state, &step), next)))?;
        ticker.tick(edges.len())?;
        for (step_cost, next) in edges.drain(..) {
            frontier.offer(next, Some(number), add_costs(cost, step_cost)?, |_| 0)?;
        }
        states += 1;
        if farthest.len() < FEW {
            farthest.push(state);
        }
    }
    tally.add(distance, states, None)?;
    Ok(farthest)
}
