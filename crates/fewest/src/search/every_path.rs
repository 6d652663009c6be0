//! Finds every state that lies on a shortest solution.

use std::cmp::Reverse;

use super::a_star::AStar;
use super::expand::expand;
use super::frontier::Frontier;
use super::route_graph::RouteGraph;
use super::visited::Number;
use crate::outcome::Halt;
use crate::runtime::{Ticker, Watch};
use crate::{Argument, Error, Hint, Puzzle, Solutions, Unsolvable};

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
pub(crate) fn every_path_renamed<P: Puzzle, Move: Clone + Send + Sync + 'static>(
    puzzle: &P,
    start: &P::State,
    estimate: impl FnMut(&P::State, Option<u64>) -> Result<u64, Halt>,
    known_distance: Option<u64>,
    watch: &Watch<'_>,
    rename: impl Fn(&P::State, P::Move) -> Result<Move, Error>,
) -> Result<Solutions<Move>, Halt> {
    let (frontier, distance) = explore(puzzle, start, estimate, known_distance, watch)?;
    let visited = &frontier.visited;
    let _lists = watch.book((visited.len() * size_of::<(Option<usize>, u64, Number)>()) as u64)?;
    let mut indexes = vec![None; visited.len()];
    let mut graph = RouteGraph::new(watch)?;
    let mut edges = Vec::new();
    let mut onward = Vec::new();
    let mut ticker = Ticker::silent(watch);
    // Farthest first, so that a state's successors are settled before it is.
    let mut expanded =
        Vec::from_iter((0..visited.len() as Number).map(|one| (visited[one].cost, one)));
    expanded.retain(|&(_, number)| visited[number].expanded);
    expanded.sort_unstable_by_key(farthest_first);
    for (cost, number) in expanded {
        let state = visited.state(number);
        let is_goal = puzzle.is_goal(state);
        if !is_goal {
            expand(puzzle, state, &mut edges, &mut ticker)?;
        }
        for (step, next) in edges.drain(..) {
            let is_tight = |&next: &Number| {
                visited[next].cost.checked_sub(cost) == Some(puzzle.cost(state, &step))
            };
            if let Some(index) =
                visited.find(&next).filter(is_tight).and_then(|next| indexes[next as usize])
            {
                onward.push((rename(state, step)?, index));
            }
        }
        if (is_goal && cost == distance) || !onward.is_empty() {
            indexes[number as usize] = Some(graph.push(&mut onward)?);
        }
    }
    if indexes[0].is_none() {
        return Err(Error::internal("no solution has the distance that was proved").into());
    }
    drop(frontier);
    graph.into_solutions(puzzle.has_costs().then_some(distance))
}

/// A* that goes on until everything as cheap as the first goal has been expanded, and queues nothing
/// dearer. Also returns the distance. The start is the frontier's first state.
fn explore<'a, P: Puzzle>(
    puzzle: &'a P,
    start: &P::State,
    mut estimate: impl FnMut(&P::State, Option<u64>) -> Result<u64, Halt>,
    mut distance: Option<u64>,
    watch: &'a Watch<'a>,
) -> Result<(Frontier<'a, P::State>, u64), Halt> {
    watch.prove(distance.unwrap_or(0))?;
    let rest = distance.map_or_else(|| estimate(start, None), Ok)?;
    let mut search = AStar::new(puzzle, start, rest, watch)?;
    loop {
        let bound = distance.unwrap_or(u64::MAX);
        let goal = search.next_goal_by(bound, u64::MAX, |frontier, next, parent, cost| {
            let visited = &frontier.visited;
            if cost == visited[parent].cost {
                return Err(zero_cost().into());
            }
            if visited.find(&next).is_none_or(|known| visited[known].cost > cost) {
                let rest = estimate(&next, distance.map(|all| all.saturating_sub(cost)))?;
                if cost.saturating_add(rest) <= bound {
                    frontier.offer(next, Some(parent), cost, |_| rest)?;
                }
            }
            Ok(())
        })?;
        let Some(goal) = goal else { break };
        let cost = search.frontier.visited[goal].cost;
        watch.require_consistent(&cost.into())?;
        distance = Some(cost);
    }
    Ok((search.frontier, distance.ok_or_else(Unsolvable::exhausted)?))
}

pub(crate) fn zero_cost() -> Error {
    Error::input(
        "solutions cannot be counted or listed where a move costs 0, because there may be endlessly many",
    )
    .with_hint(Hint::new("{} with {} counts those that really differ", [Argument::Count, Argument::Distinct]))
}

/// With a closure for its key, the sort would be compiled again for each puzzle.
fn farthest_first(&(cost, _): &(u64, Number)) -> Reverse<u64> {
    Reverse(cost)
}
