//! Finds every state that lies on a shortest solution.

use std::cmp::Reverse;

use super::expand::{add_costs, expand};
use super::frontier::Frontier;
use super::visited::Number;
use crate::outcome::{Graph, Halt};
use crate::runtime::{Ticker, Watch};
use crate::{Error, Puzzle, Solutions, Unsolvable};

/// A node's list of moves, its place, and its count.
const GRAPH_BYTES_PER_STATE: u64 = 160;

/// All shortest solutions.
///
/// `estimate` must never exceed the true distance. Where it is known, it is also told how much a
/// shortest solution has left, and need only say whether the distance is more than that.
pub(crate) fn every_path<P: Puzzle>(
    puzzle: &P,
    start: &P::State,
    estimate: impl FnMut(&P::State, Option<u64>) -> Result<u64, Halt>,
    known_distance: Option<u64>,
    watch: &Watch<'_>,
) -> Result<Solutions<P::Move>, Halt> {
    every_path_renamed(puzzle, start, estimate, known_distance, watch, |_, step| Ok(step))
}

/// [`every_path`], with each move renamed by `rename`.
pub(crate) fn every_path_renamed<P: Puzzle, Move: Clone + 'static>(
    puzzle: &P,
    start: &P::State,
    estimate: impl FnMut(&P::State, Option<u64>) -> Result<u64, Halt>,
    known_distance: Option<u64>,
    watch: &Watch<'_>,
    rename: impl Fn(&P::State, P::Move) -> Result<Move, Error>,
) -> Result<Solutions<Move>, Halt> {
    let (frontier, mut expanded, distance) =
        explore(puzzle, start, estimate, known_distance, watch)?;
    let visited = &frontier.visited;
    let mut booking = watch.book((visited.len() * size_of::<usize>()) as u64)?;
    let (mut graph, mut places): (Graph<Move>, _) = (Vec::new(), vec![usize::MAX; visited.len()]);
    let mut edges = Vec::new();
    let mut ticker = Ticker::silent(watch);
    // Farthest first, so that a state's successors are settled before it is.
    expanded.sort_by_key(|&(cost, _)| Reverse(cost));
    for (cost, number) in
        expanded.into_iter().filter(|&(cost, number)| visited[number].cost == cost)
    {
        let state = visited.state(number);
        let mut onward = Vec::new();
        let is_goal = puzzle.is_goal(state);
        if !is_goal {
            expand(puzzle, state, &mut edges, &mut ticker)?;
        }
        for (step, next) in edges.drain(..) {
            let is_tight = |&next: &Number| {
                visited[next].cost.checked_sub(cost) == Some(puzzle.cost(state, &step))
            };
            if let Some(place) = visited
                .find(&next)
                .filter(is_tight)
                .map(|next| places[next as usize])
                .filter(|&place| place != usize::MAX)
            {
                onward.push((rename(state, step)?, place));
            }
        }
        if (is_goal && cost == distance) || !onward.is_empty() {
            places[number as usize] = graph.len();
            graph.push(onward);
            watch.rebook(
                &mut booking,
                size_of_val(&places[..]) as u64 + graph.len() as u64 * GRAPH_BYTES_PER_STATE,
            )?;
        }
    }
    Ok(Solutions::from_graph(graph, puzzle.has_costs().then_some(distance)))
}

/// The frontier, each expanded state with its cost at the time, and the distance.
type Explored<'a, State> = (Frontier<'a, State>, Vec<(u64, Number)>, u64);

/// A* that goes on until everything as cheap as the first goal has been expanded.
fn explore<'a, P: Puzzle>(
    puzzle: &P,
    start: &P::State,
    mut estimate: impl FnMut(&P::State, Option<u64>) -> Result<u64, Halt>,
    mut distance: Option<u64>,
    watch: &'a Watch<'a>,
) -> Result<Explored<'a, P::State>, Halt> {
    let mut frontier =
        Frontier::new(puzzle.heap_bytes(start) + 3 * size_of::<(u64, Number)>(), watch)?;
    frontier.offer(start.clone(), None, 0, |_| 0)?;
    let mut expanded = Vec::new();
    let mut edges = Vec::new();
    let mut ticker = Ticker::new(watch);
    while let Some((priority, number)) =
        frontier.pop().filter(|&(priority, _)| distance.is_none_or(|distance| priority <= distance))
    {
        watch.prove(priority)?;
        let state = frontier.visited.state(number).clone();
        let cost = frontier.visited[number].cost;
        expanded.push((cost, number));
        if puzzle.is_goal(&state) {
            distance = Some(cost);
            continue;
        }
        expand(puzzle, &state, &mut edges, &mut ticker)?;
        for (step, next) in edges.drain(..) {
            let reached = add_costs(cost, puzzle.cost(&state, &step))?;
            if reached == cost {
                return Err(zero_cost().into());
            }
            if frontier
                .visited
                .find(&next)
                .is_none_or(|known| frontier.visited[known].cost > reached)
            {
                let rest =
                    estimate(&next, distance.map(|distance| distance.saturating_sub(reached)))?;
                if distance.is_none_or(|distance| reached.saturating_add(rest) <= distance) {
                    frontier.offer(next, Some(number), reached, |_| rest)?;
                }
            }
        }
    }
    Ok((frontier, expanded, distance.ok_or_else(Unsolvable::exhausted)?))
}

pub(crate) fn zero_cost() -> Error {
    Error::input(
        "solutions cannot be counted or listed where a move costs 0, because there may be endlessly many",
    )
}
