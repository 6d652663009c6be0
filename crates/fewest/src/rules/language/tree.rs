//! A parsed file, with every name resolved and every type checked.

use std::rc::Rc;
use std::sync::Arc;

use crate::rules::model::{ArrayShape, Domain, Operator, Variable};
use crate::rules::source::Span;

/// None for numbers, or else the names of a set's values. Truth values are the set {false, true}.
pub(super) type Type = Option<Arc<[String]>>;

/// A parameter or a state variable. A single value is an array with no indexes.
pub(super) struct Array {
    pub(super) name: String,
    pub(super) indexes: Vec<Domain>,
    pub(super) of: Type,
    pub(super) cells: Cells,
}

pub(super) enum Cells {
    Constants(Vec<i64>),
    /// The first of consecutive variables.
    Variables(usize),
}

/// One element of an array.
pub(super) struct Place {
    pub(super) array: Rc<Array>,
    pub(super) indexes: Vec<Expression>,
    pub(super) span: Span,
}

/// A `let` outside moves. Its parameters are its first locals.
pub(super) struct Formula {
    pub(super) parameters: Vec<Type>,
    /// The parameters that bound a range, and so must be known when the file is loaded.
    pub(super) constant_parameters: Inputs,
    pub(super) body: Expression,
}

/// What a value depends on that is not known at loading: the state is bit 0, and a formula's
/// parameters are the bits after it.
pub(super) type Inputs = u32;
pub(super) const STATE: Inputs = 1;

pub(super) struct Expression {
    pub(super) form: Form,
    pub(super) of: Type,
    pub(super) span: Span,
    pub(super) inputs: Inputs,
    /// How deep evaluating it recurses, through formulas too.
    pub(super) depth: usize,
}

pub(super) enum Form {
    Constant(i64),
    /// By its place among the locals in scope.
    Local(usize),
    Read(Place),
    Call(Rc<Formula>, Vec<Expression>),
    /// Operators applied from left to right, each with its place in the text.
    Arithmetic(Box<Expression>, Vec<(Operator, Span, Expression)>),
    Comparison(Box<Expression>, Vec<(Relation, Expression)>),
    Absolute(Box<Expression>),
    Not(Box<Expression>),
    Choice(Box<[Expression; 3]>),
    /// Items folded in order. `all` and `any` stop at the first that decides.
    List(Fold, Vec<Expression>),
    Over(Fold, Vec<Range>, Box<Expression>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fold {
    All,
    Any,
    Sum,
}

/// A comparison as `==` or `<`, perhaps with its sides swapped or its result negated.
#[derive(Clone, Copy)]
pub(super) struct Relation {
    pub(super) operator: Operator,
    pub(super) is_swapped: bool,
    pub(super) is_negated: bool,
}

/// The values that the next local takes in turn. Both ends are included.
pub(super) struct Range {
    pub(super) low: Expression,
    pub(super) high: Expression,
}

pub(super) enum Statement {
    /// With an operator, as in `+=`, the old value is its left side.
    Assign(Place, Option<(Operator, Span)>, Expression),
    Swap(Place, Place),
    /// Adds a local until the end of the block.
    Let(Expression),
    If(Expression, Vec<Statement>, Vec<Statement>),
    For(Vec<Range>, Vec<Statement>),
}

pub(super) struct Move {
    pub(super) name: String,
    pub(super) span: Span,
    pub(super) parameters: Vec<Range>,
    pub(super) condition: Option<Expression>,
    pub(super) cost: Option<Expression>,
    pub(super) body: Vec<Statement>,
}

#[derive(Default)]
pub(super) struct File {
    pub(super) parameters: Vec<String>,
    pub(super) variables: Vec<Variable>,
    pub(super) arrays: Vec<ArrayShape>,
    /// The stored value of each variable at the start.
    pub(super) start: Vec<u64>,
    pub(super) moves: Vec<Move>,
    pub(super) invariants: Vec<Expression>,
    pub(super) goal: Option<Expression>,
    pub(super) picture: Option<super::picture::Script>,
    /// The steps of evaluation that parsing has used.
    pub(super) steps: u64,
}

impl Form {
    pub(super) fn parts(&self) -> Vec<&Expression> {
        match self {
            Self::Constant(_) | Self::Local(_) => Vec::new(),
            Self::Read(Place { indexes: parts, .. })
            | Self::Call(_, parts)
            | Self::List(_, parts) => parts.iter().collect(),
            Self::Arithmetic(first, rest) => {
                rest.iter().map(|link| &link.2).chain([&**first]).collect()
            }
            Self::Comparison(first, rest) => {
                rest.iter().map(|link| &link.1).chain([&**first]).collect()
            }
            Self::Absolute(inner) | Self::Not(inner) => vec![inner],
            Self::Choice(parts) => parts.iter().collect(),
            Self::Over(_, ranges, body) => {
                ranges.iter().flat_map(|range| [&range.low, &range.high]).chain([&**body]).collect()
            }
        }
    }
}
