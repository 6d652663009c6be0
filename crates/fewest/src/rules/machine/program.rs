//! Straight-line code, for the formulas and the rules that were not split.

use smallvec::SmallVec;

use super::code::Verdict;
use crate::rank::Field;
use crate::rules::cases::Formula;
use crate::rules::model::{Check, Effect, Operation, Operator, Rule, Term, Variables};

#[derive(Clone, Debug)]
pub(super) struct Program {
    instructions: Vec<Instruction>,
    registers: usize,
}

/// Each of the first five fills the next register.
#[derive(Clone, Copy, Debug)]
enum Instruction {
    Constant(i64),
    /// A field, plus its domain's low end.
    Load(Field, i64),
    Apply(Operator, Term, Term),
    Overflows(Operator, Term, Term),
    Choose(Term, Term, Term),
    Test(Field, u64),
    Require(Term),
    FailIf(Term),
    Set(Field, u64),
    Copy(Field, Field),
    Store(Term, Field, i64),
}

impl Program {
    /// A program that is legal where the formula is true.
    pub(super) fn testing(variables: &Variables, formula: &Formula) -> Self {
        let mut program = Self { instructions: Vec::new(), registers: 0 };
        let result = Term(formula.0.len() as u32 - 1);
        program.compute(variables, &formula.0, result);
        program.instructions.push(Instruction::Require(result));
        program
    }

    pub(super) fn new(variables: &Variables, rule: &Rule) -> Self {
        let tests = rule.tests.iter();
        let tests =
            tests.map(|test| Instruction::Test(variables.field(test.variable), test.stored));
        let mut program = Self { instructions: tests.collect(), registers: 0 };
        for check in &rule.checks {
            program.compute(variables, &rule.operations, check.term());
            program.instructions.push(match check {
                Check::Require(term, _) => Instruction::Require(*term),
                Check::FailIf(term, _) => Instruction::FailIf(*term),
            });
        }
        for &(variable, effect) in &rule.effects {
            let target = variables.field(variable);
            let instruction = match effect {
                Effect::Set(stored) => Instruction::Set(target, stored),
                Effect::Copy(source) => Instruction::Copy(target, variables.field(source)),
                Effect::Compute(term) => {
                    program.compute(variables, &rule.operations, term);
                    Instruction::Store(term, target, variables.domain(variable).low)
                }
            };
            program.instructions.push(instruction);
        }
        program
    }

    /// Adds the operations up to `last` that are not yet in.
    fn compute(&mut self, variables: &Variables, operations: &[Operation], last: Term) {
        for &operation in operations.get(self.registers..=last.place()).unwrap_or_default() {
            self.registers += 1;
            self.instructions.push(match operation {
                Operation::Constant(value) => Instruction::Constant(value),
                Operation::Load(variable) => {
                    Instruction::Load(variables.field(variable), variables.domain(variable).low)
                }
                Operation::Apply(operator, left, right) => {
                    Instruction::Apply(operator, left, right)
                }
                Operation::Overflows(operator, left, right) => {
                    Instruction::Overflows(operator, left, right)
                }
                Operation::Choose(condition, yes, no) => Instruction::Choose(condition, yes, no),
            });
        }
    }

    /// Writes the changes into `next`, which must hold a copy of the state if there are any.
    pub(super) fn run(&self, state: &[u64], next: &mut [u64]) -> Verdict {
        let mut registers = SmallVec::<[i64; 256]>::with_capacity(self.registers);
        for instruction in &self.instructions {
            let read = |term: Term| registers[term.place()];
            let result = match *instruction {
                Instruction::Constant(value) => value,
                Instruction::Load(field, low) => low.wrapping_add_unsigned(field.get(state)),
                Instruction::Apply(operator, left, right) => {
                    apply(operator, read(left), read(right))
                }
                Instruction::Overflows(operator, left, right) => {
                    i64::try_from(operator.exact(read(left).into(), read(right).into()))
                        .is_err()
                        .into()
                }
                Instruction::Choose(condition, yes, no) => {
                    read(if read(condition) != 0 { yes } else { no })
                }
                Instruction::Test(field, stored) if field.get(state) != stored => {
                    return Verdict::Illegal;
                }
                Instruction::Require(term) if read(term) == 0 => return Verdict::Illegal,
                Instruction::FailIf(term) if read(term) != 0 => return Verdict::Fails,
                Instruction::Test(..) | Instruction::Require(_) | Instruction::FailIf(_) => {
                    continue;
                }
                Instruction::Set(field, stored) => {
                    field.set(next, stored);
                    continue;
                }
                Instruction::Copy(field, source) => {
                    field.set(next, source.get(state));
                    continue;
                }
                Instruction::Store(term, field, low) => {
                    field.set(next, read(term).abs_diff(low));
                    continue;
                }
            };
            registers.push(result);
        }
        Verdict::Legal(0)
    }
}

/// The result in 64 bits, wrapped where it overflows.
#[inline(always)]
fn apply(operator: Operator, left: i64, right: i64) -> i64 {
    match operator {
        Operator::Add => left.wrapping_add(right),
        Operator::Subtract => left.wrapping_sub(right),
        Operator::Multiply => left.wrapping_mul(right),
        Operator::Divide if right > 0 => left.div_euclid(right),
        Operator::Remainder if right > 0 => left.rem_euclid(right),
        Operator::Divide | Operator::Remainder => operator.exact(left.into(), right.into()) as i64,
        Operator::Least => left.min(right),
        Operator::Greatest => left.max(right),
        Operator::Equal => (left == right).into(),
        Operator::Less => (left < right).into(),
    }
}
