//! A solver with what its arguments said about the start. Here the puzzle's types are left behind.

use std::io::Read;
use std::iter::once;
use std::ops::ControlFlow;
use std::sync::Arc;

use serde_json::{Value, json};

use super::checkpoint::{AnyProof, Checkpoint, Identity};
use super::play::AnyPositions;
use super::pool::Pool;
use super::position::OwnState;
use super::present::{Present, Served};
use super::puzzles::Levels;
use super::{Report, Reports, Request};
use crate::input::Arrival;
use crate::input::records::Record;
use crate::runtime::{MethodRecord, Watch};
use crate::{Argument, Error, Event, Hint, Limits, Naming, Puzzle, StateOf};

/// A request, and what it is answered under.
#[derive(Clone, Copy)]
pub(super) struct Asking<'a> {
    pub(super) request: &'a Request,
    pub(super) limits: &'a Limits,
    pub(super) naming: Naming,
    /// Whether each report says how it was found.
    pub(super) wants_method: bool,
    /// That of the batch which the request is part of.
    pub(super) checkpoint: Option<&'a Checkpoint>,
}

impl Asking<'_> {
    pub(super) fn note(self, note: &str) {
        Watch::start(self.limits).tell(Event::Note(note));
    }

    /// Runs `work`, and gives the method of its searches as JSON. Each call keeps its own record, so
    /// the starts of a batch do not mix.
    pub(super) fn with_method<T>(
        self,
        work: impl FnOnce(Asking<'_>) -> Result<T, Error>,
    ) -> Result<(T, Box<Value>), Error> {
        let record = MethodRecord::default();
        let found = work(Asking { limits: &self.limits.recording_method(&record), ..self })?;
        Ok((found, Box::new(json!(record.take().unwrap_or_default()))))
    }
}

pub(super) type Deliver<'a> = dyn FnMut(Vec<Report>) -> ControlFlow<()> + Send + 'a;

/// An [`Opened`] of any solver.
pub(super) trait AnyPuzzle: AnyPositions + Send + Sync {
    fn notes(&self) -> &[String];

    /// What opens the puzzle's other levels, if its file declares any.
    fn levels(&self) -> Option<&Levels>;

