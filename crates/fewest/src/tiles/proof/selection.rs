//! Chooses the views that suit one board.
//!
//! Partitions differ several-fold from board to board, and each view that is consulted costs time.
//! So a search uses a few, picked by trying the others on a small iteration.

use std::sync::Mutex;

use super::Problem;
use super::batched::TableTree;
use crate::outcome::Halt;
use crate::runtime::{Watch, lock};
use crate::search::deepening::Round;
use crate::tiles::tier::Tier;

/// The views in use, as places in a tier's list.
#[derive(Clone, Copy)]
pub(super) struct Selection<const VIEWS: usize>([usize; VIEWS]);

impl<const VIEWS: usize> Selection<VIEWS> {
    pub(super) fn first() -> Self {
        Self(std::array::from_fn(|index| index))
    }

    /// How many small iterations [`improve`](Self::improve) runs.
    pub(super) fn trials(tier: &Tier) -> u64 {
        (VIEWS * (tier.views.len() - VIEWS)) as u64
    }

    pub(super) fn tree<'a>(
        self,
        problem: &'a Problem,
        tier: &'a Tier,
        rows: &'a [[u32; 4]],
    ) -> Result<TableTree<'a, VIEWS>, Halt> {
        Ok(TableTree::new(problem, self.0.map(|index| &tier.views[index]), rows)?)
    }

    /// Replaces each view in turn with the one that makes a trial tree smallest. Trials have up to
    /// about `nodes` nodes, under a bound below `bound`.
    pub(super) fn improve(
        &mut self,
        problem: &Problem,
        tier: &Tier,
        bound: u32,
        nodes: u64,
        watch: &Watch<'_>,
    ) -> Result<(), Halt> {
        let size = |selection: Self, bound: u32, most| {
            let tree = selection.tree(problem, tier, tier.automaton.rows())?.with_bound(bound);
            Round::within(bound.into(), most, watch).search(&tree).map(|iteration| iteration.nodes)
        };
        let estimate = self.tree(problem, tier, tier.automaton.rows())?.root.estimate();
        let mut trial_bound = u32::from(estimate).saturating_sub(2);
        let mut least = 0;
        for slot in (0..VIEWS).rev() {
            // Trees shrink as the views improve, and a tiny one would favour a view by luck.
            while trial_bound + 2 < bound && least <= nodes / 4 {
                match size(*self, trial_bound + 2, 2 * nodes)? {
                    larger if larger > 2 * nodes => break,
                    larger => (trial_bound, least) = (trial_bound + 2, larger),
                }
            }
            if least == 0 {
                break;
            }
            let current = *self;
            let best = Mutex::new((least, self.0[slot]));
            let others: Vec<_> =
                (0..tier.views.len()).filter(|view| !current.0.contains(view)).collect();
            watch.crew().share(
                others.into_iter(),
                || (),
                |(), view| {
                    let mut trial = current;
                    let most = lock(&best).0;
                    trial.0[slot] = view;
                    let result = (size(trial, trial_bound, most)?, view);
                    let mut best = lock(&best);
                    *best = result.min(*best);
                    Ok::<(), Halt>(())
                },
            )?;
            (least, self.0[slot]) = *lock(&best);
        }
        Ok(())
    }
}
