//! What a request found.

use std::sync::Arc;

use serde_json::Value;

use super::units::Units;
use super::words::stop_text;
use super::{Position, Route, Routes};
use crate::hint::with_hint;
use crate::input::records::Record;
use crate::rules::{Difficulty, Subject};
use crate::search::Trace;
use crate::{Count, Error, ErrorKind, Layer, Limit, Naming, Obstacle, Outcome, Stopped};

/// The reports on one request: one, or for `generate` and `design` one for each start and one for a stop. A
/// census may first give one for each state.
pub type Reports = Box<dyn Iterator<Item = Report> + Send>;

/// The result for one start. It is one object of the JSON output.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// How the work ended.
    pub status: Status,
    /// No solution is shorter than this. It is there when the status is unproved or stopped.
    pub lower_bound: Option<Count>,
    /// The best solution that `solve` had found when it was stopped. It has no moves if only the
    /// length was asked for, or if they are more than 100,000.
    pub best: Option<Box<Shortest>>,
    /// The proof, the cause of a stop, the error, or the verdict, in words.
    pub message: Option<String>,
    /// The line of the input where its record begins.
    pub line: Option<u64>,
    /// The name that the input gave it.
    pub id: Option<String>,
    /// The level that its start belongs to, on one line, where the puzzle's file declares levels.
    pub level: Option<String>,
    /// The start that it is about.
    pub start: Option<Position>,
    /// The level that has the same rules and exactly that start, where the puzzle's file can write it.
    pub as_level: Option<String>,
    /// The moves that were played from that start. The rest is about the position that they reach.
    pub after: Option<Box<After>>,
    /// What the verb found. A stop keeps what was finished.
    pub finding: Finding,
    /// How a textbook would find the result, if that was asked for and no limit came first.
    pub explanation: Option<Arc<Explanation>>,
    /// The arguments that its record brought, so that the report can be read as the same record.
    pub(super) arguments: Vec<(&'static str, Value)>,
    /// How the result was found, if that was asked for.
    pub(super) method: Option<Box<Value>>,
}

/// The moves that were played before a question was asked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct After {
    /// The moves, as the puzzle writes them.
    pub moves: Vec<String>,
    /// The position that they reach.
    pub reached: Position,
    /// When it was lost, if `solve` has proved it unsolvable.
    pub loss: Option<Loss>,
}

/// The move that lost a position. Moves are counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Loss {
    /// There was a solution before this move, and there is none after it. With 0, the start had none.
    At(u64),
    /// There is no solution after this move. The search was stopped, so there may be none before it.
    By(u64),
}

/// How the work on a start ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// The solution is proved shortest.
    Solved,
    /// The solution is legal, but not proved shortest.
    Unproved,
    /// It is proved that there is no solution.
    Unsolvable(Obstacle),
    /// A limit was reached first.
    Stopped(Limit),
    /// The question could not be asked.
    Error(ErrorKind),
    /// The answer is a shortest solution.
    Shortest,
    /// The answer is a solution, which was not compared with the shortest.
    Legal,
    /// The answer is a solution, but not a shortest one.
    Longer,
    /// The answer's moves are legal, but do not end at a goal.
    Incomplete,
    /// A move of the answer cannot be played.
    Illegal,
    /// The answer says that there is no solution, and that is proved. JSON calls it `unsolvable`.
    RightlyUnsolvable(Obstacle),
    /// The answer says that there is no solution, but there is one.
    Solvable,
    /// The census has counted every state.
    Complete,
    /// The start was made by `generate` or `design`. JSON gives it no status.
    Generated,
    /// The state is one of those that a census counts. JSON gives it no status.
    Listed,
}

impl Status {
    /// The name used in JSON, such as `solved`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Solved => "solved",
            Self::Unproved => "unproved",
            Self::Unsolvable(_) | Self::RightlyUnsolvable(_) => "unsolvable",
            Self::Solvable => "solvable",
            Self::Stopped(_) => "stopped",
            Self::Error(_) => "error",
            Self::Shortest => "shortest",
            Self::Legal => "legal",
            Self::Longer => "longer",
            Self::Incomplete => "incomplete",
            Self::Illegal => "illegal",
            Self::Complete => "complete",
            Self::Generated => "generated",
            Self::Listed => "listed",
        }
    }
}

