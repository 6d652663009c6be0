//! Parses what operators work on: numbers, names, calls, and folds over ranges.

use std::rc::Rc;
use std::sync::Arc;

use super::lexer::{Kind, Token};
use super::parser::{Meaning, Parsed, Parser};
use super::tree::{Array, Expression, Fold, Form, Formula, Place, Range, Type};
use crate::rules::model::{Domain, Operator};

impl<'a> Parser<'a> {
    pub(super) fn operand(&mut self) -> Parsed<Expression> {
        let (token, truth) = (self.peek(), self.truth.clone());
        let is_function =
            ["all", "any", "count", "sum", "min", "max", "abs", "len"].contains(&token.text);
        if matches!(token.kind, Kind::End | Kind::Text)
            || (token.kind == Kind::Fixed
                && !is_function
                && !["(", "true", "false"].contains(&token.text))
        {
            return Err(self.expected("a value", &[]));
        }
        self.advance();
        if is_function {
            self.expect("(")?;
        }
        let (form, of) = match (token.kind, token.text) {
            (Kind::Number(number), _) => (Form::Constant(number), None),
            (Kind::Name, _) => self.named(token)?,
            (_, "true" | "false") => (Form::Constant((token.text == "true").into()), truth),
            (_, "all") => (self.over(Fold::All, &truth)?, truth),
            (_, "any") => (self.over(Fold::Any, &truth)?, truth),
            (_, "count") => (self.over(Fold::Sum, &truth)?, None),
            (_, "sum") => (self.over(Fold::Sum, &None)?, None),
            (_, "min") => (self.extreme(Operator::Least)?, None),
            (_, "max") => (self.extreme(Operator::Greatest)?, None),
            (_, "abs") => (Form::Absolute(Box::new(self.typed(Self::expression, &None)?)), None),
            (_, "len") => (self.length()?, None),
            _ => {
                let inner = self.expression()?;
                return self
                    .expect(")")
                    .map(|()| Expression { span: token.span.to(self.last), ..inner });
            }
        };
        if is_function {
            self.expect(")")?;
        }
        self.expression_from(token.span, form, of)
    }

    fn named(&mut self, name: Token<'a>) -> Parsed<(Form, Type)> {
        if let Some(place) = self.locals.iter().position(|local| local.name == name.text) {
            return Ok((Form::Local(place), self.locals[place].of.clone()));
        }
        match self.globals.get(name.text).cloned().ok_or_else(|| self.unknown(name))? {
            Meaning::Value(names, value) => Ok((Form::Constant(value), Some(names))),
            Meaning::Array(array) => Ok((Form::Read(self.place(&array)?), array.of.clone())),
            Meaning::Formula(formula) => Ok((self.call(&formula, name)?, formula.body.of.clone())),
            Meaning::Set(_) | Meaning::Part(_) => {
                Err(name.span.fault(format!("`{}` is a set; name one of its values", name.text)))
            }
        }
    }

    /// The indexes that follow an array's name.
    pub(super) fn place(&mut self, array: &Rc<Array>) -> Parsed<Place> {
        let start = self.last;
        let indexes = if self.take("[") { self.list("]", Self::expression)? } else { Vec::new() };
        if indexes.len() != array.indexes.len() {
            let usage = if array.indexes.is_empty() {
                "no index".to_owned()
            } else {
                format!(
                    "indexes as in `{}[{}]`",
                    array.name,
                    vec!["_"; array.indexes.len()].join(", ")
                )
            };
            return Err(start.to(self.last).fault(format!("`{}` takes {usage}", array.name)));
        }
        indexes
            .iter()
            .zip(&array.indexes)
            .try_for_each(|(index, domain)| self.require_type(index, &domain.names))?;
        Ok(Place { array: Rc::clone(array), indexes, span: start.to(self.last) })
    }

