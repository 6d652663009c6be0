//! Two jugs that start empty, solved without search.
//!
//! Apart from the states where both jugs are empty or full, the reachable states form one path
//! with "only the first is full" at one end and "only the second" at the other. So a shortest
//! solution keeps filling one jug, pouring it into the other, and dropping that when it is full.
//! A pour ends whenever the total poured reaches a multiple of either capacity.

use std::any::Any;

use num_integer::Integer;

use super::{Amounts, JugMove, Jugs, Target};
use crate::outcome::{MoveSource, MoveStream};
use crate::{Count, Solution};

/// Every shortest solution in move order, where arithmetic applies and the target is plausible.
pub(super) fn solutions(jugs: &Jugs, start: &Amounts) -> Option<Vec<Solution<JugMove>>> {
    let (amount, named) = match jugs.target {
        Target::AnyJug(amount) => (amount, None),
        Target::InJug { jug, amount } => (amount, Some(jug)),
        _ => return None,
    };
    let (&[first, second], [0, 0], true, 1..) =
        (&jugs.capacities[..], &start.0[..], jugs.has_tap, amount)
    else {
        return None;
    };
    let route = |source: u8, given: u64, taken: u64| {
        let pouring = Pouring { source, given: given.into(), taken: taken.into(), length: 0 };
        let counts = |jug: u8| named.is_none_or(|named| named == usize::from(jug));
        let in_source = pouring.moves_to_leave(amount.into()).filter(|_| counts(source));
        let in_other = pouring.moves_to_deliver(amount.into()).filter(|_| counts(1 - source));
        Some(Pouring { length: in_source.into_iter().chain(in_other).min()? as u64, ..pouring })
    };
    let routes: Vec<_> =
        [route(0, first, second), route(1, second, first)].into_iter().flatten().collect();
    let shortest = routes.iter().map(|route| route.length).min()?;
    let best = routes.into_iter().filter(|route| route.length == shortest);
    Some(best.map(|route| Solution::made(shortest.into(), route)).collect())
}

/// Pouring from `source`, which holds `given`, into the other jug, which holds `taken`.
#[derive(Clone, Copy)]
struct Pouring {
    source: u8,
    given: u128,
    taken: u128,
    length: u64,
}

impl Pouring {
    /// How many pours have ended by the time that `total` has been poured.
    fn pours(self, total: u128) -> u128 {
        total / self.given + total / self.taken
    }

    /// When the source first holds `amount`: as it is filled, or as the other jug becomes full.
    fn moves_to_leave(self, amount: u128) -> Option<u128> {
        if amount >= self.given {
            return (amount == self.given).then_some(1);
        }
        Some(2 * self.pours(least_multiple(self.taken, self.given - amount, self.given)?))
    }

    /// When the other jug first holds `amount`: as the source becomes empty.
    /// To fill it, the tap is quicker.
    fn moves_to_deliver(self, amount: u128) -> Option<u128> {
        (amount < self.taken)
            .then(|| Some(2 * self.pours(least_multiple(self.given, amount, self.taken)?)))?
    }

    /// The total poured when this many pours have ended.
    fn total_after(self, pours: u64) -> u128 {
        let mut low = 0;
        let mut high = u128::from(pours) * self.given;
        while low < high {
            let middle = low.midpoint(high);
            (low, high) =
                if self.pours(middle) >= pours.into() { (low, middle) } else { (middle + 1, high) };
        }
        low
    }

    /// What the source and the other jug hold after this many moves.
    fn levels_after(self, moves: u64) -> (u128, u128) {
        if moves <= 1 {
            return (u128::from(moves) * self.given, 0);
        }
        let total = self.total_after(moves / 2);
        let in_source = self.given - total % self.given;
        let in_other = total % self.taken;
        match (moves % 2, in_other) {
            (1, _) => (in_source, in_other),
            (_, 0) => (in_source, self.taken),
            _ => (0, in_other),
        }
    }
}

/// The least multiple of `step` that leaves `remainder` modulo `modulus`.
fn least_multiple(step: u128, remainder: u128, modulus: u128) -> Option<u128> {
    let bezout = (step as i128).extended_gcd(&(modulus as i128));
    let (quotient, left_over) = (remainder as i128).div_rem(&bezout.gcd);
    (left_over == 0)
        .then(|| (bezout.x * quotient).rem_euclid(modulus as i128 / bezout.gcd) as u128 * step)
}

impl MoveSource<JugMove> for Pouring {
    fn after(&self, skip: &Count) -> Box<dyn MoveStream<JugMove> + '_> {
        let from = self.source;
        let to = 1 - self.source;
        let (mut in_source, mut in_other) = self.levels_after(skip.saturating_u64());
        Box::new((skip.saturating_u64()..self.length).map(move |index| {
            if index % 2 == 1 {
                let amount = in_source.min(self.taken - in_other);
                (in_source, in_other) = (in_source - amount, in_other + amount);
                JugMove::Pour { from, to }
            } else if in_source == 0 {
                in_source = self.given;
                JugMove::Fill(from)
            } else {
                in_other = 0;
                JugMove::Drop(to)
            }
        }))
    }

    fn state_after(&self, moves: &Count) -> Box<dyn Any> {
        let mut levels = <[u128; 2]>::from(self.levels_after(moves.saturating_u64()));
        levels.rotate_left(self.source.into());
        Box::new(Amounts(levels.iter().map(|&level| level as u64).collect()))
    }
}