/// The part of a report that differs between verbs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Finding {
    /// The work ended before it found anything.
    Nothing,
    /// From `solve`.
    Shortest(Shortest),
    /// From `check`.
    Marks(Marks),
    /// From `census`.
    Layers(Layers),
    /// From `generate`, or for one state of a census: its distance.
    Distance(u64),
    /// For one state of a census: it reaches no goal.
    DeadEnd,
    /// From `design`.
    Designed(Box<Designed>),
}

/// What `design` knows of a level that it has made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Designed {
    /// Its proved distance.
    pub par: u64,
    /// What `solve` gives for it.
    pub solution: Shortest,
    /// Its other measures.
    pub difficulty: Difficulty,
}

/// What `solve` found. Each optional part is there only if it was asked for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shortest {
    /// The number of moves.
    pub length: Count,
    /// The total cost, where moves have costs.
    pub cost: Option<Count>,
    /// How many shortest solutions there are.
    pub count: Option<Count>,
    /// Whether that counts only the solutions that really differ.
    pub is_distinct: bool,
    /// The moves that begin a shortest solution.
    pub first_moves: Option<Vec<String>>,
    /// The solution.
    pub moves: Option<Route>,
    /// Every shortest solution.
    pub solutions: Option<Routes>,
}

impl Shortest {
    pub(super) fn of_length(length: Count) -> Self {
        Self {
            length,
            cost: None,
            count: None,
            is_distinct: false,
            first_moves: None,
            moves: None,
            solutions: None,
        }
    }

    pub(super) fn of_route(route: Route) -> Self {
        let (length, cost) = (route.solution.length().clone(), route.solution.cost().cloned());
        Self { cost, moves: Some(route), ..Self::of_length(length) }
    }

    /// The cost if there is one, or else the length.
    pub fn distance(&self) -> &Count {
        self.cost.as_ref().unwrap_or(&self.length)
    }
}

/// What `solve` shows of its result when it is asked to explain.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Explanation {
    /// The queue of a breadth-first search. Its path is the solution.
    Trace(Trace<Position, String>),
    /// For the Tower of Hanoi: the calls as indented lines, and then the total.
    Recursion(Vec<String>),
}

/// What `check` found. Moves are counted from 1.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Marks {
    /// The number of moves in the answer.
    pub length: u64,
    /// A solution's total cost, where moves have costs.
    pub cost: Option<u64>,
    /// The length or cost of a shortest solution.
    pub shortest: Option<u64>,
    /// The first move after which no shortest solution is possible.
    pub first_waste: Option<u64>,
    /// The move that cannot be played.
    pub at: Option<u64>,
    /// How far an incomplete answer ends from a goal, if that was asked for.
    pub remaining: Option<Remaining>,
}

/// What an incomplete answer leaves to do.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remaining {
    /// A goal is this far away.
    Distance(Count),
    /// No goal can be reached. JSON has `null`.
    DeadEnd,
}

/// What `census` found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Layers {
    /// The number of states in all layers, and the dead ends.
    pub states: u64,
    /// The greatest distance, if the census is complete and has a layer.
    pub radius: Option<u64>,
    /// Up to five states at that distance, each as an [entry](Position::entry).
    pub farthest: Vec<String>,
    pub(super) farthest_states: Vec<Position>,
    /// The layers that were finished, nearest first.
    pub layers: Vec<Layer>,
    /// Whether the distances are costs.
    pub has_costs: bool,
    /// Whether the distances are to the nearest goal, among the states that the start reaches.
    pub is_to_goal: bool,
    /// How many of those reach no goal, if the census is complete.
    pub dead_ends: Option<u64>,
    /// The graph in the language of Graphviz, if it was asked for and finished. JSON leaves it out.
    pub dot: Option<String>,
}

