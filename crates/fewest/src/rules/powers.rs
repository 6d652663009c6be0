//! Finds the quarter turns of a `.rules` file whose moves are turns: each `move` is one permutation
//! of the variables and its powers.

use std::collections::{BTreeSet, HashMap};

use super::Rules;
use super::model::{Effect, Rule};

/// No puzzle has a turn that must be made more often than this to be undone.
const LONGEST_ORDER: usize = 1000;

/// For each variable, the one whose value it gets.
type Sources = Vec<usize>;

impl Rules {
    /// The labels of the first move of each name and of its inverse. None unless all other moves
    /// of the name are powers of the first.
    pub(super) fn quarter_turns(&self) -> Option<BTreeSet<usize>> {
        let mut powers_by_name: HashMap<&str, Vec<Sources>> = HashMap::new();
        let mut turns = BTreeSet::new();
        for rule in &self.model.moves {
            let sources = sources(rule, self.model.variables.list.len())?;
            let name = self.family(rule.label);
            if !powers_by_name.contains_key(name) {
                powers_by_name.insert(name, powers(&sources)?);
            }
            let powers = &powers_by_name[name];
            let place = powers.iter().position(|power| *power == sources)?;
            if place == 0 || place == powers.len() - 1 {
                turns.insert(rule.label);
            }
        }
        Some(turns)
    }
}

/// None unless the rule always applies and only copies values.
fn sources(rule: &Rule, variables: usize) -> Option<Sources> {
    let source = |variable| match rule.effect(variable) {
        None => Some(variable),
        Some(Effect::Copy(source)) => Some(source),
        Some(_) => None,
    };
    (0..variables).map(source).collect::<Option<_>>().filter(|_| rule.is_unconditional())
}

/// The turn made once, twice, and so on up to its inverse. None if that never comes.
fn powers(turn: &Sources) -> Option<Vec<Sources>> {
    let mut powers = vec![turn.clone()];
    while powers.len() < LONGEST_ORDER {
        let next: Sources = powers.last()?.iter().map(|&source| turn[source]).collect();
        if next.iter().copied().eq(0..turn.len()) {
            return Some(powers);
        }
        powers.push(next);
    }
    None
}
