//! A parsed file: its declarations, around the expressions and statements of [`crate::model::program`].

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::formats::community::Community;
use crate::formats::level::{Declared, Editing};
use crate::formats::spelling::Joint;
use crate::model::program::{Expression, Program, Range};
use crate::model::source::Span;
use crate::model::{ArrayShape, Variable};
use crate::picture::Figure;

pub(super) struct Move {
    pub(super) name: String,
    pub(super) span: Span,
    pub(super) parameters: Vec<Range>,
    pub(super) written: Option<Template>,
    pub(super) program: Arc<Program>,
}

/// The goal or an invariant.
pub(super) struct Condition {
    pub(super) span: Span,
    pub(super) program: Arc<Program>,
}

impl From<Expression> for Condition {
    fn from(condition: Expression) -> Self {
        Self { span: condition.span, program: Arc::new(Program::testing(condition)) }
    }
}

/// A text with fields, which spells or describes a move.
pub(super) struct Template {
    pub(super) parts: Vec<Part>,
    pub(super) span: Span,
}

pub(super) enum Part {
    Literal(String),
    Field(Expression, Style),
}

pub(super) enum Style {
    Plain,
    Signed,
    /// The letter for 1.
    Letter(char),
    Choices(Vec<String>),
}

pub(super) struct WrittenLevel {
    /// The value of a cell, whose indexes are the locals.
    pub(super) cell: Expression,
    /// Where it is declared.
    pub(super) span: Span,
    /// The first variable of each array that `cell` reads.
    pub(super) shown: HashSet<usize>,
}

impl WrittenLevel {
    pub(super) fn shows(&self, array: &ArrayShape) -> bool {
        self.shown.contains(&array.first)
    }
}

/// A picture.
#[derive(Default)]
pub(super) struct Script {
    pub(super) title: Option<String>,
    pub(super) goal: Option<String>,
    pub(super) notes: Vec<String>,
    /// By the name of the move.
    pub(super) sayings: HashMap<String, Saying>,
    pub(super) strokes: Vec<Stroke>,
}

/// What a page says of a move, and what it draws while that move is next.
pub(super) struct Saying {
    pub(super) words: Template,
    pub(super) span: Span,
    pub(super) cue: Vec<Stroke>,
}

pub(super) enum Stroke {
    Draw(Box<Shape>),
    /// Adds a local until the end of the block.
    Let(Expression),
    /// The first block whose condition holds, or else the last.
    If(Vec<(Expression, Vec<Stroke>)>, Vec<Stroke>),
    For(Vec<Range>, Vec<Stroke>),
}

pub(super) struct Shape {
    pub(super) figure: Figure,
    pub(super) span: Span,
    /// The row and the column.
    pub(super) place: [Expression; 2],
    /// The height and the width.
    pub(super) size: Option<[Expression; 2]>,
    pub(super) is_centred: bool,
    /// The row and the column that an arrow leads to.
    pub(super) end: Option<[Expression; 2]>,
    pub(super) bend: Option<Expression>,
    pub(super) colour: Option<Wording>,
    pub(super) label: Option<Wording>,
    pub(super) symbol: Option<Wording>,
}

/// A colour, a label or a symbol.
pub(super) enum Wording {
    Fixed(Arc<str>),
    /// A value, perhaps with a word for each that it can take.
    Value(Expression, Option<Arc<[String]>>),
    Choice(Expression, Box<[Wording; 2]>),
}

/// What a file calls one unit of cost, such as a push.
#[derive(Clone, Debug)]
pub(crate) struct CostName {
    pub(crate) singular: String,
    pub(crate) plural: String,
}

#[derive(Default)]
pub(super) struct File {
    pub(super) version: i64,
    pub(super) parameters: Vec<String>,
    pub(super) variables: Vec<Variable>,
    pub(super) arrays: Vec<ArrayShape>,
    /// The stored value of each variable at the start.
    pub(super) start: Vec<u64>,
    pub(super) community: Option<Community>,
    pub(super) level: Option<Declared>,
    pub(super) written_level: Option<WrittenLevel>,
    pub(super) editing: Option<Editing>,
    pub(super) moves: Vec<Move>,
    pub(super) cost_name: Option<CostName>,
    pub(super) joint: Option<(Joint, Span)>,
    pub(super) invariants: Vec<Condition>,
    pub(super) goal: Option<Condition>,
    pub(super) estimate: Option<Expression>,
    pub(super) picture: Option<Script>,
    /// The steps of evaluation that parsing has used.
    pub(super) steps: u64,
}
