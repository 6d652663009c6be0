//! The number of distinct shortest solutions, for any solver.

use super::{MoveOf, Solver, StateOf};
use crate::outcome::{Halt, settle};
use crate::runtime::{Ticker, Watch};
use crate::search::distinct::{Canonical, Subgraph, count_distinct};
use crate::search::visited::Visited;
use crate::{Answer, Count, Limits, Puzzle};

/// [`Solver::distinct_count_at`], where `canonical` renames like parts.
pub(crate) fn distinct_count_by<S: Solver + ?Sized>(
    solver: &S,
    start: &StateOf<S>,
    distance: &Count,
    canonical: Option<&Canonical<'_, StateOf<S>>>,
    limits: &Limits,
) -> Answer<Count> {
    let count = count_classes(solver, start, distance, canonical, limits);
    settle(count.map_err(|halt| halt.with_bound(distance.clone())))
}

/// It searches only the states of the solver's own [`solutions`](Solver::solutions). Those are refused
/// where a move is free, so with costs it searches all that the puzzle's estimate allows.
fn count_classes<S: Solver + ?Sized>(
    solver: &S,
    start: &StateOf<S>,
    distance: &Count,
    canonical: Option<&Canonical<'_, StateOf<S>>>,
    limits: &Limits,
) -> Result<Count, Halt> {
    let (puzzle, limits) = (solver.puzzle(), &limits.started());
    let watch = &Watch::start(limits);
    let mut on_solutions = Visited::new(puzzle.heap_bytes(start), watch)?;
    if !puzzle.has_costs() {
        let solutions = solver.solutions_at(start, distance, limits)?.proved()?;
        if solutions.count() == 1 {
            return Ok(1.into());
        }
        let mut ticker = Ticker::silent(watch);
        solutions.visit_states(puzzle, start, |state| {
            ticker.tick(0)?;
            Ok(on_solutions.insert(state.clone(), ())?.1)
        })?;
    }
    let mut may_be_within = |state: &_, left| {
        Ok(if puzzle.has_costs() {
            puzzle.estimate(state) <= left
        } else {
            on_solutions.find(state).is_some()
        })
    };
    let distance = distance.saturating_u64();
    let subgraph =
        Subgraph::new(puzzle, start, distance, canonical, &mut may_be_within, usize::MAX, watch)?;
    // Moves need not be hashable, and those on shortest solutions have few names.
    let mut names: Vec<MoveOf<S>> = Vec::new();
    let mut name = |_: &_, step| {
        let index = names.iter().position(|known| *known == step).unwrap_or(names.len());
        if index == names.len() {
            names.push(step);
        }
        Ok(index as u64)
    };
    count_distinct(&subgraph, &mut name, watch)
}
