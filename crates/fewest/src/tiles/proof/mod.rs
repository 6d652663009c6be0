//! Iterative deepening for tiles: the search that proves a solution shortest.
//!
//! Every move changes an estimate by one, so bounds rise by two, and a node that has used up the
//! bound without being pruned is the goal.

mod batched;
mod conflicts;
mod deepen;
mod expander;
mod pieces;
mod selection;

pub(super) use deepen::{Wanted, shortest};

use super::board::Cells;
use super::{Board, Direction, Shape};

/// A start whose tiles are named by their goal cells.
#[derive(Clone)]
pub(super) struct Problem {
    pub(super) shape: Shape,
    pub(super) tiles: Cells,
    pub(super) blank: usize,
}

impl Problem {
    pub(super) fn new(board: &Board, goal: &Board) -> Self {
        Self { shape: board.shape(), tiles: board.homes(goal), blank: board.blank() }
    }

    fn after(&self, moves: &[Direction]) -> Self {
        let mut problem = self.clone();
        for &direction in moves {
            let cell = problem.blank.wrapping_add_signed(self.shape.offsets()[direction as usize]);
            problem.tiles.swap(problem.blank, cell);
            problem.blank = cell;
        }
        problem
    }
}
