//! Permutations of the points 0, 1, 2, ... Products read from left to right, as moves do.

use std::ops::Deref;

use super::UnionFind;

pub(crate) type Point = u16;
/// What a point shows. A *colouring* has one for each point.
pub(crate) type Colour = u16;

/// A one-to-one map of the points below some degree. As a slice, it is the image of each point.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Permutation(Vec<Point>);

impl Permutation {
    /// The images must be each of the points once.
    pub(crate) fn new(images: Vec<Point>) -> Self {
        debug_assert!(Self::is_one_to_one(&images));
        Self(images)
    }

    pub(crate) fn is_one_to_one(images: &[Point]) -> bool {
        let mut is_new = vec![true; images.len()];
        images.iter().all(|&image| is_new.get_mut(usize::from(image)).is_some_and(std::mem::take))
    }

    pub(crate) fn identity(degree: usize) -> Self {
        Self((0..degree).map(|point| point as Point).collect())
    }

    /// The one that takes these points, which are all of them, to 0, 1, 2, ...
    pub(crate) fn numbering(points: &[usize]) -> Self {
        Self::new(points.iter().map(|&point| point as Point).collect()).inverse()
    }

    #[inline(always)]
    pub(crate) fn image(&self, point: usize) -> usize {
        self.0[point].into()
    }

    /// Each point that is not fixed, with its image.
    #[doc(alias = "support")]
    pub(crate) fn moved(&self) -> impl Iterator<Item = (usize, usize)> {
        self.iter().map(|&image| image.into()).enumerate().filter(|(point, image)| point != image)
    }

    /// The product that applies this permutation first.
    pub(crate) fn then(&self, next: &Self) -> Self {
        Self(self.iter().map(|&image| next[usize::from(image)]).collect())
    }

    pub(crate) fn inverse(&self) -> Self {
        let mut inverse = vec![0; self.len()];
        for (point, &image) in self.iter().enumerate() {
            inverse[usize::from(image)] = point as Point;
        }
        Self(inverse)
    }

    /// Takes what is on each point to the point's image.
    #[inline]
    pub(crate) fn permute_into(&self, items: &[u16], permuted: &mut [u16]) {
        for (&image, &item) in self.iter().zip(items) {
            permuted[usize::from(image)] = item;
        }
    }

    pub(crate) fn permuted(&self, items: &[u16]) -> Vec<u16> {
        let mut permuted = vec![0; self.len()];
        self.permute_into(items, &mut permuted);
        permuted
    }

    /// What this permutation becomes when `renaming` gives the points other names.
    pub(crate) fn conjugate_by(&self, renaming: &Self) -> Self {
        let mut conjugate = vec![0; self.len()];
        for (&name, &image) in renaming.iter().zip(&self.0) {
            conjugate[usize::from(name)] = renaming[usize::from(image)];
        }
        Self(conjugate)
    }

    pub(crate) fn commutes_with(&self, other: &Self) -> bool {
        (0..self.len()).all(|point| other[self.image(point)] == self[other.image(point)])
    }
}

impl Deref for Permutation {
    type Target = [Point];

    #[inline(always)]
    fn deref(&self) -> &[Point] {
        &self.0
    }
}

/// The orbits of the group that these generate, in order of their least points, each in order.
pub(crate) fn orbits(degree: usize, generators: &[Permutation]) -> Vec<Vec<usize>> {
    let mut orbits = UnionFind::new(degree);
    for (point, image) in generators.iter().flat_map(Permutation::moved) {
        orbits.join(point, image);
    }
    orbits.groups()
}
