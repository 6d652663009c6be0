//! The census by cost, which is Dijkstra's search, on one thread. A position counts at the least
//! cost of any state that has it.

use super::{FEW, Tally};
use crate::Puzzle;
use crate::outcome::Halt;
use crate::runtime::Ticker;
use crate::search::expand::add_costs;
use crate::search::frontier::Frontier;
use crate::search::visited::Visited;

pub(super) fn weighted_layers<P: Puzzle>(
    puzzle: &P,
    roots: Vec<P::State>,
    tally: &mut Tally<'_>,
) -> Result<Vec<P::State>, Halt> {
    let heap_bytes = roots.first().map_or(0, |root| puzzle.heap_bytes(root));
    let mut frontier = Frontier::new(heap_bytes, tally.watch)?;
    let mut counted = Visited::new(heap_bytes, tally.watch)?;
    for root in roots {
        frontier.offer(root, None, 0, |_| 0)?;
    }
    let mut edges = Vec::new();
    let mut ticker = Ticker::silent(tally.watch);
    let mut distance = 0;
    let mut states = 0;
    let mut farthest = Vec::new();
    while let Some((cost, number)) = frontier.pop() {
        let state = frontier.visited.state(number).clone();
        let position = puzzle.position(&state);
        let is_new = match &position {
            Some(position) => counted.insert(position.clone(), ())?.1,
            None => true,
        };
        if is_new && cost > distance {
            tally.add(distance, states, None)?;
            (distance, states, farthest) = (cost, 0, Vec::new());
        }
        puzzle.successors(&state, |step, next| edges.push((puzzle.cost(&state, &step), next)))?;
        ticker.tick(edges.len())?;
        for (step_cost, next) in edges.drain(..) {
            frontier.offer(next, Some(number), add_costs(cost, step_cost)?, |_| 0)?;
        }
        states += u64::from(is_new);
        if is_new && farthest.len() < FEW {
            farthest.push(position.unwrap_or(state));
        }
    }
    tally.add(distance, states, None)?;
    Ok(farthest)
}
