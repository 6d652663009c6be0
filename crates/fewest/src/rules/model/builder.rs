//! Makes one rule by running its conditions and statements on terms instead of numbers.

use std::collections::{BTreeMap, BTreeSet};

use super::program::{Instruction, Operation, Operator};
use super::rule::{Effect, Rule};
use super::terms::{Term, Terms};
use super::variable::Variables;
use crate::rules::source::Fault;

enum Check {
    Require(Term),
    FailIf(Term, Box<Fault>),
}

pub(in crate::rules) struct Builder<'a> {
    variables: &'a Variables,
    pub(in crate::rules) terms: Terms,
    /// The stored values that variables must have before the move.
    tests: BTreeMap<usize, u64>,
    equalities: Vec<(usize, usize)>,
    /// The other checks, in the order in which they must run.
    checks: Vec<Check>,
    written: BTreeMap<usize, Term>,
    required: BTreeSet<u32>,
    can_fail: bool,
    /// No state gets past the checks so far.
    pub(in crate::rules) is_dead: bool,
}

impl<'a> Builder<'a> {
    pub(in crate::rules) fn new(variables: &'a Variables) -> Self {
        let (tests, written, required) = Default::default();
        Self {
            variables,
            terms: Terms::default(),
            tests,
            equalities: Vec::new(),
            checks: Vec::new(),
            written,
            required,
            can_fail: false,
            is_dead: false,
        }
    }

    /// A variable's value at this point of the move.
    pub(in crate::rules) fn read(&mut self, variable: usize) -> Term {
        self.written.get(&variable).copied().unwrap_or_else(|| self.before(variable))
    }

    /// A variable's value before the move.
    pub(in crate::rules) fn before(&mut self, variable: usize) -> Term {
        let domain = self.variables.domain(variable);
        match self.tests.get(&variable) {
            Some(&stored) => self.terms.constant(domain.value(stored)),
            None => self.terms.load(variable, domain),
        }
    }

    /// Sets a variable. A value outside its domain makes the move illegal.
    pub(in crate::rules) fn write(&mut self, variable: usize, value: Term) {
        let is_outside = self.terms.is_outside(value, self.variables.domain(variable));
        let is_inside = self.terms.not(is_outside);
        self.require(is_inside);
        self.written.insert(variable, value);
    }

    /// Makes the move illegal unless `condition` is true.
    pub(in crate::rules) fn require(&mut self, condition: Term) {
        let mut parts = vec![condition];
        while let Some(part) = parts.pop().filter(|_| !self.is_dead) {
            match (self.terms.operation(part), self.as_test(part)) {
                (Operation::Constant(truth), _) => self.is_dead = truth == 0,
                // Terms are shared, so splitting one twice could take exponential time.
                _ if !self.required.insert(part.0) => {}
                (Operation::Apply(Operator::Least, left, right), _)
                    if self.terms.is_truth(Term(left)) && self.terms.is_truth(Term(right)) =>
                {
                    parts.extend([Term(right), Term(left)]);
                }
                // A test runs before all other checks, so it must not hide an earlier error.
                (_, Some((variable, stored))) if !self.can_fail => {
                    self.is_dead = *self.tests.entry(variable).or_insert(stored) != stored;
                }
                _ => {
                    self.equalities.extend(self.as_equality(part));
                    self.checks.push(Check::Require(part));
                }
            }
        }
    }

    /// Makes the move illegal unless a variable has this stored value before it.
    pub(in crate::rules) fn require_stored(&mut self, variable: usize, stored: u64) {
        let found = self.before(variable);
        let matches = self.terms.is_equal_to(found, self.variables.domain(variable).value(stored));
        self.require(matches);
    }

    /// Makes it an error to get here when `condition` is true.
    pub(in crate::rules) fn fail_if(&mut self, condition: Term, fault: impl FnOnce() -> Fault) {
        if !self.is_dead && self.terms.as_constant(condition) != Some(0) {
            self.checks.push(Check::FailIf(condition, Box::new(fault())));
            self.can_fail = true;
        }
    }

    /// The first error that might be raised.
    pub(in crate::rules) fn first_fault(&self) -> Option<Fault> {
        self.checks.iter().find_map(|check| {
            if let Check::FailIf(_, fault) = check { Some(Fault::clone(fault)) } else { None }
        })
    }

    fn as_variable(&self, term: u32) -> Option<usize> {
        if let Operation::Load(variable) = self.terms.operation(Term(term)) {
            Some(variable)
        } else {
            None
        }
    }

