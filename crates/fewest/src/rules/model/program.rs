//! Straight-line code, for what masks and copies cannot express.

use smallvec::SmallVec;

use crate::rank::Field;
use crate::rules::source::Fault;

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
    pub(super) fn exact(self, left: i128, right: i128) -> i128 {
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

/// A value made from earlier ones, which are named by their places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Operation {
    Constant(i64),
    /// A variable's value before the move.
    Load(usize),
    Apply(Operator, u32, u32),
    /// Whether the result would not fit 64 bits.
    Overflows(Operator, u32, u32),
    /// A truth value, and what to take if it is true and if it is false.
    Choose(u32, u32, u32),
}

impl Operation {
    pub(super) fn with_operands(self, mut change: impl FnMut(u32) -> u32) -> Self {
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
}

#[derive(Clone, Debug)]
pub(super) enum Instruction {
    /// Fills the next register. Never a load, which has its own instruction.
    Compute(Operation),
    /// Fills the next register with a field plus its domain's low end.
    Load(Field, i64),
    /// The move is illegal unless the register is true.
    Require(u32),
    /// The rules are broken if the register is true.
    FailIf(u32, Box<Fault>),
    Store(u32, Field, i64),
}

/// Runs the code, and returns whether all its requirements were met.
#[inline]
pub(super) fn run<'a>(
    code: &'a [Instruction],
    state: &[u64],
    next: &mut [u64],
) -> Result<bool, &'a Fault> {
    let mut registers = SmallVec::<[i64; 128]>::new();
    for instruction in code {
        let read = |register: u32| registers[register as usize];
        let result = match *instruction {
            Instruction::Load(field, low) => low.wrapping_add_unsigned(field.get(state)),
            Instruction::Compute(operation) => compute(operation, read),
            Instruction::Require(register) if read(register) == 0 => return Ok(false),
            Instruction::FailIf(register, ref fault) if read(register) != 0 => return Err(fault),
            Instruction::Require(_) | Instruction::FailIf(..) => continue,
            Instruction::Store(register, field, low) => {
                field.set(next, read(register).abs_diff(low));
                continue;
            }
        };
        registers.push(result);
    }
    Ok(true)
}

#[inline(always)]
pub(super) fn compute(operation: Operation, read: impl Fn(u32) -> i64) -> i64 {
    let exact =
        |operator: Operator, left, right| operator.exact(read(left).into(), read(right).into());
    match operation {
        Operation::Constant(value) => value,
        Operation::Load(_) => 0,
        Operation::Apply(operator, left, right) => exact(operator, left, right) as i64,
        Operation::Overflows(operator, left, right) => {
            i64::try_from(exact(operator, left, right)).is_err().into()
        }
        Operation::Choose(condition, yes, no) => read(if read(condition) != 0 { yes } else { no }),
    }
}
