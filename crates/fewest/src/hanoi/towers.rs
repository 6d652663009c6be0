//! A position of the discs.

use std::fmt;

use smallvec::{SmallVec, smallvec};

use crate::Error;
use crate::input::text::push_number;

pub(super) const MOST_DISCS: usize = 10_000;
pub(super) const MOST_PEGS: usize = 16;

/// A batch of small states would spend a fifth of its time allocating, so those are held in place.
pub(super) type Stack = SmallVec<[u16; 12]>;
pub(super) type Stacks = SmallVec<[Stack; 4]>;

/// Discs on pegs, with disc 1 the smallest. It is written `3 2//1`, with `/` between pegs.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Towers {
    /// Each peg's discs, bottom first.
    pegs: Stacks,
}

impl Towers {
    /// All discs on one peg, counted from 0. Fails beyond 10,000 discs, or outside 3 to 16 pegs.
    pub fn full(discs: usize, pegs: usize, peg: usize) -> Result<Self, Error> {
        check_size(discs, pegs)?;
        if peg >= pegs {
            return Err(Error::input(format!(
                "there is no peg {peg} among {pegs}, counting from 0"
            )));
        }
        Ok(Self::from_places(&vec![peg as u8; discs], pegs))
    }

    /// A state from each peg's discs, listed top first or bottom first.
    /// Fails if a disc is missing, repeated or out of order.
    pub fn new(pegs: Vec<Vec<u16>>) -> Result<Self, Error> {
        Self::from_stacks(pegs.iter().map(|stack| Stack::from_slice(stack)).collect())
    }

    pub(super) fn from_stacks(mut pegs: Stacks) -> Result<Self, Error> {
        let discs = pegs.iter().map(Stack::len).sum();
        check_size(discs, pegs.len())?;
        let largest = pegs.iter().flatten().copied().max().unwrap_or(0);
        let mut seen: SmallVec<[bool; 32]> = smallvec![false; discs.max(largest.into()) + 1];
        for &disc in pegs.iter().flatten() {
            if disc == 0 || std::mem::replace(&mut seen[usize::from(disc)], true) {
                let fault =
                    if disc == 0 { "does not exist: the smallest is 1" } else { "is repeated" };
                return Err(Error::input(format!("disc {disc} {fault}")));
            }
        }
        if let Some(disc) = (1..=discs).find(|&disc| !seen[disc]) {
            return Err(Error::input(format!(
                "disc {disc} is missing: the largest is {largest}, so list each from 1"
            )));
        }
        for (peg, stack) in pegs.iter_mut().enumerate() {
            if stack.first() < stack.last() {
                stack.reverse();
            }
            if let Some(pair) = stack.windows(2).find(|pair| pair[0] < pair[1]) {
                let small = pair[0];
                let large = pair[1];
                let peg = peg_letter(peg as u8);
                return Err(Error::input(format!(
                    "disc {large} is out of order: it lies on disc {small} on peg {peg}"
                )));
            }
        }
        Ok(Self { pegs })
    }

    /// The number of discs.
    pub fn discs(&self) -> usize {
        self.pegs.iter().map(Stack::len).sum()
    }

    /// The number of pegs.
    pub fn pegs(&self) -> usize {
        self.pegs.len()
    }

    /// The discs on a peg, bottom first. Pegs count from 0, and one that does not exist is empty.
    pub fn stack(&self, peg: usize) -> &[u16] {
        self.pegs.get(peg).map_or(&[], Stack::as_slice)
    }

    /// At most, with the allocator's own.
    pub(super) fn heap_bytes(&self) -> usize {
        let pegs =
            if self.pegs.spilled() { self.pegs.capacity() * size_of::<Stack>() + 16 } else { 0 };
        let discs = self.discs();
        pegs + if discs > Stack::new().inline_size() { 4 * discs + 32 * self.pegs() } else { 0 }
    }

    /// Makes a move that is known to be legal.
    pub(super) fn shift(&mut self, from: usize, to: usize) {
        let disc = self.pegs[from].pop();
        self.pegs[to].extend(disc);
    }

    /// The same towers, with the stacks of these pegs in order.
    pub(super) fn with_sorted(&self, pegs: &[usize]) -> Self {
        let mut stacks = Stacks::from_iter(pegs.iter().map(|&peg| self.pegs[peg].clone()));
        stacks.sort_unstable();
        let mut sorted = self.clone();
        pegs.iter().zip(stacks).for_each(|(&peg, stack)| sorted.pegs[peg] = stack);
        sorted
    }

    /// Each disc's peg, smallest disc first. Solvers work on this.
    pub(crate) fn places(&self) -> Vec<u8> {
        let mut places = vec![0; self.discs()];
        for (peg, stack) in self.pegs.iter().enumerate() {
            stack.iter().for_each(|&disc| places[usize::from(disc) - 1] = peg as u8);
        }
        places
    }

    pub(crate) fn from_places(places: &[u8], pegs: usize) -> Self {
        let mut pegs = Stacks::from_iter((0..pegs).map(|_| Stack::new()));
        for (index, &peg) in places.iter().enumerate().rev() {
            pegs[usize::from(peg)].push(index as u16 + 1);
        }
        Self { pegs }
    }

    pub(super) fn write(&self, out: &mut String) {
        for stack in &self.pegs {
            for (height, &disc) in stack.iter().enumerate() {
                out.push_str(if height > 0 { " " } else { "" });
                push_number(out, disc.into());
            }
            out.push('/');
        }
        out.pop();
    }
}

fn check_size(discs: usize, pegs: usize) -> Result<(), Error> {
    if discs > MOST_DISCS {
        return Err(Error::input(format!("there may be at most {MOST_DISCS} discs, not {discs}")));
    }
    if !(3..=MOST_PEGS).contains(&pegs) {
        return Err(Error::input(format!(
            "there must be from 3 to {MOST_PEGS} pegs, not {pegs}; a state is written as in `3 2//1`"
        )));
    }
    Ok(())
}

#[inline]
pub(super) fn peg_letter(peg: u8) -> char {
    char::from(b'A' + peg % 32)
}

impl fmt::Display for Towers {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.write(&mut text);
        formatter.write_str(&text)
    }
}

impl fmt::Debug for Towers {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// Every source and target, by source first.
pub(super) fn peg_pairs(pegs: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..pegs).flat_map(move |from| (0..pegs).map(move |to| (from, to)))
}
