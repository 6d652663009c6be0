//! The orbitals of a group: its orbits on ordered pairs of points. They show which points always move
//! together, and give quick estimates of orbit sizes that miss only parities and rarer structure.

use super::UnionFind;
use super::permutation::Permutation;

pub(crate) struct Orbitals {
    degree: usize,
    /// For each pair, the least pair of its orbital.
    leaders: Vec<u32>,
}

impl Orbitals {
    pub(crate) fn new(degree: usize, generators: &[Permutation]) -> Self {
        let mut pairs = UnionFind::new(degree * degree);
        for generator in generators {
            for (point, image) in generator.moved() {
                for (other, its_image) in generator.iter().map(|&it| usize::from(it)).enumerate() {
                    pairs.join(point * degree + other, image * degree + its_image);
                    if other == its_image {
                        pairs.join(other * degree + point, other * degree + image);
                    }
                }
            }
        }
        let leaders = (0..degree * degree).map(|pair| pairs.leader(pair) as u32).collect();
        Self { degree, leaders }
    }

    pub(crate) fn degree(&self) -> usize {
        self.degree
    }

    /// The pattern that has one symbol for each orbit.
    pub(crate) fn orbit_symbols(&self) -> Vec<u32> {
        (0..self.degree).map(|point| self.orbit(point) as u32 + 1).collect()
    }

    /// The least point of a point's orbit.
    pub(crate) fn orbit(&self, point: usize) -> usize {
        self.row(point)[point] as usize / self.degree
    }

    /// Whether every member that fixes `point` fixes `other`.
    pub(crate) fn determines(&self, point: usize, other: usize) -> bool {
        let row = self.row(point);
        row.iter().filter(|&&leader| leader == row[other]).count() == 1
    }

    /// About the natural logarithm of how many patterns the group makes of this one. A pattern has a
    /// symbol for each point, which is 0 where the point is not looked at.
    pub(crate) fn log_orbit_size(&self, symbols: &[u32]) -> f64 {
        // Points with equal hashes are in the same orbitals with all the points that are fixed so far.
        let mut hashes = Vec::from_iter((0..self.degree).map(|point| self.row(point)[point]));
        let mut log_size = 0.0;
        for (point, &symbol) in symbols.iter().enumerate().filter(|pair| *pair.1 != 0) {
            let (own, mut choices, mut alike) = (hashes[point], 0, 0);
            for ((hash, &other), &leader) in hashes.iter_mut().zip(symbols).zip(self.row(point)) {
                choices += u32::from(*hash == own);
                alike += u32::from((*hash == own) & (other == symbol));
                *hash = (hash.rotate_left(13) ^ leader).wrapping_mul(0x9e37_79b1);
            }
            log_size += (f64::from(choices) / f64::from(alike)).ln();
        }
        log_size
    }

    fn row(&self, point: usize) -> &[u32] {
        &self.leaders[point * self.degree..][..self.degree]
    }
}
