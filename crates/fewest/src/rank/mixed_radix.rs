//! Numbers the lists of digits in which each place has its own base.

#[derive(Clone, Debug)]
pub(crate) struct MixedRadix {
    bases: Vec<u64>,
    size: u64,
}

impl MixedRadix {
    /// None if there would be more than `most` numbers.
    pub(crate) fn new(bases: impl IntoIterator<Item = u64>, most: u64) -> Option<Self> {
        let bases: Vec<u64> = bases.into_iter().collect();
        let size = bases
            .iter()
            .try_fold(1_u64, |size, &base| size.checked_mul(base))
            .filter(|&size| size <= most)?;
        Some(Self { bases, size })
    }

    pub(crate) fn size(&self) -> u64 {
        self.size
    }

    /// The first digit is the lowest.
    #[inline(always)]
    pub(crate) fn rank(&self, digits: impl Iterator<Item = u64>) -> u64 {
        let add = |(rank, weight), (digit, base)| (rank + digit * weight, weight * base);
        digits.zip(&self.bases).fold((0, 1), add).0
    }

    #[inline(always)]
    pub(crate) fn digits(&self, mut rank: u64) -> impl Iterator<Item = u64> {
        self.bases.iter().map(move |base| {
            let digit = rank % base;
            rank /= base;
            digit
        })
    }
}