    fn ask(&self, start: Option<&str>, asking: Asking<'_>) -> Result<Reports, Error>;

    fn proof(&self, start: Option<&str>, asking: Asking<'_>) -> Result<Arc<dyn AnyProof>, Error>;

    fn ask_each(
        &self,
        source: Box<dyn Read + Send + '_>,
        arrival: Arrival,
        pool: &Pool,
        asking: Asking<'_>,
        deliver: &mut Deliver<'_>,
    ) -> Result<(), Error>;

    /// Answers a record whose arguments, if it has any, are this puzzle's.
    fn answer_record(&self, record: &Record, asking: Asking<'_>) -> Result<Report, Error>;
}

pub(super) struct Opened<S: Served> {
    pub(super) solver: Arc<S>,
    pub(super) start: Start<StateOf<S>>,
    pub(super) lack: Option<Lack>,
    pub(super) notes: Vec<String>,
    pub(super) levels: Option<Box<Levels>>,
    /// A puzzle that differs in anything but its start must have another, or none.
    pub(super) identity: Option<Identity>,
}

/// What the arguments leave for the records of a file to bring, with the way to give it.
pub(super) enum Lack {
    /// Only a census from the start can do without.
    Goal(Hint),
    /// The solver is a mere stand-in.
    Puzzle(Hint),
}

/// What the arguments say about the start.
#[derive(Clone)]
pub(super) enum Start<State> {
    Given(State),
    /// The puzzle's default.
    Usual(State),
    /// There is a goal, but no start.
    OnlyGoal {
        goal: State,
        no_start: Error,
    },
    /// Not even the puzzle's size is known.
    Missing {
        no_start: Error,
        no_size: Error,
    },
}

impl<State> Start<State> {
    /// The start to solve from.
    pub(super) fn required(&self) -> Result<&State, Error> {
        match self {
            Self::Given(state) | Self::Usual(state) => Ok(state),
            Self::OnlyGoal { no_start, .. } | Self::Missing { no_start, .. } => {
                Err(no_start.clone())
            }
        }
    }

    /// [`any_state`](Self::any_state), where it is no error to have none.
    pub(super) fn known(&self) -> Option<&State> {
        self.any_state().ok()
    }

    /// A state that tells the puzzle's size.
    pub(super) fn any_state(&self) -> Result<&State, Error> {
        match self {
            Self::Given(state) | Self::Usual(state) | Self::OnlyGoal { goal: state, .. } => {
                Ok(state)
            }
            Self::Missing { no_size, .. } => Err(no_size.clone()),
        }
    }
}

impl<S: Served> Opened<S> {
    pub(super) fn new(solver: S, start: Start<StateOf<S>>) -> Self {
        Self::sharing(Arc::new(solver), start)
    }

    pub(super) fn sharing(solver: Arc<S>, start: Start<StateOf<S>>) -> Self {
        Self { solver, start, lack: None, notes: Vec::new(), levels: None, identity: None }
    }

    pub(super) fn puzzle(&self) -> &S::Puzzle {
        self.solver.puzzle()
    }

    pub(super) fn own(&self, state: StateOf<S>) -> Arc<OwnState<S>> {
        OwnState::new(&self.solver, state)
    }

    /// Refuses a request that means nothing for this puzzle.
    pub(super) fn admit(&self, asking: Asking<'_>) -> Result<(), Error> {
        self.admit_lack(asking)?;
        self.admit_limits(asking)
    }

    pub(super) fn admit_limits(&self, asking: Asking<'_>) -> Result<(), Error> {
        if self.puzzle().has_costs() && Watch::start(asking.limits).max_moves() < u64::MAX {
            return Err(Error::usage(Hint::new(
                "{} cannot be used where moves have costs; use {}",
                [Argument::MaxMoves, Argument::TimeLimit],
            )));
        }
        Ok(())
    }

    pub(super) fn admit_lack(&self, asking: Asking<'_>) -> Result<(), Error> {
        match (&self.lack, asking.request) {
            (None, _) => Ok(()),
            (Some(Lack::Goal(_)), Request::Census(options)) if !options.to_goal => Ok(()),
            (Some(Lack::Goal(hint) | Lack::Puzzle(hint)), _) => Err(Error::usage(hint.clone())),
        }
    }

    /// An error from reading a file, which a stand-in for the puzzle may have caused.
    pub(super) fn explained(&self, error: Error) -> Error {
        match &self.lack {
            Some(Lack::Puzzle(hint)) => error.with_hint(hint.clone()),
            _ => error,
        }
    }

    pub(super) fn read_start(&self, text: &str, asking: Asking<'_>) -> Result<StateOf<S>, Error> {
        let (start, note) = self.puzzle().read_start(text)?;
        if let Some(note) = note {
            asking.note(&note);
        }
        Ok(start)
    }
}

impl<S: Served> AnyPuzzle for Opened<S> {
    fn notes(&self) -> &[String] {
        &self.notes
    }

    fn levels(&self) -> Option<&Levels> {
        self.levels.as_deref()
    }

    fn ask(&self, start: Option<&str>, asking: Asking<'_>) -> Result<Reports, Error> {
        if let Some(levels) = &self.levels {
            return levels.ask(start, asking);
        }
        self.admit(asking)?;
        let start = match start {
            Some(text) => Start::Given(self.read_start(text, asking)?),
            None => self.start.clone(),
        };
        let report = match asking.request {
            Request::Solve(options) => {
                self.solve(&self.own(start.required()?.clone()), options, asking)?
            }
            Request::Check(options) => {
                let start = start.required()?;
                let attempt = self.read_answer(start, &options.moves, asking)?;
                self.check(&self.own(start.clone()), &attempt, options, asking)?
            }
            Request::Census(options) => return self.census(&start, options, asking),
            Request::Generate(options) => return self.generate(&start, options, asking),
        };
        Ok(Box::new(once(report)))
    }

    fn proof(&self, start: Option<&str>, asking: Asking<'_>) -> Result<Arc<dyn AnyProof>, Error> {
        match &self.levels {
            Some(levels) => levels.proof(start, asking),
            None => Ok(Arc::new(self.kept_proof(start, asking)?)),
        }
    }

    fn ask_each(
        &self,
        source: Box<dyn Read + Send + '_>,
        arrival: Arrival,
        pool: &Pool,
        asking: Asking<'_>,
        deliver: &mut Deliver<'_>,
    ) -> Result<(), Error> {
        match &self.levels {
            Some(levels) => levels.ask_each(source, arrival, pool, asking, deliver),
            None => self.answer_each(source, arrival, pool, asking, deliver),
        }
    }

    fn answer_record(&self, record: &Record, asking: Asking<'_>) -> Result<Report, Error> {
        self.answer_fields(record, asking)
    }
}
