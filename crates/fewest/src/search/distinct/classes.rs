//! Counts the classes of paths by dynamic programming, with union-find at each node.
//!
//! A class at a node is a class at a predecessor and an edge from there. Two such are joined if a swap
//! ends with those edges. Earlier swaps have been accounted for at the predecessors.

use super::swaps::Swap;
use crate::outcome::Halt;
use crate::runtime::{Booking, Ticker, Watch};
use crate::search::union_find::UnionFind;
use crate::search::visited::Number;
use crate::{Error, Limit, Stopped};

/// The number of a class among those of its node.
type Class = u32;

/// Twice their sizes, since each is in a list that may have just doubled.
const BYTES_PER_EDGE: usize = 2 * (size_of::<Edge>() + size_of::<usize>());
const BYTES_PER_SWAP: usize = 2 * size_of::<(Number, Swap)>();

#[derive(Default)]
struct Node {
    classes: Class,
    incoming: Vec<usize>,
    /// Those that end here, each with the node where it begins.
    swaps: Vec<(Number, Swap)>,
    /// The class of each path that arrives: a run for each edge, by the class before the edge.
    arrivals: Vec<Class>,
}

#[derive(Clone, Copy, Default)]
struct Edge {
    from: Number,
    to: Number,
    /// Where its run of arrivals begins.
    offset: usize,
}

pub(super) struct Classes<'a> {
    nodes: Vec<Node>,
    /// By their numbers, which arrive in no order.
    edges: Vec<Option<Edge>>,
    start: Number,
    bytes: usize,
    booking: Booking,
    ticker: Ticker<'a>,
    watch: &'a Watch<'a>,
}

impl<'a> Classes<'a> {
    pub(super) fn new(nodes: usize, start: Number, watch: &'a Watch<'a>) -> Result<Self, Stopped> {
        let bytes = nodes * size_of::<Node>();
        Ok(Self {
            booking: watch.book(bytes as u64)?,
            nodes: (0..nodes).map(|_| Node::default()).collect(),
            edges: Vec::new(),
            start,
            bytes,
            ticker: Ticker::silent(watch),
            watch,
        })
    }

    /// Adds an edge from a settled node, unless it is known.
    pub(super) fn add_edge(
        &mut self,
        edge: usize,
        from: Number,
        to: Number,
    ) -> Result<(), Stopped> {
        if self.edges.len() <= edge {
            self.allocate((edge + 1 - self.edges.len()) * BYTES_PER_EDGE)?;
            self.edges.resize(edge + 1, None);
        }
        if self.edges[edge].is_none() {
            let last = self.nodes[to as usize].incoming.last();
            let offset = last.map_or(0, |&last| self.end_of_run(last));
            self.edges[edge] = Some(Edge { from, to, offset });
            self.nodes[to as usize].incoming.push(edge);
        }
        Ok(())
    }

    pub(super) fn add_swap(&mut self, from: Number, swap: Swap) -> Result<(), Stopped> {
        self.allocate(BYTES_PER_SWAP)?;
        self.nodes[swap.node as usize].swaps.push((from, swap));
        Ok(())
    }

    /// Counts the classes at a node, once all that lead to it are settled and have added their edges.
    pub(super) fn settle(&mut self, node: Number) -> Result<Class, Halt> {
        let last = self.nodes[node as usize].incoming.last();
        let paths = last.map_or(usize::from(node == self.start), |&last| self.end_of_run(last));
        if paths > Class::MAX as usize {
            return Err(self
                .watch
                .stopped(Limit::Effort)
                .because("there are too many to count")
                .into());
        }
        self.allocate(paths * size_of::<Class>())?;
        let _sets = self.watch.book(paths as u64 * size_of::<usize>() as u64)?;
        let mut sets = UnionFind::new(paths);
        let swaps = std::mem::take(&mut self.nodes[node as usize].swaps);
        self.bytes -= swaps.len() * BYTES_PER_SWAP;
        for (from, swap) in swaps {
            if !swap.paths.iter().flatten().all(|&edge| self.edge(edge).is_some()) {
                return Err(Error::internal("two entries of a node differ in their turns").into());
            }
            for class in 0..self.nodes[from as usize].classes {
                let [one, other] = swap.paths.each_ref().map(|path| self.arrival(class, path));
                sets.join(one, other);
                self.ticker.tick(0)?;
            }
        }
        let (mut arrivals, mut classes) = (Vec::with_capacity(paths), 0);
        for path in 0..paths {
            // A leader is the least of its set, so it has its class by now.
            let known = arrivals.get(sets.leader(path)).copied();
            arrivals.push(known.unwrap_or(classes));
            classes += Class::from(known.is_none());
            self.ticker.tick(0)?;
        }
        self.nodes[node as usize] = Node { classes, arrivals, ..Node::default() };
        Ok(classes)
    }

    /// The index among the arrivals at its end of a class that is extended by a path.
    fn arrival(&self, mut class: Class, path: &[usize]) -> usize {
        let mut index = 0;
        for &edge in path {
            let Edge { to, offset, .. } = self.edge(edge).unwrap_or_default();
            index = offset + class as usize;
            // Only the last node is not settled.
            class = self.nodes[to as usize].arrivals.get(index).copied().unwrap_or_default();
        }
        index
    }

    fn end_of_run(&self, edge: usize) -> usize {
        let Edge { from, offset, .. } = self.edge(edge).unwrap_or_default();
        offset.saturating_add(self.nodes[from as usize].classes as usize)
    }

    fn edge(&self, edge: usize) -> Option<Edge> {
        *self.edges.get(edge)?
    }

    fn allocate(&mut self, bytes: usize) -> Result<(), Stopped> {
        self.bytes = self.bytes.saturating_add(bytes);
        self.watch.rebook(&mut self.booking, self.bytes.next_multiple_of(1 << 14) as u64)
    }
}
