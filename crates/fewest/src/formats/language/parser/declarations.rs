//! Parses a file's declarations.

use std::sync::Arc;

use super::{Meaning, NEWEST_VERSION, Parsed, Parser};
use crate::Error;
use crate::formats::community::Community;
use crate::formats::language::file::Move;
use crate::formats::language::lexer::Kind;
use crate::input::text::quoted;
use crate::model::program::{Evaluator, Expression, Program, Range};
use crate::model::source::suggestion;

const DECLARATIONS: [&str; 7] = ["param", "values", "state", "let", "move", "always", "goal"];
const NEW_DECLARATIONS: [&str; 10] = [
    "level",
    "require",
    "procedure",
    "moves",
    "estimate",
    "picture",
    "written",
    "cost",
    "notation",
    "design",
];

impl<'a> Parser<'a> {
    /// Reads all of the file, and keeps what it found.
    pub(super) fn read(&mut self) -> Result<(), Error> {
        let source = self.source;
        self.header().map_err(|fault| source.error(fault))?;
        let mut parameters = Vec::new();
        while self.peek().kind != Kind::End {
            let (first, earlier_reads) = (self.peek(), self.levels.reads.all);
            if self.take("param") {
                parameters.push(self.parameter()?);
            } else {
                self.declaration().map_err(|fault| self.error(fault))?;
            }
            self.trace_reads(self.levels.reads.all - earlier_reads);
            if let Some(uses) = &mut self.uses {
                uses.finish(first.text, first.span.to(self.last));
            }
        }
        self.finish_level();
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
            None => Ok(()),
        }
    }

    fn header(&mut self) -> Parsed<()> {
        if self.take("rules")
            && let Kind::Number(version @ 1..=NEWEST_VERSION) = self.advance().kind
        {
            self.file.version = version;
            return Ok(());
        }
        Err(self.last.fault(format!(
            "a file begins with its language version: write `rules {NEWEST_VERSION}`"
        )))
    }

    fn declaration(&mut self) -> Parsed<()> {
        let word = self.peek();
        if NEW_DECLARATIONS.contains(&word.text) {
            self.require_version_2(word.span, format_args!("`{}` here", word.text))?;
        } else if !DECLARATIONS.contains(&word.text) {
            return Err(self.expected(
                "a declaration such as `param`, `state`, `let`, `move` or `goal`",
                &[&DECLARATIONS[..], &NEW_DECLARATIONS].concat(),
            ));
        }
        match self.advance().text {
            "picture" => self.picture(),
            "design" => self.design(),
            "require" => self.requirement(),
            "procedure" => self.procedure(),
            "level" => self.level(),
            "moves" => self.joint(),
            "written" => self.nested(Self::written_level),
            "cost" => self.cost_name(),
            "notation" => self.notation(),
            "estimate" => self.estimate(),
            "values" => self.values(),
            "state" => self.state(),
            "let" => self.definition(),
            "move" => self.nested(Self::move_declaration),
            "always" => {
                self.condition().map(|condition| self.file.invariants.push(condition.into()))
            }
            _ if self.file.goal.is_some() => {
                Err(self.last.fault("there is already a goal; join the two with `and` or `or`"))
            }
            _ => self.condition().map(|condition| self.file.goal = Some(condition.into())),
        }
    }

    /// It comes first, so that the default level is read like any other.
    fn notation(&mut self) -> Parsed<()> {
        if self.file.level.is_some() || self.file.community.is_some() {
            return Err(self.last.fault("a file has at most one `notation`, above its `level`"));
        }
        let name = self.text()?;
        self.file.community = Some(Community::named(name.text).map_err(|it| name.span.fault(it))?);
        Ok(())
    }

    fn estimate(&mut self) -> Parsed<()> {
        if self.file.estimate.is_some() {
            return Err(self.last.fault("there is already an estimate; join the two with `max`"));
        }
        self.typed(Self::expression, &None).map(|estimate| self.file.estimate = Some(estimate))
    }

    /// A condition on the parameters or the level, with the writer's own words for its failure.
    fn requirement(&mut self) -> Parsed<()> {
        let earlier_reads = self.levels.reads.all;
        let condition = self.condition()?;
        self.note_requirement(earlier_reads);
        let message = if self.take("else") { Some(self.text()?.text) } else { None };
        if self.constant(&condition, &[])? == 0 {
            return Err(match message {
                Some(message) => self.refusal(condition.span, message),
                None => condition.span.fault("this requirement is not met"),
            });
        }
        self.trace_fixed(condition, 1);
        Ok(())
    }

    pub(super) fn constant(&mut self, expression: &Expression, locals: &[i64]) -> Parsed<i64> {
        self.require_constant(expression)?;
        Evaluator::constant(expression, locals, &mut self.file.steps)
    }

    fn values(&mut self) -> Parsed<()> {
        let name = self.name()?;
        self.expect("=")?;
        let names = self.set()?.ok_or_else(|| self.expected("a set such as `{near, far}`", &[]))?;
        self.declare(name, Meaning::Set(names))
    }

    /// There is a move for each value, so neither the range nor its filter can read the state.
    fn move_parameter(&mut self) -> Parsed<Range> {
        let range = self.binding(":")?;
        range.parts().try_for_each(|part| self.require_constant(part))?;
        Ok(range)
    }

    fn move_declaration(&mut self) -> Parsed<()> {
        let name = self.name()?;
        let parameters =
            if self.take("(") { self.list(")", Self::move_parameter)? } else { Vec::new() };
        let (mut condition, mut cost) = (None, None);
        let mut written = None;
        while self.peek().text != "{" {
            if condition.is_none() && self.take("when") {
                condition = Some(self.condition()?);
            } else if written.is_none() && self.take_new("written")? {
                written = Some(self.template()?);
            } else if cost.is_none() && self.take("cost") {
                let amount = self.typed(Self::expression, &None)?;
                if amount.reads_state() {
                    self.require_version_2(amount.span, "a cost that depends on the state")?;
                }
                cost = Some(amount);
            } else {
                return Err(self.expected("`when`, `cost` or `{`", &["when", "cost", "written"]));
            }
        }
        let body = self.block()?;
        self.file.moves.push(Move {
            name: name.text.to_owned(),
            span: name.span,
            parameters,
            written,
            program: Arc::new(Program { condition, body, cost }),
        });
        Ok(())
    }
}
