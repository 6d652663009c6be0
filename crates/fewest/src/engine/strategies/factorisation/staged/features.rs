//! What tells the states of a stage's goal from the others: a few sets of stickers that the next subgroup
//! keeps in place, and pairs that it keeps together.
//!
//! A state shows only colours, so each set has all the stickers of its colours in an orbit.

use std::ops::RangeInclusive;

use crate::engine::group::{Colour, Orbitals, UnionFind, group_of};

/// Stickers, each named after the point where it belongs, in order.
pub(super) type Stickers = Vec<usize>;

/// Something that a pattern can follow.
#[derive(Clone, Debug)]
pub(super) struct Feature {
    /// The stickers of one set are not told apart.
    pub(super) sets: Vec<Stickers>,
    /// Features that are parts of one large set have its number, and merge within a coordinate.
    pub(super) whole: Option<usize>,
}

/// A stage as its orbitals show it.
#[derive(Clone, Copy)]
pub(super) struct StageOrbitals<'a> {
    pub(super) upper: &'a Orbitals,
    pub(super) lower: &'a Orbitals,
    pub(super) home: &'a [Colour],
}

/// Estimates that differ by less are equal but for rounding.
pub(super) const NOTHING: f64 = 1e-6;

impl StageOrbitals<'_> {
    /// A set with more placements than `largest`, as a logarithm, comes in parts.
    pub(super) fn features(self, largest: f64) -> Vec<Feature> {
        let mut features = Vec::new();
        for (number, set) in
            self.factored(self.irredundant(self.cells()), largest).iter().enumerate()
        {
            if self.log_size([set]) <= largest {
                features.push(Feature { sets: vec![set.clone()], whole: None });
            } else {
                let part = |part| Feature { sets: vec![part], whole: Some(number) };
                features.extend(self.parts(set).into_iter().map(part));
            }
        }
        features.extend(self.ties());
        features
    }

    /// The natural logarithm of the number of placements of some sets.
    pub(super) fn log_size<'s>(self, sets: impl IntoIterator<Item = &'s Stickers>) -> f64 {
        self.upper.log_orbit_size(&self.symbols(sets))
    }

    /// The natural logarithm of the number of placements for each that is in the goal.
    pub(super) fn information<'s>(self, sets: impl IntoIterator<Item = &'s Stickers>) -> f64 {
        let symbols = self.symbols(sets);
        self.upper.log_orbit_size(&symbols) - self.lower.log_orbit_size(&symbols)
    }

    fn symbols<'s>(self, sets: impl IntoIterator<Item = &'s Stickers>) -> Vec<u32> {
        let mut symbols = vec![0_u32; self.home.len()];
        for (set, number) in sets.into_iter().zip(1_u32..) {
            for &sticker in set {
                symbols[sticker] = symbols[sticker].wrapping_mul(0x9e37_79b1).wrapping_add(number);
            }
        }
        symbols
    }

    /// Joins the stickers that look the same, and those that are `related`.
    fn partition(self, related: impl Fn(usize, usize) -> bool) -> Vec<Stickers> {
        let kind = |point: usize| (self.home[point], self.upper.orbit(point));
        let mut parts = UnionFind::new(self.home.len());
        for one in 0..self.home.len() {
            for other in (0..one).filter(|&other| kind(one) == kind(other) || related(one, other)) {
                parts.join(one, other);
            }
        }
        parts.groups()
    }

    pub(super) fn kinds(self) -> Vec<Stickers> {
        self.partition(|_, _| false)
    }

    /// The least sets that the next subgroup keeps in place, the smallest first.
    pub(super) fn cells(self) -> Vec<Stickers> {
        let mut cells =
            self.partition(|one, other| self.lower.orbit(one) == self.lower.orbit(other));
        cells.sort_by_key(Vec::len);
        cells
    }

    /// The first point of a point's piece.
    pub(super) fn piece(self, point: usize) -> usize {
        (0..point).find(|&other| self.is_one_piece(point, other)).unwrap_or(point)
    }

    fn is_one_piece(self, one: usize, other: usize) -> bool {
        self.upper.orbit(one) == self.upper.orbit(other) && self.upper.determines(one, other)
    }

    /// Leaves out each set whose placement follows from those before it.
    fn irredundant(self, sets: Vec<Stickers>) -> Vec<Stickers> {
        let (mut kept, mut log_size) = (Vec::new(), 0.0);
        for set in sets {
            let larger = self.log_size(kept.iter().chain([&set]));
            if larger > log_size + NOTHING {
                kept.push(set);
                log_size = larger;
            }
        }
        kept
    }

    /// Where the sets of an orbit fix the orientation of all its pieces, that becomes a set of its own, and
    /// the others tell only where their pieces are. Several small sets combine in more ways than a large one.
    fn factored(self, mut sets: Vec<Stickers>, largest: f64) -> Vec<Stickers> {
        /// More sets are single pieces, which tell far more together with their own orientations.
        const SETS: RangeInclusive<usize> = 2..=3;
        let pieces = self.partition(|one, other| self.is_one_piece(one, other));
        let with_mates = |set: &Stickers| {
            let touched = pieces.iter().filter(|piece| piece.iter().any(|it| set.contains(it)));
            sorted(touched.flatten().copied())
        };
        let orbit = |set: &Stickers| self.upper.orbit(set[0]);
        sets.sort_by_key(orbit);
        let mut factors = Vec::new();
        for sets in sets.chunk_by(|one, other| orbit(one) == orbit(other)) {
            let orientation = sorted(sets.concat());
            let size =
                (0..self.home.len()).filter(|&it| self.upper.orbit(it) == orbit(&sets[0])).count();
            let is_orientation = orientation.len() < size && with_mates(&orientation).len() == size;
            if is_orientation
                && SETS.contains(&sets.len())
                && self.log_size([&orientation]) <= largest
            {
                factors.push(orientation);
                factors.extend(sets.iter().map(with_mates));
            } else {
                factors.extend_from_slice(sets);
            }
        }
        self.irredundant(factors)
    }

    /// A set, piece by piece.
    fn parts(self, set: &Stickers) -> Vec<Stickers> {
        let has = |sticker| set.contains(&sticker);
        let mut parts =
            self.partition(|one, other| has(one) && has(other) && self.is_one_piece(one, other));
        parts.retain(|part| has(part[0]));
        parts
    }

    /// Pairs of kinds that the next subgroup keeps together, and kinds that it spreads over several orbits.
    /// The cells show neither.
    pub(super) fn ties(self) -> Vec<Feature> {
        /// A pair must narrow the goal down by this factor.
        const LEAST_GAIN: f64 = 1.5;
        /// Of two equal partners, the one that is in no pair yet is better.
        const TIE_BREAK: f64 = 0.01;
        let kinds = self.independent_kinds();
        let alone = Vec::from_iter(kinds.iter().map(|kind| self.log_goals([kind])));
        let cell_of = group_of(&self.cells(), self.home.len());
        let is_spread = |kind: &&Stickers| {
            kind.iter().any(|&it| self.lower.orbit(it) != self.lower.orbit(kind[0]))
                && self.information([*kind]) > NOTHING
        };
        let mut ties =
            Vec::from_iter(kinds.iter().filter(is_spread).map(|kind| vec![kind.clone()]));
        let information = Vec::from_iter(kinds.iter().map(|kind| self.information([kind])));
        let mut is_paired = vec![false; kinds.len()];
        for one in 0..kinds.len() {
            let gain = |other: usize| {
                let pair = [&kinds[one], &kinds[other]];
                // Two kinds of one cell exclude each other from their points, which is no tie.
                let fewer_goals = alone[one] + alone[other]
                    - self.crowding(pair, &cell_of)
                    - self.log_goals(pair);
                let gain = self.information(pair) - information[one] - information[other];
                (gain.min(fewer_goals) - TIE_BREAK * f64::from(is_paired[other]), other)
            };
            let others = (0..kinds.len()).filter(|&other| other != one && !is_paired[one]);
            let best = others.map(gain).max_by(|one, other| one.0.total_cmp(&other.0));
            if let Some((_, other)) = best.filter(|best| best.0 > LEAST_GAIN.ln()) {
                (is_paired[one], is_paired[other]) = (true, true);
                ties.push(vec![kinds[one].clone(), kinds[other].clone()]);
            }
        }
        ties.into_iter().map(|sets| Feature { sets, whole: None }).collect()
    }

    /// For each orbit that has at most so many arrangements, each of its kinds as a set.
    pub(super) fn small_orbits(self, largest: f64) -> Vec<Vec<Stickers>> {
        let mut kinds = self.independent_kinds();
        kinds.sort_by_key(|kind| self.upper.orbit(kind[0]));
        let orbits =
            kinds.chunk_by(|one, other| self.upper.orbit(one[0]) == self.upper.orbit(other[0]));
        let is_of_use = |kinds: &&[Stickers]| {
            self.log_size(*kinds) <= largest && self.log_goals(*kinds) > NOTHING
        };
        orbits.filter(is_of_use).map(<[_]>::to_vec).collect()
    }

    /// Those that move, without those that only follow another.
    fn independent_kinds(self) -> Vec<Stickers> {
        let mut kept: Vec<Stickers> = Vec::new();
        for kind in self.kinds() {
            let implies = |known: &Stickers| {
                known.len() == 1 && kind.len() == 1 && self.upper.determines(known[0], kind[0])
            };
            if self.log_size([&kind]) > NOTHING && !kept.iter().any(implies) {
                kept.push(kind);
            }
        }
        kept
    }

    fn log_goals<'s>(self, sets: impl IntoIterator<Item = &'s Stickers>) -> f64 {
        self.lower.log_orbit_size(&self.symbols(sets))
    }

    /// About the logarithm of the factor by which one kind lessens the room of another.
    fn crowding(self, [one, other]: [&Stickers; 2], cell_of: &[usize]) -> f64 {
        if cell_of[one[0]] != cell_of[other[0]] {
            return 0.0;
        }
        let cell = || (0..cell_of.len()).filter(|&point| cell_of[point] == cell_of[one[0]]);
        let taken =
            one.len() * cell().filter(|&point| self.upper.determines(one[0], point)).count();
        let room = cell().count();
        other.len() as f64 * (room as f64 / room.saturating_sub(taken).max(1) as f64).ln()
    }
}

fn sorted(stickers: impl IntoIterator<Item = usize>) -> Stickers {
    let mut stickers = Vec::from_iter(stickers);
    stickers.sort_unstable();
    stickers
}
