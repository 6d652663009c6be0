//! Raises the bound until a solution appears, with the tables that the work so far has earned.

use std::sync::Arc;

use super::Problem;
use super::batched::TableTree;
use super::conflicts::{ConflictTree, Position};
use super::pieces::{Iteration, iterate};
use crate::cpu::with_best_instructions;
use crate::search::{Halt, Watch};
use crate::tiles::Direction;
use crate::tiles::ladder::Ladder;
use crate::tiles::tier::Tier;

/// Which shortest solution will do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::tiles) enum Wanted {
    /// The first in move order.
    First,
    /// Any, because only its length is asked for.
    Any,
}

/// About how many times more nodes each iteration has than the one before.
const GROWTH: u64 = 6;

/// A shortest solution of a solvable problem.
pub(in crate::tiles) fn shortest(
    problem: &Problem,
    ladder: &Ladder,
    wanted: Wanted,
    watch: &Watch<'_>,
) -> Result<Vec<Direction>, Halt> {
    let mut search = Deepening { problem, ladder, wanted, watch, bound: 0, expected: 0 };
    let mut tier = ladder.tier_for(0, watch)?;
    loop {
        let solution = match &tier {
            Some(tier) => search.with_tables(tier)?,
            None => search.without_tables()?,
        };
        if let Some(moves) = solution {
            watch.prove(moves.len() as u64)?;
            return Ok(moves);
        }
        tier = ladder.tier();
    }
}

struct Deepening<'a> {
    problem: &'a Problem,
    ladder: &'a Ladder,
    wanted: Wanted,
    watch: &'a Watch<'a>,
    /// No solution is shorter than this.
    bound: u32,
    /// How many nodes the next iteration should have.
    expected: u64,
}

impl Deepening<'_> {
    fn without_tables(&mut self) -> Result<Option<Vec<Direction>>, Halt> {
        let start = Position::new(self.problem);
        let (estimate, watch) = (start.estimate(), self.watch);
        self.deepen(None, estimate, |search| {
            let tree = ConflictTree { start: start.clone(), bound: search.bound };
            iterate(&tree, search.expected, search.wanted, watch)
        })
    }

    fn with_tables(&mut self, tier: &Arc<Tier>) -> Result<Option<Vec<Direction>>, Halt> {
        let Problem { tiles, blank, .. } = self.problem;
        if tier.views[0].is_exact() {
            let moves = with_best_instructions(
                #[inline(always)]
                || tier.views[0].walk_home(tiles, *blank),
            );
            self.watch.count_nodes(moves.len() as u64);
            return Ok(Some(moves));
        }
        let tree =
            TableTree::new(self.problem, tier.views.iter().collect(), tier.automaton.rows())?;
        let watch = self.watch;
        self.deepen(Some(tier), tree.estimate(), |search| {
            iterate(&tree.clone().with_bound(search.bound), search.expected, search.wanted, watch)
        })
    }

    /// Iterates until there is a solution, or a stronger tier than `tier`.
    fn deepen(
        &mut self,
        tier: Option<&Arc<Tier>>,
        estimate: u32,
        mut iterate: impl FnMut(&Self) -> Result<Iteration, Halt>,
    ) -> Result<Option<Vec<Direction>>, Halt> {
        self.bound = self.bound.max(estimate);
        loop {
            self.watch.prove(self.bound.into())?;
            self.watch.poll()?;
            let strongest = self.ladder.tier_for(self.expected, self.watch)?;
            if strongest.as_ref().map(Arc::as_ptr) != tier.map(Arc::as_ptr) {
                self.expected /= GROWTH;
                return Ok(None);
            }
            let Iteration { solution, nodes } = iterate(self)?;
            self.ladder.record(nodes);
            if solution.is_some() {
                return Ok(solution);
            }
            (self.bound, self.expected) = (self.bound + 2, nodes.saturating_mul(GROWTH));
        }
    }
}
