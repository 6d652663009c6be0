//! The letters from which solutions are made: all the powers of the moves.
//!
//! A power that is no move of the puzzle stands for the cheapest few that make it. So every letter has an
//! inverse, even where the puzzle has none.

use crate::engine::Interner;
use crate::engine::group::{Permutation, orbits};
use crate::runtime::{Budget, Cut};

pub(super) type Letter = u16;
/// Letters, of which the first is played first.
pub(super) type Word = Vec<Letter>;

/// The weight of the cheapest move that costs something. A free move weighs 1, so that words stay finite.
pub(super) const UNIT: u32 = 8;
/// Costs beyond this many units weigh no more, so that no sum of weights overflows.
const MOST_UNITS: u32 = 256;
/// A puzzle whose moves have more powers than this gets no alphabet.
const MOST_LETTERS: usize = 4096;

pub(super) struct Alphabet {
    letters: Vec<Power>,
    /// For each two families.
    commute: Vec<Vec<bool>>,
}

/// The powers of one move are a *family*, and have consecutive letters.
struct Power {
    permutation: Permutation,
    family: usize,
    exponent: usize,
    /// The order of the family's first letter.
    order: usize,
    weight: u32,
    /// The last move of the cheapest way to make it, and the letter that the others make.
    last_move: (usize, Option<Letter>),
}

impl Alphabet {
    /// For moves with these permutations and costs.
    pub(super) fn new(moves: &[(&Permutation, u64)], budget: &mut Budget<'_>) -> Result<Self, Cut> {
        let least = moves.iter().map(|one| one.1).filter(|&cost| cost > 0).min().unwrap_or(1);
        let weight = |cost: u64| {
            (u128::from(cost) * u128::from(UNIT) / u128::from(least))
                .clamp(1, (MOST_UNITS * UNIT).into())
        };
        let weights = Vec::from_iter(moves.iter().map(|one| weight(one.1) as u32));
        let mut alphabet = Self { letters: Vec::new(), commute: Vec::new() };
        // A move that is a power of another has no greater order, so it comes later and is skipped.
        let mut by_order = Vec::from_iter(moves.iter().map(|one| one.0));
        by_order.sort_by_cached_key(|permutation| std::cmp::Reverse(order(permutation)));
        let (mut known, mut firsts) = (Interner::<Permutation>::default(), Vec::new());
        for permutation in by_order.into_iter().filter(|one| one.moved().next().is_some()) {
            if !known.contains(permutation) {
                let powers = powers(permutation, MOST_LETTERS - alphabet.len(), budget)?;
                budget.spend(moves.len() * (permutation.len() / 4 + 20) + powers.len().pow(2))?;
                alphabet.add_family(firsts.len(), &powers, moves, &weights);
                known.extend(powers);
                firsts.push(permutation);
            }
        }
        for one in &firsts {
            budget.spend(firsts.len() * one.len())?;
            budget.allocate(firsts.len())?;
            alphabet.commute.push(firsts.iter().map(|other| one.commutes_with(other)).collect());
        }
        Ok(alphabet)
    }

    /// Finds the cheapest way to each power by Dijkstra's algorithm in the cyclic group.
    fn add_family(
        &mut self,
        family: usize,
        powers: &Interner<Permutation>,
        moves: &[(&Permutation, u64)],
        weights: &[u32],
    ) {
        let (first, order) = (self.len(), powers.len() + 1);
        let exponents = moves.iter().map(|one| powers.get_index_of(one.0));
        let steps = exponents.enumerate().filter_map(|(index, power)| Some((index, power? + 1)));
        let steps = Vec::from_iter(steps);
        let mut ways = vec![(u32::MAX, (0, None)); order];
        ways[0].0 = 0;
        let mut open = Vec::from_iter(0..order);
        while let Some(nearest) = (0..open.len()).min_by_key(|&at| ways[open[at]].0) {
            let from = open.swap_remove(nearest);
            let before = (from > 0).then(|| (first + from - 1) as Letter);
            for &(index, exponent) in &steps {
                let (to, weight) = ((from + exponent) % order, ways[from].0 + weights[index]);
                if weight < ways[to].0 {
                    ways[to] = (weight, (index, before));
                }
            }
        }
        for (permutation, exponent) in powers.iter().cloned().zip(1..) {
            let (weight, last_move) = ways[exponent];
            self.letters.push(Power { permutation, family, exponent, order, weight, last_move });
        }
    }

    pub(super) fn all_generators(&self) -> Vec<Permutation> {
        self.generators(&Vec::from_iter(self.letters()))
    }

    pub(super) fn len(&self) -> usize {
        self.letters.len()
    }

    pub(super) fn letters(&self) -> impl Iterator<Item = Letter> + use<> {
        0..self.len() as Letter
    }

    pub(super) fn permutation(&self, letter: Letter) -> &Permutation {
        &self.power(letter).permutation
    }

    pub(super) fn family(&self, letter: Letter) -> usize {
        self.power(letter).family
    }

    /// Whether the subgroup that a letter generates has no earlier letter that generates it too.
    pub(super) fn is_least_generator(&self, letter: Letter) -> bool {
        let Power { exponent, order, .. } = self.power(letter);
        order % exponent == 0
    }

