//! Parses a file's declarations. Parameters, ranges of variables and the start are worked out on the spot.

use std::rc::Rc;

use super::evaluate::Evaluator;
use super::lexer::{Kind, Token, tokens};
use super::parser::{Meaning, NEWEST_VERSION, Parsed, Parser};
use super::tree::{Array, Cells, Expression, File, Formula, Move, Type};
use crate::Error;
use crate::input::text::quoted;
use crate::rank::MixedRadix;
use crate::rules::model::{ArrayShape, Domain, Variable, Variables};
use crate::rules::source::suggestion;

const DECLARATIONS: [&str; 7] = ["param", "values", "state", "let", "move", "always", "goal"];
const LARGEST_SPAN: u64 = 1 << 62;

/// A value, or nested lists of them.
struct Literal {
    /// The length of the lists at each depth.
    shape: Vec<u64>,
    items: Vec<Expression>,
}

impl<'a> Parser<'a> {
    pub(super) fn file(mut self) -> Result<File, Error> {
        let source = self.source;
        self.header().map_err(|fault| source.error(fault))?;
        let mut parameters = Vec::new();
        while self.peek().kind != Kind::End {
            if self.take("param") {
                let (name, array) = self.parameter().map_err(|fault| source.error(fault))?;
                let array = self.setting(name.text, array)?;
                self.declare(name, Meaning::Array(Rc::new(array)))
                    .map_err(|fault| source.error(fault))?;
                parameters.push(name.text);
            } else {
                self.declaration().map_err(|fault| source.error(fault))?;
            }
        }
        self.file.parameters = parameters.iter().map(|&name| name.to_owned()).collect();
        match self.settings.first() {
            Some((name, _)) if parameters.contains(name) => {
                Err(Error::input(format!("{} is set twice", quoted(name))))
            }
            Some((name, _)) => Err(Error::input(format!(
                "there is no parameter {} to set{}",
                quoted(name),
                suggestion(name, parameters)
            ))),
            None if self.file.variables.is_empty() => {
                Err(source.error(self.last.fault("the file declares no `state`")))
            }
            None => Ok(self.file),
        }
    }

    fn header(&mut self) -> Parsed<()> {
        if self.take("rules")
            && let Kind::Number(version @ 1..=NEWEST_VERSION) = self.advance().kind
        {
            self.version = version;
            return Ok(());
        }
        Err(self.last.fault(format!(
            "a file begins with its language version: write `rules {NEWEST_VERSION}`"
        )))
    }

    fn declaration(&mut self) -> Parsed<()> {
        if self.take_new("picture")? {
            return self.picture();
        }
        if self.take_new("require")? {
            return self.requirement();
        }
        if !DECLARATIONS.contains(&self.peek().text) {
            return Err(self.expected(
                "`param`, `values`, `state`, `let`, `move`, `always` or `goal`",
                &DECLARATIONS,
            ));
        }
        match self.advance().text {
            "values" => self.values(),
            "state" => self.state(),
            "let" => self.formula(),
            "move" => self.nested(Self::move_declaration),
            "always" => self.condition().map(|condition| self.file.invariants.push(condition)),
            _ if self.file.goal.is_some() => {
                Err(self.last.fault("there is already a goal; join the two with `and` or `or`"))
            }
            _ => self.condition().map(|condition| self.file.goal = Some(condition)),
        }
    }

    /// A condition on the parameters or the level, with the writer's own words for its failure.
    fn requirement(&mut self) -> Parsed<()> {
        let condition = self.condition()?;
        let message = if self.take("else") { Some(self.text()?.content) } else { None };
        if self.constant(&condition, &[])? == 0 {
            return Err(condition.span.fault(message.unwrap_or("this requirement is not met")));
        }
        Ok(())
    }

    pub(super) fn constant(&mut self, expression: &Expression, locals: &[i64]) -> Parsed<i64> {
        self.require_constant(expression)?;
        Evaluator::constant(expression, locals, &mut self.file.steps)
    }

