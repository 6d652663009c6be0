//! The `.rules` language.
//!
//! Names must be declared before use, so one pass parses, resolves and checks types. Expansion then
//! runs each move, for each choice of its parameters, on a [`Builder`](super::model::Builder).

mod arrays;
mod costs;
mod declarations;
mod evaluate;
mod execute;
mod expand;
mod expressions;
mod folds;
mod lexer;
mod operands;
mod parser;
mod picture;
mod places;
mod routines;
mod statements;
mod text;
mod tree;
mod wholes;

use std::sync::Arc;

use super::appearance::LazyDrawing;
use super::loaded::Loaded;
use super::source::Source;
use crate::Error;

/// `settings` replace the values of parameters.
pub(super) fn load(source: &Source, settings: &[(&str, &str)]) -> Result<Loaded, Error> {
    let file = parser::Parser::new(source, settings).and_then(parser::Parser::file)?;
    let drawing = file.picture.is_some().then(|| lazy_drawing(settings));
    let written_goal = file.goal.as_ref().map(|goal| goal.span);
    let mut loaded = expand::expand(file, source).map_err(|fault| source.error(fault))?;
    loaded.appearance.drawing = drawing;
    loaded.appearance.written_goal = written_goal;
    Ok(loaded)
}

/// Parses the file again, as it was loaded, when its picture is first needed.
fn lazy_drawing(settings: &[(&str, &str)]) -> Arc<LazyDrawing> {
    let owned = |&(name, value): &(&str, &str)| (name.to_owned(), value.to_owned());
    let settings = Vec::from_iter(settings.iter().map(owned));
    LazyDrawing::new(move |model| {
        let settings = Vec::from_iter(settings.iter().map(|(name, value)| (&**name, &**value)));
        let file = parser::Parser::new(&model.source, &settings)?.file()?;
        picture::compile(file.picture.unwrap_or_default(), &model.variables)
            .map_err(|fault| model.source.error(fault))
    })
}
