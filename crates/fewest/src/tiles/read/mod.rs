//! Boards and moves as people write them.
//!
//! `rows` cuts text into rows of tokens, `grid` makes one board of rows, and `file` decides which
//! lines of plain text belong together.

mod expected;
mod file;
mod grid;
mod moves;
mod rows;

pub(super) use expected::{Expected, Stock};
pub(super) use file::BoardReader;
pub(super) use moves::TileMoveReader;

use super::Board;
use crate::Error;
use crate::input::text::{plain, unquoted, without_comment};

/// Reads one board, on one line or several, with a note on how its blank was found.
pub(super) fn read_board(
    text: &str,
    expected: Expected<'_>,
) -> Result<(Board, Option<String>), Error> {
    let text = plain(text);
    let lines: Vec<_> = text.lines().map(without_comment).map(unquoted).collect();
    let rows: Vec<_> = lines.iter().flat_map(|line| rows::rows_of(line)).collect();
    let reading = grid::read_text(&text, &rows, expected)?;
    let note = reading.note();
    Ok((reading.board, note))
}
