//! The `.rules` language.
//!
//! Names must be declared before use, so one pass parses, resolves and checks types. Expansion then
//! runs each move, for each choice of its parameters, on a [`Builder`](super::model::Builder).

mod declarations;
mod evaluate;
mod execute;
mod expand;
mod expressions;
mod lexer;
mod operands;
mod parser;
mod statements;
mod text;
mod tree;

use super::loaded::Loaded;
use super::source::Source;
use crate::Error;

/// `settings` replace the values of parameters.
pub(super) fn load(source: &Source, settings: &[(&str, &str)]) -> Result<Loaded, Error> {
    let file = parser::Parser::new(source, settings).and_then(parser::Parser::file)?;
    expand::expand(file, source).map_err(|fault| source.error(fault))
}