impl Report {
    /// The report of an error.
    pub fn error(error: &Error, naming: Naming) -> Self {
        Self { message: Some(error.text(naming)), ..Self::new(Status::Error(error.kind())) }
    }

    /// The report of a stop.
    pub fn stopped(stopped: &Stopped, naming: Naming) -> Self {
        Self {
            lower_bound: Some(stopped.lower_bound().clone()),
            message: Some(stop_text(stopped, naming)),
            ..Self::new(Status::Stopped(stopped.reason()))
        }
    }

    /// Its start as one line of input: as a level, or with its level if it has one.
    pub fn entry(&self) -> Option<String> {
        let start = self.start.as_ref()?;
        Some(match (&self.as_level, &self.level) {
            (_, Some(level)) if matches!(self.finding, Finding::Designed(_)) => level.clone(),
            (Some(level), _) => level.clone(),
            (None, Some(level)) => Subject::entry(&start.text(), level),
            (None, None) => start.text(),
        })
    }

    /// The position that the finding is about: the start, or the one that moves have reached from it.
    pub(super) fn position(&self) -> Option<&Position> {
        self.after.as_ref().map(|after| &after.reached).or(self.start.as_ref())
    }

    pub(super) fn units(&self) -> Units<'_> {
        self.start.as_ref().map(|start| start.0.units()).unwrap_or_default()
    }

    pub(super) fn new(status: Status) -> Self {
        Self {
            status,
            lower_bound: None,
            best: None,
            message: None,
            line: None,
            id: None,
            level: None,
            start: None,
            as_level: None,
            after: None,
            finding: Finding::Nothing,
            explanation: None,
            arguments: Vec::new(),
            method: None,
        }
    }

    pub(super) fn with_arguments_of(mut self, record: &Record) -> Self {
        // A goal that is one state is printed anyway.
        let has_goal = self.start.as_ref().is_some_and(|start| start.goal().is_some());
        let arguments = record.arguments.iter().filter(|(name, _)| *name != "goal" || !has_goal);
        self.arguments.extend(arguments.map(|(name, text)| (*name, value_of(text))));
        if !record.set.is_empty() {
            let set = record.set.iter().map(|(name, text)| (name.clone(), value_of(text)));
            self.arguments.push(("set", set.collect()));
        }
        self
    }

    /// A result that did not name its goal would be read back as one for the default goal.
    pub(super) fn with_given_goal(mut self, given: &str) -> Self {
        let has_own = self.arguments.iter().any(|(name, _)| matches!(*name, "goal" | "target"));
        let Some(start) = self.start.as_ref().filter(|_| !has_own) else { return self };
        let goal = match (self.status, start.goal()) {
            (Status::Generated, Some(state)) => state,
            // A goal that is one state is printed anyway.
            (Status::Error(_), _) | (_, Some(_)) => return self,
            (_, None) => given.to_owned(),
        };
        self.arguments.push(("goal", goal.into()));
        self
    }

    /// All that an outcome says apart from its answer.
    pub(super) fn of_outcome<T>(outcome: &Outcome<T>, naming: Naming) -> Self {
        match outcome {
            Outcome::Solved(_) => Self::new(Status::Solved),
            Outcome::Unproved { lower_bound, doubt, .. } => Self {
                lower_bound: Some(lower_bound.clone()),
                message: doubt.clone(),
                ..Self::new(Status::Unproved)
            },
            Outcome::Unsolvable(proof) => Self {
                message: Some(with_hint(proof.message(), proof.hint(), naming)),
                ..Self::new(Status::Unsolvable(proof.reason()))
            },
            Outcome::Stopped(stopped) => Self::stopped(stopped, naming),
        }
    }
}

/// A field's text as a number or a list of them, if it is one that JavaScript would not round.
fn value_of(text: &str) -> Value {
    let number = serde_json::from_str::<i32>(text).map(Value::from);
    let list = |_| serde_json::from_str::<Vec<i32>>(text).map(Value::from);
    number.or_else(list).unwrap_or_else(|_| text.into())
}
