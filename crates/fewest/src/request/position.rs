//! A state of any puzzle, and all that a request may ask about it. `erased/` implements the traits.

use std::fmt;
use std::sync::Arc;

use super::view::AnyView;
use super::{Route, Routes};
use crate::outcome::Halt;
use crate::rules::Level;
use crate::runtime::Watch;
use crate::search::Trace;
use crate::search::deepening::{Findings, Prefix, ProofLog, Wanted};
use crate::{
    Answer, Census, Count, Error, Hint, Limits, Origin, Outcome, Sample, Stopped, Verdict,
};

/// A state together with its puzzle. Its text is made only when it is asked for.
#[derive(Clone)]
pub struct Position(pub(super) Arc<dyn AnyState>);

impl Position {
    /// The state, on one line.
    pub fn text(&self) -> String {
        self.0.text()
    }

    /// One line that stands for this state whichever level is open: the level that starts from it if
    /// there is one, or else [`state_in_level`](Self::state_in_level).
    pub fn entry(&self) -> String {
        self.0.entry()
    }

    /// `STATE in LEVEL`, or the state alone where it needs no level.
    pub fn state_in_level(&self) -> String {
        self.0.state_in_level()
    }

    /// The level, on one line, that starts from this position. The error says why there is none.
    pub fn to_level(&self) -> Result<String, Error> {
        self.0.to_level()
    }

    /// The goal for this start, where that is a single state.
    pub fn goal(&self) -> Option<String> {
        let mut text = String::new();
        self.0.write_goal(&mut text).then_some(text)
    }

    /// What a front end needs to show it.
    #[doc(hidden)]
    pub fn view(&self) -> &dyn AnyView {
        &*self.0
    }

    /// The state as numbers: the tiles in reading order with 0 for the blank; the amount in each
    /// jug; the peg of each disc, from 0 and smallest disc first; or the value of each variable,
    /// where a named value is its index in its set, from 0.
    pub fn numbers(&self) -> Vec<i64> {
        self.0.numbers()
    }

    /// The Cantor rank of a board of distinct tiles, with the blank as the greatest.
    pub fn rank(&self) -> Option<Count> {
        self.0.rank()
    }

    /// Whether the puzzle is solved here. It fails where a file's goal has an error in this state.
    pub fn is_goal(&self) -> Result<bool, Error> {
        self.0.is_goal()
    }

    /// The moves that can be played here, in move order.
    pub fn legal_moves(&self) -> Result<Vec<String>, Error> {
        self.0.legal_moves()
    }

    /// The position after one move or several, in any form that an answer may have.
    pub fn play(&self, moves: &str) -> Result<Self, Error> {
        self.0.play(moves)
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text())
    }
}

pub(super) trait AnyState: AnyView + AnyPlay + AnySearch + AnyResume + Send + Sync {}

impl<T: AnyView + AnyPlay + AnySearch + AnyResume + Send + Sync> AnyState for T {}

pub(super) trait AnyPlay {
    fn numbers(&self) -> Vec<i64>;
    fn cells(&self, like: &Level) -> Result<Vec<i64>, Error>;
    fn is_goal(&self) -> Result<bool, Error>;
    /// The goal for this start, where that is a single state.
    fn goal(&self) -> Option<Position>;
    /// Whether `text` is read as this very state.
    fn is_written_as(&self, text: &str) -> Result<bool, Error>;
    /// Whether `text` is the value that an argument has in the question about this start.
    fn has_argument(&self, name: &str, text: &str) -> bool;
    fn legal_moves(&self) -> Result<Vec<String>, Error>;
    /// Each position that is one move away, with that move as the list of all moves has it.
    fn successors(&self) -> Result<Vec<(String, Position)>, Error>;
    fn play(&self, moves: &str) -> Result<Position, Error>;
    fn read_answer(self: Arc<Self>, text: &str) -> Result<Box<dyn AnyAttempt>, Error>;
}

