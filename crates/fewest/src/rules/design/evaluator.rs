//! Loads boards and proves their pars, each within a bound on work.
//!
//! Work is modelled and not timed. An evaluator shares nothing that it derives with any other, so what it finds
//! depends only on the boards that it has been given, and not on threads.

use std::sync::Arc;

use super::board::Board;
use super::editor::Editor;
use crate::engine::interpreting::InterpretingRecord;
use crate::formats::level::Level;
use crate::outcome::Halt;
use crate::rules::{RuleSolver, Values};
use crate::runtime::Watch;
use crate::{ErrorKind, Limit, Limits, Roll, Solver};

/// Rough figures from the gallery's games: for editing and writing a board, and for parsing the file with it.
const SECONDS_PER_CELL: f64 = 5e-7;
const SECONDS_PER_PARSE: f64 = 2e-4;
/// Less would let a tiny level make millions of edits before the search gives up.
const LEAST_CELLS_CHARGED: usize = 40;

/// A board that the file accepts.
#[derive(Clone)]
pub(super) struct Loaded {
    pub(super) board: Board,
    pub(super) level: Level,
    pub(super) solver: Arc<RuleSolver>,
    pub(super) start: Values,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Par {
    Proved(u64),
    Unsolvable,
    /// The proof takes too long.
    Unknown,
}

pub(super) struct Evaluator<'a> {
    pub(super) editor: &'a Editor<'a>,
    /// For searches that show no progress of their own.
    pub(super) limits: Limits,
    record: Arc<InterpretingRecord>,
    /// Boards that differ only in their starts share it, with its tables.
    last: Option<Arc<RuleSolver>>,
    /// The modelled time of all its work.
    pub(super) seconds: f64,
    /// The proofs that have given a par, and their time.
    proofs: (u32, f64),
}

impl<'a> Evaluator<'a> {
    pub(super) fn new(editor: &'a Editor<'a>, watch: &Watch<'_>) -> Self {
        let limits = watch.limits().for_side_search().hiding_time_left();
        Self { editor, limits, record: Arc::default(), last: None, seconds: 0.0, proofs: (0, 0.0) }
    }

    /// None if there is no board, or if the file refuses it.
    pub(super) fn load(&mut self, board: Option<Board>) -> Option<Loaded> {
        self.seconds +=
            SECONDS_PER_CELL * self.editor.example.cells.len().max(LEAST_CELLS_CHARGED) as f64;
        let board = board?;
        self.seconds += if self.editor.has_requirements { SECONDS_PER_PARSE } else { 0.0 };
        let level = self.editor.level(&board)?;
        let fits = |solver: &Arc<RuleSolver>| {
            let rules = solver.puzzle();
            rules.own_level().is_some_and(|own| rules.has_same_rules_for(own, &level))
        };
        self.seconds += SECONDS_PER_PARSE;
        let solver = match self.last.clone().filter(fits) {
            Some(solver) => solver,
            None => self.new_solver(&level)?,
        };
        let start = solver.puzzle().start_of(&level).ok()?;
        Some(Loaded { board, level, solver, start })
    }

    fn new_solver(&mut self, level: &Level) -> Option<Arc<RuleSolver>> {
        let mut rules = self.editor.rules.at_level(level).ok()?;
        rules.record = Arc::clone(&self.record);
        let solver = self.last.insert(Arc::new(RuleSolver::new(rules)));
        self.seconds += solver.seconds_to_load();
        Some(Arc::clone(solver))
    }

    /// Their number, and their time.
    pub(super) fn proofs(&self) -> (u32, f64) {
        self.proofs
    }

    pub(super) fn par(&mut self, loaded: &Loaded, most_seconds: f64) -> Result<Par, Halt> {
        let before = self.seconds;
        let found = self.charged(loaded, |watch| {
            loaded.solver.distance_within(&loaded.start, most_seconds, watch)
        });
        match found {
            Ok(Some(par)) => {
                self.proofs = (self.proofs.0 + 1, self.proofs.1 + self.seconds - before);
                Ok(Par::Proved(par))
            }
            Ok(None) => {
                self.seconds += most_seconds;
                Ok(Par::Unknown)
            }
            Err(Halt::Unsolvable(_)) => Ok(Par::Unsolvable),
            Err(halt) => Err(halt),
        }
    }

    /// The positions that its start reaches, unless listing them takes too long.
    pub(super) fn roll(
        &mut self,
        loaded: &Loaded,
        most_seconds: f64,
    ) -> Result<Option<Roll<Values>>, Halt> {
        let most_states = (most_seconds / loaded.solver.seconds_per_node()) as u64;
        self.charged(loaded, |watch| loaded.solver.roll_within(&loaded.start, most_states, watch))
    }

    /// Runs a search of this board, and adds its time.
    pub(super) fn charged<T>(
        &mut self,
        loaded: &Loaded,
        search: impl FnOnce(&Watch<'_>) -> Result<Option<T>, Halt>,
    ) -> Result<Option<T>, Halt> {
        let (watch, nodes) = (Watch::start(&self.limits), self.limits.nodes());
        watch.poll()?;
        let found = search(&watch);
        self.seconds += (self.limits.nodes() - nodes) as f64 * loaded.solver.seconds_per_node();
        unless_too_hard(found)
    }
}

/// A board that needs too much memory, or on which the rules raise an error, only goes unanswered.
pub(super) fn unless_too_hard<T>(found: Result<Option<T>, Halt>) -> Result<Option<T>, Halt> {
    match found {
        Err(halt) if halt.is(Limit::Memory) || halt.is(Limit::Effort) => Ok(None),
        Err(Halt::Failed(error)) if error.kind() != ErrorKind::Internal => Ok(None),
        found => found,
    }
}
