//! Tells whether one level is a mirror image, a renaming or a near copy of another.
//!
//! Two boards are close if they differ in less than a third of the cells on which either has a piece. Two levels are
//! alike if their starts are close, or if their solutions pass through close boards at the same distance from the goal.
//! The second finds a level that is only an earlier position of the other.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::board::Board;
use super::editor::{Editor, Stacks};
use super::evaluator::Loaded;
use super::symbols::Symbol;
use crate::rules::RuleMove;
use crate::{Puzzle, Solution, Solver};

/// Nearer to the goal than this, the boards of any two levels may be close. So only starts are looked for there, and
/// only where each level has walls or the like of its own.
const LEAST_DISTANCE_COMPARED: u64 = 6;

#[derive(Clone)]
pub(super) struct Likeness {
    start: Board,
    /// Boards along its solution, each with its distance to the goal, where the file can write them.
    path: Vec<(u64, Board)>,
    /// The same for all orders of a board's stacks, if it has any.
    stacks: Option<u64>,
}

/// A level with the mirror images of its boards, ready to be compared with many others.
pub(super) struct Images {
    start: Vec<Board>,
    path: Vec<(u64, Vec<Board>)>,
    stacks: Option<u64>,
}

impl Likeness {
    pub(super) fn of_board(editor: &Editor<'_>, board: &Board) -> Self {
        let stacks = editor.stacks.map(|stacks| match stacks {
            Stacks::Rows => hash_of_rows(editor, board),
            Stacks::Columns => hash_of_rows(editor, &board.transposed()),
        });
        Self { start: board.clone(), path: Vec::new(), stacks }
    }

    pub(super) fn of_solved(
        editor: &Editor<'_>,
        loaded: &Loaded,
        solution: &Solution<RuleMove>,
    ) -> Self {
        let (rules, mut state) = (loaded.solver.puzzle(), loaded.start.clone());
        let (mut left, mut path) = (solution.distance().saturating_u64(), Vec::new());
        for step in solution.moves() {
            if path.last().is_none_or(|last: &(u64, _)| last.0 > left) {
                path.extend(editor.board_of(rules, &state).map(|board| (left, board)));
            }
            left = left.saturating_sub(rules.cost(&state, &step));
            if rules.play(&mut state, &step).is_err() {
                break;
            }
        }
        Self { path, ..Self::of_board(editor, &loaded.board) }
    }

    pub(super) fn images(&self) -> Images {
        let path = self.path.iter().map(|(left, board)| (*left, board.images())).collect();
        Images { start: self.start.images(), path, stacks: self.stacks }
    }
}

impl Images {
    pub(super) fn is_like(&self, other: &Likeness, editor: &Editor<'_>) -> bool {
        let is_close =
            |images: &[Board], board| images.iter().any(|image| are_close(editor, image, board));
        let meet_at = |distance| {
            let own = self.path.iter().find(|it| it.0 <= distance);
            let theirs = other.path.iter().find(|it| it.0 <= distance);
            own.zip(theirs).is_some_and(|(own, theirs)| is_close(&own.1, &theirs.1))
        };
        let shorter =
            self.path.first().zip(other.path.first()).map(|(own, theirs)| own.0.min(theirs.0));
        (self.stacks.is_some() && self.stacks == other.stacks)
            || is_close(&self.start, &other.start)
            || shorter
                .filter(|&it| it >= LEAST_DISTANCE_COMPARED || !editor.rules.has_levels_for_start())
                .is_some_and(meet_at)
            || shorter
                .map(|it| it / 2)
                .filter(|&it| it >= LEAST_DISTANCE_COMPARED)
                .is_some_and(meet_at)
    }
}

pub(super) fn are_close(editor: &Editor<'_>, one: &Board, other: &Board) -> bool {
    let (mut occupied, mut by_symbol, mut by_renaming) = (0, 0, 0);
    let mut renaming = Renaming::default();
    for cell in 0..one.cells.len() {
        let pair = [one.cells[cell], other.cells[cell]];
        if pair[0] == pair[1] && (editor.is_fixed[cell] || Some(pair[0]) == editor.empty) {
            continue;
        }
        let [own, theirs] = pair.map(|symbol| &editor.symbols[symbol]);
        let is_alike = |renamed: bool| match own.member == theirs.member {
            true if own.is_rigid => joints(one, cell) == joints(other, cell),
            true if own.is_name => renamed,
            is_same => is_same,
        };
        occupied += 1;
        by_symbol += usize::from(!is_alike(pair[0] == pair[1]));
        by_renaming += usize::from(!is_alike(own.is_name && !own.is_rigid && renaming.joins(pair)));
    }
    3 * by_symbol.min(by_renaming) < occupied.max(1)
}

/// Whether a cell's piece goes on to the right, and downwards.
fn joints(board: &Board, cell: usize) -> [bool; 2] {
    let has_same = |other: usize| board.cells.get(other) == Some(&board.cells[cell]);
    [board.place(cell)[1] + 1 < board.width && has_same(cell + 1), has_same(cell + board.width)]
}

/// Pairs the names of two boards as they first meet.
#[derive(Default)]
struct Renaming(Vec<[Symbol; 2]>);

impl Renaming {
    fn joins(&mut self, pair: [Symbol; 2]) -> bool {
        let known = self.0.iter().find(|known| known[0] == pair[0] || known[1] == pair[1]).copied();
        self.0.extend(known.is_none().then_some(pair));
        known.is_none_or(|known| known == pair)
    }
}

/// It depends on neither the order of the rows nor the names (colour refinement, Weisfeiler and Leman 1968). Boards
/// that differ otherwise seldom share one, and that only loses a level.
fn hash_of_rows(editor: &Editor<'_>, board: &Board) -> u64 {
    const ROUNDS: usize = 3;
    let hash = |values: &[u64]| FixedState::default().hash_one(values);
    let mut labels = Vec::from_iter(
        (0..editor.symbols.len()).map(|symbol| editor.symbols[symbol].member as u64),
    );
    let mut whole = 0u64;
    for _ in 0..ROUNDS {
        let mut next = labels.clone();
        for row in board.cells.chunks(board.width) {
            let label = |symbol: &Symbol| {
                let first = row.iter().position(|other| other == symbol).unwrap_or(0);
                hash(&[labels[*symbol], first as u64])
            };
            let own = hash(&Vec::from_iter(row.iter().map(label)));
            whole = whole.wrapping_add(own);
            for (column, &symbol) in row.iter().enumerate() {
                next[symbol] = next[symbol].wrapping_add(hash(&[own, column as u64]));
            }
        }
        labels = next;
    }
    whole
}