/// Someone's answer for one start.
pub(super) trait AnyAttempt {
    fn length(&self) -> usize;
    /// What the user should know about how it was read.
    fn note(&self) -> Option<&str>;
    /// If it leaves a cube rotated, the rotation that undoes that.
    fn rotation_back(&self) -> Option<&str>;
    fn move_text(&self, index: usize) -> String;
    /// A move with its number from 1, as in `move 3 (u)`.
    fn named(&self, number: usize) -> String;
    /// There is no search, so a solution is not compared with the shortest.
    fn check_legal(&self) -> Result<Verdict, Error>;
    fn check(&self, limits: &Limits) -> Result<Verdict, Halt>;
    /// The position after its first `count` moves.
    fn after(&self, count: usize) -> Result<Position, Error>;
    fn end(&self) -> Result<Position, Error>;
    /// A likely cause of its being no solution.
    fn advice(&self) -> Option<Hint>;
}

/// The methods of [`Solver`](crate::Solver), and `generate`, for this start.
pub(super) trait AnySearch {
    fn solve(self: Arc<Self>, limits: &Limits) -> Answer<Route>;
    fn solve_quickly(self: Arc<Self>, limits: &Limits) -> Answer<Route>;
    /// The best solution of a proof for this start that was stopped.
    fn best(self: Arc<Self>, stopped: &Stopped) -> Option<Route>;
    fn distance(&self, limits: &Limits) -> Answer<Count>;
    fn solutions(self: Arc<Self>, distance: Option<&Count>, limits: &Limits) -> Answer<Routes>;
    fn distinct_count(&self, distance: &Count, limits: &Limits) -> Answer<Count>;
    fn first_moves(&self, distance: &Count, limits: &Limits) -> Answer<Vec<String>>;
    fn expansion_work(&self, per_move: usize) -> usize;
    fn trace(&self, most_states: usize, limits: &Limits) -> Answer<Trace<Position, String>>;
    fn census(&self, origin: Origin, limits: &Limits) -> Result<Census<Position>, Error>;
    /// The memory that each state of a [`list`](Self::list) takes.
    fn listed_bytes(&self) -> u64;
    /// Each state of the census, and their graph for Graphviz if it is wanted.
    fn list(
        &self,
        origin: Origin,
        graph: Option<GraphOptions>,
        limits: &Limits,
    ) -> Result<(Positions, Option<String>), Halt>;
    /// Unless it `is_start`, the state only stands in for one.
    fn generate(
        &self,
        is_start: bool,
        sample: Sample,
        is_excluded: Option<&IsExcluded<'_>>,
        limits: &Limits,
    ) -> Result<(Positions, Outcome<()>), Error>;
}

pub(super) type IsExcluded<'a> = dyn Fn(&Position) -> bool + Sync + 'a;

#[derive(Clone, Copy)]
pub(super) struct GraphOptions {
    /// Whether the puzzle's goal is the user's, and no stand-in.
    pub(super) has_goal: bool,
}

/// Each with its distance, if that is known.
pub(super) type Positions = Box<dyn Iterator<Item = (Position, Option<u64>)> + Send>;

/// The methods of [`Resumable`](crate::solver::Resumable), and the numbering of stored moves.
pub(super) trait AnyResume {
    fn question(&self) -> String;
    fn can_resume(&self) -> bool;
    fn resume(self: Arc<Self>, wanted: Wanted, log: &ProofLog, limits: &Limits) -> Answer<Route>;
    fn confirm_unsolvable(&self, watch: &Watch<'_>) -> Result<(), Halt>;
    fn trusts_former(&self, findings: &Findings, watch: &Watch<'_>) -> Result<bool, Halt>;
    /// A stored solution, which is held against the bound that `watch` has.
    fn replay(self: Arc<Self>, indexes: &[u32], watch: &Watch<'_>) -> Result<Route, Halt>;
    /// From a proof log's numbers.
    fn store_prefix(&self, numbers: &[u32]) -> Result<Prefix, Error>;
    /// To a proof log's numbers.
    fn load_prefix(&self, indexes: &[u32]) -> Result<Prefix, Error>;
}
