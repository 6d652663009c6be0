//! The `.rules` language.
//!
//! Names must be declared before use, so `parser` resolves them and checks types as it makes the
//! `file`. `expand` then grounds each move, for each choice of its parameters.

mod as_level;
mod canonical;
mod expand;
mod file;
mod labels;
mod lexer;
mod parser;
mod picture;
mod template;
mod trace;
mod unshown;
mod uses;

use std::sync::{Arc, OnceLock};

pub(crate) use canonical::canonical_text;
pub(crate) use file::CostName;
pub(crate) use parser::compares_inside_size;

use parser::{Purpose, parse};

use super::community::Community;
use super::drawing::Drawing;
use super::level::{Declared, Editing, Level, Writer};
use super::spelling::Spelling;
use crate::Error;
use crate::model::source::{Source, Span};
use crate::model::{Model, PlainRules};

/// What a file declares beside its rules. It keeps the settings, so that it can parse the file again.
#[derive(Clone, Debug)]
pub(crate) struct Declarations {
    /// The caller's values of parameters, which hold for every level.
    settings: Vec<(String, String)>,
    /// The names that a caller may set.
    pub(crate) parameters: Vec<String>,
    pub(crate) community: Option<Community>,
    pub(crate) level: Option<Arc<Declared>>,
    pub(crate) written_goal: Option<Span>,
    pub(crate) cost_name: Option<CostName>,
    /// The picture, if there is one. Most loads never draw, and a pack loads its file once for each
    /// level. So it is parsed again and compiled when a state is first drawn.
    drawing: Option<Arc<OnceLock<Result<Drawing, Error>>>>,
}

pub(crate) type Loaded = (PlainRules, Spelling, Declarations);

/// `settings` replace the values of parameters, and `level` the file's default level.
pub(crate) fn load(
    source: &Source,
    settings: Vec<(String, String)>,
    level: Option<&Level>,
) -> Result<Loaded, Error> {
    load_unrolling(source, settings, level, expand::LIGHT)
}

/// The same, with the moves unrolled whose terms weigh at most `most_weight`.
pub(crate) fn load_unrolling(
    source: &Source,
    settings: Vec<(String, String)>,
    level: Option<&Level>,
    most_weight: usize,
) -> Result<Loaded, Error> {
    let (mut file, ..) = parse(source, &settings, level, Purpose::Rules)?;
    let (parameters, cost_name) = (std::mem::take(&mut file.parameters), file.cost_name.take());
    let drawing = file.picture.is_some().then(Arc::default);
    let community = file.community;
    let written_goal = file.goal.as_ref().map(|goal| goal.span);
    let (plain, spelling, level) =
        expand::expand(file, source, most_weight).map_err(|fault| source.error(fault))?;
    let level = level.map(Arc::new);
    Ok((
        plain,
        spelling,
        Declarations { settings, parameters, community, level, written_goal, cost_name, drawing },
    ))
}

impl Declarations {
    /// The same file with another grid or list as its level.
    pub(crate) fn load_level(&self, source: &Source, level: &Level) -> Result<Loaded, Error> {
        let mut loaded = load(source, self.settings.clone(), Some(level))?;
        // That load has passed over the picture, whose reads count towards the reach.
        if let (Some(new), Some(old)) =
            (loaded.2.level.as_mut().and_then(Arc::get_mut), &self.level)
        {
            new.kind = old.kind.clone();
        }
        Ok(loaded)
    }

    /// The stored values of a level's start.
    pub(crate) fn start(&self, source: &Source, level: &Level) -> Result<Vec<u64>, Error> {
        Ok(parse(source, &self.settings, Some(level), Purpose::Rules)?.0.start)
    }

    /// What the file's `design` says about a level.
    pub(crate) fn editing(&self, source: &Source, level: &Level) -> Result<Editing, Error> {
        Ok(parse(source, &self.settings, Some(level), Purpose::Design)?
            .0
            .editing
            .unwrap_or_default())
    }

    /// What writes the model's states as levels like its `own`.
    pub(crate) fn writer(&self, model: &Model, own: &Level) -> Result<Writer, Error> {
        as_level::compile(model, &self.settings, own)
    }

    pub(crate) fn drawing(&self, model: &Model) -> Result<Option<&Drawing>, Error> {
        let compile = || {
            let level = self.level.as_ref().map(|declared| &declared.own);
            let (file, ..) = parse(&model.source, &self.settings, level, Purpose::Picture)?;
            picture::compile(file, &model.variables).map_err(|fault| model.source.error(fault))
        };
        let compiled = self.drawing.as_ref().map(|drawing| drawing.get_or_init(compile));
        compiled.map(Result::as_ref).transpose().map_err(Error::clone)
    }
}
