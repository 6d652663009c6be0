//! A hash that is the same for states which differ only by a member of the next subgroup, as far as the
//! features show. Such states are equally far from the stage's goal, though their coordinates may differ.

use super::features::{StageOrbitals, Stickers};
use crate::Random;
use crate::engine::group::{Point, group_of};

pub(super) struct CosetKey {
    /// A random number for each point, and for each sticker one that it shares with its cell.
    of_point: Vec<u64>,
    of_sticker: Vec<u64>,
    ties: Vec<Vec<Stickers>>,
    /// For each point, the number of its piece's place.
    piece_of: Vec<usize>,
    /// For each cell whose pieces all differ, one sticker of each. The next subgroup may keep the sign of
    /// their order, which no database sees, so states of either sign must find room in a beam.
    signed: Vec<Stickers>,
}

impl CosetKey {
    pub(super) fn new(orbitals: StageOrbitals<'_>) -> Self {
        let (degree, mut random) = (orbitals.home.len(), Random::new(0, 0));
        let mut draw = || Vec::from_iter((0..degree).map(|_| random.below(u64::MAX)));
        let (of_point, of_cell) = (draw(), draw());
        let cells = orbitals.cells();
        let of_sticker = group_of(&cells, degree).iter().map(|&it| of_cell[it]).collect();
        let piece_of = Vec::from_iter((0..degree).map(|point| orbitals.piece(point)));
        let kinds = orbitals.kinds();
        let is_unique = |&sticker: &usize| kinds.contains(&vec![sticker]);
        let one_each = |mut cell: Stickers| {
            cell.sort_by_key(|&sticker| piece_of[sticker]);
            cell.dedup_by_key(|sticker| piece_of[*sticker]);
            cell
        };
        let signed = cells.into_iter().filter(|cell| cell.iter().all(is_unique)).map(one_each);
        let signed = signed.filter(|cell| cell.len() > 1).collect();
        let ties = orbitals.ties().into_iter().map(|tie| tie.sets).collect();
        Self { of_point, of_sticker, ties, piece_of, signed }
    }

    /// `points` has the point of each sticker.
    pub(super) fn of(&self, points: &[Point]) -> u64 {
        let at = |sticker: usize| self.of_point[usize::from(points[sticker])];
        let sum = |set: &Stickers| set.iter().map(|&it| at(it)).fold(0, u64::wrapping_add);
        let cells = self.of_sticker.iter().enumerate().map(|(it, cell)| at(it).wrapping_mul(*cell));
        let ties =
            self.ties.iter().map(|sets| sum(&sets[0]).wrapping_mul(sum(&sets[sets.len() - 1])));
        let signs = self.signed.iter().fold(0, |signs, cell| signs << 1 | self.sign(cell, points));
        cells.chain(ties).fold(signs, u64::wrapping_add)
    }

    /// The parity of the inversions. Places are told apart only modulo 128, which serves for a hash.
    fn sign(&self, stickers: &[usize], points: &[Point]) -> u64 {
        let (mut seen, mut inversions) = (0_u128, 0);
        for place in stickers.iter().map(|&it| self.piece_of[usize::from(points[it])] % 128) {
            inversions ^= seen >> place;
            seen |= 1 << place;
        }
        u64::from(inversions.count_ones() % 2)
    }
}
