//! Numbers the sets of a fixed size drawn from up to 25 places, in order of their bit masks.

const LOW_BITS: usize = 13;
const HIGH_BITS: usize = 12;

pub(crate) fn binomial(places: usize, chosen: usize) -> usize {
    if chosen > places {
        return 0;
    }
    (0..chosen).fold(1, |product, index| product * (places - index) / (index + 1))
}

/// A set's rank is a sum with one term for each member, so each half of a mask is one lookup.
pub(crate) struct Combinations {
    low: Box<[u16; 1 << LOW_BITS]>,
    high: Box<[u32; 1 << HIGH_BITS]>,
    places: usize,
    chosen: usize,
}

impl Combinations {
    pub(crate) fn new(places: usize, chosen: usize) -> Self {
        let mut low = Box::new([0; 1 << LOW_BITS]);
        let mut high = Box::new([0; 1 << HIGH_BITS]);
        for mask in 1..1_usize << places.min(LOW_BITS) {
            let top = mask.ilog2() as usize;
            let members = mask.count_ones() as usize;
            low[mask] = low[mask ^ 1 << top] + binomial(top, members) as u16;
        }
        for mask in 1..1_usize << places.saturating_sub(LOW_BITS) {
            let bottom = LOW_BITS + mask.trailing_zeros() as usize;
            let ordinal = (chosen + 1).saturating_sub(mask.count_ones() as usize);
            high[mask] = high[mask & (mask - 1)] + binomial(bottom, ordinal) as u32;
        }
        Self { low, high, places, chosen }
    }

    #[inline(always)]
    pub(crate) fn rank(&self, mask: u32) -> usize {
        let low = mask as usize % self.low.len();
        let high = (mask as usize >> LOW_BITS) % self.high.len();
        usize::from(self.low[low]) + self.high[high] as usize
    }

    /// Every set, in order of rank.
    pub(crate) fn masks(&self) -> impl Iterator<Item = u32> + use<> {
        // The next larger number with as many bits set.
        let next = |&mask: &u32| {
            let carried = mask + (mask & mask.wrapping_neg());
            Some(carried | (mask ^ carried) >> (mask.trailing_zeros() + 2))
        };
        std::iter::successors(Some((1 << self.chosen) - 1), next)
            .take(binomial(self.places, self.chosen))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sets_are_numbered_without_gaps() {
        for (places, chosen, total) in [(4, 1, 4), (9, 8, 9), (16, 8, 12_870), (25, 6, 177_100)] {
            let sets = Combinations::new(places, chosen);
            assert!(sets.masks().map(|mask| sets.rank(mask)).eq(0..total));
            assert!(
                sets.masks()
                    .all(|mask| mask.count_ones() as usize == chosen && mask >> places == 0)
            );
        }
    }
}
