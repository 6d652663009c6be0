//! One start with one way of estimating it, behind one interface.

use super::batched::TableTree;
use super::beam::{beam_with_tables, beam_without_tables};
use super::conflicts::{ConflictTree, Position};
use super::outlook::Outlook;
use super::pieces::{Iteration, iterate, iterate_within};
use super::selection::Selection;
use super::{Problem, Wanted};
use crate::outcome::Halt;
use crate::runtime::Watch;
use crate::tiles::Direction;
use crate::tiles::automaton::without_undoing;
use crate::tiles::tier::Tier;

/// Choosing views may take this many times less than the iteration that they are for.
const SELECTION_SHARE: u64 = 20;
/// Smaller trials tell too little.
const LEAST_TRIAL_NODES: u64 = 2_000;

pub(in crate::tiles) trait Guide {
    /// A lower bound for the start.
    fn estimate(&self) -> u32;

    /// Gets ready for the iteration under `bound`.
    fn adapt(&mut self, _outlook: &Outlook, _bound: u32, _watch: &Watch<'_>) -> Result<(), Halt> {
        Ok(())
    }

    /// Searches everything under `bound`, which should be about `expected` nodes.
    fn iterate(
        &self,
        bound: u32,
        expected: u64,
        wanted: Wanted,
        watch: &Watch<'_>,
    ) -> Result<Iteration, Halt>;

    /// The same on one thread, giving up after `most` nodes.
    fn iterate_within(&self, bound: u32, most: u64, watch: &Watch<'_>) -> Result<Iteration, Halt>;

    /// Searches only the `width` most promising boards of each depth under `bound`.
    fn scout(
        &self,
        bound: u32,
        width: usize,
        watch: &Watch<'_>,
    ) -> Result<Option<Vec<Direction>>, Halt>;
}

pub(super) fn guide<'a>(
    problem: &'a Problem,
    tier: Option<&'a Tier>,
) -> Result<Box<dyn Guide + 'a>, Halt> {
    let Some(tier) = tier else {
        return Ok(Box::new(Conflicts { problem, start: Position::new(problem) }));
    };
    // A fourth view saves fewer nodes than it costs time.
    match tier.views.len() {
        1 => Tables::<1>::boxed(problem, tier),
        2 => Tables::<2>::boxed(problem, tier),
        _ => Tables::<3>::boxed(problem, tier),
    }
}

struct Conflicts<'a> {
    problem: &'a Problem,
    start: Position,
}

impl Guide for Conflicts<'_> {
    fn estimate(&self) -> u32 {
        self.start.estimate()
    }

    fn iterate(
        &self,
        bound: u32,
        expected: u64,
        wanted: Wanted,
        watch: &Watch<'_>,
    ) -> Result<Iteration, Halt> {
        iterate(&ConflictTree { start: self.start.clone(), bound }, expected, wanted, watch)
    }

    fn iterate_within(&self, bound: u32, most: u64, watch: &Watch<'_>) -> Result<Iteration, Halt> {
        iterate_within(&ConflictTree { start: self.start.clone(), bound }, most, watch)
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
    fn boxed(problem: &'a Problem, tier: &'a Tier) -> Result<Box<dyn Guide + 'a>, Halt> {
        let selection = Selection::first();
        Ok(Box::new(Self {
            problem,
            tier,
            selection,
            tree: selection.tree(problem, tier, tier.automaton.rows())?,
        }))
    }
}

impl<const VIEWS: usize> Guide for Tables<'_, VIEWS> {
    fn estimate(&self) -> u32 {
        self.tree.root.estimate().into()
    }

    fn adapt(&mut self, outlook: &Outlook, bound: u32, watch: &Watch<'_>) -> Result<(), Halt> {
        let per_trial = (outlook.expected() / SELECTION_SHARE)
            .checked_div(Selection::<VIEWS>::trials(self.tier));
        if let Some(nodes @ LEAST_TRIAL_NODES..) = per_trial {
            self.selection.improve(self.problem, self.tier, bound, nodes, watch)?;
            self.tree = self.selection.tree(self.problem, self.tier, self.tier.automaton.rows())?;
        }
        Ok(())
    }

    fn iterate(
        &self,
        bound: u32,
        expected: u64,
        wanted: Wanted,
        watch: &Watch<'_>,
    ) -> Result<Iteration, Halt> {
        iterate(&self.tree.with_bound(bound), expected, wanted, watch)
    }

    fn iterate_within(&self, bound: u32, most: u64, watch: &Watch<'_>) -> Result<Iteration, Halt> {
        iterate_within(&self.tree.with_bound(bound), most, watch)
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
