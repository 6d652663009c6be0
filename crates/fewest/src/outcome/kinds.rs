//! The one set of outcomes that every search and every puzzle shares.

use std::any::Any;
use std::convert::Infallible;
use std::sync::Arc;

use super::Solution;
use crate::{Count, Error, Hint};

/// An [`Outcome`], or the error that kept the question from being asked.
pub type Answer<T> = Result<Outcome<T>, Error>;

/// What a search established.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome<T> {
    /// The answer, proved.
    Solved(T),
    /// A legal answer that is not proved shortest.
    #[non_exhaustive]
    Unproved {
        /// The best answer found.
        best: T,
        /// No solution is shorter than this.
        lower_bound: Count,
        /// Why there is no proof, where the solver has more to say than that it is out of reach.
        doubt: Option<String>,
    },
    /// It is proved that there is no solution.
    Unsolvable(Unsolvable),
    /// A limit was reached first.
    Stopped(Stopped),
}

impl<T> Outcome<T> {
    /// A legal answer that is not proved shortest. For a solution,
    /// [`Watch::conclude`](crate::Watch::conclude) also checks it against the bound and the limits.
    pub fn unproved(best: T, lower_bound: impl Into<Count>) -> Self {
        Self::Unproved { best, lower_bound: lower_bound.into(), doubt: None }
    }

    /// The same outcome, with this reason if it is unproved.
    pub(crate) fn doubted_for(mut self, reason: Option<String>) -> Self {
        if let Self::Unproved { doubt, .. } = &mut self {
            *doubt = reason;
        }
        self
    }

    /// The answer, if it is proved.
    pub fn solved(self) -> Option<T> {
        match self {
            Self::Solved(answer) => Some(answer),
            _ => None,
        }
    }

    /// The answer, proved or not.
    pub fn best(&self) -> Option<&T> {
        match self {
            Self::Solved(best) | Self::Unproved { best, .. } => Some(best),
            _ => None,
        }
    }

    /// Converts the answer and keeps what is known about it.
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Outcome<U> {
        let Ok(converted) = self.try_map(|answer| Ok::<_, Infallible>(convert(answer)));
        converted
    }

    /// [`map`](Self::map) for a conversion that may fail.
    pub(crate) fn try_map<U, E>(
        self,
        convert: impl FnOnce(T) -> Result<U, E>,
    ) -> Result<Outcome<U>, E> {
        Ok(match self {
            Self::Solved(answer) => Outcome::Solved(convert(answer)?),
            Self::Unproved { best, lower_bound, doubt } => {
                Outcome::Unproved { best: convert(best)?, lower_bound, doubt }
            }
            Self::Unsolvable(proof) => Outcome::Unsolvable(proof),
            Self::Stopped(stopped) => Outcome::Stopped(stopped),
        })
    }

    /// The proved answer, or the reason why work that needs one cannot go on.
    pub(crate) fn proved(self) -> Result<T, Halt> {
        match self {
            Self::Solved(answer) => Ok(answer),
            Self::Unproved { lower_bound, doubt, .. } => {
                let doubt = doubt.as_deref().unwrap_or("a proof is out of reach");
                let detail = format!("the known solution is not proved shortest, and {doubt}");
                Err(Stopped::new(Limit::Effort, lower_bound).because(detail).into())
            }
            Self::Unsolvable(proof) => Err(proof.into()),
            Self::Stopped(stopped) => Err(stopped.into()),
        }
    }
}

/// The proof that a start has no solution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unsolvable {
    obstacle: Obstacle,
    message: String,
    hint: Option<Box<Hint>>,
}

impl Unsolvable {
    /// For a [`Solver`](crate::Solver) that has proved it. The message gives the proof in a sentence.
    pub fn new(obstacle: Obstacle, message: impl Into<String>) -> Self {
        Self { obstacle, message: message.into(), hint: None }
    }

    pub(crate) fn with_hint(self, hint: Hint) -> Self {
        Self { hint: Some(Box::new(hint)), ..self }
    }

    pub(crate) fn exhausted() -> Self {
        Self::new(Obstacle::Exhausted, "a complete search found no way from the start to a goal")
    }

    /// The kind of proof.
    pub fn reason(&self) -> Obstacle {
        self.obstacle
    }

    /// The proof, in a sentence.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Other arguments with which there would be a solution, where any are known.
    pub fn hint(&self) -> Option<&Hint> {
        self.hint.as_deref()
    }
}

/// What stands between a start and its goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "invariant")]
pub enum Obstacle {
    /// The start and the goal are permutations of different parity.
    Parity,
    /// Pieces that cannot pass each other are in the wrong order.
    Order,
    /// The target is no multiple of a divisor that all amounts share.
    Divisor,
    /// The target is more than the containers or the supply allow.
    Capacity,
    /// A complete search found no goal.
    Exhausted,
    /// Something that no move changes differs between the start and every goal.
    Invariant,
}

impl Obstacle {
    /// The name used in JSON, such as `parity`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Parity => "parity",
            Self::Order => "order",
            Self::Divisor => "divisor",
            Self::Capacity => "capacity",
            Self::Exhausted => "exhausted",
            Self::Invariant => "invariant",
        }
    }
}

