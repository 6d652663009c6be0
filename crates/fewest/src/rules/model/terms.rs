//! Values as terms over the state before a move. Equal terms are shared, and each knows its range,
//! so constants fold and checks that cannot fail vanish.

use foldhash::fast::FixedState;
use hashbrown::HashMap;

use super::{Domain, Operation, Operator, Term};

/// The least and the greatest possible value.
type Bounds = (i128, i128);
const ANY: Bounds = (i64::MIN as i128, i64::MAX as i128);

#[derive(Default)]
pub(in crate::rules) struct Terms {
    list: Vec<(Operation, Bounds)>,
    known: HashMap<Operation, Term, FixedState>,
}

impl Terms {
    pub(in crate::rules) fn len(&self) -> usize {
        self.list.len()
    }

    pub(in crate::rules) fn operation(&self, term: Term) -> Operation {
        self.list[term.place()].0
    }

    /// Every term, in the order of their places.
    pub(in crate::rules) fn operations(&self) -> impl Iterator<Item = Operation> {
        self.list.iter().map(|&(operation, _)| operation)
    }

    pub(in crate::rules) fn bounds(&self, term: Term) -> Bounds {
        self.list[term.place()].1
    }

    pub(in crate::rules) fn is_truth(&self, term: Term) -> bool {
        matches!(self.bounds(term), (0..=1, 0..=1))
    }

    pub(in crate::rules) fn as_constant(&self, term: Term) -> Option<i64> {
        if let Operation::Constant(value) = self.operation(term) { Some(value) } else { None }
    }

    pub(in crate::rules) fn constant(&mut self, value: i64) -> Term {
        self.intern(Operation::Constant(value), (value.into(), value.into()))
    }

    pub(in crate::rules) fn load(&mut self, variable: usize, domain: &Domain) -> Term {
        self.add(Operation::Load(variable), (domain.low.into(), domain.high.into()))
    }

    /// The result wraps where it overflows. See [`overflows`](Self::overflows).
    pub(in crate::rules) fn apply(&mut self, operator: Operator, left: Term, right: Term) -> Term {
        let (one, other) = (self.bounds(left), self.bounds(right));
        match (operator, self.as_constant(left), self.as_constant(right)) {
            (_, Some(first), Some(second)) => {
                self.constant(operator.exact(first.into(), second.into()) as i64)
            }
            (Operator::Add | Operator::Subtract, _, Some(0))
            | (Operator::Multiply | Operator::Divide, _, Some(1)) => left,
            (Operator::Add | Operator::Multiply | Operator::Equal, Some(_), None) => {
                self.apply(operator, right, left)
            }
            (Operator::Least, ..) if one.1 <= other.0 => left,
            (Operator::Least, ..) if other.1 <= one.0 => right,
            (Operator::Greatest, ..) if one.0 >= other.1 => left,
            (Operator::Greatest, ..) if other.0 >= one.1 => right,
            (Operator::Equal | Operator::Less, ..) if left == right => {
                self.constant((operator == Operator::Equal).into())
            }
            _ => self.add(
                Operation::Apply(operator, left, right),
                Some(bounds(operator, one, other)).filter(fits).unwrap_or(ANY),
            ),
        }
    }

    /// Whether the true result would not fit 64 bits.
    pub(in crate::rules) fn overflows(
        &mut self,
        operator: Operator,
        left: Term,
        right: Term,
    ) -> Term {
        let result = bounds(operator, self.bounds(left), self.bounds(right));
        let always = result.0 > ANY.1 || result.1 < ANY.0;
        self.add(
            Operation::Overflows(operator, left, right),
            (always.into(), (!fits(&result)).into()),
        )
    }

    pub(in crate::rules) fn choose(&mut self, condition: Term, yes: Term, no: Term) -> Term {
        let (one, other) = (self.bounds(yes), self.bounds(no));
        match self.as_constant(condition) {
            Some(0) => no,
            Some(_) => yes,
            None if yes == no => yes,
            None => self.add(
                Operation::Choose(condition, yes, no),
                (one.0.min(other.0), one.1.max(other.1)),
            ),
        }
    }

    pub(in crate::rules) fn not(&mut self, term: Term) -> Term {
        let one = self.constant(1);
        match self.operation(term) {
            Operation::Apply(Operator::Subtract, left, inner) if left == one => inner,
            _ => self.apply(Operator::Subtract, one, term),
        }
    }

    pub(in crate::rules) fn and(&mut self, left: Term, right: Term) -> Term {
        self.apply(Operator::Least, left, right)
    }

    pub(in crate::rules) fn is_equal_to(&mut self, term: Term, value: i64) -> Term {
        let value = self.constant(value);
        self.apply(Operator::Equal, term, value)
    }

    pub(in crate::rules) fn is_outside(&mut self, term: Term, domain: &Domain) -> Term {
        let (low, high) = (self.constant(domain.low), self.constant(domain.high));
        let (below, above) =
            (self.apply(Operator::Less, term, low), self.apply(Operator::Less, high, term));
        self.apply(Operator::Greatest, below, above)
    }

    fn add(&mut self, operation: Operation, bounds: Bounds) -> Term {
        if bounds.0 == bounds.1 {
            self.constant(bounds.0 as i64)
        } else {
            self.intern(operation, bounds)
        }
    }

    fn intern(&mut self, operation: Operation, bounds: Bounds) -> Term {
        *self.known.entry(operation).or_insert_with(|| {
            self.list.push((operation, bounds));
            Term(self.list.len() as u32 - 1)
        })
    }
}

fn fits(bounds: &Bounds) -> bool {
    ANY.0 <= bounds.0 && bounds.1 <= ANY.1
}

fn bounds(operator: Operator, left: Bounds, right: Bounds) -> Bounds {
    let corners = [(left.0, right.0), (left.0, right.1), (left.1, right.0), (left.1, right.1)]
        .map(|(left, right)| operator.exact(left, right));
    let are_constants = left.0 == left.1 && right.0 == right.1;
    match operator {
        Operator::Equal if !are_constants => (0, (left.0 <= right.1 && right.0 <= left.1).into()),
        Operator::Remainder if !are_constants => ((right.0 + 1).min(0), (right.1 - 1).max(0)),
        Operator::Divide if right.0 <= 0 && 0 <= right.1 => {
            let largest = left.0.abs().max(left.1.abs());
            (-largest, largest)
        }
        // The others are monotone in each operand.
        _ => corners.into_iter().fold((corners[0], corners[0]), |(low, high), corner| {
            (low.min(corner), high.max(corner))
        }),
    }
}
