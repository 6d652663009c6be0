//! Turns expressions into terms. Loops are unrolled and formulas are inlined.
//!
//! Both sides of a choice are turned into terms. So that an error on the side not taken stays
//! silent, each check is joined to the *path*: the condition under which the text gets there.

use super::tree::{Cells, Expression, Fold, Form, Place, Range, Relation};
use crate::rules::model::{Builder, Operator, Term, Variables};
use crate::rules::source::{Fault, Span};

/// Loading ends after this many steps in all, which take about a second.
const MOST_STEPS: u64 = 10_000_000;
const MOST_TERMS: usize = 200_000;

pub(super) type Evaluated<T> = Result<T, Fault>;

pub(super) struct Evaluator<'a> {
    pub(super) builder: Builder<'a>,
    pub(super) locals: Vec<Term>,
    pub(super) path: Term,
    steps: &'a mut u64,
}

/// The cells that a place may be, each with the condition that it is.
pub(super) type Candidates = Vec<(Term, usize)>;

impl<'a> Evaluator<'a> {
    pub(super) fn new(variables: &'a Variables, locals: &[i64], steps: &'a mut u64) -> Self {
        let mut builder = Builder::new(variables);
        let (path, locals) = (
            builder.terms.constant(1),
            locals.iter().map(|&value| builder.terms.constant(value)).collect(),
        );
        Self { builder, locals, path, steps }
    }

    /// The value of an expression that does not read the state.
    pub(super) fn constant(
        expression: &Expression,
        locals: &[i64],
        steps: &mut u64,
    ) -> Evaluated<i64> {
        let variables = Variables::none();
        let mut evaluator = Evaluator::new(&variables, locals, steps);
        let value = evaluator.known(expression)?;
        evaluator.builder.first_fault().map_or(Ok(value), Err)
    }

    fn known(&mut self, expression: &Expression) -> Evaluated<i64> {
        let term = self.value(expression)?;
        self.builder
            .terms
            .as_constant(term)
            .ok_or_else(|| expression.span.fault("this must be known when the file is loaded"))
    }

    pub(super) fn step(&mut self, span: Span) -> Evaluated<()> {
        *self.steps += 1;
        if *self.steps > MOST_STEPS || self.builder.terms.len() > MOST_TERMS {
            return Err(span.fault("unrolling the loops takes more than the limit of 10 million steps, or 200,000 operations for one move; use smaller ranges"));
        }
        Ok(())
    }

    /// Whether no state gets to this point.
    pub(super) fn is_unreached(&self) -> bool {
        self.builder.is_dead() || self.builder.terms.as_constant(self.path) == Some(0)
    }

    /// Runs `work` for the states that meet `condition`, unless there are none.
    pub(super) fn under<T>(
        &mut self,
        condition: Term,
        work: impl FnOnce(&mut Self) -> Evaluated<T>,
    ) -> Evaluated<Option<T>> {
        let (outer, inner) = (self.path, self.builder.terms.and(self.path, condition));
        self.path = inner;
        let result = if self.is_unreached() { Ok(None) } else { work(self).map(Some) };
        self.path = outer;
        result
    }

    fn fail_if(&mut self, condition: Term, span: Span, message: impl FnOnce() -> String) {
        let condition = self.builder.terms.and(self.path, condition);
        self.builder.fail_if(condition, || span.fault(message()));
    }

    pub(super) fn value(&mut self, expression: &Expression) -> Evaluated<Term> {
        self.step(expression.span)?;
        Ok(match &expression.form {
            Form::Constant(value) => self.builder.terms.constant(*value),
            Form::Local(place) => self.locals[*place],
            Form::Read(place) => {
                let candidates = self.candidates(place)?;
                self.read(place, &candidates)
            }
            Form::Call(formula, arguments) => {
                let arguments = arguments
                    .iter()
                    .map(|argument| self.value(argument))
                    .collect::<Evaluated<_>>()?;
                let callers = std::mem::replace(&mut self.locals, arguments);
                let result = self.value(&formula.body)?;
                self.locals = callers;
                result
            }
            Form::Arithmetic(first, rest) => {
                rest.iter().try_fold(self.value(first)?, |left, (operator, span, right)| {
                    let right = self.value(right)?;
                    Ok(self.checked(*operator, *span, left, right))
                })?
            }
            Form::Comparison(first, rest) => self.comparison(first, rest)?,
            Form::Absolute(inner) => {
                let (zero, inner) = (self.builder.terms.constant(0), self.value(inner)?);
                let negated = self.checked(Operator::Subtract, expression.span, zero, inner);
                self.builder.terms.apply(Operator::Greatest, inner, negated)
            }
            Form::Not(inner) => self.value(inner).map(|inner| self.builder.terms.not(inner))?,
            Form::Choice(parts) => self.choice(parts)?,
            Form::List(fold, items) => items
                .iter()
                .try_fold(self.neutral(*fold), |so_far, item| self.fold(*fold, so_far, item))?,
            Form::Over(fold, ranges, body) => {
                let mut so_far = self.neutral(*fold);
                self.each(ranges, &mut |evaluator| {
                    evaluator.fold(*fold, so_far, body).map(|folded| so_far = folded)
                })?;
                so_far
            }
        })
    }

