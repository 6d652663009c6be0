//! The hashes that tie findings to a question. They are stored, so they must never change.
//!
//! They are made of what the user wrote, whose meaning is a promise, and of nothing derived from it.
//! Every argument counts unless it is known not to matter, so a new one is safe by default.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use serde::Serialize;
use serde_json::{Value, json};
use twox_hash::XxHash3_128;

use crate::request::{PuzzleSpec, RuleSpec};

/// The hash of a puzzle, a start and a goal.
pub(in crate::request) type Key = u128;

/// What a checkpoint is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::request) enum Subject {
    Start(Key),
    /// Any starts of a puzzle. Each has its own key, so the list may change between runs.
    Batch(u128),
}

/// The arguments that a puzzle was opened with.
pub(in crate::request) struct Identity {
    spec: Arc<HashedSpec>,
    /// A level, and a goal that came with it.
    level: String,
}

struct HashedSpec {
    spec: PuzzleSpec,
    hash: OnceLock<u128>,
}

impl Identity {
    pub(in crate::request) fn new(spec: PuzzleSpec) -> Self {
        Self { spec: Arc::new(HashedSpec { spec, hash: OnceLock::new() }), level: String::new() }
    }

    /// That of one level of a file.
    pub(in crate::request) fn at_level(&self, level: &str, goal: Option<&str>) -> Self {
        Self { spec: Arc::clone(&self.spec), level: json!([level, goal]).to_string() }
    }

    pub(in crate::request) fn batch(&self) -> Subject {
        Subject::Batch(self.with(self.spec.spec.given_goal().unwrap_or_default()))
    }

    /// The hash of the puzzle together with `text`.
    pub(super) fn with(&self, text: &str) -> u128 {
        let puzzle = self.spec.hash.get_or_init(|| hash(description(&self.spec.spec).as_bytes()));
        hash(format!("{puzzle:032x}{} {text}", self.level).as_bytes())
    }
}

pub(super) fn hash(bytes: &[u8]) -> u128 {
    XxHash3_128::oneshot(bytes)
}

type Arguments = BTreeMap<String, Value>;

/// The arguments that decide the moves and the goal, beyond what a start and a level tell.
fn description(spec: &PuzzleSpec) -> String {
    let (puzzle, arguments) = match spec {
        PuzzleSpec::Tiles(spec) => {
            let mut arguments = given(spec, &["start", "scramble", "letters"]);
            // Plain tiles are described by their two boards, however those were written.
            if arguments.keys().all(|name| name == "size" || name == "goal") {
                arguments.clear();
            }
            ("tiles", arguments)
        }
        PuzzleSpec::Jugs(spec) => ("jugs", given(spec, &[])),
        PuzzleSpec::Hanoi(spec) => ("hanoi", given(spec, &[])),
        PuzzleSpec::Rules(spec) => {
            ("rules", given(&portable(spec), &["start", "scramble", "level"]))
        }
    };
    format!("{puzzle} {}", Value::from_iter(arguments))
}

/// A file may move, and settings may come in any order.
fn portable(spec: &RuleSpec) -> RuleSpec {
    let mut spec = RuleSpec { name: spec.ending().to_owned(), ..spec.clone() };
    spec.set.sort_by(|one, other| one.0.cmp(&other.0));
    spec
}

/// The arguments that differ from their defaults, so that a later one changes no hash until it is used.
fn given<Spec: Serialize + Default>(spec: &Spec, ignored: &[&str]) -> Arguments {
    let fields = |spec: &Spec| match serde_json::to_value(spec) {
        Ok(Value::Object(fields)) => Arguments::from_iter(fields),
        _ => unreachable!("a spec is a JSON object"),
    };
    let defaults = fields(&Spec::default());
    let mut arguments = fields(spec);
    arguments
        .retain(|name, value| defaults.get(name) != Some(value) && !ignored.contains(&&**name));
    arguments
}
