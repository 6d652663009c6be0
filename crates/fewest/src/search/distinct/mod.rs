//! Counts the shortest solutions that really differ: the classes of paths under partial commutation
//! (Mazurkiewicz traces, with an independence that depends on the state).
//!
//! A *node* is a set of states that free moves join both ways, up to renaming like parts. A *turn* is
//! any free moves and then one that costs, whose name it has. A solution is a path of turns from node to
//! node, and last an edge to one end node. Two paths are equivalent if they differ in two adjacent
//! turns that have the same two names, in either order, and that lead to one node, or to one position
//! from which the next turn is the same.
//!
//! | File | Job |
//! |---|---|
//! | `subgraph` | finds the states on shortest solutions, and their nodes |
//! | `digraph` | reachability and strongly connected components |
//! | `turns` | plays the turns from a state |
//! | `swaps` | finds the short paths that are equivalent |
//! | `classes` | counts the classes, node by node |

mod classes;
mod digraph;
mod subgraph;
mod swaps;
mod turns;

pub(crate) use subgraph::Subgraph;

use classes::Classes;
use swaps::Exits;
use turns::Turns;

use crate::outcome::Halt;
use crate::runtime::Watch;
use crate::{Count, Error, Puzzle};

/// Gives one state for all that differ only by renaming like parts.
pub(crate) type Canonical<'a, State> = dyn Fn(&State) -> State + 'a;

/// Gives a number for a legal move. It is the same wherever the move has the same name.
pub(crate) type Namer<'a, P> =
    dyn FnMut(&<P as Puzzle>::State, <P as Puzzle>::Move) -> Result<u64, Error> + 'a;

/// The number of classes of the solutions through `subgraph`.
pub(crate) fn count_distinct<P: Puzzle>(
    subgraph: &Subgraph<'_, P>,
    name: &mut Namer<'_, P>,
    watch: &Watch<'_>,
) -> Result<Count, Halt> {
    let mut turns = Turns::new(subgraph, name, watch)?;
    let mut classes = Classes::new(subgraph.nodes(), subgraph.start_node(), watch)?;
    for node in subgraph.nodes_by_cost() {
        // Only a free move leads to a node that has no entry, so no turn ends there.
        let Some(entry) = turns.entry_of(node) else { continue };
        classes.settle(node)?;
        for exit in turns.exits(entry)?.iter() {
            classes.add_edge(exit.edge, node, exit.node)?;
        }
        for swap in swaps::starting_at(entry, &mut turns, watch)? {
            classes.add_swap(node, swap)?;
        }
    }
    Ok(u64::from(classes.settle(subgraph.end_node())?).into())
}
