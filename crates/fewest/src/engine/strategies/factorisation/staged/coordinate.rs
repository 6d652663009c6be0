//! A coordinate of a stage: where some sets of stickers are, as a number with a move table.

use std::sync::Arc;

use smallvec::SmallVec;

use super::features::Stickers;
use crate::engine::group::{Orbit, Permutation, Point};
use crate::engine::strategies::factorisation::alphabet::{Alphabet, Letter};
use crate::runtime::{Budget, Cut};

pub(super) type Value = u16;

/// All the placements of some sets. Sets of the same shape that can take each other's place share it.
pub(super) struct MoveTable {
    lengths: Vec<usize>,
    placements: Orbit<Value>,
    /// By value, and by the index of a letter in the stage.
    images: Vec<Value>,
    letters: usize,
}

pub(super) struct Coordinate {
    pub(super) moves: Arc<MoveTable>,
    /// The stickers of all its sets, one after the other.
    stickers: Vec<usize>,
    pub(super) home: Value,
}

impl Coordinate {
    /// None if it has too many values.
    pub(super) fn new(
        sets: &[Stickers],
        (alphabet, letters): (&Alphabet, &[Letter]),
        known: &mut Vec<Arc<MoveTable>>,
        budget: &mut Budget<'_>,
    ) -> Result<Option<Self>, Cut> {
        let mut sets = sets.to_vec();
        sets.sort_by_key(Vec::len);
        let (lengths, stickers) = (Vec::from_iter(sets.iter().map(Vec::len)), sets.concat());
        let mut placement = Vec::from_iter(stickers.iter().map(|&sticker| sticker as Point));
        sort_sets(&lengths, &mut placement);
        let with = |moves: &Arc<MoveTable>| {
            let home = (moves.lengths == lengths).then(|| moves.placements.find(&placement))??;
            Some(Self { moves: Arc::clone(moves), stickers: stickers.clone(), home })
        };
        if let Some(coordinate) = known.iter().find_map(with) {
            return Ok(Some(coordinate));
        }
        let moves = MoveTable::new(&lengths, &placement, alphabet, letters, budget)?.map(Arc::new);
        known.extend(moves.clone());
        Ok(moves.as_ref().and_then(with))
    }

    /// `points` has, for each sticker, where it is or where one is that looks the same.
    pub(super) fn value(&self, points: &[Point]) -> Option<Value> {
        let mut placement: SmallVec<[Point; 32]> =
            self.stickers.iter().map(|&it| points[it]).collect();
        sort_sets(&self.moves.lengths, &mut placement);
        self.moves.placements.find(&placement)
    }
}

impl MoveTable {
    fn new(
        lengths: &[usize],
        first: &[Point],
        alphabet: &Alphabet,
        letters: &[Letter],
        budget: &mut Budget<'_>,
    ) -> Result<Option<Self>, Cut> {
        let mut placements = Orbit::<Value>::new(first.len(), Value::MAX.into());
        placements.insert(first);
        let apply = |by: &Permutation, placement: &[Point], image: &mut [Point]| {
            image.iter_mut().zip(placement).for_each(|(to, &from)| *to = by[usize::from(from)]);
            sort_sets(lengths, image);
        };
        let generators = alphabet.generators(letters);
        let Some(by_generator) = placements.close(&generators, apply, budget) else {
            return budget.spend(0).map(|()| None);
        };
        budget.spend(placements.len() * (2 * letters.len() + 30 * generators.len()))?;
        budget.allocate(placements.len() * letters.len() * size_of::<Value>())?;
        // The letters of a family are the powers of its first, in order.
        let families =
            letters.chunk_by(|&one, &other| alphabet.family(one) == alphabet.family(other));
        let mut images = Vec::with_capacity(placements.len() * letters.len());
        for value in 0..placements.len() {
            for (index, family) in families.clone().enumerate() {
                let mut image = value;
                for _ in family {
                    image = by_generator[image * generators.len() + index].into();
                    images.push(image as Value);
                }
            }
        }
        Ok(Some(Self { lengths: lengths.to_vec(), placements, images, letters: letters.len() }))
    }

    pub(super) fn len(&self) -> usize {
        self.placements.len()
    }

    /// After each letter of the stage.
    #[inline(always)]
    pub(super) fn images(&self, value: Value) -> &[Value] {
        &self.images[usize::from(value) * self.letters..][..self.letters]
    }
}

#[inline]
fn sort_sets(lengths: &[usize], mut points: &mut [Point]) {
    for &length in lengths {
        let set;
        (set, points) = points.split_at_mut(length);
        set.sort_unstable();
    }
}
