//! Runs conditions and statements on a rule that is being built.

use super::evaluate::{Candidates, Evaluated, Evaluator};
use super::tree::{Cells, Expression, Fold, Form, Place, Statement};
use crate::rules::model::{Origin, Term};

impl Evaluator<'_> {
    /// Makes the rule need `condition`. Each part of a conjunction is required before the next is
    /// looked at, so that what it fixes simplifies the rest.
    pub(super) fn require(&mut self, condition: &Expression) -> Evaluated<()> {
        match &condition.form {
            _ if self.is_unreached() => Ok(()),
            Form::List(Fold::All, parts) => parts.iter().try_for_each(|part| self.require(part)),
            Form::Over(Fold::All, ranges, body) => {
                self.each(ranges, &mut |evaluator| evaluator.require(body))
            }
            _ => self.value(condition).map(|term| {
                self.builder.require_because(term, Origin::Written(condition.span));
            }),
        }
    }

    pub(super) fn run(&mut self, block: &[Statement]) -> Evaluated<()> {
        let locals = self.locals.len();
        for statement in block {
            if !self.is_unreached() {
                self.statement(statement)?;
            }
        }
        self.locals.truncate(locals);
        Ok(())
    }

    fn statement(&mut self, statement: &Statement) -> Evaluated<()> {
        match statement {
            Statement::Assign(place, operator, value) => {
                let (candidates, mut value) = (self.candidates(place)?, self.value(value)?);
                if let Some((operator, span)) = *operator {
                    let old = self.read(place, &candidates);
                    value = self.checked(operator, span, old, value);
                }
                self.write(place, &candidates, value);
            }
            Statement::Swap(first, second) => {
                let (ones, others) = (self.candidates(first)?, self.candidates(second)?);
                let (one, other) = (self.read(first, &ones), self.read(second, &others));
                self.write(first, &ones, other);
                self.write(second, &others, one);
                self.step(first.span)?;
            }
            Statement::Let(value) => self.value(value).map(|value| self.locals.push(value))?,
            Statement::If(condition, yes, no) => {
                let condition = self.value(condition)?;
                let otherwise = self.builder.terms.not(condition);
                self.under(condition, |evaluator| evaluator.run(yes))?;
                self.under(otherwise, |evaluator| evaluator.run(no))?;
            }
            Statement::For(ranges, body) => {
                self.each(ranges, &mut |evaluator| evaluator.run(body))?
            }
        }
        Ok(())
    }

    fn write(&mut self, place: &Place, candidates: &Candidates, value: Term) {
        let Cells::Variables(first) = place.array.cells else { return };
        for &(condition, cell) in candidates {
            let (is_written, old) =
                (self.builder.terms.and(self.path, condition), self.builder.read(first + cell));
            let new = self.builder.terms.choose(is_written, value, old);
            self.builder.write(first + cell, new);
        }
    }
}
