//! The jugs with each state packed into a few words, for search.

use super::{Amounts, JugMove, Jugs};
use crate::rank::Packing;
use crate::{Error, Puzzle};

pub(super) struct Compact<'a, const WORDS: usize> {
    jugs: &'a Jugs,
    packing: Packing,
    moves: Vec<JugMove>,
}

pub(super) fn packing(jugs: &Jugs) -> Packing {
    Packing::new(jugs.capacities.iter().copied())
}

impl<'a, const WORDS: usize> Compact<'a, WORDS> {
    pub(super) fn new(jugs: &'a Jugs) -> Self {
        Self { jugs, packing: packing(jugs), moves: jugs.moves().collect() }
    }

    pub(super) fn pack(&self, state: &Amounts) -> [u64; WORDS] {
        self.packing.pack(state.0.iter().copied())
    }

    pub(super) fn unpack(&self, state: &[u64; WORDS]) -> Amounts {
        Amounts(self.packing.unpack(state).collect())
    }
}

impl<const WORDS: usize> Puzzle for Compact<'_, WORDS> {
    type State = [u64; WORDS];
    type Move = JugMove;

    fn successors(
        &self,
        state: &Self::State,
        mut visit: impl FnMut(JugMove, Self::State),
    ) -> Result<(), Error> {
        let level = |jug: u8| self.packing.fields[usize::from(jug)].get(state);
        let room = |jug: u8| self.jugs.capacities[usize::from(jug)] - level(jug);
        for &step in &self.moves {
            let mut next = *state;
            let mut set =
                |jug: u8, level| self.packing.fields[usize::from(jug)].set(&mut next, level);
            match step {
                JugMove::Fill(jug) => set(jug, level(jug) + room(jug)),
                JugMove::Drop(jug) => set(jug, 0),
                JugMove::Pour { from, to } => {
                    let amount = level(from).min(room(to));
                    set(from, level(from) - amount);
                    set(to, level(to) + amount);
                }
            }
            if next != *state {
                visit(step, next);
            }
        }
        Ok(())
    }

    fn is_goal(&self, state: &Self::State) -> bool {
        self.jugs.is_met(self.packing.unpack(state))
    }
}
