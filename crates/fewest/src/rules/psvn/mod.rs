//! PSVN, the state-space language of Holte, Arneson and Burch.

mod compile;
mod reader;

use super::loaded::Loaded;
use super::model::Model;
use super::source::{Fault, Source};

pub(super) fn load(source: &Source) -> Result<Loaded, Fault> {
    let file = reader::read(&source.0)?;
    let moves = compile::expand_all(&file, |rule| (rule.left.clone(), rule.right.clone()))?;
    // A file whose backward rules are too many can still be searched forwards.
    let declared_backward = compile::expand_all(&file, compile::swapped).ok();
    let model = Model {
        source: source.clone(),
        moves,
        goals: file.goals.iter().map(|goal| compile::goal(goal, &file.variables)).collect(),
        invariants: Vec::new(),
        labels: file.labels,
        start: None,
        variables: file.variables,
    };
    Ok(Loaded {
        warnings: file.warnings,
        ignores_case: true,
        declared_backward,
        ..Loaded::new(model)
    })
}
