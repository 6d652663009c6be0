//! Deals out the distances of a range, so that each gets as many starts as it can, up to an equal share.

use std::collections::{BTreeMap, VecDeque};
use std::ops::RangeInclusive;

use crate::Random;

/// A distance is given up after this many repeated starts in a row. Where each of a dozen starts is
/// equally likely, the last is then missed once in 260 times.
const PATIENCE: u32 = 64;
/// A try that falls short has made dozens of searches, so it counts as this many repeats.
const MISSES_PER_SHORTFALL: u32 = 16;
/// With its key, in a node of a B-tree that may be under half full.
const BYTES_PER_SHARE: usize = 3 * size_of::<(u64, Share)>();

/// The numbers below a length, in an order whose every beginning is spread over all of them. It steps
/// by about the golden section, and so is a Kronecker sequence.
#[derive(Clone, Copy)]
pub(super) struct EvenOrder {
    length: u128,
    offset: u128,
    stride: u128,
}

impl EvenOrder {
    /// The order of the numbers up to `last`.
    pub(super) fn up_to(last: u64, random: &mut Random) -> Self {
        let length = u128::from(last) + 1;
        let golden = (length * 0x9e37_79b9_7f4a_7c15) >> 64;
        let stride = (golden..length).find(|&stride| are_coprime(stride, length)).unwrap_or(1);
        let offset = if last == 0 { 0 } else { random.below(last.saturating_add(1)) };
        Self { length, offset: offset.into(), stride }
    }

    /// None after the last.
    pub(super) fn get(self, index: u64) -> Option<u64> {
        let index = Some(u128::from(index)).filter(|&index| index < self.length)?;
        Some(((self.offset + index * self.stride) % self.length) as u64)
    }
}

fn are_coprime(one: u128, other: u128) -> bool {
    if other == 0 { one == 1 } else { are_coprime(other, one % other) }
}

/// Why a try gave no start.
#[derive(Clone, Copy)]
pub(super) enum Miss {
    /// Its start was made before, or is excluded.
    Repeat,
    /// It got no farther than this.
    Shortfall(u64),
    /// All starts at its distance were listed, and are used up.
    Exhausted,
}

#[derive(Default)]
struct Share {
    /// The starts that were made or are being tried for.
    dealt: u64,
    /// The starts that lie at this distance, whichever one their tries aimed at.
    made: u64,
    /// Since the last start.
    misses: u32,
    is_exhausted: bool,
}

impl Share {
    fn is_open(&self) -> bool {
        !self.is_exhausted && self.misses < PATIENCE
    }
}

/// Goes through the range in passes, and deals each distance once in each. A miss is dealt again.
pub(super) struct Spread {
    range: RangeInclusive<u64>,
    /// The distances above this are given up. A range may reach far beyond the hardest start.
    top: u64,
    has_lowered_top: bool,
    /// The farthest that any try has got, and the misses above it since.
    farthest: u64,
    misses_above: u32,
    shares: BTreeMap<u64, Share>,
    retries: VecDeque<u64>,
    order: EvenOrder,
    pass: u64,
    index: u64,
    random: Random,
}

impl Spread {
    pub(super) fn new(range: RangeInclusive<u64>, mut random: Random) -> Self {
        Self {
            top: *range.end(),
            has_lowered_top: false,
            farthest: 0,
            misses_above: 0,
            shares: BTreeMap::new(),
            retries: VecDeque::new(),
            order: EvenOrder::up_to(range.end() - range.start(), &mut random),
            pass: 1,
            index: 0,
            random,
            range,
        }
    }

    /// The distance to aim at next, unless all have been given up.
    pub(super) fn deal(&mut self) -> Option<u64> {
        while let Some(distance) = self.retries.pop_front() {
            if distance <= self.top && self.share(distance).is_open() {
                return Some(distance);
            }
            self.share(distance).dealt -= 1;
        }
        loop {
            let Some(offset) = self.order.get(self.index) else {
                self.begin_pass()?;
                continue;
            };
            self.index += 1;
            let (distance, pass) = (self.range.start() + offset, self.pass);
            let share = self.share(distance);
            if share.is_open() && share.dealt < pass {
                share.dealt += 1;
                return Some(distance);
            }
        }
    }

    /// After a whole pass, every distance up to the top has a share.
    fn begin_pass(&mut self) -> Option<()> {
        let open = self.shares.range(..=self.top).map(|it| it.1).filter(|share| share.is_open());
        (self.pass, self.index) = (open.map(|share| share.dealt).min()? + 1, 0);
        Some(())
    }

    /// Takes the result of a try at a distance that was dealt: the distance of its start, or a miss.
    pub(super) fn record(&mut self, distance: u64, result: Result<u64, Miss>) {
        let miss = match result {
            Ok(found) => {
                self.share(found).made += 1;
                self.share(distance).misses = 0;
                return self.reach(distance);
            }
            Err(miss) => miss,
        };
        self.retries.push_back(distance);
        match miss {
            Miss::Exhausted => self.share(distance).is_exhausted = true,
            Miss::Repeat => {
                self.share(distance).misses += 1;
                self.reach(distance);
            }
            Miss::Shortfall(reached) => {
                self.share(distance).misses += MISSES_PER_SHORTFALL;
                self.reach(reached);
                self.misses_above +=
                    if distance > self.farthest { MISSES_PER_SHORTFALL } else { 0 };
            }
        }
    }

    /// Gives up the distances that no try has reached, if enough have failed to. Call it between rounds.
    pub(super) fn lower_top(&mut self) {
        let top = self.farthest.max(*self.range.start());
        if self.misses_above >= PATIENCE && top < self.top {
            self.has_lowered_top = true;
            self.set_top(top);
        }
    }

    /// Opens again all that was given up but not exhausted.
    pub(super) fn reopen(&mut self) {
        self.shares.values_mut().for_each(|share| share.misses = 0);
        self.set_top(*self.range.end());
    }

    /// The least distance that has less than an equal share, though it may have more starts.
    pub(super) fn first_below_share(&self) -> Option<u64> {
        let most = self.shares.values().map(|share| share.made).max()?;
        if most <= 1 {
            // So few starts are uneven only if they miss the far end of the range.
            let is_cut = self.has_lowered_top && self.farthest < *self.range.end();
            return is_cut.then(|| self.farthest + 1);
        }
        let is_below = |share: &Share| !share.is_exhausted && share.made + 1 < most;
        self.range.clone().find(|distance| self.shares.get(distance).is_none_or(is_below))
    }

    pub(super) fn bytes(&self) -> u64 {
        (self.shares.len() * BYTES_PER_SHARE) as u64
    }

    fn set_top(&mut self, top: u64) {
        self.order = EvenOrder::up_to(top - self.range.start(), &mut self.random);
        (self.top, self.misses_above, self.pass, self.index) = (top, 0, 1, 0);
    }

    fn reach(&mut self, distance: u64) {
        if distance > self.farthest {
            (self.farthest, self.misses_above) = (distance, 0);
        }
    }

    fn share(&mut self, distance: u64) -> &mut Share {
        self.shares.entry(distance).or_default()
    }
}
