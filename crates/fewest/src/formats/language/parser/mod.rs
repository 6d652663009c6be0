//! A recursive-descent parser, which also resolves names and checks types.
//!
//! This file holds its state: the tokens that are left and the names in scope. Each of the others
//! parses one part of the grammar.

mod arrays;
mod cost_name;
mod declarations;
mod design;
mod expressions;
mod level;
mod operands;
mod picture;
mod ranges;
mod reach;
mod routines;
mod statements;
mod templates;
mod text;
mod tracing;
mod wholes;
mod written_level;

use std::fmt::Display;
use std::sync::Arc;

use foldhash::fast::RandomState;
use hashbrown::HashMap;

pub(crate) use reach::compares_inside_size;

use level::Levels;

use super::file::File;
use super::lexer::{KEYWORDS, Kind, Token, tokens};
use super::trace::Trace;
use super::uses::Uses;
use crate::Error;
use crate::formats::level::Level;
use crate::input::text::quoted;
use crate::model::Domain;
use crate::model::program::{Array, Expression, Form, Formula, Inputs, Procedure, STATE, Type};
use crate::model::source::{Fault, Source, Span, suggestion};

/// How deep expressions, blocks and formulas may nest. It keeps recursion off the end of the stack.
const DEEPEST: usize = 64;
const MOST_LOCALS: usize = 30;
const NEWEST_VERSION: i64 = 2;

type Parsed<T> = Result<T, Fault>;

/// What a file is parsed for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// Its rules. With a given level, as for each of a pack, the picture and the `design` are passed over unread.
    Rules,
    Picture,
    Design,
    /// Its dependency graph.
    Uses,
    /// That, and how its constants come from the level's cells.
    Trace,
}

/// `settings` replace the values of parameters, and `level` the file's default level. The dependency
/// graph and the trace are empty unless they are asked for.
pub(super) fn parse<'a>(
    source: &'a Source,
    settings: &'a [(impl AsRef<str>, impl AsRef<str>)],
    level: Option<&'a Level>,
    purpose: Purpose,
) -> Result<(File, Uses<'a>, Trace), Error> {
    let settings = settings.iter().map(|(name, value)| (name.as_ref(), value.as_ref()));
    let mut parser = Parser::new(source, settings.collect())?;
    parser.levels.given = level;
    parser.levels.trace = (purpose == Purpose::Trace).then(Trace::default);
    parser.uses = matches!(purpose, Purpose::Uses | Purpose::Trace).then(Uses::default);
    parser.skips_picture = level.is_some() && purpose != Purpose::Picture;
    parser.skips_design = level.is_some() && purpose != Purpose::Design;
    parser.read()?;
    Ok((parser.file, parser.uses.unwrap_or_default(), parser.levels.trace.unwrap_or_default()))
}

#[derive(Clone)]
enum Meaning {
    Array(Arc<Array>),
    Set(Arc<[String]>),
    /// Consecutive values of a set, perhaps none.
    Part(Domain),
    Value(Arc<[String]>, i64),
    Formula(Arc<Formula>),
    Procedure(Arc<Procedure>),
}

struct Local<'a> {
    name: &'a str,
    of: Type,
    inputs: Inputs,
}

