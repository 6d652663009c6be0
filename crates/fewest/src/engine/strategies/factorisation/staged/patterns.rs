//! Chooses the patterns of a stage's databases, each as two coordinates.
//!
//! A pattern grows greedily by the feature that tells the most for the entries that it adds. Features that
//! earlier patterns have, above all together, count for less, so the patterns overlap evenly.

use super::features::{Feature, NOTHING, StageOrbitals, Stickers};
use crate::runtime::{Budget, Cut};

/// The sets of each of two coordinates.
pub(super) type Pattern = [Vec<Stickers>; 2];

/// Larger databases gave no shorter solutions in the same time, since they fall out of the cache.
const MOST_ENTRIES: f64 = 1.2e6;
/// A database of just two features may be larger than others, as one alone tells too little.
pub(super) const MOST_ENTRIES_OF_PAIR: f64 = 9.6e6;
const MOST_VALUES: f64 = 20_000.0;
/// Patterns are added until each feature is in so many, or until there are so many and each is in one.
const USES: u32 = 3;
const USUAL_PATTERNS: usize = 10;
const MOST_PATTERNS: usize = 40;
/// How much less a feature counts for each use, alone and with a feature of the pattern.
const DISCOUNT: f64 = 0.2;
/// Added to the growth, so that a feature which adds no entries has a finite value.
const LEAST_GROWTH: f64 = 0.1;

pub(super) fn choose(
    orbitals: StageOrbitals<'_>,
    budget: &mut Budget<'_>,
) -> Result<Vec<Pattern>, Cut> {
    let features = orbitals.features(MOST_VALUES.ln());
    let degree = orbitals.home.len();
    budget.spend(3 * degree.pow(3))?;
    let together = vec![vec![0_u32; features.len()]; features.len()];
    let mut chooser = Chooser { orbitals, features, together };
    let (mut patterns, mut chosen) = (Vec::new(), Vec::new());
    for _ in 0..MOST_PATTERNS {
        let Some(seed) = (0..chooser.features.len()).min_by_key(|&it| chooser.uses(it)) else {
            break;
        };
        if chooser.uses(seed) >= USES
            || (patterns.len() >= USUAL_PATTERNS && chooser.uses(seed) > 0)
        {
            break;
        }
        let sides = chooser.grow(seed);
        let mut all = sides.concat();
        all.sort_unstable();
        budget.spend(20 * degree * chooser.features.len() * all.len().pow(2))?;
        for &one in &all {
            all.iter().for_each(|&other| chooser.together[one][other] += 1);
        }
        if !chosen.contains(&all) {
            chosen.push(all);
            patterns.push(sides.map(|side| chooser.sets(&side)));
        }
    }
    Ok(patterns)
}

struct Chooser<'a> {
    orbitals: StageOrbitals<'a>,
    features: Vec<Feature>,
    /// For each two features, how many patterns have both.
    together: Vec<Vec<u32>>,
}

impl Chooser<'_> {
    fn uses(&self, feature: usize) -> u32 {
        self.together[feature][feature]
    }

    /// The features of each coordinate.
    fn grow(&self, seed: usize) -> [Vec<usize>; 2] {
        let mut sides = [vec![seed], Vec::new()];
        loop {
            let (before, all) = (self.measure(&sides), sides.concat());
            let most_entries = if all.len() == 1 { MOST_ENTRIES_OF_PAIR } else { MOST_ENTRIES };
            let mut best = (NOTHING, None);
            for feature in (0..self.features.len()).filter(|it| !all.contains(it)) {
                let shared: u32 = all.iter().map(|&other| self.together[feature][other]).sum();
                let uses = f64::from(self.uses(feature)) + f64::from(shared) / all.len() as f64;
                let novelty = 1.0 / (1.0 + DISCOUNT * uses);
                // The smaller coordinate wins a tie, because its move table is cheaper.
                for side in if before.0[1] < before.0[0] { [1, 0] } else { [0, 1] } {
                    let mut larger = sides.clone();
                    larger[side].push(feature);
                    let (sizes, information) = self.measure(&larger);
                    let growth = (sizes[side] - before.0[side]).max(0.0) + LEAST_GROWTH;
                    let value = novelty * (information - before.1) / growth;
                    let fits =
                        sizes[side] <= MOST_VALUES.ln() && sizes[0] + sizes[1] <= most_entries.ln();
                    if fits && information > before.1 + NOTHING && value > best.0 + NOTHING {
                        best = (value, Some(larger));
                    }
                }
            }
            match best.1 {
                Some(larger) => sides = larger,
                None => return sides,
            }
        }
    }

    /// The size of each coordinate, and the information of both together.
    fn measure(&self, sides: &[Vec<usize>; 2]) -> ([f64; 2], f64) {
        let sets = sides.each_ref().map(|side| self.sets(side));
        (
            sets.each_ref().map(|sets| self.orbitals.log_size(sets)),
            self.orbitals.information(sets.iter().flatten()),
        )
    }

    fn sets(&self, features: &[usize]) -> Vec<Stickers> {
        let mut features = Vec::from_iter(features.iter().map(|&it| &self.features[it]));
        features.sort_by_key(|feature| feature.whole);
        let mut sets = Vec::new();
        for run in features.chunk_by(|one, other| one.whole.is_some() && one.whole == other.whole) {
            match run {
                [only] => sets.extend_from_slice(&only.sets),
                parts => sets.push(parts.iter().flat_map(|part| part.sets.concat()).collect()),
            }
        }
        sets
    }
}
