//! The steps that terms are made of.

/// A value that depends on the state before a move, named by its place in a list of operations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::rules) struct Term(pub(in crate::rules) u32);

impl Term {
    pub(in crate::rules) fn place(self) -> usize {
        self.0 as usize
    }
}

/// Truth values are 0 and 1. No operator can fail: the code checks beforehand where one might.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::rules) enum Operator {
    Add,
    Subtract,
    Multiply,
    /// Rounds down.
    Divide,
    /// Has the sign of the divisor.
    Remainder,
    Least,
    Greatest,
    Equal,
    Less,
}

impl Operator {
    /// The true result, or 0 for a division by zero.
    pub(in crate::rules) fn exact(self, left: i128, right: i128) -> i128 {
        match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide | Self::Remainder if right == 0 => 0,
            Self::Divide => num_integer::div_floor(left, right),
            Self::Remainder => num_integer::mod_floor(left, right),
            Self::Least => left.min(right),
            Self::Greatest => left.max(right),
            Self::Equal => (left == right).into(),
            Self::Less => (left < right).into(),
        }
    }
}

/// A value made from earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::rules) enum Operation {
    Constant(i64),
    /// A variable's value before the move.
    Load(usize),
    Apply(Operator, Term, Term),
    /// Whether the result would not fit 64 bits.
    Overflows(Operator, Term, Term),
    /// A truth value, and what to take if it is true and if it is false.
    Choose(Term, Term, Term),
}

impl Operation {
    pub(in crate::rules) fn with_operands(self, mut change: impl FnMut(Term) -> Term) -> Self {
        match self {
            Self::Constant(_) | Self::Load(_) => self,
            Self::Apply(operator, left, right) => {
                Self::Apply(operator, change(left), change(right))
            }
            Self::Overflows(operator, left, right) => {
                Self::Overflows(operator, change(left), change(right))
            }
            Self::Choose(condition, yes, no) => {
                Self::Choose(change(condition), change(yes), change(no))
            }
        }
    }

    pub(in crate::rules) fn operands(self) -> impl Iterator<Item = Term> {
        let operands = match self {
            Self::Constant(_) | Self::Load(_) => [None; 3],
            Self::Apply(_, left, right) | Self::Overflows(_, left, right) => {
                [Some(left), Some(right), None]
            }
            Self::Choose(condition, yes, no) => [condition, yes, no].map(Some),
        };
        operands.into_iter().flatten()
    }

    /// The result, given the values of variables and of earlier terms. It wraps where it overflows.
    #[inline(always)]
    pub(in crate::rules) fn value(
        self,
        load: impl FnOnce(usize) -> i64,
        read: impl Fn(Term) -> i64,
    ) -> i64 {
        let exact =
            |operator: Operator, left, right| operator.exact(read(left).into(), read(right).into());
        match self {
            Self::Constant(value) => value,
            Self::Load(variable) => load(variable),
            Self::Apply(operator, left, right) => exact(operator, left, right) as i64,
            Self::Overflows(operator, left, right) => {
                i64::try_from(exact(operator, left, right)).is_err().into()
            }
            Self::Choose(condition, yes, no) => read(if read(condition) != 0 { yes } else { no }),
        }
    }
}

/// Copies the terms that are asked for out of a longer list, each just after those that it needs.
pub(in crate::rules) struct Extraction<Source> {
    source: Source,
    places: hashbrown::HashMap<Term, Term, foldhash::fast::FixedState>,
    pub(in crate::rules) operations: Vec<Operation>,
}

impl<Source: Fn(Term) -> Operation> Extraction<Source> {
    pub(in crate::rules) fn new(source: Source) -> Self {
        Self { source, places: Default::default(), operations: Vec::new() }
    }

    /// The term's name in the new list.
    pub(in crate::rules) fn take(&mut self, wanted: Term) -> Term {
        // A long sum is a deep term, so this must not recurse.
        let mut waiting = vec![wanted];
        while let Some(&term) = waiting.last() {
            let operation = (self.source)(term);
            if let Some(missing) = operation.operands().find(|part| !self.places.contains_key(part))
            {
                waiting.push(missing);
                continue;
            }
            if !self.places.contains_key(&term) {
                self.operations.push(operation.with_operands(|part| self.places[&part]));
                self.places.insert(term, Term(self.operations.len() as u32 - 1));
            }
            waiting.pop();
        }
        self.places[&wanted]
    }
}