    /// These letters, and all their products within a family, in order.
    pub(super) fn closure(&self, mut letters: Vec<Letter>) -> Vec<Letter> {
        letters.sort_unstable();
        let families = letters.chunk_by(|&one, &other| self.family(one) == self.family(other));
        let close = |family: &[Letter]| {
            let Power { exponent, order, .. } = *self.power(family[0]);
            let exponents = family.iter().map(|&letter| self.power(letter).exponent);
            let (step, first) = (exponents.fold(order, num_integer::gcd), usize::from(family[0]));
            (step..order).step_by(step).map(move |power| (first + power - exponent) as Letter)
        };
        families.flat_map(close).collect()
    }

    /// Of some letters that are closed under powers, the first of each family. They generate the rest.
    pub(super) fn generators(&self, letters: &[Letter]) -> Vec<Permutation> {
        let families = letters.chunk_by(|&one, &other| self.family(one) == self.family(other));
        families.map(|family| self.permutation(family[0]).clone()).collect()
    }

    /// Whether `next` may follow `last` in the one canonical form of a word, in which letters that
    /// commute are in order and no two of one family meet.
    pub(super) fn may_follow(&self, last: Letter, next: Letter) -> bool {
        let (last, next) = (self.family(last), self.family(next));
        last < next || !self.commute[last][next]
    }

    /// The growth of the number of canonical words of these letters, by power iteration.
    pub(super) fn branching(&self, letters: &[Letter]) -> f64 {
        const ITERATIONS: usize = 8;
        let families = letters.chunk_by(|&one, &other| self.family(one) == self.family(other));
        let families = Vec::from_iter(families);
        let mut counts = vec![1.0; families.len()];
        let mut growth = 0.0;
        for _ in 0..ITERATIONS {
            let ending_in = |next: &&[Letter]| {
                let before = families.iter().zip(&counts);
                let before = before.filter(|(last, _)| self.may_follow(last[0], next[0]));
                before.map(|(_, count)| count).sum::<f64>() * next.len() as f64
            };
            let longer = Vec::from_iter(families.iter().map(ending_in));
            growth = longer.iter().sum::<f64>() / counts.iter().sum::<f64>().max(1.0);
            counts = longer;
        }
        growth
    }

    pub(super) fn inverse(&self, letter: Letter) -> Letter {
        let Power { exponent, order, .. } = *self.power(letter);
        letter + (order - exponent) as Letter - exponent as Letter
    }

    pub(super) fn inverse_word(&self, word: &[Letter]) -> Word {
        word.iter().rev().map(|&letter| self.inverse(letter)).collect()
    }

    pub(super) fn weight(&self, word: &[Letter]) -> u32 {
        word.iter().fold(0, |sum, &letter| sum.saturating_add(self.power(letter).weight))
    }

    /// Appends letters, and merges each with an earlier one of its family if it commutes with all between.
    pub(super) fn append(&self, word: &mut Word, letters: &[Letter]) {
        for &letter in letters {
            let family = self.family(letter);
            let commutes = &self.commute[family];
            let stop = word.iter().map(|&other| self.family(other));
            match stop.enumerate().rfind(|&(_, other)| other == family || !commutes[other]) {
                Some((at, other)) if other == family => match self.product(word[at], letter) {
                    Some(merged) => word[at] = merged,
                    None => drop(word.remove(at)),
                },
                _ => word.push(letter),
            }
        }
    }

    pub(super) fn simplified(&self, letters: &[Letter]) -> Word {
        let mut word = Word::new();
        self.append(&mut word, letters);
        word
    }

    /// The weight that is saved where two words meet. It looks past no letter, so it may find too little.
    #[inline]
    pub(super) fn saving(&self, first: &[Letter], second: &[Letter]) -> u32 {
        let mut saved = 0;
        for (&one, &other) in first.iter().rev().zip(second) {
            if self.family(one) != self.family(other) {
                break;
            }
            saved += self.weight(&[one, other]);
            if let Some(merged) = self.product(one, other) {
                return saved - self.weight(&[merged]);
            }
        }
        saved
    }

    /// The indexes of the moves that a word stands for.
    pub(super) fn moves(&self, word: &[Letter]) -> Vec<usize> {
        // The moves of one letter commute, so they may be listed from the last.
        let parts = |&letter: &Letter| {
            std::iter::successors(Some(letter), |&letter| self.power(letter).last_move.1)
        };
        word.iter().flat_map(parts).map(|letter| self.power(letter).last_move.0).collect()
    }

    /// Of two letters of one family, unless they cancel.
    fn product(&self, one: Letter, other: Letter) -> Option<Letter> {
        let Power { exponent, order, .. } = *self.power(one);
        let sum = (exponent + self.power(other).exponent) % order;
        (sum > 0).then(|| one + sum as Letter - exponent as Letter)
    }

    #[inline(always)]
    fn power(&self, letter: Letter) -> &Power {
        &self.letters[usize::from(letter)]
    }
}

/// It saturates.
fn order(permutation: &Permutation) -> usize {
    let cycles = orbits(permutation.len(), std::slice::from_ref(permutation));
    cycles.iter().fold(1, |order, cycle| num_integer::lcm(order.min(1 << 16), cycle.len()))
}

/// All but the identity, in order.
fn powers(
    permutation: &Permutation,
    most: usize,
    budget: &mut Budget<'_>,
) -> Result<Interner<Permutation>, Cut> {
    let count = order(permutation) - 1;
    if count > most {
        return Err(Cut::TooLarge);
    }
    budget.spend(4 * count * permutation.len())?;
    budget.allocate(count * (3 * size_of_val(&permutation[..]) + size_of::<Power>()))?;
    let next = |power: &Permutation| Some(power.then(permutation));
    Ok(std::iter::successors(Some(permutation.clone()), next).take(count).collect())
}