    /// The variable and the stored value, if the condition is that they are equal.
    fn as_test(&self, condition: Term) -> Option<(usize, u64)> {
        let (variable, value) = match self.terms.operation(condition) {
            Operation::Apply(Operator::Equal, left, right) => {
                (self.as_variable(left)?, self.terms.as_constant(Term(right))?)
            }
            Operation::Load(variable) => (variable, 1),
            Operation::Apply(Operator::Subtract, left, right) => {
                (self.as_variable(right)?, self.terms.as_constant(Term(left))?.checked_sub(1)?)
            }
            _ => return None,
        };
        Some((variable, self.variables.domain(variable).stored(value)?))
    }

    fn as_equality(&self, condition: Term) -> Option<(usize, usize)> {
        let Operation::Apply(Operator::Equal, left, right) = self.terms.operation(condition) else {
            return None;
        };
        let (left, right) = (self.as_variable(left)?, self.as_variable(right)?);
        (self.variables.domain(left) == self.variables.domain(right))
            .then_some((left.min(right), left.max(right)))
    }

    fn effect(&self, variable: usize, value: Term) -> Effect {
        let domain = self.variables.domain(variable);
        let is_own = |term| self.as_variable(term) == Some(variable);
        let constant = |term| self.terms.as_constant(Term(term));
        let effect = match self.terms.operation(value) {
            Operation::Constant(value) => domain.stored(value).map(Effect::Set),
            Operation::Load(from) => {
                (self.variables.domain(from) == domain).then_some(Effect::Copy(from))
            }
            Operation::Apply(Operator::Add, left, right) if is_own(left) => {
                constant(right).map(Effect::Add)
            }
            Operation::Apply(Operator::Subtract, left, right) if is_own(left) => {
                constant(right).and_then(i64::checked_neg).map(Effect::Add)
            }
            Operation::Apply(Operator::Subtract, left, right) if is_own(right) => {
                constant(left).map(Effect::SubtractFrom)
            }
            _ => None,
        };
        effect.unwrap_or(Effect::Computed)
    }

    /// The rule, or none if it can neither apply nor fail.
    pub(in crate::rules) fn finish(self, label: usize, cost: u64) -> Option<Rule> {
        (!self.is_dead || self.can_fail).then(|| self.finish_anyway(label, cost))
    }

    pub(in crate::rules) fn finish_anyway(mut self, label: usize, cost: u64) -> Rule {
        if self.is_dead {
            self.written.clear();
            self.checks.push(Check::Require(self.terms.constant(0)));
        }
        let mut emitter = Emitter {
            builder: &self,
            registers: vec![None; self.terms.len()],
            used: 0,
            code: Vec::new(),
        };
        for check in &self.checks {
            let instruction = match check {
                Check::Require(term) => Instruction::Require(emitter.register(*term)),
                Check::FailIf(term, fault) => {
                    Instruction::FailIf(emitter.register(*term), fault.clone())
                }
            };
            emitter.code.push(instruction);
        }
        let mut effects = Vec::new();
        for (&variable, &value) in &self.written {
            match self.effect(variable, value) {
                Effect::Copy(from) if from == variable => {}
                effect @ (Effect::Set(_) | Effect::Copy(_)) => effects.push((variable, effect)),
                effect => {
                    let store = Instruction::Store(
                        emitter.register(value),
                        self.variables.field(variable),
                        self.variables.domain(variable).low,
                    );
                    emitter.code.push(store);
                    effects.push((variable, effect));
                }
            }
        }
        let (code, tests) = (emitter.code, self.tests.into_iter().collect());
        Rule::new(label, cost, tests, self.equalities, effects, code, self.variables)
    }
}

/// Writes the code for a term just before its first use, so that a failed check skips the rest.
struct Emitter<'a> {
    builder: &'a Builder<'a>,
    registers: Vec<Option<u32>>,
    used: u32,
    code: Vec<Instruction>,
}

impl Emitter<'_> {
    fn register(&mut self, wanted: Term) -> u32 {
        // A long sum is a deep term, so this must not recurse.
        let mut waiting = vec![wanted.0];
        while let Some(&term) = waiting.last() {
            let height = waiting.len();
            if self.registers[term as usize].is_none() {
                let operation = self.builder.terms.operation(Term(term)).with_operands(|operand| {
                    self.registers[operand as usize].unwrap_or_else(|| {
                        waiting.push(operand);
                        0
                    })
                });
                if waiting.len() > height {
                    continue;
                }
                self.push(term, operation);
            }
            waiting.pop();
        }
        self.registers[wanted.0 as usize].unwrap_or_default()
    }

    fn push(&mut self, term: u32, operation: Operation) {
        let variables = self.builder.variables;
        self.code.push(match operation {
            Operation::Load(variable) => {
                Instruction::Load(variables.field(variable), variables.domain(variable).low)
            }
            _ => Instruction::Compute(operation),
        });
        self.registers[term as usize] = Some(self.used);
        self.used += 1;
    }
}
