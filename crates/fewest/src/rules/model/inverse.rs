//! Derives rules that propose predecessors.
//!
//! They propose every true predecessor, and perhaps others. The search confirms each by playing
//! the move forwards, so a move need not be invertible exactly.

use super::{Builder, Effect, LARGEST_TOTAL_SIZE, MOST_RULES, Model, Operator, Rule, RuleSet};
use crate::rank::MixedRadix;

/// A move that forgets more than this many combinations of values is not reversed.
const MOST_FORGOTTEN: u64 = 64;

impl Model {
    /// The proposing rules, each labelled with the place of its move, unless there are too many.
    pub(in crate::rules) fn inverse(&self) -> Option<RuleSet> {
        let (mut inverses, mut size) = (Vec::new(), 0);
        for (place, rule) in self.moves.rules.iter().enumerate() {
            let forgotten = forgotten(rule);
            let guesses = MixedRadix::new(
                forgotten.iter().map(|&variable| self.variables.domain(variable).size()),
                MOST_FORGOTTEN,
            )?;
            for guess in 0..guesses.size() {
                inverses
                    .extend(self.undo(place, forgotten.iter().copied().zip(guesses.digits(guess))));
                size += rule.size();
            }
            if inverses.len() > MOST_RULES || size > LARGEST_TOTAL_SIZE {
                return None;
            }
        }
        Some(RuleSet::new(inverses))
    }

    fn undo(&self, place: usize, guesses: impl Iterator<Item = (usize, u64)>) -> Option<Rule> {
        let (rule, mut builder) = (&self.moves.rules[place], Builder::new(&self.variables));
        let value = |variable, stored| self.variables.domain(variable).value(stored);
        let set = rule.effects.iter().filter_map(|&(variable, effect)| {
            if let Effect::Set(stored) = effect { Some((variable, stored)) } else { None }
        });
        let kept = rule.tests.iter().copied().filter(|test| !is_written(rule, test.0));
        for (variable, stored) in set.chain(kept) {
            builder.require_stored(variable, stored);
        }
        for &(variable, effect) in &rule.effects {
            let now = builder.before(variable);
            let (restored, earlier) = match effect {
                Effect::Copy(source) => (source, now),
                Effect::Add(amount) => {
                    let amount = builder.terms.constant(amount);
                    (variable, builder.terms.apply(Operator::Subtract, now, amount))
                }
                Effect::SubtractFrom(total) => {
                    let total = builder.terms.constant(total);
                    (variable, builder.terms.apply(Operator::Subtract, total, now))
                }
                Effect::Set(_) | Effect::Computed => continue,
            };
            builder.write(restored, earlier);
        }
        for (variable, stored) in rule.tests.iter().copied().chain(guesses) {
            let earlier = builder.terms.constant(value(variable, stored));
            builder.write(variable, earlier);
        }
        builder.finish(place, rule.cost)
    }
}

fn is_written(rule: &Rule, variable: usize) -> bool {
    rule.effects.binary_search_by_key(&variable, |effect| effect.0).is_ok()
}

/// The variables whose earlier values leave no trace.
fn forgotten(rule: &Rule) -> Vec<usize> {
    let mut copied: Vec<_> = rule.effects.iter().map(|&(_, effect)| effect).collect();
    copied.sort_unstable();
    let is_forgotten = |&&(variable, effect): &&(usize, Effect)| {
        !matches!(effect, Effect::Add(_) | Effect::SubtractFrom(_))
            && rule.tested(variable).is_none()
            && copied.binary_search(&Effect::Copy(variable)).is_err()
    };
    rule.effects.iter().filter(is_forgotten).map(|effect| effect.0).collect()
}
