//! Names each state that a census counts. A limit on moves ends the list at that distance.

use super::dijkstra::each_position;
use super::state_graph::StateGraph;
use crate::outcome::Halt;
use crate::runtime::{Ticker, Watch};
use crate::{Error, Origin, Puzzle, Reversible};

/// States with their distances, nearest first. A dead end has none, and comes last.
pub type Roll<State> = Vec<(State, Option<u64>)>;

/// The positions that `roots` reach, by their distance from the nearest.
pub(crate) fn roll_from<P: Puzzle>(
    puzzle: &P,
    roots: Vec<P::State>,
    watch: &Watch<'_>,
) -> Result<Roll<P::State>, Halt> {
    let mut roll = Vec::new();
    let bounds = [watch.max_moves(), u64::MAX];
    each_position(puzzle, roots, bounds, 1, Ticker::new(watch), watch, |position, cost| {
        roll.push((position.clone(), Some(cost)));
        Ok(())
    })?;
    Ok(roll)
}

/// The states that `start` reaches, by their distance from `origin`.
pub(crate) fn plain_roll<P: Puzzle>(
    puzzle: &P,
    start: &P::State,
    origin: Origin,
    watch: &Watch<'_>,
) -> Result<Roll<P::State>, Halt> {
    match origin {
        Origin::Start => return roll_from(puzzle, vec![start.clone()], watch),
        Origin::Goals => {
            return Err(Error::input("a list of this puzzle's states needs a start").into());
        }
        Origin::NearestGoal => {}
    }
    roll_to_goals(&StateGraph::whole(puzzle, start, 2, watch)?, watch)
}

/// The positions that `start` reaches, by their distance to a goal, unless it reaches more than `most` states.
pub(crate) fn small_roll<P: Puzzle>(
    puzzle: &P,
    start: &P::State,
    most: u64,
    watch: &Watch<'_>,
) -> Result<Option<Roll<P::State>>, Halt> {
    let graph = StateGraph::explore(puzzle, [start.clone()], most, 2, watch)?;
    graph.map(|graph| roll_to_goals(&graph, watch)).transpose()
}

fn roll_to_goals<P: Puzzle>(
    graph: &StateGraph<'_, P>,
    watch: &Watch<'_>,
) -> Result<Roll<P::State>, Halt> {
    let solvable = graph.towards_goals(u64::MAX)?;
    let mut is_dead_end = vec![true; graph.size() as usize];
    let mut roll = Vec::with_capacity(is_dead_end.len());
    for (number, distance) in solvable {
        if distance > watch.max_moves() {
            return Ok(roll);
        }
        is_dead_end[number as usize] = false;
        roll.push((graph.state(number).clone(), Some(distance)));
    }
    let dead_ends = graph.positions().filter(|&number| is_dead_end[number as usize]);
    roll.extend(dead_ends.map(|number| (graph.state(number).clone(), None)));
    Ok(roll)
}

/// A puzzle without costs, with each move reversed. Distances from a state in it are distances to
/// that state in the puzzle.
pub(crate) struct Reversed<'a, P>(pub(crate) &'a P);

impl<P: Reversible> Puzzle for Reversed<'_, P> {
    type State = P::State;
    type Move = P::Move;

    fn successors(
        &self,
        state: &P::State,
        visit: impl FnMut(P::Move, P::State),
    ) -> Result<(), Error> {
        self.0.predecessors(state, visit)
    }

    fn is_goal(&self, _state: &P::State) -> bool {
        false
    }

    fn heap_bytes(&self, state: &P::State) -> usize {
        self.0.heap_bytes(state)
    }
}
