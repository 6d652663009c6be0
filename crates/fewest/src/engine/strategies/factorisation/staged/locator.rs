//! Tells where each sticker is, from the colours alone. Stickers that look the same are taken in order.

use crate::engine::Interner;
use crate::engine::group::{Colour, Point};

pub(super) struct Locator {
    /// For each point, where the colours of its orbit begin in `kinds`.
    offsets: Vec<usize>,
    /// For each orbit and colour, one of its stickers.
    kinds: Vec<Point>,
    /// For each sticker, the next that looks the same.
    next: Vec<Point>,
}

impl Locator {
    pub(super) fn new(home: &[Colour], orbit: impl Fn(usize) -> usize) -> Self {
        let colours = home.iter().max().map_or(0, |&last| usize::from(last) + 1);
        let mut orbits = Interner::default();
        let offset = |point| orbits.insert_full(orbit(point)).0 * colours;
        let offsets = Vec::from_iter((0..home.len()).map(offset));
        let (mut kinds, mut next) = (vec![0; orbits.len() * colours], vec![0; home.len()]);
        for (point, &colour) in home.iter().enumerate() {
            let first = &mut kinds[offsets[point] + usize::from(colour)];
            next[point] = std::mem::replace(first, point as Point);
        }
        Self { offsets, kinds, next }
    }

    /// For a colouring that the stage's group makes of the solved one.
    pub(super) fn locate(&self, colours: &[Colour]) -> Vec<Point> {
        let mut points = vec![0; colours.len()];
        // For the first sticker of each kind, the one of that kind that is due.
        let mut due = Vec::from_iter(0..colours.len() as Point);
        for ((&colour, offset), point) in colours.iter().zip(&self.offsets).zip(0..) {
            let due = &mut due[usize::from(self.kinds[offset + usize::from(colour)])];
            points[usize::from(*due)] = point;
            *due = self.next[usize::from(*due)];
        }
        points
    }
}
