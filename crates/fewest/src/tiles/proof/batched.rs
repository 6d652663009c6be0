//! Depth-first search with tables, a batch of nodes at a time.
//!
//! The stack is always in move order, with the earliest node on top: a batch is replaced by its
//! children in order. So when a goal turns up, all below it can go, and the last goal found is the
//! first in move order.

use super::expander::{BATCH, Expander, Node, TRAIL};
use super::{Problem, STRIDE};
use crate::Error;
use crate::cpu::with_best_instructions;
use crate::outcome::Halt;
use crate::search::deepening::{Branching, Children, Meter, Tree};
use crate::tiles::Direction;
use crate::tiles::automaton::Row;
use crate::tiles::pattern::View;

/// A start, measured by some views.
#[derive(Clone, Copy)]
pub(super) struct TableTree<'a, const VIEWS: usize> {
    problem: &'a Problem,
    views: [&'a View; VIEWS],
    rows: &'a [Row],
    pub(super) root: Node<VIEWS>,
}

pub(super) struct Stack<'a, const VIEWS: usize> {
    expander: Box<Expander<'a, VIEWS>>,
    waiting: Vec<Node<VIEWS>>,
}

impl<'a, const VIEWS: usize> TableTree<'a, VIEWS> {
    pub(super) fn new(
        problem: &'a Problem,
        views: [&'a View; VIEWS],
        rows: &'a [Row],
    ) -> Result<Self, Error> {
        let root = with_best_instructions(
            #[inline(always)]
            || Node::root(problem, views),
        )?;
        Ok(Self { problem, views, rows, root })
    }

    pub(super) fn with_bound(mut self, bound: u32) -> Self {
        self.root.left = bound as u16;
        self
    }

    pub(super) fn expander(&self) -> Box<Expander<'a, VIEWS>> {
        Expander::new(self.problem, self.views, self.rows, self.root)
    }
}

impl<const VIEWS: usize> Stack<'_, VIEWS> {
    /// The goal below `piece` that comes first in move order.
    #[inline(always)]
    fn first_goal(
        &mut self,
        piece: &Node<VIEWS>,
        meter: &mut Meter<'_>,
    ) -> Result<Option<Node<VIEWS>>, Halt> {
        let mut goal = None;
        let waiting = &mut self.waiting;
        waiting.clear();
        waiting.push(*piece);
        while !waiting.is_empty() {
            let floor = waiting.len().saturating_sub(BATCH);
            if let Some(place) = waiting[floor..].iter().rposition(|node| node.left == 0) {
                goal = waiting.drain(..=floor + place).next_back();
                continue;
            }
            if !meter.count(waiting.len() - floor)? {
                return Ok(None);
            }
            let children = self.expander.expand(&waiting[floor..]);
            waiting.truncate(floor);
            waiting.extend(children);
        }
        Ok(goal)
    }
}

impl<'a, const VIEWS: usize> Tree for TableTree<'a, VIEWS> {
    type Move = Direction;
    type Piece = Node<VIEWS>;
    type Scratch = Stack<'a, VIEWS>;

    fn scratch(&self) -> Self::Scratch {
        Stack { expander: self.expander(), waiting: Vec::new() }
    }

    fn split(&self, wanted: usize, meter: &mut Meter<'_>) -> Result<Vec<Node<VIEWS>>, Halt> {
        let mut level = Vec::from_iter(self.trunk(meter));
        let mut stack = None;
        while (1..wanted).contains(&level.len()) && level[0].left > 0 {
            let Stack { expander, waiting } = stack.get_or_insert_with(|| self.scratch());
            waiting.clear();
            level.chunks(BATCH).for_each(|batch| waiting.extend(expander.expand(batch)));
            std::mem::swap(&mut level, waiting);
        }
        level.reverse();
        Ok(level)
    }

    fn explore(
        &self,
        stack: &mut Self::Scratch,
        piece: &Node<VIEWS>,
        meter: &mut Meter<'_>,
    ) -> Result<Option<Vec<Direction>>, Halt> {
        let goal = with_best_instructions(
            #[inline(always)]
            || stack.first_goal(piece, meter),
        )?;
        let Some(mut moves) = goal.map(|goal| goal.first_moves()) else { return Ok(None) };
        // Nodes are kept small by remembering only their first moves. The rest of a first
        // solution is the first solution of a far easier board.
        if usize::from(self.root.left) > TRAIL {
            let problem = self.problem.after(&moves);
            let rest = TableTree::new(&problem, self.views, self.rows)?;
            let rest = rest.with_bound(u32::from(self.root.left) - TRAIL as u32);
            let Some(later) = rest.explore(&mut rest.scratch(), &rest.root, meter)? else {
                return Ok(None);
            };
            moves.extend(later);
        }
        Ok(Some(moves))
    }
}

impl<const VIEWS: usize> Branching for TableTree<'_, VIEWS> {
    fn trunk(&self, meter: &mut Meter<'_>) -> Option<Node<VIEWS>> {
        meter.exceed(u64::from(self.root.left) + STRIDE);
        (self.root.estimate() <= self.root.left).then_some(self.root)
    }

    fn branch(
        &self,
        stack: &mut Self::Scratch,
        node: &Node<VIEWS>,
        _meter: &mut Meter<'_>,
    ) -> Result<Option<Children<Self>>, Halt> {
        if node.left == 0 {
            return Ok(None);
        }
        // A deep node's trail is full, so the moves are read from a copy whose trail is empty.
        let mut fresh = *node;
        fresh.trail = self.root.trail;
        let moves = Vec::from_iter(stack.expander.expand(&[fresh]).flat_map(Node::first_moves));
        let nodes = stack.expander.expand(&[*node]).copied();
        let mut children = Vec::from_iter(moves.into_iter().zip(nodes));
        children.reverse();
        Ok(Some(children))
    }
}