    fn literal(&mut self) -> Parsed<Literal> {
        if !self.take("[") {
            return Ok(Literal { shape: Vec::new(), items: vec![self.expression()?] });
        }
        let parts = self.nested(|parser| parser.list("]", Self::literal))?;
        if let Some(odd) = parts.iter().find(|part| part.shape != parts[0].shape) {
            return Err(odd.items[0]
                .span
                .fault("the list that begins here differs in length from the first"));
        }
        let shape = [&[parts.len() as u64], &parts[0].shape[..]].concat();
        Ok(Literal { shape, items: parts.into_iter().flat_map(|part| part.items).collect() })
    }

    fn parameter(&mut self) -> Parsed<(Token<'a>, Array)> {
        let name = self.name()?;
        self.expect("=")?;
        Ok((name, self.constants(name.text)?))
    }

    fn constants(&mut self, name: &str) -> Parsed<Array> {
        let Literal { shape, items } = self.literal()?;
        let value =
            |item| self.require_type(item, &items[0].of).and_then(|()| self.constant(item, &[]));
        let cells = Cells::Constants(items.iter().map(value).collect::<Parsed<_>>()?);
        let indexes = shape
            .into_iter()
            .map(|length| Domain { low: 1, high: length as i64, names: None })
            .collect();
        Ok(Array { name: name.to_owned(), indexes, of: items[0].of.clone(), cells })
    }

    /// The parameter with the value that the caller set, if any.
    fn setting(&mut self, name: &str, default: Array) -> Result<Array, Error> {
        let Some(place) = self.settings.iter().position(|setting| setting.0 == name) else {
            return Ok(default);
        };
        let text = self.settings.remove(place).1;
        let refuse = |reason: &str| {
            Error::input(format!("cannot set `{name}` to {}: {reason}", quoted(text)))
        };
        let file_tokens = std::mem::replace(
            &mut self.tokens,
            tokens(text).map_err(|fault| refuse(&fault.message))?,
        );
        let (last, array) =
            (self.last, self.constants(name).map_err(|fault| refuse(&fault.message))?);
        if self.peek().kind != Kind::End
            || array.of != default.of
            || array.indexes.len() != default.indexes.len()
        {
            return Err(refuse(
                "it must be the same kind of value as in the file, such as 5 or [1,2,3]",
            ));
        }
        (self.tokens, self.last) = (file_tokens, last);
        Ok(array)
    }

    fn values(&mut self) -> Parsed<()> {
        let name = self.name()?;
        self.expect("=")?;
        let names = self.set()?.ok_or_else(|| self.expected("a set such as `{near, far}`", &[]))?;
        self.declare(name, Meaning::Set(names))
    }

    pub(super) fn domain(&mut self) -> Parsed<Domain> {
        // The names of an array's indexes are for its start only.
        let locals = std::mem::take(&mut self.locals);
        let range = self.range()?;
        let (low, high) = (self.constant(&range.low, &[])?, self.constant(&range.high, &[])?);
        self.locals = locals;
        let span = range.low.span.to(range.high.span);
        if low > high || high.abs_diff(low) >= LARGEST_SPAN {
            return Err(
                span.fault(format!("the range {low}..{high} must hold from 1 to 2^62 values"))
            );
        }
        Ok(Domain { low, high, names: range.low.of })
    }

    /// An array's index, and whether it has a name.
    fn index(&mut self) -> Parsed<(Domain, bool)> {
        let name =
            if self.peek_second() == ":" { Some((self.name()?, self.advance()).0) } else { None };
        let domain = self.domain()?;
        name.map(|name| self.declare_local(name, domain.names.clone(), 0)).transpose()?;
        Ok((domain, name.is_some()))
    }

    fn state(&mut self) -> Parsed<()> {
        let (name, first) = (self.name()?, self.file.variables.len());
        let (indexes, of) = self.nested(|parser| parser.variables(name))?;
        Variables::new(self.file.variables.clone())
            .ok_or_else(|| name.span.fault(Variables::TOO_LARGE))?;
        self.file.arrays.push(ArrayShape { first, indexes: indexes.clone() });
        self.declare(
            name,
            Meaning::Array(Rc::new(Array {
                name: name.text.to_owned(),
                indexes,
                of,
                cells: Cells::Variables(first),
            })),
        )
    }

