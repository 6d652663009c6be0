//! What a reader hands over: the model, and what its format says beside the puzzle's meaning.

use super::model::{Model, Origin, Rule};
use super::source::Fault;

#[derive(Clone, Debug)]
pub(super) struct Loaded {
    pub(super) model: Model,
    /// Things in the file that are legal but look like slips.
    pub(super) warnings: Vec<Fault>,
    /// The labels that no state allows, in order, each with the reason.
    pub(super) impossible: Vec<(usize, Origin)>,
    /// Whether a move may be written in any case.
    pub(super) ignores_case: bool,
    /// The backward rules that the format defines. They need not agree with the moves.
    pub(super) declared_backward: Option<Vec<Rule>>,
}

impl Loaded {
    pub(super) fn new(model: Model) -> Self {
        Self {
            model,
            warnings: Vec::new(),
            impossible: Vec::new(),
            ignores_case: false,
            declared_backward: None,
        }
    }
}
