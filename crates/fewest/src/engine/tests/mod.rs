//! Checks every derivation against the plain rules, on seeded random puzzles that are small enough to
//! search whole.
//!
//! `FEWEST_ROUNDS=100` runs a hundred times as many puzzles, and `FEWEST_SEED` picks other ones. A
//! failure prints the puzzle's text.

mod anytime;
mod combinations;
mod draft;
mod errors;
mod estimates;
mod execution;
mod factorisation;
mod families;
mod invariants;
mod limits;
mod linear;
mod macro_moves;
mod oracle;
mod reductions;
mod searches;
mod stated;

use std::collections::BTreeSet;
use std::sync::Arc;

use draft::Sample;
use families::Family;
use oracle::Oracle;

use super::Task;
use super::compile::operators::Effort;
use super::compile::successors::{OnError, SuccessorGenerator, Taken};
use super::task::TaskFamily;
use super::tuning::Tuning;
use crate::Random;
use crate::rules::{RuleSolver, Rules, Values};
use crate::runtime::Watch;

impl Task {
    /// The task for one start, with all the effort that splitting may take.
    fn of(rules: &Rules, start: &[u64]) -> Self {
        let generator = Arc::new(SuccessorGenerator::new(&rules.model().unrolled(), Effort::Full));
        let family = TaskFamily::general(generator, Watch::unlimited());
        family.task(family.scope_of(start), start, None, Watch::unlimited())
    }

    /// The task for the file's own start.
    fn of_file(rules: &Rules) -> Self {
        Self::of(rules, &rules.start().unwrap().0)
    }

    /// Whether the stickers are the whole puzzle, and every move is always legal.
    fn is_only_stickers(&self) -> bool {
        self.pieces.as_ref().is_some_and(|pieces| !pieces.layout.is_shown.contains(&false))
            && self.operators().iter().all(|one| one.is_exact && one.guards.is_empty())
            && self.goals.iter().all(|goal| goal.is_exact)
    }

    /// Each legal move and its result, up to the first error.
    fn visit_moves(&self, state: &Values, visit: impl FnMut(Taken, &[u64])) {
        let _ = self.generator.expand(OnError::Report, &state.0, &mut state.0.clone(), visit);
    }
}

impl Sample {
    /// The task for the first start.
    fn task(&self) -> Task {
        Task::of(&self.rules, &self.starts[0].0)
    }

    fn oracle(&self) -> Oracle {
        Oracle::new(&self.rules, &self.starts)
    }
}

/// A solver that derives before it searches.
fn eager(rules: &Rules) -> RuleSolver {
    RuleSolver::tuned(rules.clone(), None, Tuning { begins_blind: false, ..Tuning::default() })
}

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().expect("a whole number"))
}

/// Calls `check` with about `rounds` puzzles of each family.
fn for_samples(families: &[Family], rounds: u64, mut check: impl FnMut(&Sample, &mut Random)) {
    for round in 0..rounds * setting("FEWEST_ROUNDS", 1) {
        for &family in families {
            let mut random = Random::new(setting("FEWEST_SEED", 0), round << 8 | family as u64);
            let sample = family.sample(&mut random);
            let _witness = Witness(&sample.text);
            check(&sample, &mut random);
        }
    }
}

/// Prints a puzzle if a check of it panics.
struct Witness<'a>(&'a str);

impl Drop for Witness<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("in this puzzle:\n{}", self.0);
        }
    }
}

/// Fails unless each of these was in use: some description must have its words.
fn require_all(descriptions: &BTreeSet<String>, wanted: &[&str]) {
    for words in wanted {
        let is_named = descriptions.iter().any(|description| description.contains(words));
        assert!(is_named, "never used: {words}, in {descriptions:#?}");
    }
}

fn parse(text: &str) -> Rules {
    Rules::parse(&format!("rules 1\n{text}"), &[]).unwrap()
}

fn state(rules: &Rules, text: &str) -> Values {
    crate::Notation::read_state(rules, text).unwrap()
}
