//! Numbers the arrangements of up to 64 values below 64, some of which may be equal, in dictionary order.

use crate::cpu::set_bits;

#[derive(Clone, Debug)]
pub(crate) struct Arrangements {
    /// How often each value occurs.
    counts: [u8; 64],
    present: u64,
    length: u64,
    size: u64,
}

impl Arrangements {
    /// None if a value or the list is too large, or if there are more than `most` arrangements,
    /// which must be below 2^57.
    pub(crate) fn new(values: impl IntoIterator<Item = u64>, most: u64) -> Option<Self> {
        let mut all = Self { counts: [0; 64], present: 0, length: 0, size: 1 };
        for value in values {
            let count =
                all.counts.get_mut(usize::try_from(value).ok()?).filter(|_| all.length < 64)?;
            (*count, all.length, all.present) =
                (*count + 1, all.length + 1, all.present | 1 << value);
            all.size =
                Some(all.size * all.length / u64::from(*count)).filter(|&size| size <= most)?;
        }
        Some(all)
    }

    pub(crate) fn size(&self) -> u64 {
        self.size
    }

    pub(crate) fn has_same_values(&self, other: &Self) -> bool {
        self.counts == other.counts
    }

    #[inline(always)]
    pub(crate) fn rank(&self, values: impl Iterator<Item = u64>) -> u64 {
        let (mut rank, mut left, mut unused) = (0, self.length, self.present);
        if u64::from(self.present.count_ones()) == self.length {
            // All values differ, so this is the Cantor rank, which needs no division.
            for value in values {
                unused ^= 1 << (value % 64);
                rank = rank * left + u64::from((unused & ((1 << (value % 64)) - 1)).count_ones());
                left -= 1;
            }
            return rank;
        }
        let (mut counts, mut size) = (self.counts, self.size);
        for value in values.map(|value| value as usize % 64) {
            let smaller: u64 = counts[..value].iter().copied().map(u64::from).sum();
            rank += size * smaller / left;
            (size, left) = (size * u64::from(counts[value]) / left, left - 1);
            counts[value] -= 1;
        }
        rank
    }

    #[inline(always)]
    pub(crate) fn values(&self, mut rank: u64) -> impl Iterator<Item = u64> {
        let (mut counts, mut size, mut unused) = (self.counts, self.size, self.present);
        (1..=self.length).rev().map(move |left| {
            // The value is the one at this place among those that remain, in order.
            let (place, mut smaller) = (rank * left / size, 0);
            let is_past = |&value: &usize| {
                smaller += u64::from(counts[value]);
                smaller > place
            };
            let value = set_bits(unused).find(is_past).unwrap_or(0);
            rank -= size * (smaller - u64::from(counts[value])) / left;
            size = size * u64::from(counts[value]) / left;
            counts[value] -= 1;
            unused ^= u64::from(counts[value] == 0) << value;
            value as u64
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arrangements_follow_dictionary_order() {
        for (values, size) in
            [(&[5, 1, 9, 0, 63][..], 120), (&[2, 2, 0, 7, 7, 7], 60), (&[3, 3], 1)]
        {
            let all = Arrangements::new(values.iter().copied(), 1000).unwrap();
            let listed: Vec<Vec<u64>> =
                (0..all.size()).map(|rank| all.values(rank).collect()).collect();
            assert!(listed.len() == size && listed.windows(2).all(|pair| pair[0] < pair[1]));
            assert!(listed.iter().map(|values| all.rank(values.iter().copied())).eq(0..all.size()));
        }
    }
}
