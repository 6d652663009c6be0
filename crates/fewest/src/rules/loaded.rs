//! What a reader hands over: the model, and what its format says beside the puzzle's meaning.

use std::sync::Arc;

use super::appearance::Appearance;
use super::level::Declared;
use super::model::{Model, Origin};
pub(super) use super::sampling::BackwardRules;
use super::source::Fault;
use super::spelling::Spelling;
use super::twisty::Twisty;

#[derive(Clone, Debug)]
pub(super) struct Loaded {
    pub(super) model: Model,
    /// Where `model` has several states for one position, the same puzzle with just one of them.
    /// It has the same variables, moves and distances, but less can be derived from it.
    pub(super) exact: Option<Model>,
    /// Things in the file that are legal but look like slips.
    pub(super) warnings: Vec<Fault>,
    /// The labels that no state allows, in order, each with the reason.
    pub(super) impossible: Vec<(usize, Origin)>,
    /// The names that a caller may set.
    pub(super) parameters: Vec<String>,
    /// Whether a move may be written in any case.
    pub(super) ignores_case: bool,
    pub(super) backward: BackwardRules,
    pub(super) twisty: Option<Arc<Twisty>>,
    pub(super) appearance: Appearance,
    pub(super) level: Option<Arc<Declared>>,
    pub(super) spelling: Spelling,
}

impl Loaded {
    pub(super) fn new(model: Model) -> Self {
        Self {
            model,
            exact: None,
            warnings: Vec::new(),
            impossible: Vec::new(),
            parameters: Vec::new(),
            ignores_case: false,
            backward: BackwardRules::default(),
            twisty: None,
            appearance: Appearance::default(),
            level: None,
            spelling: Spelling::default(),
        }
    }
}
