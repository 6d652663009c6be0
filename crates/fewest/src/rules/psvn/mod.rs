//! PSVN, the state-space language of Holte, Arneson and Burch.

mod compile;
mod reader;

use std::sync::Arc;

use super::loaded::{BackwardRules, Loaded};
use super::model::Model;
use super::source::{Fault, Source};

pub(super) fn load(source: &Source) -> Result<Loaded, Fault> {
    let file = reader::read(&source.0)?;
    let moves = compile::expand_all(&file, |rule| (rule.left.clone(), rule.right.clone()))?;
    let backward = backward_rules(&file);
    let model = Model {
        source: source.clone(),
        moves,
        goals: file.goals.iter().map(|goal| compile::goal(goal, &file.variables)).collect(),
        invariants: Vec::new(),
        labels: file.labels,
        start: None,
        estimate: None,
        variables: file.variables,
    };
    Ok(Loaded { warnings: file.warnings, ignores_case: true, backward, ..Loaded::new(model) })
}

/// A file whose backward rules are too many can still be searched forwards.
fn backward_rules(file: &reader::File) -> BackwardRules {
    let for_starts = compile::expand_all(file, compile::swapped).ok().map(Arc::from);
    let mut left_items = file.rules.iter().flat_map(|rule| rule.left.iter().flatten());
    let trusts_stars = left_items.any(|claim| claim.is_starred);
    let for_census = match trusts_stars {
        true => compile::expand_all(file, compile::reversed).ok().map(Arc::from),
        false => for_starts.clone(),
    };
    BackwardRules { for_census, for_starts, is_sound: false, trusts_stars }
}
