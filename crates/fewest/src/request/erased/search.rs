//! The questions that a solver answers about a start.

use std::sync::Arc;

use super::dot::Graph;
use super::{TypedState, position};
use crate::outcome::Halt;
use crate::puzzle::into_position;
use crate::request::position::{AnySearch, GraphOptions, IsExcluded, Positions};
use crate::request::presentation::{Erasable, Presentation};
use crate::request::{Position, Route, Routes};
use crate::runtime::Watch;
use crate::search::{Trace, trace};
use crate::{
    Answer, Census, Count, Error, Limits, Notation, Origin, Outcome, Puzzle, Sample, Solution,
    StateOf, Stopped, generate_excluding,
};

impl<S: Erasable> AnySearch for TypedState<S> {
    fn solve(self: Arc<Self>, limits: &Limits) -> Answer<Route> {
        Ok(self.solver.solve(&self.state, limits)?.map(|solution| self.route(solution)))
    }

    fn solve_quickly(self: Arc<Self>, limits: &Limits) -> Answer<Route> {
        Ok(self.solver.solve_quickly(&self.state, limits)?.map(|solution| self.route(solution)))
    }

    fn best(self: Arc<Self>, stopped: &Stopped) -> Option<Route> {
        stopped.best().map(|solution| self.route(Solution::clone(solution)))
    }

    fn distance(&self, limits: &Limits) -> Answer<Count> {
        self.solver.distance(&self.state, limits)
    }

    fn solutions(self: Arc<Self>, distance: Option<&Count>, limits: &Limits) -> Answer<Routes> {
        let found = match distance {
            Some(distance) => self.solver.solutions_at(&self.state, distance, limits)?,
            None => self.solver.solutions(&self.state, limits)?,
        };
        Ok(found.map(|solutions| self.routes(solutions)))
    }

    fn distinct_count(&self, distance: &Count, limits: &Limits) -> Answer<Count> {
        self.solver.distinct_count_at(&self.state, distance, limits)
    }

    fn first_moves(&self, distance: &Count, limits: &Limits) -> Answer<Vec<String>> {
        let found = self.solver.first_moves_at(&self.state, distance, limits)?;
        Ok(found.map(|moves| moves.iter().map(|step| self.puzzle().move_text(step)).collect()))
    }

    fn expansion_work(&self, per_move: usize) -> usize {
        self.puzzle().expansion_work(&self.state, per_move)
    }

    fn trace(&self, most_states: usize, limits: &Limits) -> Answer<Trace<Position, String>> {
        let (puzzle, erase) = (self.puzzle(), |state| position(&self.solver, state));
        let found = trace(puzzle, &self.state, most_states, limits)?;
        Ok(found.map(|trace| trace.map(erase, |step| puzzle.move_text(&step))))
    }

    fn census(&self, origin: Origin, limits: &Limits) -> Result<Census<Position>, Error> {
        let census = self.solver.census(&self.state, origin, limits)?;
        Ok(census.map(|state| position(&self.solver, state)))
    }

    fn listed_bytes(&self) -> u64 {
        (size_of::<(StateOf<S>, Option<u64>)>() + self.puzzle().heap_bytes(&self.state)) as u64
    }

    fn list(
        &self,
        origin: Origin,
        graph: Option<GraphOptions>,
        limits: &Limits,
    ) -> Result<(Positions, Option<String>), Halt> {
        let (puzzle, states) =
            (self.puzzle(), self.solver.roll(&self.state, origin, limits)?.proved()?);
        let start = (origin != Origin::Goals).then(|| into_position(puzzle, self.state.clone()));
        let dot = graph.map(|GraphOptions { has_goal }| {
            Graph { puzzle, states: &states, start, has_goal }.text(&Watch::start(limits))
        });
        Ok((self.positions(states), dot.transpose()?))
    }

    fn generate(
        &self,
        is_start: bool,
        sample: Sample,
        is_excluded: Option<&IsExcluded<'_>>,
        limits: &Limits,
    ) -> Result<(Positions, Outcome<()>), Error> {
        let like = self.puzzle().model_start(&self.state)?;
        let other = if is_start { None } else { self.solver.without_start() };
        let solver = other.as_ref().unwrap_or(&self.solver);
        let is_excluded = |state: &StateOf<S>| {
            is_excluded.is_some_and(|test| test(&position(&self.solver, state.clone())))
        };
        let made = generate_excluding(solver, &like, sample, is_excluded, limits)?;
        Ok((self.positions(made.starts), made.end))
    }
}

impl<S: Erasable> TypedState<S> {
    fn positions(&self, states: Vec<(StateOf<S>, Option<u64>)>) -> Positions {
        let solver = Arc::clone(&self.solver);
        Box::new(states.into_iter().map(move |(state, far)| (position(&solver, state), far)))
    }
}
