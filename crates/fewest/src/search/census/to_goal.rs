//! The census of the states that a start reaches, by their distance to the nearest goal.

use super::{FEW, Tally};
use crate::outcome::Halt;
use crate::runtime::Watch;
use crate::search::state_graph::StateGraph;
use crate::{Census, Error, Puzzle};

/// No distance is known until every state has been met, so a stop before that leaves no layer.
pub(crate) fn census_to_goal<P: Puzzle>(
    puzzle: &P,
    start: &P::State,
    watch: &Watch<'_>,
) -> Result<Census<P::State>, Error> {
    let mut dead_ends = 0;
    let census = Tally::run(watch, |tally| {
        let graph = StateGraph::whole(puzzle, start, 0, watch)?;
        let solvable = graph.towards_goals(u64::MAX)?;
        dead_ends = (graph.positions().count() - solvable.len()) as u64;
        let farthest = add_layers(&solvable, tally)?;
        Ok(farthest.into_iter().map(|number| graph.state(number).clone()).collect())
    })?;
    Ok(census.with_dead_ends(dead_ends))
}

/// Counts states that come nearest first, and returns a few of the last.
fn add_layers<State: Clone>(
    listed: &[(State, u64)],
    tally: &mut Tally<'_>,
) -> Result<Vec<State>, Halt> {
    let mut last = &listed[..0];
    for layer in listed.chunk_by(|one, other| one.1 == other.1) {
        tally.add(layer[0].1, layer.len() as u64, None)?;
        last = layer;
    }
    Ok(last.iter().take(FEW).map(|(state, _)| state.clone()).collect())
}