    pub(super) fn checked(
        &mut self,
        operator: Operator,
        span: Span,
        left: Term,
        right: Term,
    ) -> Term {
        if matches!(operator, Operator::Divide | Operator::Remainder) {
            let is_zero = self.builder.terms.is_equal_to(right, 0);
            self.fail_if(is_zero, span, || "division by zero".to_owned());
        }
        let overflows = self.builder.terms.overflows(operator, left, right);
        self.fail_if(overflows, span, || "64-bit overflow".to_owned());
        self.builder.terms.apply(operator, left, right)
    }

    fn comparison(
        &mut self,
        first: &Expression,
        rest: &[(Relation, Expression)],
    ) -> Evaluated<Term> {
        let (mut left, mut holds) = (self.value(first)?, self.neutral(Fold::All));
        for (relation, right) in rest {
            let Some(right) = self.under(holds, |evaluator| evaluator.value(right))? else { break };
            let (terms, sides) = (
                &mut self.builder.terms,
                if relation.is_swapped { (right, left) } else { (left, right) },
            );
            let link = terms.apply(relation.operator, sides.0, sides.1);
            let link = if relation.is_negated { terms.not(link) } else { link };
            (left, holds) = (right, terms.and(holds, link));
        }
        Ok(holds)
    }

    fn choice(&mut self, [condition, yes, no]: &[Expression; 3]) -> Evaluated<Term> {
        let condition = self.value(condition)?;
        let otherwise = self.builder.terms.not(condition);
        let yes = self.under(condition, |evaluator| evaluator.value(yes))?;
        Ok(match (yes, self.under(otherwise, |evaluator| evaluator.value(no))?) {
            (Some(yes), Some(no)) => self.builder.terms.choose(condition, yes, no),
            (yes, no) => yes.or(no).unwrap_or_else(|| self.neutral(Fold::Sum)),
        })
    }

    fn neutral(&mut self, fold: Fold) -> Term {
        self.builder.terms.constant((fold == Fold::All).into())
    }

    fn fold(&mut self, fold: Fold, so_far: Term, item: &Expression) -> Evaluated<Term> {
        let (operator, is_open) = match fold {
            Fold::All => (Operator::Least, so_far),
            Fold::Any => (Operator::Greatest, self.builder.terms.not(so_far)),
            Fold::Sum => (Operator::Add, self.neutral(Fold::All)),
        };
        let value = self.under(is_open, |evaluator| evaluator.value(item))?;
        Ok(value.map_or(so_far, |value| self.checked(operator, item.span, so_far, value)))
    }

    /// Calls `body` with the locals of `ranges` set to each combination of values.
    pub(super) fn each(
        &mut self,
        ranges: &[Range],
        body: &mut dyn FnMut(&mut Self) -> Evaluated<()>,
    ) -> Evaluated<()> {
        let Some((range, inner)) = ranges.split_first() else { return body(self) };
        for value in self.known(&range.low)?..=self.known(&range.high)? {
            self.step(range.low.span.to(range.high.span))?;
            self.locals.push(self.builder.terms.constant(value));
            self.each(inner, body)?;
            self.locals.pop();
        }
        Ok(())
    }

    pub(super) fn candidates(&mut self, place: &Place) -> Evaluated<Candidates> {
        let mut candidates = vec![(self.neutral(Fold::All), 0)];
        for (index, domain) in place.indexes.iter().zip(&place.array.indexes) {
            let term = self.value(index)?;
            let (is_outside, known) =
                (self.builder.terms.is_outside(term, domain), self.builder.terms.as_constant(term));
            self.fail_if(is_outside, index.span, || {
                format!(
                    "an index of `{}` is out of range {}",
                    place.array.name,
                    domain.description()
                )
            });
            let values = known.map_or(domain.low..=domain.high, |value| value..=value);
            let mut refined = Vec::new();
            for ((so_far, cell), value) in candidates
                .into_iter()
                .flat_map(|candidate| values.clone().map(move |value| (candidate, value)))
            {
                self.step(index.span)?;
                let is_this = self.builder.terms.is_equal_to(term, value);
                let condition = self.builder.terms.and(so_far, is_this);
                if let Some(stored) = domain
                    .stored(value)
                    .filter(|_| self.builder.terms.as_constant(condition) != Some(0))
                {
                    refined.push((condition, cell * domain.size() as usize + stored as usize));
                }
            }
            candidates = refined;
        }
        Ok(candidates)
    }

    pub(super) fn read(&mut self, place: &Place, candidates: &Candidates) -> Term {
        let mut result = None;
        for &(condition, cell) in candidates {
            let value = match &place.array.cells {
                Cells::Constants(values) => self.builder.terms.constant(values[cell]),
                Cells::Variables(first) => self.builder.read(first + cell),
            };
            result = Some(
                result.map_or(value, |others| self.builder.terms.choose(condition, value, others)),
            );
        }
        // With no candidate the index has already failed, and any value will do.
        result.unwrap_or_else(|| self.neutral(Fold::Sum))
    }
}
