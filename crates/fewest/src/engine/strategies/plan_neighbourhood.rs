//! Plan neighbourhood graph search (Nakhost and Müller 2010), which shortens a plan.
//!
//! A breadth-first search grows a graph around all states of the plan at once, and Dijkstra's search
//! finds the cheapest way through it. Even the plan's own states are enough to cut its loops.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Plan;
use super::forward::Forward;
use super::ranking::{Allowance, SearchResult};
use super::registry::{NodeInfo, StateId, StateRegistry};
use super::space::{SearchSpace, Successors};
use crate::outcome::Halt;
use crate::runtime::{Booking, Ticker, Watch};

/// For an edge in a list that may have just doubled, and for an entry in Dijkstra's queue.
const BYTES_PER_EDGE: usize = 48;
const UNREACHED: u64 = u64::MAX;

/// The cheapest plan in the neighbourhood, unless the work is too little even for the plan's own states.
pub(crate) fn search(
    forward: &Forward<'_>,
    start: &[u64],
    plan: &[usize],
    allowance: Allowance,
    watch: &Watch<'_>,
) -> Result<SearchResult, Halt> {
    let mut graph = Graph::of_plan(forward, start, plan, watch)?;
    let work = plan.len() as u64 + graph.grow(forward, allowance, watch)?;
    let is_exhaustive = graph.expanded() == graph.states.len();
    Ok(SearchResult { plan: graph.cheapest_plan(forward, start, watch)?, work, is_exhaustive })
}

/// Its states are expanded in the order of their numbers, and the start is the first.
struct Graph {
    states: StateRegistry,
    /// The end and the weight of each move.
    edges: Vec<(StateId, u64)>,
    /// Where the edges of each expanded state begin, and then their number.
    firsts: Vec<usize>,
    booking: Booking,
}

impl Graph {
    fn of_plan(
        forward: &Forward<'_>,
        start: &[u64],
        plan: &[usize],
        watch: &Watch<'_>,
    ) -> Result<Self, Halt> {
        let mut states = StateRegistry::new(start.len(), watch)?;
        let (mut state, mut other) = (start.to_vec(), start.to_vec());
        for rule in [None].into_iter().chain(plan.iter().map(Some)) {
            if let Some(&rule) = rule {
                watch.poll()?;
                forward.generator().play(rule, &state, &mut other);
                state.copy_from_slice(&other);
            }
            forward.canonicalise(&mut other);
            states.add_root(&other, watch)?;
        }
        Ok(Self { states, edges: Vec::new(), firsts: vec![0], booking: watch.book(0)? })
    }

    fn expanded(&self) -> usize {
        self.firsts.len() - 1
    }

    /// Returns the work that it has done.
    fn grow(
        &mut self,
        forward: &Forward<'_>,
        allowance: Allowance,
        watch: &Watch<'_>,
    ) -> Result<u64, Halt> {
        let words = forward.generator().words();
        let (mut successors, mut scratch) = (Successors::default(), vec![0; 2 * words]);
        let (mut work, mut ticker) = (0, Ticker::new(watch));
        while work < allowance.work && self.expanded() < self.states.len() {
            let parent = self.expanded() as StateId;
            successors.clear();
            forward.neighbours(
                self.states.state(parent),
                &mut scratch,
                |operator, weight, next| {
                    self.states.prefetch_slot(successors.push(
                        forward,
                        (parent, operator),
                        weight,
                        next,
                    ));
                },
            );
            let Successors { list, states } = &successors;
            self.states.reserve(list.len(), watch)?;
            let bytes = (self.edges.len() + list.len()).next_power_of_two() * BYTES_PER_EDGE;
            watch.rebook(&mut self.booking, bytes as u64)?;
            for (successor, next) in list.iter().zip(states.chunks(words)) {
                let node = NodeInfo { cost: UNREACHED, parent, mark: 0 };
                let (Ok(id) | Err(id)) = self.states.improve(next, successor.hash, node);
                self.edges.push((id, successor.cost));
            }
            self.firsts.push(self.edges.len());
            work += allowance.work_of(list.len());
            ticker.tick(allowance.work_of(list.len()) as usize)?;
            forward.is_slow().then(|| watch.poll()).transpose()?;
        }
        Ok(work)
    }

    fn cheapest_plan(
        mut self,
        forward: &Forward<'_>,
        start: &[u64],
        watch: &Watch<'_>,
    ) -> Result<Option<Plan>, Halt> {
        for id in 1..self.states.len() as StateId {
            self.states.set_node(id, NodeInfo { cost: UNREACHED, parent: id, mark: 0 });
        }
        let (mut open, mut ticker) = (BinaryHeap::from([Reverse((0, 0))]), Ticker::silent(watch));
        while let Some(Reverse((cost, id))) = open.pop() {
            if cost > self.states.node(id).cost {
                continue;
            }
            if forward.is_goal(self.states.state(id)) {
                return Ok(Some(forward.follow(start, &self.states.path_to(id))?));
            }
            let ends = self.firsts.get(id as usize..id as usize + 2);
            let edges = ends.map_or(&[][..], |ends| &self.edges[ends[0]..ends[1]]);
            for &(next, weight) in edges {
                let cost = cost.saturating_add(weight);
                if cost < self.states.node(next).cost {
                    self.states.set_node(next, NodeInfo { cost, parent: id, mark: 0 });
                    // Most states are on the rim, and lead nowhere.
                    if (next as usize) < self.expanded() || forward.is_goal(self.states.state(next))
                    {
                        open.push(Reverse((cost, next)));
                    }
                }
            }
            ticker.tick(edges.len())?;
        }
        Ok(None)
    }
}
