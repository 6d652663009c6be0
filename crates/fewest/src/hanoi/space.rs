//! Every state of some discs, numbered so that a word of 64 bits moves at once.
//!
//! The smallest discs that fit pick the bit, and the others pick the word. A move of a small disc
//! is then a mask and a shift, and a move of a large one is a mask and another word.

use super::Variant;
use super::towers::{MOST_PEGS, peg_pairs};
use crate::Error;
use crate::search::census::{Marks, Space};

const NO_DISC: u8 = u8::MAX;

/// Each peg's smallest disc.
type Tops = [u8; MOST_PEGS];

/// Two pegs, and the states of the small discs that leave both free.
struct Crossing {
    pegs: [usize; 2],
    /// For each of the two pegs, the states from which a disc may leave it for the other.
    masks: [u64; 2],
}

pub(super) struct Discs {
    pegs: usize,
    discs: usize,
    small: usize,
    /// Moves of small discs: the states that can make one, and how far it rotates their bits.
    shifts: Vec<(u64, u32)>,
    crossings: Vec<Crossing>,
    /// The tops among the large discs, for the low and the high part of a word's number.
    tops: [Vec<Tops>; 2],
    /// What one peg further adds to the word, for each large disc.
    strides: Vec<usize>,
}

fn small_discs(discs: usize, pegs: usize) -> usize {
    discs.min(64_usize.ilog(pegs) as usize)
}

pub(super) fn digits(mut number: usize, count: usize, pegs: usize) -> impl Iterator<Item = usize> {
    (0..count).map(move |_| {
        let digit = number % pegs;
        number /= pegs;
        digit
    })
}

fn tops(number: usize, discs: std::ops::Range<usize>, pegs: usize) -> Tops {
    let mut tops = [NO_DISC; MOST_PEGS];
    for (peg, disc) in digits(number, discs.len(), pegs).zip(discs) {
        tops[peg] = tops[peg].min(disc as u8);
    }
    tops
}

impl Discs {
    /// How many words these discs need. It may be beyond any integer.
    pub(super) fn words_for(discs: usize, pegs: usize) -> f64 {
        (pegs as f64).powi((discs - small_discs(discs, pegs)) as i32)
    }

    /// With `is_backwards`, every move is reversed.
    pub(super) fn new(discs: usize, pegs: usize, variant: Variant, is_backwards: bool) -> Self {
        let allows = |from, to| {
            if is_backwards {
                variant.allows(to, from, pegs)
            } else {
                variant.allows(from, to, pegs)
            }
        };
        let small = small_discs(discs, pegs);
        let large = discs - small_discs(discs, pegs);
        let small_tops: Vec<_> =
            (0..pegs.pow(small as u32)).map(|bit| tops(bit, 0..small, pegs)).collect();
        let states_where = |test: &dyn Fn(&Tops) -> bool| {
            small_tops.iter().zip(0..).map(|(tops, bit)| u64::from(test(tops)) << bit).sum::<u64>()
        };
        let mut shifts = [0; 64];
        for ((from, to), disc) in peg_pairs(pegs)
            .filter(|&(from, to)| allows(from, to))
            .flat_map(|pair| (0..small).map(move |disc| (pair, disc)))
        {
            let rotation = (64 + to * pegs.pow(disc as u32) - from * pegs.pow(disc as u32)) % 64;
            shifts[rotation] |=
                states_where(&|tops| usize::from(tops[from]) == disc && tops[from] < tops[to]);
        }
        let crossing = |(one, other): (usize, usize)| {
            let free = states_where(&|tops| tops[one] == NO_DISC && tops[other] == NO_DISC);
            Crossing {
                pegs: [one, other],
                masks: [allows(one, other), allows(other, one)]
                    .map(|is_allowed| free * u64::from(is_allowed)),
            }
        };
        let all_tops = |discs: std::ops::Range<usize>| {
            (0..pegs.pow(discs.len() as u32))
                .map(|number| tops(number, discs.clone(), pegs))
                .collect()
        };
        Self {
            pegs,
            discs,
            small,
            shifts: shifts.into_iter().zip(0..).filter(|&(mask, _)| mask != 0).collect(),
            crossings: peg_pairs(pegs)
                .filter(|(one, other)| one < other)
                .map(crossing)
                .filter(|crossing| crossing.masks != [0, 0])
                .collect(),
            tops: [all_tops(0..large / 2), all_tops(large / 2..large)],
            strides: (0..=usize::from(NO_DISC))
                .map(|disc| if disc < large { pegs.pow(disc as u32) } else { 0 })
                .collect(),
        }
    }

    /// How many of a word's bits are states.
    pub(super) fn states_per_word(&self) -> usize {
        self.pegs.pow(self.small as u32)
    }

    /// The number of a state, given as each disc's peg.
    pub(super) fn number(&self, places: &[u8]) -> u64 {
        let value = |places: &[u8]| {
            places.iter().rev().fold(0, |value, &peg| value * self.pegs as u64 + u64::from(peg))
        };
        64 * value(&places[self.small..]) + value(&places[..self.small])
    }

    pub(super) fn places(&self, number: u64) -> Vec<u8> {
        let large = digits((number / 64) as usize, self.discs - self.small, self.pegs);
        digits((number % 64) as usize, self.small, self.pegs)
            .chain(large)
            .map(|peg| peg as u8)
            .collect()
    }
}

impl Space for Discs {
    fn words(&self) -> usize {
        self.tops[0].len() * self.tops[1].len()
    }

    fn reachable(&self) -> Option<u64> {
        Some(self.words() as u64 * self.states_per_word() as u64)
    }

    #[inline(always)]
    fn spread(&self, word: usize, bits: u64, marks: &mut Marks<'_>) -> Result<(), Error> {
        marks.add(
            word,
            self.shifts.iter().fold(0, |reached, &(mask, rotation)| {
                reached | (bits & mask).rotate_left(rotation)
            }),
        );
        let low = &self.tops[0][word % self.tops[0].len()];
        let high = &self.tops[1][word / self.tops[0].len()];
        let tops: Tops = std::array::from_fn(|peg| low[peg].min(high[peg]));
        for Crossing { pegs, masks } in &self.crossings {
            // The smaller top disc moves. If both pegs are empty, the stride is 0 and nothing does.
            let [one, other] = pegs.map(|peg| tops[peg % MOST_PEGS]);
            let source = usize::from(other < one);
            let stride = self.strides[usize::from(one.min(other))];
            marks.add(
                word + pegs[1 - source] * stride - pegs[source] * stride,
                bits & masks[source],
            );
        }
        Ok(())
    }
}
