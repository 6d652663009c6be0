//! Parses the body of a move.

use super::lexer::Kind;
use super::parser::{Meaning, Parsed, Parser};
use super::tree::{Cells, Place, Statement};
use crate::rules::model::Operator;

impl Parser<'_> {
    pub(super) fn block(&mut self) -> Parsed<Vec<Statement>> {
        self.expect("{")?;
        self.nested(|parser| {
            let mut statements = Vec::new();
            while !parser.take("}") {
                if !parser.take(";") {
                    statements.push(parser.statement()?);
                }
            }
            Ok(statements)
        })
    }

    fn statement(&mut self) -> Parsed<Statement> {
        if self.take("if") {
            self.branch()
        } else if self.take("for") {
            self.nested(Self::repetition)
        } else if self.take("let") {
            let name = self.name()?;
            self.expect("=")?;
            let value = self.expression()?;
            self.declare_local(name, value.of.clone(), value.inputs).map(|()| Statement::Let(value))
        } else if self.take("swap") {
            self.swap()
        } else if self.peek().kind == Kind::Name {
            self.assignment()
        } else {
            Err(self.expected("a statement or `}`", &[]))
        }
    }

    fn branch(&mut self) -> Parsed<Statement> {
        let (condition, yes) = (self.condition()?, self.block()?);
        let no = match self.take("else") {
            true if self.take("if") => vec![self.nested(Self::branch)?],
            true => self.block()?,
            false => Vec::new(),
        };
        Ok(Statement::If(condition, yes, no))
    }

    fn repetition(&mut self) -> Parsed<Statement> {
        let mut ranges = vec![self.binding("in")?];
        while self.take(",") {
            ranges.push(self.binding("in")?);
        }
        Ok(Statement::For(ranges, self.block()?))
    }

    fn swap(&mut self) -> Parsed<Statement> {
        let first = self.target()?;
        self.expect(",")?;
        let (start, second) = (self.peek().span, self.target()?);
        if first.array.of != second.array.of {
            return Err(start
                .to(self.last)
                .fault(format!("this holds another kind of value than `{}`", first.array.name)));
        }
        Ok(Statement::Swap(first, second))
    }

    fn assignment(&mut self) -> Parsed<Statement> {
        let target = self.target()?;
        let operator = match self.peek().text {
            "=" => None,
            "+=" if target.array.of.is_none() => Some(Operator::Add),
            "-=" if target.array.of.is_none() => Some(Operator::Subtract),
            _ => {
                return Err(self.expected(
                    if target.array.of.is_none() { "`=`, `+=` or `-=`" } else { "`=`" },
                    &[],
                ));
            }
        };
        let (span, value) = (self.advance().span, self.typed(Self::expression, &target.array.of)?);
        Ok(Statement::Assign(target, operator.map(|operator| (operator, span)), value))
    }

    fn target(&mut self) -> Parsed<Place> {
        let name = self.name()?;
        match self.globals.get(name.text).cloned() {
            Some(Meaning::Array(array)) if matches!(array.cells, Cells::Variables(_)) => {
                self.place(&array)
            }
            None if self.locals.iter().all(|local| local.name != name.text) => {
                Err(self.unknown(name))
            }
            _ => Err(name.span.fault(format!(
                "`{}` is not declared with `state`, so it cannot change",
                name.text
            ))),
        }
    }
}
