//! Boards as people write them.
//!
//! `rows` cuts text into rows of tokens, `grid` makes one board of rows, and `file` decides which
//! lines of a file belong together.

mod file;
mod grid;
mod rows;

pub(super) use file::BoardReader;

use super::{Board, Shape};
use crate::Error;
use crate::input::text::{plain, without_comment};

/// Reads one board, on one line or several.
pub(super) fn read_board(text: &str, shape: Option<Shape>) -> Result<Board, Error> {
    let text = plain(text);
    let rows: Vec<_> = text.lines().map(without_comment).flat_map(rows::rows_of).collect();
    Ok(grid::read_grid(&rows, shape)?.board)
}
