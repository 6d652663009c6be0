//! The turns from a state, which are found as they are asked for.
//!
//! Renaming like parts renames moves too. So turns are played on states as they are reached, and only
//! their ends are looked up by canonical form.

use std::rc::Rc;

use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::Namer;
use super::subgraph::{Subgraph, onward};
use super::swaps::{Exit, Exits};
use crate::outcome::Halt;
use crate::puzzle::into_position;
use crate::runtime::{Booking, Ticker, Watch};
use crate::search::visited::{Number, Visited};
use crate::{Error, Puzzle};

/// The name of the edge from a goal to the end node.
const END: u64 = u64::MAX;
/// With its edge, in a table that may have just doubled.
const BYTES_PER_EXIT: usize = size_of::<Exit>() + 80;

pub(super) struct Turns<'a, P: Puzzle> {
    subgraph: &'a Subgraph<'a, P>,
    name: &'a mut Namer<'a, P>,
    /// The start and the states where a turn ends, each with its exits once they are known.
    entries: Visited<'a, P::State, Option<Rc<[Exit]>>>,
    /// For each node, the first entry that was found in it.
    first_entries: Vec<Option<Number>>,
    /// The canonical forms of the positions that exits leave.
    positions: Visited<'a, P::State, ()>,
    /// The two nodes of each edge, and its name if that tells it from another between them.
    edges: IndexSet<(Number, Number, Option<u64>), FixedState>,
    bytes: usize,
    booking: Booking,
    ticker: Ticker<'a>,
    watch: &'a Watch<'a>,
}

impl<'a, P: Puzzle> Turns<'a, P> {
    pub(super) fn new(
        subgraph: &'a Subgraph<'a, P>,
        name: &'a mut Namer<'a, P>,
        watch: &'a Watch<'a>,
    ) -> Result<Self, Halt> {
        let heap_bytes = subgraph.puzzle.heap_bytes(subgraph.start);
        let bytes = subgraph.nodes() * size_of::<Option<Number>>();
        let mut turns = Self {
            subgraph,
            name,
            entries: Visited::new(heap_bytes, watch)?,
            booking: watch.book(bytes as u64)?,
            first_entries: vec![None; subgraph.nodes()],
            positions: Visited::new(heap_bytes, watch)?,
            edges: IndexSet::default(),
            bytes,
            ticker: Ticker::silent(watch),
            watch,
        };
        turns.enter(subgraph.start.clone(), subgraph.start_node())?;
        Ok(turns)
    }

    /// An entry that speaks for its node: any other has the same exits, but for renaming.
    pub(super) fn entry_of(&self, node: Number) -> Option<Number> {
        self.first_entries[node as usize]
    }

    fn enter(&mut self, state: P::State, node: Number) -> Result<Number, Halt> {
        let (entry, _) = self.entries.insert(state, None)?;
        self.first_entries[node as usize].get_or_insert(entry);
        Ok(entry)
    }

    /// Goes through the states that free moves reach from an entry, and lists the ways out of them.
    fn find_exits(&mut self, entry: P::State) -> Result<Vec<Exit>, Halt> {
        let (subgraph, puzzle) = (self.subgraph, self.subgraph.puzzle);
        let here = subgraph.place(&entry).ok_or_else(|| Error::internal("an entry is lost"))?;
        let mut closure = Visited::new(puzzle.heap_bytes(&entry), self.watch)?;
        closure.insert(entry, ())?;
        let (mut exits, mut moves, mut expanded) = (Vec::new(), Vec::new(), 0);
        while expanded < closure.len() {
            let state = closure.state(expanded as Number).clone();
            expanded += 1;
            if puzzle.is_goal(&state) {
                exits.push(self.exit(&state, END, [here.node, subgraph.end_node()], None)?);
            }
            onward(puzzle, &state, &mut moves, &mut self.ticker)?;
            for (step, next) in moves.drain(..) {
                let cost = here.cost.checked_add(puzzle.cost(&state, &step));
                match subgraph.place(&next).filter(|there| Some(there.cost) == cost) {
                    Some(there) if there.cost == here.cost => drop(closure.insert(next, ())?),
                    Some(there) => {
                        let name = (self.name)(&state, step)?;
                        exits.push(self.exit(&state, name, [here.node, there.node], Some(next))?);
                    }
                    None => {}
                }
            }
        }
        Ok(exits)
    }

    fn exit(
        &mut self,
        state: &P::State,
        name: u64,
        [from, node]: [Number; 2],
        next: Option<P::State>,
    ) -> Result<Exit, Halt> {
        self.bytes += BYTES_PER_EXIT;
        self.watch.rebook(&mut self.booking, self.bytes.next_multiple_of(1 << 14) as u64)?;
        let subgraph = self.subgraph;
        // Free moves and renaming both give one turn several names.
        let tag = (!subgraph.has_free_moves && !subgraph.has_like_parts()).then_some(name);
        // Where the last two turns are swapped, free moves need not join the two goals.
        let position = if name == END && subgraph.has_free_moves {
            None
        } else {
            let position = subgraph.canonical(into_position(subgraph.puzzle, state.clone()));
            Some(self.positions.insert(position, ())?.0)
        };
        let edge = self.edges.insert_full((from, node, tag)).0;
        let entry = next.map(|next| self.enter(next, node)).transpose()?;
        Ok(Exit { name, tag, position, edge, node, entry })
    }
}

impl<P: Puzzle> Exits for Turns<'_, P> {
    fn exits(&mut self, entry: Number) -> Result<Rc<[Exit]>, Halt> {
        let exits = match &self.entries[entry] {
            Some(known) => Rc::clone(known),
            None => self.find_exits(self.entries.state(entry).clone())?.into(),
        };
        self.entries[entry] = Some(Rc::clone(&exits));
        self.ticker.tick(exits.len())?;
        Ok(exits)
    }
}
