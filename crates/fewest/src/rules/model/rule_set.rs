//! Rules, indexed by their tests.
//!
//! For each byte of the state that some rule tests, a table gives the set of rules that each value
//! of that byte allows. The rules worth trying in a state are the intersection of those sets.

use super::rule::Rule;

/// Bytes beyond this budget are left to the rules' own tests.
const LARGEST_INDEX_BYTES: usize = 4_000_000;

#[derive(Clone, Debug)]
pub(in crate::rules) struct RuleSet {
    pub(in crate::rules) rules: Vec<Rule>,
    /// The bytes of the state that are indexed.
    bytes: Vec<usize>,
    /// By group of 64 rules, by indexed byte, and by its value.
    allowed: Vec<[u64; 256]>,
}

fn byte_of(word: u64, byte: usize) -> u8 {
    (word >> (byte % 8 * 8)) as u8
}

impl RuleSet {
    pub(in crate::rules) fn new(rules: Vec<Rule>) -> Self {
        let testers = |byte: usize| {
            rules.iter().filter(|rule| byte_of(rule.masks[byte / 8].tested, byte) != 0).count()
        };
        let mut bytes: Vec<_> = (0..rules.first().map_or(0, |rule| 8 * rule.masks.len()))
            .filter(|&byte| testers(byte) > 0)
            .collect();
        bytes.sort_by_cached_key(|&byte| std::cmp::Reverse(testers(byte)));
        bytes.truncate(
            LARGEST_INDEX_BYTES / size_of::<[u64; 256]>() / rules.len().div_ceil(64).max(1),
        );
        let table = |group: &[Rule], byte: usize| {
            std::array::from_fn(|value| {
                let allows = |rule: &Rule| {
                    value as u8 & byte_of(rule.masks[byte / 8].tested, byte)
                        == byte_of(rule.masks[byte / 8].expected, byte)
                };
                group.iter().zip(0..).map(|(rule, place)| u64::from(allows(rule)) << place).sum()
            })
        };
        let allowed = rules
            .chunks(64)
            .flat_map(|group| bytes.iter().map(move |&byte| table(group, byte)))
            .collect();
        Self { rules, bytes, allowed }
    }

    /// Calls `visit` with the place of each rule that might apply, in order, and with the rule.
    #[inline(always)]
    pub(in crate::rules) fn candidates<Failure>(
        &self,
        state: &[u64],
        mut visit: impl FnMut(usize, &Rule) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        for (number, group) in self.rules.chunks(64).enumerate() {
            let tables = self.allowed[number * self.bytes.len()..].iter().zip(&self.bytes);
            let all = u64::MAX >> (64 - group.len());
            let allowed = tables.fold(all, |allowed, (table, &byte)| {
                allowed & table[usize::from(byte_of(state[byte / 8], byte))]
            });
            for place in crate::cpu::set_bits(allowed) {
                visit(64 * number + place, &group[place])?;
            }
        }
        Ok(())
    }
}