struct Parser<'a> {
    source: &'a Source,
    /// Those that no parameter has taken yet.
    settings: Vec<(&'a str, &'a str)>,
    tokens: Vec<Token<'a>>,
    last: Span,
    globals: HashMap<&'a str, Meaning, RandomState>,
    locals: Vec<Local<'a>>,
    /// Those that the text in hand may not use.
    hidden: Vec<Local<'a>>,
    /// The `var`s in scope, which stand among the globals meanwhile, those of earlier blocks, and the
    /// cells of all so far.
    vars: Vec<&'a str>,
    ended_vars: Vec<&'a str>,
    scratch: usize,
    truth: Type,
    file: File,
    skips_picture: bool,
    skips_design: bool,
    /// Whether the shape in hand marks a move.
    is_in_cue: bool,
    /// How many loops the statement in hand is inside.
    loops: usize,
    /// The greatest depth that the procedure in hand has reached.
    deepest: usize,
    levels: Levels<'a>,
    /// None unless the caller wants it.
    uses: Option<Uses<'a>>,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn new(source: &'a Source, settings: Vec<(&'a str, &'a str)>) -> Result<Self, Error> {
        // The version comes first, because a later one may have characters that this one lacks.
        let mut words = source
            .0
            .lines()
            .flat_map(|line| line.split('#').next())
            .flat_map(str::split_whitespace);
        if let (Some("rules"), Some(Ok(version))) =
            (words.next(), words.next().map(str::parse::<i64>))
            && version > NEWEST_VERSION
        {
            return Err(Error::input(format!(
                "the file is in version {version} of the language, and this release reads versions up to {NEWEST_VERSION}; upgrade fewest"
            )));
        }
        Ok(Self {
            source,
            settings,
            tokens: tokens(&source.0).map_err(|fault| source.error(fault))?,
            last: Span::default(),
            globals: HashMap::default(),
            locals: Vec::new(),
            hidden: Vec::new(),
            vars: Vec::new(),
            ended_vars: Vec::new(),
            scratch: 0,
            truth: Some(["false", "true"].map(str::to_owned).into()),
            file: File::default(),
            skips_picture: false,
            skips_design: false,
            is_in_cue: false,
            loops: 0,
            deepest: 0,
            levels: Levels::default(),
            uses: None,
            depth: 0,
        })
    }

    fn peek(&self) -> Token<'a> {
        self.tokens[self.tokens.len() - 1]
    }

    /// The text of the token after the next.
    fn peek_second(&self) -> &'a str {
        self.tokens[self.tokens.len().saturating_sub(2)].text
    }

    fn advance(&mut self) -> Token<'a> {
        let token =
            self.tokens.pop_if(|token| token.kind != Kind::End).unwrap_or_else(|| self.peek());
        self.last = token.span;
        if let Some(uses) = &mut self.uses {
            uses.mention(token.text);
        }
        token
    }

    /// Takes the next token if it is this symbol or word.
    fn take(&mut self, text: &str) -> bool {
        let is_next = self.peek().text == text;
        if is_next {
            self.advance();
        }
        is_next
    }

    /// Takes the next token if it is this word, which means something here from version 2 on.
    fn take_new(&mut self, word: &str) -> Parsed<bool> {
        if self.peek().text == word {
            self.require_version_2(self.peek().span, format_args!("`{word}` here"))?;
        }
        Ok(self.take(word))
    }

    /// Whether this word comes next, and is not a name that the file has declared.
    fn is_undeclared(&self, word: &str) -> bool {
        self.peek().text == word && !self.is_declared(word)
    }

    /// Like [`take_new`](Self::take_new), where a name could stand too. The file's own name wins.
    fn take_undeclared(&mut self, word: &str) -> Parsed<bool> {
        Ok(self.is_undeclared(word) && self.take_new(word)?)
    }

    fn require_version_2(&self, span: Span, what: impl Display) -> Parsed<()> {
        if self.file.version < 2 {
            return Err(span.fault(format!(
                "{what} needs version 2 of the language; begin the file with `rules 2`"
            )));
        }
        Ok(())
    }

    fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.take(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"), &[text])) }
    }

    /// The fault of finding something else than `what`, which may begin with one of `words`.
    fn expected(&self, what: &str, words: &[&str]) -> Fault {
        let token = self.peek();
        let found = if token.kind == Kind::End {
            "the text ends".to_owned()
        } else {
            format!("found {}", quoted(token.text))
        };
        let advice = match (token.kind, token.text) {
            (Kind::Name, name) => suggestion(name, words.iter().copied()),
            (_, "=") if what == "`:`" => {
                "; give the type first, as in `: bool =` or `: 0..9 =`".to_owned()
            }
            (_, "=") => "; write `==` to compare".to_owned(),
            _ => String::new(),
        };
        token.span.fault(format!("expected {what}, but {found}{advice}"))
    }

    /// Items with commas between them, and perhaps after the last, up to and with `closer`.
    fn list<T>(
        &mut self,
        closer: &str,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while items.is_empty() || !self.take(closer) {
            items.push(item(self)?);
            if !self.take(",") && self.peek().text != closer {
                return Err(self.expected(&format!("`,` or `{closer}`"), &[]));
            }
        }
        Ok(items)
    }

    /// Parses something that may contain itself. Its locals end with it.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let (locals, vars) = (self.locals.len(), self.vars.len());
        self.depth += 1;
        let parsed = self.reach_depth(0, self.peek().span).and_then(|()| parse(self));
        self.depth -= 1;
        self.locals.truncate(locals);
        for name in self.vars.drain(vars..) {
            self.globals.remove(name);
            self.ended_vars.push(name);
        }
        parsed
    }

    /// Parses something that is worked out once, on the spot.
    fn without_locals<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let earlier = self.hidden.len();
        self.hidden.append(&mut self.locals);
        let parsed = parse(self);
        self.locals = self.hidden.split_off(earlier);
        parsed
    }

    /// Notes that the text nests `further` beyond the present depth.
    fn reach_depth(&mut self, further: usize, span: Span) -> Parsed<()> {
        self.deepest = self.deepest.max(self.depth + further);
        if self.depth + further > DEEPEST { Err(too_deep(span)) } else { Ok(()) }
    }

    fn name(&mut self) -> Parsed<Token<'a>> {
        match self.peek() {
            token if token.kind == Kind::Name => Ok(self.advance()),
            token if KEYWORDS.contains(&token.text) => {
                Err(token.span.fault(format!("`{}` is a keyword; choose another name", token.text)))
            }
            _ => Err(self.expected("a name", &[])),
        }
    }

    fn is_declared(&self, name: &str) -> bool {
        self.globals.contains_key(name) || self.locals.iter().any(|local| local.name == name)
    }

    /// Fails if the name is taken: nothing may hide anything else.
    fn require_new(&self, name: Token<'_>) -> Parsed<()> {
        if self.is_declared(name.text) {
            return Err(name
                .span
                .fault(format!("`{}` is already declared; choose another name", name.text)));
        }
        Ok(())
    }

    fn declare(&mut self, name: Token<'a>, meaning: Meaning) -> Parsed<()> {
        self.require_new(name)?;
        self.globals.insert(name.text, meaning);
        if let Some(uses) = &mut self.uses {
            uses.declare(name.text);
        }
        Ok(())
    }

    fn declare_local(&mut self, name: Token<'a>, of: Type, inputs: Inputs) -> Parsed<()> {
        self.require_new(name)?;
        self.push_local(Local { name: name.text, of, inputs }, name.span)
    }

    /// A local that no text can name.
    fn declare_counter(&mut self) -> Parsed<()> {
        self.push_local(Local { name: "#", of: None, inputs: 0 }, self.last)
    }

    fn push_local(&mut self, local: Local<'a>, span: Span) -> Parsed<()> {
        if self.locals.len() >= MOST_LOCALS {
            return Err(
                span.fault(format!("at most {MOST_LOCALS} local names may be in use at once"))
            );
        }
        self.locals.push(local);
        Ok(())
    }

    fn unknown(&self, name: Token<'_>) -> Fault {
        if self.hidden.iter().any(|local| local.name == name.text) {
            return name.span.fault(format!(
                "this is worked out once when the file is loaded, so it cannot use `{}`",
                name.text
            ));
        }
        if self.ended_vars.contains(&name.text) {
            return name.span.fault(format!("the `var` `{}` has ended with its block; declare it before that block, or with `state`", name.text));
        }
        let known = self
            .globals
            .keys()
            .copied()
            .chain(self.locals.iter().map(|local| local.name))
            .chain(KEYWORDS);
        let advice = Some(suggestion(name.text, known)).filter(|advice| !advice.is_empty());
        name.span.fault(format!(
            "unknown name `{}`{}",
            name.text,
            advice.as_deref().unwrap_or("; declare it above its first use")
        ))
    }

    /// An expression that runs from `start` to the last token taken.
    fn expression_from(&self, start: Span, form: Form, of: Type) -> Parsed<Expression> {
        let (mut inputs, mut depth) = match &form {
            Form::Local(index) => (self.locals[*index].inputs, 0),
            Form::Read(place) => (place.array.inputs(), 0),
            Form::Alike(sides) => (sides[0].inputs() | sides[1].inputs(), 0),
            Form::Call(formula, _) => (formula.body.inputs, formula.body.depth),
            _ => (0, 0),
        };
        form.visit_parts(&mut |part| {
            inputs |= part.inputs;
            depth = depth.max(part.depth);
        });
        let span = start.to(self.last);
        if depth >= DEEPEST {
            Err(too_deep(span))
        } else {
            Ok(Expression { form, of, span, inputs, depth: depth + 1 })
        }
    }

    fn require_type(&self, expression: &Expression, wanted: &Type) -> Parsed<()> {
        self.require_kind(&expression.of, expression.span, wanted)
    }

    fn require_kind(&self, found: &Type, span: Span, wanted: &Type) -> Parsed<()> {
        let describe = |of: &Type| match of {
            None => "a number".to_owned(),
            _ if *of == self.truth => "a condition".to_owned(),
            Some(names) => format!("one of {}", Domain::named(Arc::clone(names)).description()),
        };
        if found == wanted {
            return Ok(());
        }
        Err(span.fault(format!("expected {}, but this is {}", describe(wanted), describe(found))))
    }

    /// Fails unless the value is known when the file is loaded.
    fn require_constant(&self, expression: &Expression) -> Parsed<()> {
        self.require_known(expression.inputs, expression.span)
    }

    fn require_known(&self, inputs: Inputs, span: Span) -> Parsed<()> {
        if inputs & STATE != 0 {
            return Err(span.fault(
                "this must be known when the file is loaded, so it cannot depend on the state",
            ));
        }
        Ok(())
    }
}

fn too_deep(span: Span) -> Fault {
    span.fault(format!("this is nested more than {DEEPEST} deep, which is the limit"))
}
