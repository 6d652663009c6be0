//! The verbs that are about a whole space, not about one start: `census` and `generate`.

use std::sync::Arc;

use super::opened::{Asking, Opened, Start};
use super::position::OwnState;
use super::present::{Present, Served};
use super::{Finding, GenerateRequest, Layers, Position, Report, Reports, Status};
use crate::{Error, Notation, Outcome, Puzzle, Sample, StateOf, generate};

impl<S: Served> Opened<S> {
    pub(super) fn census(
        &self,
        start: &Start<StateOf<S>>,
        asking: Asking<'_>,
    ) -> Result<Report, Error> {
        let puzzle = self.puzzle();
        let root = self.census_root(start)?;
        let census = match &root {
            Some(root) => self.solver.census(root, asking.limits)?,
            None => self.solver.census_from_goals(asking.limits)?,
        };
        let mut report = match census.stopped() {
            Some(stopped) => Report::stopped(stopped, asking.naming),
            None => Report::new(Status::Complete),
        };
        report.start = root.map(|root| Position::new(self.own(root)));
        report.finding = Finding::Layers(Layers {
            states: census.states(),
            radius: census.radius(),
            farthest: census.farthest().iter().map(|state| puzzle.state_text(state)).collect(),
            has_costs: puzzle.has_costs(),
            layers: census.into_layers(),
        });
        Ok(report)
    }

    /// The state to count from, or none to count backwards from all goals.
    fn census_root(&self, start: &Start<StateOf<S>>) -> Result<Option<StateOf<S>>, Error> {
        let state = start.any_state()?;
        Ok(match start {
            _ if S::Puzzle::COUNTS_FROM_GOAL => {
                Some(self.puzzle().goal(state).unwrap_or_else(|| state.clone()))
            }
            Start::OnlyGoal { .. } => None,
            _ => Some(state.clone()),
        })
    }

    pub(super) fn generate(
        &self,
        start: &Start<StateOf<S>>,
        options: &GenerateRequest,
        asking: Asking<'_>,
    ) -> Result<Reports, Error> {
        let mut sample = Sample::new(options.number, options.seed);
        if let Some(distance) = options.distance {
            sample = sample.with_distance(distance);
        }
        let made = match generate(&*self.solver, start.any_state()?, sample, asking.limits)? {
            Outcome::Solved(made) | Outcome::Unproved { best: made, .. } => made,
            unfinished => {
                return Ok(Box::new([Report::of_outcome(&unfinished, asking.naming)].into_iter()));
            }
        };
        let solver = Arc::clone(&self.solver);
        Ok(Box::new(made.into_iter().map(move |(state, distance)| Report {
            start: Some(Position::new(OwnState::new(&solver, state))),
            finding: distance.map_or(Finding::Nothing, Finding::Distance),
            ..Report::new(Status::Generated)
        })))
    }
}
