//! Reads off the given level what may be edited, where the file does not say.

use super::board::Board;
use super::symbols::{Symbol, SymbolTable};
use crate::formats::level::{Alphabet, MemberId};

/// What fills up a short row, or else the number 0.
pub(super) fn empty_member(alphabet: &Alphabet) -> Option<MemberId> {
    (alphabet.has_filler() || alphabet.members().is_empty()).then_some(0)
}

/// Whether each row is either full or empty, as the tubes of a sorting game are at its start.
pub(super) fn has_stacks(board: &Board, empty: Symbol) -> bool {
    let rows = || board.cells.chunks(board.width);
    let mut contents = board.cells.iter().filter(|&&symbol| symbol != empty);
    let first = contents.next();
    board.width > 1
        && contents.any(|symbol| Some(symbol) != first)
        && board.cells.contains(&empty)
        && rows().all(|row| !row.contains(&empty) || row.iter().all(|&symbol| symbol == empty))
}

/// A wall around the level.
pub(super) struct OuterWall {
    pub(super) symbol: Symbol,
    /// For each cell, whether it belongs to the wall or lies outside it.
    pub(super) covers: Vec<bool>,
}

pub(super) fn outer_wall(board: &Board, empty: Symbol, symbols: &SymbolTable) -> Option<OuterWall> {
    let outer_wall = closed_wall(board, empty).or_else(|| wall_with_gaps(board, empty))?;
    let is_inside = |cell: usize| {
        !outer_wall.covers[cell] && ![empty, outer_wall.symbol].contains(&board.cells[cell])
    };
    (!symbols[outer_wall.symbol].is_name && (0..board.cells.len()).any(is_inside))
        .then_some(outer_wall)
}

/// One of any outline, where a single symbol is all that can be reached from outside.
fn closed_wall(board: &Board, empty: Symbol) -> Option<OuterWall> {
    let cells = || 0..board.cells.len();
    let is_outside = board.region(empty, cells().filter(|&cell| board.is_on_edge(cell)));
    let is_exposed = |cell| board.is_on_edge(cell) || board.beside(cell).any(|it| is_outside[it]);
    let mut exposed =
        cells().filter(|&cell| !is_outside[cell] && is_exposed(cell)).map(|cell| board.cells[cell]);
    let symbol = exposed.next().filter(|&first| exposed.all(|symbol| symbol == first))?;
    let is_corner =
        |cell| board.cells[cell] == symbol && board.around(cell).any(|it| is_outside[it]);
    let covers =
        cells().map(|cell| is_outside[cell] || is_exposed(cell) || is_corner(cell)).collect();
    Some(OuterWall { symbol, covers })
}

/// The edge of the grid, where one symbol takes up three quarters of it. The rest may be doors.
fn wall_with_gaps(board: &Board, empty: Symbol) -> Option<OuterWall> {
    let covers = Vec::from_iter((0..board.cells.len()).map(|cell| board.is_on_edge(cell)));
    let edge = Vec::from_iter(board.cells.iter().zip(&covers).filter(|it| *it.1).map(|it| *it.0));
    let prevails =
        |symbol: &Symbol| 4 * edge.iter().filter(|&it| it == symbol).count() >= 3 * edge.len();
    let symbol = edge.iter().copied().find(prevails).filter(|&symbol| symbol != empty)?;
    Some(OuterWall { symbol, covers })
}

/// Whether each value of a part is one connected shape, and some have several cells.
pub(super) fn is_rigid(board: &Board, part: MemberId, symbols: &SymbolTable) -> bool {
    let mut has_large_piece = false;
    for symbol in symbols.of_member(part).filter(|&symbol| symbols[symbol].is_name) {
        let cells =
            Vec::from_iter((0..board.cells.len()).filter(|&cell| board.cells[cell] == symbol));
        let is_joined = board.region(symbol, cells.first().copied());
        if !cells.iter().all(|&cell| is_joined[cell]) {
            return false;
        }
        has_large_piece |= cells.len() > 1;
    }
    has_large_piece
}
