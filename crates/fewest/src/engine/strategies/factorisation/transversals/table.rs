//! Short words for the transversals of a stabiliser chain, after Minkwitz (1998).
//!
//! Level `n` has, for each point of its orbit, the few lightest words found that take the point to `n` and
//! fix all points below. Each new entry is conjugated, commuted and multiplied, lightest first, and the
//! results are sifted for as long as they stay light. Random products fill what that leaves open, under a
//! growing limit. The table is complete when its orbits multiply to the order of the group.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::{Arc, Weak};

use crate::Random;
use crate::engine::group::Permutation;
use crate::engine::strategies::factorisation::alphabet::{Alphabet, Letter, UNIT, Word};
use crate::runtime::{Budget, Cut};

/// A table that needs heavier words than this is given up.
const MOST_WEIGHT: u32 = UNIT << 16;
/// The conjugators of an entry are a random choice of the letters, if there are more than this.
const MOST_CONJUGATORS: usize = 64;

/// What stays of an entry that is replaced.
const BYTES_PER_ENTRY_MADE: usize = 128;

pub(super) struct Entry {
    pub(super) word: Word,
    pub(super) weight: u32,
    pub(super) permutation: Permutation,
}

/// By level and by point, the best first. A trivial level has no points.
pub(super) type Levels = Vec<Vec<Vec<Arc<Entry>>>>;

pub(super) struct Builder<'a> {
    alphabet: &'a Alphabet,
    /// For each letter, with the points numbered in the order of the base.
    letters: Vec<Arc<Entry>>,
    words_per_point: usize,
    levels: Levels,
    /// The natural logarithm of the group's order, less that of the product of the orbits.
    deficit: f64,
    /// Every entry that was ever made. Those that were replaced are gone.
    entries: Vec<Weak<Entry>>,
    /// The weight and the index of those that are not yet combined with others.
    fresh: BinaryHeap<Reverse<(u32, usize)>>,
    random: Random,
}

impl<'a> Builder<'a> {
    pub(super) fn new(
        alphabet: &'a Alphabet,
        numbering: &Permutation,
        log_order: f64,
        words_per_point: usize,
    ) -> Self {
        let entry = |letter: Letter| {
            let permutation = alphabet.permutation(letter).conjugate_by(numbering);
            Arc::new(Entry::new(alphabet, vec![letter], permutation))
        };
        Self {
            alphabet,
            letters: alphabet.letters().map(entry).collect(),
            words_per_point,
            levels: vec![Vec::new(); numbering.len()],
            deficit: log_order,
            entries: Vec::new(),
            fresh: BinaryHeap::new(),
            random: Random::new(0, 0),
        }
    }

    /// Completes the table, and goes on improving it until the budget has spent `work`.
    pub(super) fn build(mut self, work: u64, budget: &mut Budget<'_>) -> Result<Levels, Cut> {
        /// One missing point of the largest orbit leaves far more.
        const ROUNDING: f64 = 1e-6;
        for letter in self.letters.clone() {
            self.sift(&[&letter], 0, budget)?;
        }
        let mut limit = 0;
        while self.deficit > ROUNDING || budget.spent() < work {
            if let Some(Reverse((_, index))) = self.fresh.pop() {
                let Some(entry) = self.entries[index].upgrade() else { continue };
                limit = limit.max(entry.weight.saturating_mul(3)).min(MOST_WEIGHT);
                self.combine(&entry, 3 * entry.weight.min(MOST_WEIGHT), budget)?;
            } else if self.deficit <= ROUNDING {
                break;
            } else if limit < MOST_WEIGHT {
                limit += limit / 8 + UNIT;
                self.multiply_at_random(limit, budget)?;
            } else {
                return Err(Cut::TooLarge);
            }
        }
        Ok(self.levels)
    }

    fn combine(&mut self, entry: &Entry, limit: u32, budget: &mut Budget<'_>) -> Result<(), Cut> {
        let inverse = entry.inverse(self.alphabet);
        let mut letters = Vec::from_iter(self.alphabet.letters());
        if letters.len() > MOST_CONJUGATORS {
            self.random.shuffle(&mut letters);
        }
        for &letter in letters.iter().take(MOST_CONJUGATORS) {
            let [there, back] = [letter, self.alphabet.inverse(letter)]
                .map(|letter| Arc::clone(&self.letters[usize::from(letter)]));
            self.sift(&[&back, entry, &there], limit, budget)?;
            self.sift(&[&back, entry, &there, &inverse], limit, budget)?;
        }
        let level = entry.permutation.moved().next().map_or(0, |(point, _)| point);
        let best = self.levels[level].iter().filter_map(|entries| entries.first().cloned());
        for other in Vec::from_iter(best) {
            self.sift(&[entry, &other], limit, budget)?;
        }
        Ok(())
    }

