//! Depth-first search with tables, a batch of nodes at a time.
//!
//! The stack is always in move order, with the earliest node on top: a batch is replaced by its
//! children in order. So when a goal turns up, all below it can go, and the last goal found is the
//! first in move order.

use super::Problem;
use super::expander::{BATCH, Expander, Node, Nodes, TRAIL};
use super::pieces::{Meter, Tree};
use crate::Error;
use crate::cpu::with_best_instructions;
use crate::search::Halt;
use crate::tiles::Direction;
use crate::tiles::automaton::Row;
use crate::tiles::pattern::View;

/// A start, measured by some views.
#[derive(Clone)]
pub(super) struct TableTree<'a> {
    problem: Problem,
    views: Vec<&'a View>,
    rows: &'a [Row],
    root: Nodes,
    bound: u16,
}

pub(super) struct Stack<'a> {
    expander: Box<Expander<'a>>,
    batch: Nodes,
    waiting: Nodes,
}

impl<'a> TableTree<'a> {
    pub(super) fn new(
        problem: &Problem,
        views: Vec<&'a View>,
        rows: &'a [Row],
    ) -> Result<Self, Error> {
        let root = with_best_instructions(
            #[inline(always)]
            || Nodes::root(problem, &views),
        )?;
        Ok(Self { problem: problem.clone(), views, rows, root, bound: 0 })
    }

    pub(super) fn estimate(&self) -> u32 {
        self.root.estimate(0).into()
    }

    pub(super) fn with_bound(self, bound: u32) -> Self {
        Self { root: self.root.with_bound(bound as u16), bound: bound as u16, ..self }
    }

    /// The goal below `piece` that comes first in move order.
    #[inline(always)]
    fn first_goal(
        stack: &mut Stack<'_>,
        piece: &Nodes,
        meter: &mut Meter<'_>,
    ) -> Result<Option<Node>, Halt> {
        let Stack { expander, batch, waiting } = stack;
        waiting.truncate(0);
        waiting.extend_from(piece, 0..piece.nodes().len());
        let mut goal = None;
        while let height @ 1.. = waiting.nodes().len() {
            let mut floor = height.saturating_sub(BATCH);
            batch.truncate(0);
            if let Some(place) = waiting.nodes()[floor..].iter().rposition(|node| node.left == 0) {
                goal = Some(waiting.nodes()[floor + place]);
                batch.extend_from(waiting, floor + place + 1..height);
                floor = 0;
            } else {
                batch.extend_from(waiting, floor..height);
            }
            waiting.truncate(floor);
            expander.expand(batch, waiting);
            if !meter.count(batch.nodes().len())? {
                return Ok(None);
            }
        }
        Ok(goal)
    }
}

impl<'a> Tree for TableTree<'a> {
    type Piece = Nodes;
    type Scratch = Stack<'a>;

    fn scratch(&self) -> Stack<'a> {
        let expander = Expander::new(&self.problem, &self.views, self.rows, self.bound);
        Stack {
            expander,
            batch: Nodes::new(self.views.len()),
            waiting: Nodes::new(self.views.len()),
        }
    }

    fn split(&self, wanted: usize) -> Vec<Nodes> {
        if self.estimate() > self.bound.into() {
            return Vec::new();
        }
        let mut level = self.root.clone();
        let mut stack = None;
        while (1..wanted).contains(&level.nodes().len()) && level.nodes()[0].left > 0 {
            let Stack { expander, batch, waiting } = stack.get_or_insert_with(|| self.scratch());
            waiting.truncate(0);
            for first in (0..level.nodes().len()).step_by(BATCH) {
                batch.truncate(0);
                batch.extend_from(&level, first..level.nodes().len().min(first + BATCH));
                expander.expand(batch, waiting);
            }
            std::mem::swap(&mut level, waiting);
        }
        let piece = |index| {
            let mut piece = Nodes::new(self.views.len());
            piece.extend_from(&level, index..index + 1);
            piece
        };
        (0..level.nodes().len()).rev().map(piece).collect()
    }

    fn explore(
        &self,
        stack: &mut Stack<'a>,
        piece: &Nodes,
        meter: &mut Meter<'_>,
    ) -> Result<Option<Vec<Direction>>, Halt> {
        let goal = with_best_instructions(
            #[inline(always)]
            || Self::first_goal(stack, piece, meter),
        )?;
        let Some(mut moves) = goal.map(|goal| goal.first_moves(self.bound.into())) else {
            return Ok(None);
        };
        // Nodes are kept small by remembering only their first moves. The rest of a first
        // solution is the first solution of a far easier board.
        if usize::from(self.bound) > TRAIL {
            let rest = Self::new(&self.problem.after(&moves), self.views.clone(), self.rows)?;
            let rest = rest.with_bound(u32::from(self.bound) - TRAIL as u32);
            let Some(later) = rest.explore(&mut rest.scratch(), &rest.root, meter)? else {
                return Ok(None);
            };
            moves.extend(later);
        }
        Ok(Some(moves))
    }
}
