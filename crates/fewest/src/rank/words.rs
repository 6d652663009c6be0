//! The types that hold a packed state, for searches that are generic over their states.

use std::hash::Hash;

use smallvec::SmallVec;

/// The words of a state.
pub(crate) trait Words:
    AsRef<[u64]> + AsMut<[u64]> + Clone + Eq + Hash + Send + Sync + 'static
{
    fn zeroed(length: usize) -> Self;

    fn heap_bytes(&self) -> usize {
        0
    }

    #[inline(always)]
    fn from_words(words: &[u64]) -> Self {
        let mut state = Self::zeroed(words.len());
        state.as_mut().copy_from_slice(words);
        state
    }
}

impl<const LENGTH: usize> Words for [u64; LENGTH] {
    #[inline(always)]
    fn zeroed(_length: usize) -> Self {
        [0; LENGTH]
    }
}

/// Any number of words.
pub(crate) type AnyWords = SmallVec<[u64; 2]>;

impl Words for AnyWords {
    fn zeroed(length: usize) -> Self {
        Self::from_elem(0, length)
    }

    fn heap_bytes(&self) -> usize {
        if self.spilled() { size_of_val(&self[..]) + 16 } else { 0 }
    }
}

/// Evaluates an expression with `$name` as a type of [`Words`] that holds exactly `$words`. Each
/// type is another copy of the code, so there are few.
macro_rules! with_state_type {
    ($words:expr, $name:ident => $work:expr) => {
        match $words {
            1 => {
                type $name = [u64; 1];
                $work
            }
            2 => {
                type $name = [u64; 2];
                $work
            }
            3 => {
                type $name = [u64; 3];
                $work
            }
            _ => {
                type $name = $crate::rank::AnyWords;
                $work
            }
        }
    };
}
pub(crate) use with_state_type;

/// Copies a state. Most are so short that a call to the system's copy would cost more than the copy.
#[inline(always)]
pub(crate) fn copy_words(from: &[u64], to: &mut [u64]) {
    match (from, &mut *to) {
        ([one], [first]) => *first = *one,
        ([one, two], [first, second]) => (*first, *second) = (*one, *two),
        _ => to.copy_from_slice(from),
    }
}
