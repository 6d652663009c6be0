//! The pairs of short paths that differ only in the order of two turns.

use std::rc::Rc;

use smallvec::{SmallVec, smallvec};

use crate::outcome::Halt;
use crate::runtime::Watch;
use crate::search::visited::Number;

/// A turn, or the end of a solution.
#[derive(Clone, Copy)]
pub(super) struct Exit {
    pub(super) name: u64,
    /// The name, where it tells two edges between the same nodes apart.
    pub(super) tag: Option<u64>,
    /// The position that its last move is played in, unless that does not matter.
    pub(super) position: Option<Number>,
    pub(super) edge: usize,
    /// Where it leads. The end node has no entry.
    pub(super) node: Number,
    pub(super) entry: Option<Number>,
}

/// The graph of turns.
pub(super) trait Exits {
    fn exits(&mut self, entry: Number) -> Result<Rc<[Exit]>, Halt>;
}

/// Two or three edges.
pub(super) type Path = SmallVec<[usize; 3]>;

/// Two equivalent paths from one node.
pub(super) struct Swap {
    pub(super) paths: [Path; 2],
    /// Where both end.
    pub(super) node: Number,
}

/// Two turns in a row.
struct Pair {
    /// In ascending order.
    names: [u64; 2],
    first_edge: usize,
    second: Exit,
}

/// The swaps that begin at an entry.
pub(super) fn starting_at(
    entry: Number,
    graph: &mut dyn Exits,
    watch: &Watch<'_>,
) -> Result<Vec<Swap>, Halt> {
    let (mut pairs, mut booking) = (Vec::new(), watch.empty_booking());
    for first in graph.exits(entry)?.iter() {
        let Some(middle) = first.entry else { continue };
        for &second in graph.exits(middle)?.iter() {
            let names = [first.name.min(second.name), first.name.max(second.name)];
            pairs.push(Pair { names, first_edge: first.edge, second });
        }
        let bytes = 2 * pairs.len() * (size_of::<Pair>() + size_of::<Swap>());
        watch.rebook(&mut booking, bytes as u64)?;
    }
    let key = |pair: &Pair| (pair.names, pair.second.node, pair.first_edge, pair.second.edge);
    pairs.sort_unstable_by_key(key);
    pairs.dedup_by_key(|pair| key(pair));
    let mut swaps = Vec::new();
    for alike in pairs.chunk_by(|one, other| one.names == other.names) {
        let ends = alike.iter().map(|pair| (pair.second.node, (), pair.path()));
        join_neighbours(&Vec::from_iter(ends), &mut swaps);
        if alike.iter().any(|pair| pair.second.node != alike[0].second.node) {
            join_after_next_turn(alike, graph, &mut swaps)?;
        }
    }
    Ok(swaps)
}

impl Pair {
    fn path(&self) -> Path {
        smallvec![self.first_edge, self.second.edge]
    }
}

/// Two orders may give one position and yet two nodes, where a state remembers what moved last. They
/// then meet one turn later.
fn join_after_next_turn(
    alike: &[Pair],
    graph: &mut dyn Exits,
    swaps: &mut Vec<Swap>,
) -> Result<(), Halt> {
    let mut ends = Vec::new();
    // Those with one node are joined already.
    for pair in alike.chunk_by(|one, other| one.second.node == other.second.node).map(|it| &it[0]) {
        let Some(entry) = pair.second.entry else { continue };
        for third in graph.exits(entry)?.iter() {
            let path = smallvec![pair.first_edge, pair.second.edge, third.edge];
            ends.push((third.node, (third.position, third.tag), path));
        }
    }
    ends.sort_unstable();
    ends.dedup();
    join_neighbours(&ends, swaps);
    Ok(())
}

/// Joins the paths of a sorted list that agree in their node and their key.
fn join_neighbours<Key: PartialEq>(ends: &[(Number, Key, Path)], swaps: &mut Vec<Swap>) {
    for (one, other) in ends.iter().zip(ends.iter().skip(1)) {
        if one.0 == other.0 && one.1 == other.1 {
            swaps.push(Swap { paths: [one.2.clone(), other.2.clone()], node: one.0 });
        }
    }
}
