//! All shortest solutions by A*, traced back from the goals.
//!
//! Which solution A* meets first depends on its estimates, and the set of all of them does not. Once
//! every state as promising as the answer is expanded, each state on a shortest solution has its true
//! depth. Going backwards then visits only those states, where [`every_path`](super::every_path) must
//! expand everything a second time.

use foldhash::fast::FixedState;
use hashbrown::HashMap;

use super::a_star::AStar;
use super::expand::expand;
use super::route_graph::RouteGraph;
use crate::outcome::Halt;
use crate::runtime::{Ticker, Watch};
use crate::{Reversible, Solutions};

/// A state's place in the queue and in the map, each of which may have just grown.
const BYTES_PER_TRACED_STATE: usize = 56;

/// All shortest solutions of a puzzle without costs, or none if no goal is met within `most_nodes`.
pub(crate) fn traced_paths<P: Reversible>(
    puzzle: &P,
    start: &P::State,
    most_nodes: u64,
    watch: &Watch<'_>,
) -> Result<Option<Solutions<P::Move>>, Halt> {
    debug_assert!(!puzzle.has_costs());
    let mut search = AStar::new(puzzle, start, watch)?;
    let Some(goal) = search.first_goal(most_nodes)? else { return Ok(None) };
    let distance = search.frontier.visited[goal].cost;
    watch.require_consistent(&distance.into())?;
    let mut queue = search.other_goals(distance)?;
    queue.push(goal);
    let visited = &search.frontier.visited;
    // A state's place in the queue is also its place in the graph.
    let mut places: HashMap<_, _, FixedState> = queue.iter().copied().zip(0..).collect();
    let mut graph = RouteGraph::new(watch)?;
    let mut booking = watch.book(0)?;
    let mut ticker = Ticker::silent(watch);
    let mut edges = Vec::new();
    let mut onward = Vec::new();
    let mut place = 0;
    while let Some(&number) = queue.get(place) {
        let state = visited.state(number);
        let depth = visited[number].cost;
        let at_depth = |state: &P::State, depth| {
            visited.find(state).filter(|&other| Some(visited[other].cost) == depth)
        };
        expand(puzzle, state, &mut edges, &mut ticker)?;
        onward.extend(edges.drain(..).filter_map(|(step, next)| {
            Some((step, *places.get(&at_depth(&next, Some(depth + 1))?)?))
        }));
        place = graph.push(&mut onward)? + 1;
        puzzle.predecessors(state, |_, earlier| {
            if let Some(earlier) = at_depth(&earlier, depth.checked_sub(1)) {
                places.entry(earlier).or_insert_with(|| {
                    queue.push(earlier);
                    queue.len() - 1
                });
            }
        })?;
        watch.rebook(&mut booking, (queue.len() * BYTES_PER_TRACED_STATE) as u64)?;
    }
    drop(search);
    graph.into_solutions(None).map(Some)
}
