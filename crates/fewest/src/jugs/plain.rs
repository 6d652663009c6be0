//! The plain rules of water jugs.

use smallvec::SmallVec;

use crate::{Error, Puzzle};

const MOST_JUGS: usize = 16;
/// Sixteen of these still add up within 64 bits.
pub(super) const LARGEST_CAPACITY: u64 = 1_000_000_000_000_000_000;

/// How much water each jug holds. It is written `8,0,0`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Amounts(pub(super) SmallVec<[u64; 4]>);

impl Amounts {
    /// The amounts, jug by jug.
    pub fn levels(&self) -> &[u64] {
        &self.0
    }

    /// The same amounts, in order within each set of jugs. `pairs` has all pairs of each set, in order.
    pub(super) fn with_sorted(&self, pairs: &[(usize, usize)]) -> Self {
        let mut sorted = self.clone();
        for &(one, other) in pairs {
            if sorted.0[one] > sorted.0[other] {
                sorted.0.swap(one, other);
            }
        }
        sorted
    }
}

/// A move. Jugs are counted from 0 here, and from 1 in text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum JugMove {
    /// Fills a jug from the tap.
    Fill(u8),
    /// Empties a jug into the drain.
    Drop(u8),
    /// Pours until one jug is empty or the other is full.
    Pour {
        /// The jug that gives.
        from: u8,
        /// The jug that receives.
        to: u8,
    },
}

/// What counts as solved.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// This amount in any one jug.
    AnyJug(u64),
    /// An amount in one jug.
    InJug {
        /// The jug, counted from 0.
        jug: usize,
        /// What it must hold.
        amount: u64,
    },
    /// This amount in all jugs together.
    Total(u64),
    /// An amount for each jug, or `None` where any will do.
    Levels(Vec<Option<u64>>),
}

/// The water-jug puzzle.
#[derive(Clone, Debug)]
pub struct Jugs {
    pub(super) capacities: Vec<u64>,
    pub(crate) target: Target,
    pub(crate) has_tap: bool,
}

impl Jugs {
    /// From 1 to 16 jugs of up to 10^18 each, with a tap and a drain.
    pub fn new(capacities: &[u64], target: Target) -> Result<Self, Error> {
        let jugs = capacities.len();
        let fault = match &target {
            _ if !(1..=MOST_JUGS).contains(&jugs) => {
                format!("there must be from 1 to {MOST_JUGS} jugs, not {jugs}")
            }
            _ if capacities.iter().any(|&capacity| capacity > LARGEST_CAPACITY) => {
                "a capacity may be at most 10^18".to_owned()
            }
            Target::InJug { jug, .. } if *jug >= jugs => {
                format!("there is no jug {}: the jugs are 1 to {jugs}", jug.saturating_add(1))
            }
            Target::Levels(levels) if levels.len() != jugs => {
                format!("the goal has {} amounts, but there are {jugs} jugs", levels.len())
            }
            _ => return Ok(Self { capacities: capacities.to_vec(), target, has_tap: true }),
        };
        Err(Error::input(fault))
    }

    /// The same jugs with no tap and no drain, so that pouring is the only move.
    pub fn without_tap(self) -> Self {
        Self { has_tap: false, ..self }
    }

    /// What each jug can hold.
    pub fn capacities(&self) -> &[u64] {
        &self.capacities
    }

    /// All jugs empty, or with no tap, the first of the largest jugs full.
    pub fn usual_start(&self) -> Amounts {
        let mut start = Amounts(self.capacities.iter().map(|_| 0).collect());
        let largest =
            self.capacities.iter().enumerate().rev().max_by_key(|&(_, capacity)| capacity);
        if let Some((jug, &capacity)) = largest.filter(|_| !self.has_tap) {
            start.0[jug] = capacity;
        }
        start
    }

    /// A state with these amounts. Fails unless there is one for each jug and each fits.
    pub fn amounts(&self, levels: &[u64]) -> Result<Amounts, Error> {
        let given = levels.len();
        let jugs = self.capacities.len();
        if given != jugs {
            return Err(Error::input(format!(
                "expected {jugs} amounts, one for each jug, but found {given}"
            )));
        }
        match (1..)
            .zip(levels.iter().zip(&self.capacities))
            .find(|(_, (level, capacity))| level > capacity)
        {
            Some((jug, (level, capacity))) => {
                Err(Error::input(format!("jug {jug} holds at most {capacity}, not {level}")))
            }
            None => Ok(Amounts(levels.into())),
        }
    }

