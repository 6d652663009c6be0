//! The ways to a solution. None decides when it runs: that is the job of the [portfolio](super::portfolio).
//!
//! | Module | Technique |
//! |---|---|
//! | [`algebra`] | elimination, where moves only add constants |
//! | [`factorisation`] | a stabiliser chain and a chain of subgroups, where moves only permute pieces. Their plans are short, not shortest |
//! | [`breadth_first`] | blind search of a small space with unit costs |
//! | [`a_star`] | A* in slices, on [`best_first`], and then the [`extraction`] of the first solution |
//! | [`exact_distances`] | the perimeter around the goals, or a retrograde table, which A* reads |
//! | [`ida_star`] | IDA* with move pruning, and the probe that tells whether it suits |
//! | [`uniform_cost`] | Dijkstra's search, for totals too large for A* and for finding errors in the rules |
//! | [`guided`] | A* by an inadmissible heuristic, which proves no bound |
//! | [`beam`], [`best_first_width`] | searches for any solution, in the order of a [`ranking`] |
//! | [`plan_neighbourhood`] | shortens a plan by a search around it |
//!
//! All but the first two and IDA* keep their states in a [`registry`], and most search the space in [`forward`].

pub(super) mod a_star;
pub(super) mod algebra;
pub(super) mod beam;
mod best_first;
pub(super) mod best_first_width;
pub(super) mod breadth_first;
pub(super) mod exact_distances;
mod extraction;
pub(super) mod factorisation;
pub(super) mod forward;
pub(super) mod guided;
pub(super) mod ida_star;
pub(super) mod plan_neighbourhood;
pub(super) mod ranking;
pub(super) mod registry;
mod space;
mod ties;
pub(super) mod uniform_cost;

use forward::Forward;

use crate::outcome::Halt;

/// A solution, as the indexes of its rules in the model.
pub(crate) type Plan = Vec<usize>;

/// A search that runs a slice at a time, so that derivations can be made in between.
pub(super) trait Strategy {
    /// Runs one slice. It may also prove that there is no solution, or reach a limit.
    fn advance(&mut self, space: Forward<'_>) -> Result<Status, Halt>;

    /// About how long all its slices have taken.
    fn seconds(&self) -> f64;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Status {
    /// It has done its part, and a solution can be extracted.
    Ended,
    Yield,
}