    /// Adds the variables of one declaration, and returns its indexes and its type.
    fn variables(&mut self, name: Token<'a>) -> Parsed<(Vec<Domain>, Type)> {
        let (indexes, are_named): (Vec<_>, Vec<_>) =
            if self.take("[") { self.list("]", Self::index)? } else { Vec::new() }
                .into_iter()
                .unzip();
        let room = (Variables::MOST - self.file.variables.len()) as u64;
        let cells = MixedRadix::new(indexes.iter().rev().map(Domain::size), room)
            .ok_or_else(|| name.span.fault(Variables::TOO_LARGE))?;
        self.expect(":")?;
        let domain = self.domain()?;
        self.expect("=")?;
        let (start, Literal { shape, items }) = (self.peek().span, self.literal()?);
        if !shape.is_empty() && !shape.iter().copied().eq(indexes.iter().map(Domain::size)) {
            let wanted =
                Vec::from_iter(indexes.iter().map(|index| index.size().to_string())).join(" by ");
            return Err(start.to(self.last).fault(format!(
                "`{}` needs one value{}{wanted}",
                name.text,
                if indexes.is_empty() { "" } else { ", or a list of " }
            )));
        }
        for (cell, item) in (0..cells.size()).zip(items.iter().cycle()) {
            let digits: Vec<_> = cells.digits(cell).collect();
            let place: Vec<_> = indexes
                .iter()
                .zip(digits.into_iter().rev())
                .map(|(index, digit)| index.value(digit))
                .collect();
            let locals: Vec<_> = place
                .iter()
                .zip(&are_named)
                .filter(|(_, is_named)| **is_named)
                .map(|(value, _)| *value)
                .collect();
            self.require_type(item, &domain.names)?;
            let value = self.constant(item, &locals)?;
            self.file.start.push(domain.stored(value).ok_or_else(|| {
                item.span.fault(format!("the start {value} is outside {}", domain.description()))
            })?);
            let texts =
                Vec::from_iter(indexes.iter().zip(place).map(|(index, value)| index.text(value)));
            let name = if texts.is_empty() {
                name.text.to_owned()
            } else {
                format!("{}[{}]", name.text, texts.join(","))
            };
            self.file.variables.push(Variable { name, domain: domain.clone() });
        }
        Ok((indexes, domain.names))
    }

    fn formula(&mut self) -> Parsed<()> {
        let name = self.name()?;
        self.constant_parameters = 0;
        let formula = self.nested(|parser| {
            let parameters = if parser.take("(") {
                parser.list(")", Self::formula_parameter)?
            } else {
                Vec::new()
            };
            parser.expect("=")?;
            let body = parser.expression()?;
            Ok(Formula { parameters, constant_parameters: parser.constant_parameters, body })
        })?;
        self.declare(name, Meaning::Formula(Rc::new(formula)))
    }

    /// A number, unless a set follows the name.
    fn formula_parameter(&mut self) -> Parsed<Type> {
        let name = self.name()?;
        let of = if self.take(":") {
            Some(
                self.set()?
                    .ok_or_else(|| self.expected("a set; a number needs no type here", &[]))?,
            )
        } else {
            None
        };
        self.declare_local(name, of.clone(), 2 << self.locals.len()).map(|()| of)
    }

    fn move_declaration(&mut self) -> Parsed<()> {
        let name = self.name()?;
        let parameters =
            if self.take("(") { self.list(")", |parser| parser.binding(":"))? } else { Vec::new() };
        let (mut condition, mut cost) = (None, None);
        while self.peek().text != "{" {
            if condition.is_none() && self.take("when") {
                condition = Some(self.condition()?);
            } else if cost.is_none() && self.take("cost") {
                let amount = self.typed(Self::expression, &None)?;
                cost = self.require_constant(&amount).map(|()| Some(amount))?;
            } else {
                return Err(self.expected("`when`, `cost` or `{`", &["when", "cost"]));
            }
        }
        let body = self.block()?;
        self.file.moves.push(Move {
            name: name.text.to_owned(),
            span: name.span,
            parameters,
            condition,
            cost,
            body,
        });
        Ok(())
    }
}