    fn call(&mut self, formula: &Rc<Formula>, name: Token<'a>) -> Parsed<Form> {
        let arguments = if self.take("(") { self.list(")", Self::expression)? } else { Vec::new() };
        if arguments.len() != formula.parameters.len() {
            let (wanted, given) = (formula.parameters.len(), arguments.len());
            return Err(name
                .span
                .to(self.last)
                .fault(format!("`{}` takes {wanted} values, not {given}", name.text)));
        }
        for (place, (argument, of)) in arguments.iter().zip(&formula.parameters).enumerate() {
            self.require_type(argument, of)?;
            if formula.constant_parameters & 2 << place != 0 {
                self.require_constant(argument)?;
            }
        }
        Ok(Form::Call(Rc::clone(formula), arguments))
    }

    fn over(&mut self, fold: Fold, of: &Type) -> Parsed<Form> {
        self.nested(|parser| {
            let ranges = parser.list(":", |parser| parser.binding("in"))?;
            Ok(Form::Over(fold, ranges, Box::new(parser.typed(Self::expression, of)?)))
        })
    }

    fn extreme(&mut self, operator: Operator) -> Parsed<Form> {
        let (first, mut rest) = (self.typed(Self::expression, &None)?, Vec::new());
        while self.take(",") {
            rest.push((operator, self.last, self.typed(Self::expression, &None)?));
        }
        Ok(Form::Arithmetic(Box::new(first), rest))
    }

    fn length(&mut self) -> Parsed<Form> {
        let name = self.name()?;
        match self.globals.get(name.text) {
            Some(Meaning::Array(array)) if !array.indexes.is_empty() => {
                Ok(Form::Constant(array.indexes[0].size() as i64))
            }
            Some(_) => Err(name.span.fault("`len` needs an array")),
            None => Err(self.unknown(name)),
        }
    }

    /// `name in range` or `name: range`, which declares a local.
    pub(super) fn binding(&mut self, joint: &str) -> Parsed<Range> {
        let name = self.name()?;
        self.expect(joint)?;
        let range = self.range()?;
        self.declare_local(name, range.low.of.clone(), 0).map(|()| range)
    }

    /// `low..high`, `bool`, `{a, b}`, or the name of a set.
    pub(super) fn range(&mut self) -> Parsed<Range> {
        let start = self.peek().span;
        if let Some(Domain { low, high, names }) = self.named_values()? {
            let end = |value| self.expression_from(start, Form::Constant(value), names.clone());
            return Ok(Range { low: end(low)?, high: end(high)? });
        }
        let low = self.typed(Self::sum, &None)?;
        self.expect("..")?;
        let high = self.typed(Self::sum, &None)?;
        self.require_constant(&low).and(self.require_constant(&high)).map(|()| Range { low, high })
    }

    /// The set, or the part of one, that comes next, if one does.
    pub(super) fn named_values(&mut self) -> Parsed<Option<Domain>> {
        if let Some(Meaning::Part(part)) = self.globals.get(self.peek().text).cloned() {
            self.advance();
            return Ok(Some(part));
        }
        Ok(self.set()?.map(Domain::named))
    }

    /// The set that comes next, if one does. A set that is new declares its values.
    pub(super) fn set(&mut self) -> Parsed<Type> {
        if let Some(Meaning::Set(names)) = self.globals.get(self.peek().text).cloned() {
            self.advance();
            return Ok(Some(names));
        }
        if !self.take("{") {
            return Ok(if self.take("bool") { self.truth.clone() } else { None });
        }
        let tokens = self.list("}", Self::name)?;
        let names: Arc<[String]> = tokens.iter().map(|token| token.text.to_owned()).collect();
        match self.globals.get(tokens[0].text) {
            Some(Meaning::Value(known, _)) if *known == names => {
                return Ok(Some(Arc::clone(known)));
            }
            Some(Meaning::Value(..)) => {
                return Err(tokens[0].span.fault(
                    "a value belongs to one set; repeat that set whole, or name it with `values`",
                ));
            }
            _ => {}
        }
        tokens.into_iter().zip(0..).try_for_each(|(token, value)| {
            self.declare(token, Meaning::Value(Arc::clone(&names), value))
        })?;
        Ok(Some(names))
    }
}
