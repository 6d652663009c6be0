//! What a request asks. Options that mean nothing together are refused here, for every front end.

use std::path::PathBuf;

use serde::Deserialize;

use super::PuzzleSpec;
use crate::rules::Design;
use crate::{Argument, Count, Error, Hint, Limits, Sample, Watch};

/// A verb with its options.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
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
    Generate(Sample),
    /// Make new levels like the puzzle's own.
    Design(Design),
}

impl Request {
    /// Refuses a limit that means nothing for the verb.
    pub(super) fn admit(&self, limits: &Limits) -> Result<(), Error> {
        let hint = match self {
            Self::Generate(_) => "{} cannot be used with `generate`; use {}",
            Self::Design(_) => "{} cannot be used with `design`; use {}",
            _ => return Ok(()),
        };
        if Watch::start(limits).max_moves() < u64::MAX {
            return Err(Error::usage(Hint::new(hint, [Argument::MaxMoves, Argument::Distance])));
        }
        Ok(())
    }

    /// Refuses what means nothing beside a trace, which is one whole search. A batch would also hold
    /// many traces in memory at once. A recursion costs nothing, so it suits all of these.
    pub(super) fn admit_trace(&self, spec: &PuzzleSpec, is_batch: bool) -> Result<(), Error> {
        use Argument::{Checkpoint, Explain, Input, Quick};
        let Self::Solve(SolveRequest { aim, explain, checkpoint, .. }) = self else {
            return Ok(());
        };
        refuse_together(
            &[(Explain, *explain && !matches!(spec, PuzzleSpec::Hanoi(_)))],
            &[(Input, is_batch), (Quick, *aim == Aim::Quick), (Checkpoint, checkpoint.is_some())],
        )
    }
}

/// The options of `solve` as a user gives them. `try_into` makes a [`SolveRequest`] of them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SolveOptions {
    /// Solve from the position that these moves reach, in any form that an answer may have.
    pub after: Option<String>,
    /// Leave the moves out.
    pub length_only: bool,
    /// Count the shortest solutions.
    pub count: bool,
    /// With `count`: solutions count as one if they differ only in the order of moves that commute, in
    /// free moves, or by renaming like parts.
    pub distinct: bool,
    /// Give every shortest solution.
    pub all: bool,
    /// Give the first moves that begin a shortest solution.
    pub hint: bool,
    /// Settle for a short solution with a proved lower bound.
    pub quick: bool,
    /// Show the queue of a breadth-first search, or for the Tower of Hanoi the recursion.
    pub explain: bool,
    /// Leave out this many moves at the beginning.
    pub skip: Option<Count>,
    /// Give at most this many moves.
    pub take: Option<Count>,
    /// Keep the finished work in this file, and go on from what it has.
    pub checkpoint: Option<PathBuf>,
}

/// What to find out about a start: [`SolveOptions`] that agree with each other, or by default one
/// shortest solution. The distance is proved once, however much is asked.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "SolveOptions")]
pub struct SolveRequest {
    pub(super) after: Option<String>,
    pub(super) aim: Aim,
    pub(super) extent: Extent,
    pub(super) explain: bool,
    pub(super) checkpoint: Option<PathBuf>,
}

/// Which solutions a request is about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Aim {
    /// The first shortest one in move order.
    #[default]
    First,
    /// A short one, with no proof.
    Quick,
    /// All shortest ones: their enumeration, their first moves, or both.
    Every { enumeration: Option<Enumeration>, hint: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Enumeration {
    Count,
    DistinctCount,
    List,
}

/// How much of a solution to give.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) enum Extent {
    Length,
    #[default]
    Whole,
    Part {
        skip: Count,
        take: Option<Count>,
    },
}

impl TryFrom<SolveOptions> for SolveRequest {
    type Error = Error;

    fn try_from(options: SolveOptions) -> Result<Self, Error> {
        use Argument::{
            All, Checkpoint, Count, Distinct, Explain, Hint, LengthOnly, Quick, Skip, Take,
        };
        let SolveOptions {
            after,
            length_only,
            count,
            distinct,
            all,
            hint,
            quick,
            explain,
            skip,
            take,
            checkpoint,
        } = options;
        let [has_skip, has_take] = [(Skip, skip.is_some()), (Take, take.is_some())];
        refuse_together(&[(LengthOnly, length_only)], &[has_skip, has_take, (All, all)])?;
        refuse_together(&[(Checkpoint, checkpoint.is_some())], &[(Quick, quick)])?;
        let about_every = [(Count, count), (All, all), (Hint, hint)];
        refuse_together(&[has_skip, has_take, (Quick, quick), (Explain, explain)], &about_every)?;
        refuse_together(&[(LengthOnly, length_only), has_skip, has_take], &[(Explain, explain)])?;
        refuse_together(&[(Distinct, distinct)], &[(All, all)])?;
        if distinct && !count {
            return Err(Error::usage(crate::Hint::new("{} needs {}", [Distinct, Count])));
        }
        let counting = if distinct { Enumeration::DistinctCount } else { Enumeration::Count };
        let enumeration = all.then_some(Enumeration::List).or(count.then_some(counting));
        let aim = match (enumeration, hint) {
            (None, false) if quick => Aim::Quick,
            (None, false) => Aim::First,
            _ => Aim::Every { enumeration, hint },
        };
        let extent = match (skip, take) {
            (None, None) if length_only => Extent::Length,
            (None, None) => Extent::Whole,
            (skip, take) => Extent::Part { skip: skip.unwrap_or_default(), take },
        };
        Ok(Self { after, aim, extent, explain, checkpoint })
    }
}

impl PuzzleSpec {
    /// Refuses arguments that clash, or that say where a target must be and give none.
    pub(super) fn admit(&self) -> Result<(), Error> {
        use Argument::{Goal, InJug, Target, Total};
        let Self::Jugs(spec) = self else { return Ok(()) };
        let [in_jug, total] = [(InJug, spec.in_jug.is_some()), (Total, spec.total)];
        refuse_together(
            &[(Target, spec.target.is_some()), in_jug, total],
            &[(Goal, spec.goal.is_some())],
        )?;
        refuse_together(&[in_jug], &[total])?;
        match [in_jug, total].into_iter().find(|it| it.1 && spec.target.is_none()) {
            Some((it, _)) => Err(Error::usage(Hint::new("{} needs {}", [it, Target]))),
            None => Ok(()),
        }
    }
}

/// Fails if one of `some` arguments is given beside one of the `others`.
fn refuse_together(some: &[(Argument, bool)], others: &[(Argument, bool)]) -> Result<(), Error> {
    let given = |arguments: &[(Argument, bool)]| arguments.iter().find(|it| it.1).map(|it| it.0);
    let Some(pair) = given(some).zip(given(others)) else { return Ok(()) };
    Err(Error::usage(Hint::new("{} cannot be used with {}", <[_; 2]>::from(pair))))
}

/// An answer to judge.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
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
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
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
