//! The jugs with each state packed into a few words, for search.

use super::{Amounts, JugMove, Jugs};
use crate::rank::Packing;
use crate::{Error, Puzzle, Ranked};

pub(super) struct Compact<const WORDS: usize> {
    jugs: Jugs,
    packing: Packing,
    moves: Vec<JugMove>,
}

pub(super) fn packing(jugs: &Jugs) -> Packing {
    Packing::new(jugs.capacities.iter().copied())
}

impl<const WORDS: usize> Compact<WORDS> {
    pub(super) fn new(jugs: &Jugs) -> Self {
        Self { jugs: jugs.clone(), packing: packing(jugs), moves: jugs.moves().collect() }
    }

    pub(super) fn pack(&self, state: &Amounts) -> [u64; WORDS] {
        self.packing.pack(state.0.iter().copied())
    }

    pub(super) fn unpack(&self, state: &[u64; WORDS]) -> Amounts {
        Amounts(self.packing.unpack(state).collect())
    }
}

impl<const WORDS: usize> Puzzle for Compact<WORDS> {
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

/// The levels are the digits of the rank, with the first jug lowest.
impl<const WORDS: usize> Ranked for Compact<WORDS> {
    /// It stops at the largest integer.
    fn state_count(&self) -> u64 {
        self.jugs.capacities.iter().fold(1, |count, capacity| count.saturating_mul(capacity + 1))
    }

    #[inline]
    fn rank(&self, state: &Self::State) -> u64 {
        let jugs = self.packing.fields.iter().zip(&self.jugs.capacities);
        jugs.rev().fold(0, |rank, (field, capacity)| rank * (capacity + 1) + field.get(state))
    }

    #[inline]
    fn unrank(&self, mut rank: u64) -> Self::State {
        self.packing.pack(self.jugs.capacities.iter().map(|capacity| {
            let level = rank % (capacity + 1);
            rank /= capacity + 1;
            level
        }))
    }
}
