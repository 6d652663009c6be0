//! A solver with what its arguments said about the start. Here the puzzle's types are left behind.

use std::io::Read;
use std::iter::once;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::present::Served;
use super::{Report, Reports, Request};
use crate::input::Arrival;
use crate::runtime::Watch;
use crate::{Argument, Error, Hint, Limits, Naming, Notation, Puzzle, StateOf};

/// A request, and what it is answered under.
#[derive(Clone, Copy)]
pub(super) struct Asking<'a> {
    pub(super) request: &'a Request,
    pub(super) limits: &'a Limits,
    pub(super) naming: Naming,
}

pub(super) type Deliver<'a> = dyn FnMut(Vec<Report>) -> ControlFlow<()> + Send + 'a;

/// An [`Opened`] of any solver.
pub(super) trait AnyPuzzle: Send + Sync {
    fn notes(&self) -> &[String];

    fn ask(&self, start: Option<&str>, asking: Asking<'_>) -> Result<Reports, Error>;

    fn ask_each(
        &self,
        source: Box<dyn Read + Send + '_>,
        arrival: Arrival,
        asking: Asking<'_>,
        deliver: &mut Deliver<'_>,
    ) -> Result<(), Error>;
}

pub(super) struct Opened<S: Served> {
    pub(super) solver: Arc<S>,
    pub(super) start: Start<StateOf<S>>,
    /// Why only a census can be asked for, if the arguments gave no goal.
    pub(super) no_goal: Option<Error>,
    pub(super) notes: Vec<String>,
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
        Self { solver: Arc::new(solver), start, no_goal: None, notes: Vec::new() }
    }

    pub(super) fn puzzle(&self) -> &S::Puzzle {
        self.solver.puzzle()
    }

    /// Refuses a request that means nothing for this puzzle.
    pub(super) fn admit(&self, asking: Asking<'_>) -> Result<(), Error> {
        if self.puzzle().has_costs() && Watch::start(asking.limits).max_moves() < u64::MAX {
            return Err(Error::usage(Hint::new(
                "{} cannot be used where moves have costs; use {}",
                [Argument::MaxMoves, Argument::TimeLimit],
            )));
        }
        match &self.no_goal {
            Some(error) if !matches!(asking.request, Request::Census(_)) => Err(error.clone()),
            _ => Ok(()),
        }
    }
}

impl<S: Served> AnyPuzzle for Opened<S> {
    fn notes(&self) -> &[String] {
        &self.notes
    }

    fn ask(&self, start: Option<&str>, asking: Asking<'_>) -> Result<Reports, Error> {
        self.admit(asking)?;
        let start = match start {
            Some(text) => Start::Given(self.puzzle().read_state(text)?),
            None => self.start.clone(),
        };
        let report = match asking.request {
            Request::Solve(options) => self.solve(start.required()?.clone(), options, asking)?,
            Request::Check(options) => {
                let start = start.required()?;
                self.check(start.clone(), &self.read_answer(&options.moves)?, options, asking)?
            }
            Request::Census(_) => self.census(&start, asking)?,
            Request::Generate(options) => return self.generate(&start, options, asking),
        };
        Ok(Box::new(once(report)))
    }

    fn ask_each(
        &self,
        source: Box<dyn Read + Send + '_>,
        arrival: Arrival,
        asking: Asking<'_>,
        deliver: &mut Deliver<'_>,
    ) -> Result<(), Error> {
        self.answer_each(source, arrival, asking, deliver)
    }
}
