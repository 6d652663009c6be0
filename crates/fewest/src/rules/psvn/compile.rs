//! PSVN rules to ground rules.

use std::collections::{BTreeMap, HashSet};

use super::reader::{Claim, File, Item, Symbol, WrittenRule};
use crate::rank::MixedRadix;
use crate::rules::model::{Builder, MOST_RULES, Operator, Rule, Variables};
use crate::rules::source::Fault;

/// Bounds the time and the memory of loading.
const MOST_EXPANDED_ITEMS: usize = 2_000_000;

type Sides = (Vec<Item>, Vec<Item>);

/// The sides of the backward rule as the reference has it. Where a value is kept, it tests even a
/// starred item.
pub(super) fn reversed(rule: &WrittenRule) -> Sides {
    let (mut left, right) = swapped(rule);
    for (item, _) in left.iter_mut().zip(&right).filter(|(_, right)| right.is_none()) {
        *item = item.map(|claim| Claim { is_starred: false, ..claim });
    }
    (left, right)
}

/// The sides of a rule that leads back.
pub(super) fn swapped(rule: &WrittenRule) -> Sides {
    let swap = |(position, (&left, &right)): (usize, (&Item, &Item))| match (left, right) {
        (kept, None) => (kept, None),
        // The value was overwritten without a test, so it may have been anything.
        (None, _) => (
            right,
            Some(Claim { symbol: Symbol::Variable(usize::MAX - position), is_starred: false }),
        ),
        _ => (right, left),
    };
    rule.left.iter().zip(&rule.right).enumerate().map(swap).unzip()
}

/// One ground rule for each choice of each rule's unbound variables.
pub(super) fn expand_all(
    file: &File,
    sides: impl Fn(&WrittenRule) -> Sides,
) -> Result<Vec<Rule>, Fault> {
    let most = MOST_RULES.min(MOST_EXPANDED_ITEMS / file.variables.list.len());
    let (mut rules, mut room) = (Vec::new(), most as u64);
    for rule in &file.rules {
        let (left, right) = sides(rule);
        let bound: HashSet<_> = tested(&left).map(|(_, symbol)| symbol).collect();
        let mut unbound = BTreeMap::new();
        for (position, claim) in right.iter().enumerate() {
            if let Some(Claim { symbol: symbol @ Symbol::Variable(variable), .. }) = claim
                && !bound.contains(symbol)
            {
                unbound.insert(*variable, file.variables.domain(position));
            }
        }
        let too_many = || {
            rule.span.fault(format!(
                "the rules expand to more than {most} moves, which is the limit at this state size"
            ))
        };
        let choices = MixedRadix::new(unbound.values().map(|domain| domain.size()), room)
            .ok_or_else(too_many)?;
        room -= choices.size();
        for choice in 0..choices.size() {
            let chosen = unbound
                .iter()
                .zip(choices.digits(choice))
                .map(|((&variable, domain), stored)| (variable, domain.value(stored)))
                .collect();
            rules.extend(
                ground(&left, &right, &chosen, &file.variables).finish(rule.label, rule.cost),
            );
        }
    }
    Ok(rules)
}

pub(super) fn goal(items: &[Item], variables: &Variables) -> Rule {
    ground(items, &[], &BTreeMap::new(), variables).finish_anyway(0, 0)
}

/// On the left, a starred position is ignored.
fn tested(left: &[Item]) -> impl Iterator<Item = (usize, Symbol)> {
    left.iter().enumerate().filter_map(|(position, item)| {
        item.filter(|claim| !claim.is_starred).map(|claim| (position, claim.symbol))
    })
}

fn ground<'a>(
    left: &[Item],
    right: &[Item],
    chosen: &BTreeMap<usize, i64>,
    variables: &'a Variables,
) -> Builder<'a> {
    let mut builder = Builder::new(variables);
    let mut values: BTreeMap<_, _> = chosen
        .iter()
        .map(|(&variable, &value)| (variable, builder.terms.constant(value)))
        .collect();
    for (position, symbol) in tested(left) {
        let found = builder.before(position);
        let expected = match symbol {
            Symbol::Constant(value) => builder.terms.constant(value),
            Symbol::Variable(variable) => *values.entry(variable).or_insert(found),
        };
        let matches = builder.terms.apply(Operator::Equal, found, expected);
        builder.require(matches);
    }
    for (position, claim) in
        right.iter().enumerate().filter_map(|(position, item)| Some((position, (*item)?)))
    {
        let value = match claim.symbol {
            Symbol::Constant(value) => builder.terms.constant(value),
            Symbol::Variable(variable) => values[&variable],
        };
        builder.write(position, value);
    }
    builder
}
