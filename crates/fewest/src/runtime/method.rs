//! How an answer was found: in words for people, and by the names of techniques for programs.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use serde::Serialize;

use super::lock;

/// A search or a derivation for loaded puzzles. The names are part of the JSON output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Technique {
    BreadthFirst,
    UniformCost,
    AStar,
    IdaStar,
    Beam,
    BestFirstWidth,
    PlanNeighbourhood,
    StabiliserChain,
    SubgroupChain,
    /// A search backwards from the goals, which the forward search meets.
    Perimeter,
    ExactDistances,
    LinearAlgebra,
    Invariant,
    PatternDatabase,
    AdditiveDatabases,
    /// A pattern database with one entry for each class of symmetric states.
    SymmetryReduction,
    SymmetricLookup,
    PairwiseDatabase,

    ObjectSymmetry,
    MacroMoves,
    MovePruning,
    /// A heuristic that needs no table, by the name that its module gives it.
    #[serde(untagged)]
    Heuristic(&'static str),
}

/// A part of a method's description, with the techniques that it speaks of.
#[derive(Clone, Debug)]
pub(crate) struct Phrase {
    pub(crate) techniques: Vec<Technique>,
    pub(crate) words: String,
}

impl Phrase {
    pub(crate) fn new(technique: Technique, words: impl Into<String>) -> Self {
        Self { techniques: vec![technique], words: words.into() }
    }
}

/// The search, tables and bounds that gave an answer.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct Method {
    /// The sentence for [`Event::Method`](crate::Event).
    pub(crate) description: String,
    pub(crate) used: BTreeSet<Technique>,
    /// What nearly applies, with the reason why it does not.
    pub(crate) refused: BTreeMap<Technique, String>,
}

impl Method {
    /// One technique that needs no other.
    pub(crate) fn only(technique: Technique, description: &str) -> Self {
        Self { used: [technique].into(), ..description.into() }
    }

    /// The method of one search and then another. A technique that is repeated is named once.
    pub(crate) fn followed_by(mut self, next: Self) -> Self {
        if !next.used.is_subset(&self.used) {
            self.description += &format!(", and then {}", next.description);
            self.used.extend(next.used);
        }
        self
    }
}

impl From<&str> for Method {
    fn from(description: &str) -> Self {
        Self { description: description.to_owned(), ..Self::default() }
    }
}

/// Collects the methods of the searches for one answer. Clones share it.
#[derive(Clone, Debug, Default)]
pub(crate) struct MethodRecord(Arc<Mutex<Option<Method>>>);

impl MethodRecord {
    /// The last description stands, and the techniques add up.
    pub(super) fn add(&self, method: &Method) {
        let mut record = lock(&self.0);
        let Method { description, used, refused } = record.get_or_insert_default();
        description.clone_from(&method.description);
        used.extend(&method.used);
        refused.extend(method.refused.clone());
        refused.retain(|technique, _| !used.contains(technique));
    }

    /// What has been told since the last call.
    pub(crate) fn take(&self) -> Option<Method> {
        lock(&self.0).take()
    }
}
