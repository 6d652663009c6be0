//! Finished levels, and their measures of difficulty.

use super::evaluator::unless_too_hard;
use crate::outcome::Halt;
use crate::rules::{RuleMove, RuleSolver, Values};
use crate::runtime::Watch;
use crate::{Count, Limits, Outcome, Solution, Solver, Stopped};

/// Counting so many takes a few tenths of a second.
const MOST_COUNTED_STATES: u64 = 500_000;
/// It ends a count of solutions that would take far longer than making the level.
const BYTES_FOR_COUNTING: u64 = 25_000_000;

/// What [`design`](super::design()) has made.
#[derive(Clone, Debug)]
pub struct Pack {
    levels: Vec<DesignedLevel>,
    stopped: Option<Stopped>,
}

/// A new level, with the proof of its par.
#[derive(Clone, Debug)]
pub struct DesignedLevel {
    pub(super) text: String,
    pub(super) solution: Solution<RuleMove>,
    pub(super) difficulty: Difficulty,
}

/// What makes a level hard, beside its par. A measure is left out if it is too large to count.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difficulty {
    /// How many [distinct](Solver::distinct_count) shortest solutions it has.
    pub distinct_solutions: Option<Count>,
    /// How many positions its start reaches, if the search for them meets at most 500,000 states.
    pub states: Option<u64>,
    /// How many of those reach no goal.
    pub dead_ends: Option<u64>,
}

impl Pack {
    pub(super) fn new(mut levels: Vec<DesignedLevel>, stopped: Option<Stopped>) -> Self {
        levels.sort_by_key(DesignedLevel::par);
        Self { levels, stopped }
    }

    /// Easiest first.
    pub fn levels(&self) -> &[DesignedLevel] {
        &self.levels
    }

    /// Why there are fewer than were asked for. Its detail names the missing pars and the best one found.
    pub fn stopped(&self) -> Option<&Stopped> {
        self.stopped.as_ref()
    }
}

impl DesignedLevel {
    /// On one line, as [`Rules::with_level`](crate::rules::Rules::with_level) reads it.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The length of its shortest solutions, or their cost where moves have costs.
    pub fn par(&self) -> u64 {
        self.solution.distance().saturating_u64()
    }

    /// The shortest solution that [`Solver::solve`] gives.
    pub fn solution(&self) -> &Solution<RuleMove> {
        &self.solution
    }

    /// Its other measures.
    pub fn difficulty(&self) -> &Difficulty {
        &self.difficulty
    }

    /// The measures that were finished outlast a stop.
    pub(super) fn measure(
        &mut self,
        solver: &RuleSolver,
        start: &Values,
        limits: &Limits,
    ) -> Result<(), Halt> {
        self.difficulty.distinct_solutions = distinct_solutions(solver, start, self.par(), limits)?;
        let roll =
            unless_too_hard(solver.roll_within(start, MOST_COUNTED_STATES, &Watch::start(limits)))?;
        self.difficulty.states = roll.as_ref().map(|roll| roll.len() as u64);
        self.difficulty.dead_ends =
            roll.map(|roll| roll.iter().filter(|it| it.1.is_none()).count() as u64);
        Ok(())
    }
}

impl Difficulty {
    /// The part of the positions that reach no goal, from 0 to 1.
    pub fn dead_end_share(&self) -> Option<f64> {
        Some(self.dead_ends? as f64 / self.states? as f64)
    }
}

/// None if they are too many to count.
pub(super) fn distinct_solutions(
    solver: &RuleSolver,
    start: &Values,
    par: u64,
    limits: &Limits,
) -> Result<Option<Count>, Halt> {
    let watch = Watch::start(limits);
    let booking = watch.book(BYTES_FOR_COUNTING.min(watch.memory_left() / 2));
    let own = limits.clone().with_memory(booking.as_ref().map_or(0, |it| it.bytes()));
    unless_too_hard(
        solver
            .distinct_count_at(start, &par.into(), &own)
            .map_err(Halt::from)
            .and_then(Outcome::proved)
            .map(Some),
    )
}
