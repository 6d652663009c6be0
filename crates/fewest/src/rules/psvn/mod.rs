//! PSVN, the state-space language of Holte, Arneson and Burch.

mod compile;
mod reader;

use super::model::{Model, RuleSet};
use super::source::{Fault, Source};

/// The model and the warnings.
pub(super) fn load(source: &Source) -> Result<(Model, Vec<Fault>), Fault> {
    let file = reader::read(&source.0)?;
    let moves = compile::expand_all(&file, |rule| (rule.left.clone(), rule.right.clone()))?;
    // A file whose backward rules are too many can still be searched forwards.
    let backward = compile::expand_all(&file, compile::swapped).ok();
    let model = Model {
        source: source.clone(),
        moves: RuleSet::new(moves),
        goals: file.goals.iter().map(|goal| compile::goal(goal, &file.variables)).collect(),
        invariants: Vec::new(),
        labels: file.labels,
        start: None,
        declared_backward: backward.map(RuleSet::new),
        variables: file.variables,
    };
    Ok((model, file.warnings))
}