/// Work that ended at a limit, with what it had proved by then.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stopped {
    limit: Limit,
    lower_bound: Count,
    detail: Option<String>,
    hint: Option<Box<Hint>>,
    best: Option<Arc<Best<dyn Any + Send + Sync>>>,
}

/// A solution in the moves of some puzzle. Two count as equal if their distances are.
#[derive(Debug)]
struct Best<S: ?Sized> {
    distance: Count,
    solution: S,
}

impl<S: ?Sized> PartialEq for Best<S> {
    fn eq(&self, other: &Self) -> bool {
        self.distance == other.distance
    }
}

impl<S: ?Sized> Eq for Best<S> {}

impl Stopped {
    /// For a [`Solver`](crate::Solver) that has reached `limit`, and proved that no solution is
    /// shorter than `lower_bound`. A [`Watch`](crate::Watch) makes these by itself.
    pub fn new(limit: Limit, lower_bound: impl Into<Count>) -> Self {
        Self { limit, lower_bound: lower_bound.into(), detail: None, hint: None, best: None }
    }

    pub(crate) fn with_best<Move: Clone + Send + Sync + 'static>(
        self,
        solution: Solution<Move>,
    ) -> Self {
        let best = Best { distance: solution.distance().clone(), solution };
        Self { best: Some(Arc::new(best)), ..self }
    }

    pub(crate) fn with_hint(self, hint: Hint) -> Self {
        Self { hint: Some(Box::new(hint)), ..self }
    }

    pub(crate) fn with_bound(self, lower_bound: impl Into<Count>) -> Self {
        Self { lower_bound: lower_bound.into(), ..self }
    }

    /// The same stop, with a [detail](Self::detail).
    pub fn because(self, detail: impl Into<String>) -> Self {
        Self { detail: Some(detail.into()), ..self }
    }

    /// The limit that was reached.
    pub fn reason(&self) -> Limit {
        self.limit
    }

    /// No solution is shorter than this.
    pub fn lower_bound(&self) -> &Count {
        &self.lower_bound
    }

    /// The length or cost of the [best solution](Self::best) that was found, if any was.
    pub fn upper_bound(&self) -> Option<&Count> {
        self.best.as_ref().map(|best| &best.distance)
    }

    /// The best solution that a built-in solver found before its proof was stopped. `Move` is the
    /// puzzle's type of move, and any other gives none.
    #[doc(alias = "incumbent")]
    pub fn best<Move: 'static>(&self) -> Option<&Solution<Move>> {
        self.best.as_ref()?.solution.downcast_ref()
    }

    /// More about the cause where it is known, such as the memory that would be needed.
    pub fn detail(&self) -> Option<&str> {
        self.detail.as_deref()
    }

    /// A way round the cause, other than a higher limit.
    pub fn hint(&self) -> Option<&Hint> {
        self.hint.as_deref()
    }
}

/// A limit that can stop a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// The time limit.
    Time,
    /// The memory limit.
    Memory,
    /// The limit on moves.
    Moves,
    /// [`Cancel::cancel`](crate::Cancel::cancel) was called.
    Interrupt,
    /// The work was given up with no limit reached, because more of it would not have helped.
    Effort,
}

impl Limit {
    /// The name used in JSON, such as `time`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Time => "time",
            Self::Memory => "memory",
            Self::Moves => "moves",
            Self::Interrupt => "interrupt",
            Self::Effort => "effort",
        }
    }
}

/// Every way in which work can end without an answer, so that `?` can carry them all.
#[derive(Debug)]
pub(crate) enum Halt {
    Unsolvable(Unsolvable),
    Stopped(Stopped),
    Failed(Error),
}

impl Halt {
    /// Replaces the lower bound of a stop, where the search that stopped was about another state.
    pub(crate) fn with_bound(self, lower_bound: impl Into<Count>) -> Self {
        match self {
            Self::Stopped(stopped) => Self::Stopped(stopped.with_bound(lower_bound)),
            other => other,
        }
    }

    pub(crate) fn is(&self, limit: Limit) -> bool {
        matches!(self, Self::Stopped(stopped) if stopped.limit == limit)
    }

    /// The public form of an early end.
    pub(crate) fn into_answer<T>(self) -> Answer<T> {
        match self {
            Self::Unsolvable(proof) => Ok(Outcome::Unsolvable(proof)),
            Self::Stopped(stopped) => Ok(Outcome::Stopped(stopped)),
            Self::Failed(error) => Err(error),
        }
    }
}

impl From<Unsolvable> for Halt {
    fn from(proof: Unsolvable) -> Self {
        Self::Unsolvable(proof)
    }
}

impl From<Stopped> for Halt {
    fn from(stopped: Stopped) -> Self {
        Self::Stopped(stopped)
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// Turns the end of internal work into the public form.
pub(crate) fn settle<T>(result: Result<T, Halt>) -> Answer<T> {
    result.map(Outcome::Solved).or_else(Halt::into_answer)
}
