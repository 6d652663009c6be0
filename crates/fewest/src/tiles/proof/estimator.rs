//! One start with one way of estimating it, behind one interface.

use super::Problem;
use super::batched::TableTree;
use super::beam::{beam_with_tables, beam_without_tables};
use super::conflicts::{ConflictTree, Position};
use super::selection::Selection;
use crate::outcome::Halt;
use crate::runtime::Watch;
use crate::search::deepening::{Iteration, Round};
use crate::tiles::Direction;
use crate::tiles::automaton::without_undoing;
use crate::tiles::tier::{MOST_VIEWS, Tier};

/// Choosing views may take this many times less than the iteration that they are for.
const SELECTION_SHARE: u64 = 20;
/// Smaller trials tell too little.
const LEAST_TRIAL_NODES: u64 = 2_000;

pub(super) trait Estimator {
    /// A lower bound for the start.
    fn estimate(&self) -> u32;

    /// Searches everything under the round's bound.
    fn iterate(&mut self, round: Round<'_>) -> Result<Iteration<Direction>, Halt>;

    /// Searches only the `width` most promising boards of each depth under `bound`.
    fn scout(
        &self,
        bound: u32,
        width: usize,
        watch: &Watch<'_>,
    ) -> Result<Option<Vec<Direction>>, Halt>;
}

pub(super) fn estimator<'a>(
    problem: &'a Problem,
    tier: Option<&'a Tier>,
) -> Result<Box<dyn Estimator + 'a>, Halt> {
    let Some(tier) = tier else {
        return Ok(Box::new(Conflicts { problem, start: Position::new(problem) }));
    };
    match tier.views.len() {
        1 => Tables::<1>::boxed(problem, tier),
        2 => Tables::<2>::boxed(problem, tier),
        _ => Tables::<MOST_VIEWS>::boxed(problem, tier),
    }
}

struct Conflicts<'a> {
    problem: &'a Problem,
    start: Position,
}

impl Estimator for Conflicts<'_> {
    fn estimate(&self) -> u32 {
        self.start.estimate()
    }

    fn iterate(&mut self, round: Round<'_>) -> Result<Iteration<Direction>, Halt> {
        round.prove(|_| ConflictTree { start: self.start.clone(), bound: round.bound as u32 })
    }

    fn scout(
        &self,
        bound: u32,
        width: usize,
        watch: &Watch<'_>,
    ) -> Result<Option<Vec<Direction>>, Halt> {
        Ok(beam_without_tables(self.problem, bound, width, watch)?)
    }
}

struct Tables<'a, const VIEWS: usize> {
    problem: &'a Problem,
    tier: &'a Tier,
    selection: Selection<VIEWS>,
    tree: TableTree<'a, VIEWS>,
}

impl<'a, const VIEWS: usize> Tables<'a, VIEWS> {
    fn boxed(problem: &'a Problem, tier: &'a Tier) -> Result<Box<dyn Estimator + 'a>, Halt> {
        let selection = Selection::first();
        Ok(Box::new(Self {
            problem,
            tier,
            selection,
            tree: selection.tree(problem, tier, tier.automaton.rows())?,
        }))
    }
}

impl<const VIEWS: usize> Estimator for Tables<'_, VIEWS> {
    fn estimate(&self) -> u32 {
        self.tree.root.estimate().into()
    }

    fn iterate(&mut self, round: Round<'_>) -> Result<Iteration<Direction>, Halt> {
        let bound = round.bound as u32;
        let per_trial =
            (round.expected / SELECTION_SHARE).checked_div(Selection::<VIEWS>::trials(self.tier));
        if let Some(nodes @ LEAST_TRIAL_NODES..) = per_trial {
            self.selection.improve(self.problem, self.tier, bound, nodes, round.watch)?;
            self.tree = self.selection.tree(self.problem, self.tier, self.tier.automaton.rows())?;
        }
        round.prove(|_| self.tree.with_bound(bound))
    }

    fn scout(
        &self,
        bound: u32,
        width: usize,
        watch: &Watch<'_>,
    ) -> Result<Option<Vec<Direction>>, Halt> {
        let rows = without_undoing(self.problem.shape);
        let tree = self.selection.tree(self.problem, self.tier, &rows)?;
        Ok(beam_with_tables(&tree.with_bound(bound), width, watch)?)
    }
}
