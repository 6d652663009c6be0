//! What a reader hands over: the model, and what its format says beside the puzzle's meaning.

use std::sync::Arc;

use super::model::{Model, Origin, Rule};
use super::source::Fault;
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
    /// Whether a move may be written in any case.
    pub(super) ignores_case: bool,
    /// The backward rules that the format defines. They need not agree with the moves.
    pub(super) declared_backward: Option<Vec<Rule>>,
    pub(super) twisty: Option<Arc<Twisty>>,
}

impl Loaded {
    pub(super) fn new(model: Model) -> Self {
        Self {
            model,
            exact: None,
            warnings: Vec::new(),
            impossible: Vec::new(),
            ignores_case: false,
            declared_backward: None,
            twisty: None,
        }
    }
}