    /// Every move in the order that breaks ties: fills, drops, then pours by receiving jug.
    pub(crate) fn moves(&self) -> impl Iterator<Item = JugMove> + use<> {
        let jugs = self.capacities.len() as u8;
        let at_tap = 0..if self.has_tap { jugs } else { 0 };
        let pours = (0..jugs).flat_map(move |to| {
            (0..jugs).filter(move |&from| from != to).map(move |from| JugMove::Pour { from, to })
        });
        at_tap.clone().map(JugMove::Fill).chain(at_tap.map(JugMove::Drop)).chain(pours)
    }

    /// The pairs of jugs that may trade places: they hold as much, and the goal asks the same of both.
    pub(super) fn like_jugs(&self) -> Vec<(usize, usize)> {
        let wanted = |index: usize| match &self.target {
            Target::AnyJug(_) | Target::Total(_) => None,
            Target::InJug { jug, amount } => (*jug == index).then_some(*amount),
            Target::Levels(levels) => levels[index],
        };
        let kind = |jug: usize| (self.capacities[jug], wanted(jug));
        let jugs = self.capacities.len();
        let pairs = (0..jugs).flat_map(|one| (one + 1..jugs).map(move |other| (one, other)));
        pairs.filter(|&(one, other)| kind(one) == kind(other)).collect()
    }

    /// Makes a legal move, and returns how much water flowed.
    #[inline]
    pub(super) fn flow(&self, levels: &mut [u64], step: JugMove) -> u64 {
        let (from, to) = match step {
            JugMove::Fill(jug) => (None, Some(usize::from(jug))),
            JugMove::Drop(jug) => (Some(usize::from(jug)), None),
            JugMove::Pour { from, to } => (Some(usize::from(from)), Some(usize::from(to))),
        };
        let supply = from.map_or(u64::MAX, |jug| levels[jug]);
        let amount = supply.min(to.map_or(u64::MAX, |jug| self.capacities[jug] - levels[jug]));
        if let Some(jug) = from {
            levels[jug] -= amount;
        }
        if let Some(jug) = to {
            levels[jug] += amount;
        }
        amount
    }

    pub(super) fn is_met(&self, mut levels: impl Iterator<Item = u64>) -> bool {
        match &self.target {
            Target::AnyJug(amount) => levels.any(|level| level == *amount),
            Target::InJug { jug, amount } => levels.nth(*jug) == Some(*amount),
            Target::Total(amount) => levels.sum::<u64>() == *amount,
            Target::Levels(wanted) => levels
                .zip(wanted)
                .all(|(level, wanted)| wanted.is_none_or(|wanted| wanted == level)),
        }
    }
}

impl Puzzle for Jugs {
    type State = Amounts;
    type Move = JugMove;

    /// Moves that change nothing are left out, though [`play`](Self::play) accepts them.
    fn successors(
        &self,
        state: &Amounts,
        mut visit: impl FnMut(JugMove, Amounts),
    ) -> Result<(), Error> {
        self.amounts(&state.0)?;
        for step in self.moves() {
            let mut next = state.clone();
            if self.flow(&mut next.0, step) > 0 {
                visit(step, next);
            }
        }
        Ok(())
    }

    fn is_goal(&self, state: &Amounts) -> bool {
        self.is_met(state.0.iter().copied())
    }

    fn goal(&self, _start: &Amounts) -> Option<Amounts> {
        let Target::Levels(levels) = &self.target else { return None };
        self.amounts(&levels.iter().copied().collect::<Option<Vec<_>>>()?).ok()
    }

    fn play(&self, state: &mut Amounts, step: &JugMove) -> Result<(), Error> {
        self.amounts(&state.0)?;
        let highest = match *step {
            JugMove::Pour { from, to } if from == to => {
                return Err(Error::illegal_move("a jug cannot be poured into itself"));
            }
            JugMove::Pour { from, to } => from.max(to),
            _ if !self.has_tap => return Err(Error::illegal_move("there is no tap and no drain")),
            JugMove::Fill(jug) | JugMove::Drop(jug) => jug,
        };
        if usize::from(highest) >= self.capacities.len() {
            return Err(Error::illegal_move(format!(
                "there is no jug {}",
                usize::from(highest) + 1
            )));
        }
        self.flow(&mut state.0, *step);
        Ok(())
    }

    fn heap_bytes(&self, state: &Amounts) -> usize {
        if state.0.spilled() { size_of_val(&state.0[..]) + 16 } else { 0 }
    }
}
