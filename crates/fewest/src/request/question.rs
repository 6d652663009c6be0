//! What a request asks.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{Count, Distances};

/// A verb with its options.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "verb", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Request {
    /// Find a shortest solution.
    Solve(SolveRequest),
    /// Judge someone's moves.
    Check(CheckRequest),
    /// Count the states by distance: from the start, or for tiles from the goal.
    Census(CensusRequest),
    /// Make solvable starts.
    Generate(GenerateRequest),
}

/// What to find out about a start. The distance is proved once, however much is asked.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SolveRequest {
    /// Leave the moves out.
    pub length_only: bool,
    /// Count the shortest solutions.
    pub count: bool,
    /// Give every shortest solution.
    pub all: bool,
    /// Give the first moves that begin a shortest solution.
    pub hint: bool,
    /// Settle for a short solution with a proved lower bound.
    pub quick: bool,
    /// Leave out this many moves at the beginning.
    pub skip: Option<Count>,
    /// Give at most this many moves.
    pub take: Option<Count>,
    /// Keep the finished work in this file, and go on from what it has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checkpoint: Option<PathBuf>,
}

/// An answer to judge.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CheckRequest {
    /// The answer, in any form that the puzzle reads. In a batch, each record has its own.
    pub moves: String,
    /// Accept any legal solution, and skip the search.
    pub any_length: bool,
    /// For an incomplete answer, find the distance that is left.
    pub remaining: bool,
}

impl CheckRequest {
    /// The most bytes of an answer in a file: room for ten million moves of Hanoi.
    pub const LARGEST_ANSWER: usize = 100_000_000;
}

/// What to find out about a space, beyond the size of each layer.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CensusRequest {
    /// Measure the states that the start reaches by their distance to the nearest goal.
    pub to_goal: bool,
    /// Give a report on each state first.
    pub states: bool,
    /// Give the graph of states and moves, for Graphviz.
    pub dot: bool,
}

/// Which starts to make.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct GenerateRequest {
    /// How many, by default one.
    pub number: usize,
    /// The same seed gives the same starts.
    pub seed: u64,
    /// Only starts that are exactly this far from the goal.
    pub distance: Option<u64>,
    /// In place of `distance`: a range of them, or the greatest there is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub distances: Option<Distances>,
}

impl Default for GenerateRequest {
    fn default() -> Self {
        Self { number: 1, seed: 0, distance: None, distances: None }
    }
}