    fn multiply_at_random(&mut self, limit: u32, budget: &mut Budget<'_>) -> Result<(), Cut> {
        let all = self.levels.iter().flatten().flatten().chain(&self.letters);
        let all = Vec::from_iter(all.cloned());
        for entry in &all {
            let other = &all[self.random.index(all.len())];
            self.sift(&[entry, other], limit, budget)?;
        }
        Ok(())
    }

    /// Enters the product of some entries, and what is left of it at each deeper level within the limit.
    /// Most products are of no use, so their permutations are only evaluated point by point.
    fn sift(&mut self, first: &[&Entry], limit: u32, budget: &mut Budget<'_>) -> Result<(), Cut> {
        let (mut word, mut later) = (Word::with_capacity(64), Vec::<Arc<Entry>>::new());
        first.iter().for_each(|factor| self.alphabet.append(&mut word, &factor.word));
        let (degree, mut work) = (self.levels.len(), 60);
        for level in 0..degree {
            let factors = || first.iter().copied().chain(later.iter().map(|factor| &**factor));
            let image_of = |point| factors().fold(point, |at, one| one.permutation.image(at));
            let image = image_of(level);
            work += first.len() + later.len();
            if image == level {
                continue;
            }
            let weight = self.alphabet.weight(&word);
            work += 6 * word.len();
            if !later.is_empty() && weight > limit {
                break;
            }
            if self.has_room(level, image, weight) {
                let images = (0..degree).map(|point| image_of(point) as u16).collect();
                let entry = Entry::new(self.alphabet, word.clone(), Permutation::new(images));
                work += degree * (first.len() + later.len() + 4);
                let source = entry.permutation.iter().position(|&to| usize::from(to) == level);
                self.enter(level, image, entry.inverse(self.alphabet), budget)?;
                self.enter(level, source.unwrap_or(level), entry, budget)?;
            }
            let back = Arc::clone(&self.levels[level][image][0]);
            self.alphabet.append(&mut word, &back.word);
            later.push(back);
        }
        budget.spend(work)
    }

    fn has_room(&self, level: usize, point: usize, weight: u32) -> bool {
        let entries = self.levels[level].get(point);
        let worst = entries.and_then(|entries| entries.get(self.words_per_point - 1));
        worst.is_none_or(|worst| weight < worst.weight)
    }

    fn enter(
        &mut self,
        level: usize,
        point: usize,
        entry: Entry,
        budget: &mut Budget<'_>,
    ) -> Result<(), Cut> {
        if !self.has_room(level, point, entry.weight) {
            return Ok(());
        }
        let points = &mut self.levels[level];
        points.resize(entry.permutation.len(), Vec::new());
        if points[point].is_empty() {
            let orbit = 1 + points.iter().filter(|entries| !entries.is_empty()).count();
            self.deficit -= (1.0 + 1.0 / orbit as f64).ln();
        }
        let entries = &mut points[point];
        match entries.iter().position(|known| known.permutation == entry.permutation) {
            Some(same) if entries[same].weight <= entry.weight => return Ok(()),
            Some(same) => drop(entries.remove(same)),
            None if entries.len() == self.words_per_point => drop(entries.pop()),
            None => budget.allocate(2 * entry.bytes())?,
        }
        let at = entries.partition_point(|known| known.weight <= entry.weight);
        let entry = Arc::new(entry);
        budget.allocate(BYTES_PER_ENTRY_MADE)?;
        self.fresh.push(Reverse((entry.weight, self.entries.len())));
        self.entries.push(Arc::downgrade(&entry));
        entries.insert(at, entry);
        Ok(())
    }
}

impl Entry {
    fn new(alphabet: &Alphabet, word: Word, permutation: Permutation) -> Self {
        let weight = alphabet.weight(&word);

        Self { word, weight, permutation }
    }

    fn inverse(&self, alphabet: &Alphabet) -> Self {
        Self::new(alphabet, alphabet.inverse_word(&self.word), self.permutation.inverse())
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.word[..]) + size_of_val(&self.permutation[..])
    }
}
