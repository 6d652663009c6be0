//! One ground rule: a move with all its parameters fixed, a goal, or an invariant.

use smallvec::{SmallVec, smallvec};

use super::program::{Instruction, run};
use super::variable::Variables;
use crate::rules::source::Fault;

/// What a move makes of one variable. All reads see the state before the move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::rules) enum Effect {
    /// This stored value.
    Set(u64),
    /// The value of another variable with the same domain.
    Copy(usize),
    Add(i64),
    SubtractFrom(i64),
    /// Anything else. Only the code knows.
    Computed,
}

/// The constants of a rule, for one word of the state.
#[derive(Clone, Copy, Debug)]
pub(super) struct WordMasks {
    pub(super) tested: u64,
    pub(super) expected: u64,
    kept: u64,
    set: u64,
}

/// All copies that go the same distance between the same words.
#[derive(Clone, Copy, Debug)]
struct Copies {
    from: u8,
    to: u8,
    rotation: u32,
    mask: u64,
}

#[derive(Clone, Debug)]
pub(in crate::rules) struct Rule {
    /// For a move, its place among the labels. For an inverse, the move that it undoes.
    /// For an invariant, where it stands in the text.
    pub(in crate::rules) label: usize,
    pub(in crate::rules) cost: u64,
    /// Variables with the stored values that they must have.
    pub(in crate::rules) tests: Vec<(usize, u64)>,
    /// Pairs that must be equal, in order, each with its earlier variable first. The code checks them.
    pub(super) equalities: Vec<(usize, usize)>,
    pub(in crate::rules) effects: Vec<(usize, Effect)>,
    pub(super) masks: SmallVec<[WordMasks; 1]>,
    copies: Vec<Copies>,
    code: Vec<Instruction>,
}

impl Rule {
    pub(super) fn new(
        label: usize,
        cost: u64,
        tests: Vec<(usize, u64)>,
        mut equalities: Vec<(usize, usize)>,
        effects: Vec<(usize, Effect)>,
        mut code: Vec<Instruction>,
        variables: &Variables,
    ) -> Self {
        let mut masks: SmallVec<[_; 1]> = smallvec![WordMasks { tested: 0, expected: 0, kept: u64::MAX, set: 0 }; variables.packing.words];
        let mut copies: Vec<Copies> = Vec::new();
        for &(variable, stored) in &tests {
            let field = variables.field(variable);
            masks[field.word].tested |= field.mask << field.shift;
            masks[field.word].expected |= stored << field.shift;
        }
        for &(variable, effect) in &effects {
            let field = variables.field(variable);
            masks[field.word].kept &= !(field.mask << field.shift);
            match effect {
                Effect::Set(stored) => masks[field.word].set |= stored << field.shift,
                Effect::Copy(source) => {
                    let source = variables.field(source);
                    let rotation = field.shift.wrapping_sub(source.shift) % u64::BITS;
                    let copy = Copies {
                        from: source.word as u8,
                        to: field.word as u8,
                        rotation,
                        mask: source.mask << source.shift,
                    };
                    match copies.iter_mut().find(|like| {
                        (like.from, like.to, like.rotation) == (copy.from, copy.to, rotation)
                    }) {
                        Some(like) => like.mask |= copy.mask,
                        None => copies.push(copy),
                    }
                }
                _ => {}
            }
        }
        equalities.sort_unstable();
        code.shrink_to_fit();
        Self { label, cost, tests, equalities, effects, masks, copies, code }
    }

    /// A measure of the memory that the rule takes.
    pub(in crate::rules) fn size(&self) -> usize {
        self.tests.len() + self.effects.len() + self.masks.len() + self.code.len()
    }

    pub(in crate::rules) fn can_fail(&self) -> bool {
        self.code.iter().any(|instruction| matches!(instruction, Instruction::FailIf(..)))
    }

    pub(in crate::rules) fn is_unconditional(&self) -> bool {
        self.tests.is_empty() && self.code.is_empty()
    }

    /// The stored value that a variable must have, if there is one.
    pub(in crate::rules) fn tested(&self, variable: usize) -> Option<u64> {
        let place = self.tests.binary_search_by_key(&variable, |test| test.0).ok()?;
        Some(self.tests[place].1)
    }

    /// Whether a rule without effects is met.
    #[inline(always)]
    pub(in crate::rules) fn holds(&self, state: &[u64]) -> Result<bool, &Fault> {
        self.apply(state, &mut [])
    }

    /// Makes `next` the result, and returns whether the rule's own conditions are met.
    #[inline(always)]
    pub(in crate::rules) fn apply(&self, state: &[u64], next: &mut [u64]) -> Result<bool, &Fault> {
        if state.iter().zip(&self.masks).any(|(word, masks)| word & masks.tested != masks.expected)
        {
            return Ok(false);
        }
        for ((next, word), masks) in next.iter_mut().zip(state).zip(&self.masks) {
            *next = word & masks.kept | masks.set;
        }
        if let ([word], [next]) = (state, &mut *next) {
            *next = self
                .copies
                .iter()
                .fold(*next, |next, copy| next | (word & copy.mask).rotate_left(copy.rotation));
        } else {
            for copy in &self.copies {
                next[usize::from(copy.to)] |=
                    (state[usize::from(copy.from)] & copy.mask).rotate_left(copy.rotation);
            }
        }
        if self.code.is_empty() { Ok(true) } else { run(&self.code, state, next) }
    }
}
