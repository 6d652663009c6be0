//! Boards and moves as text.

use std::str::FromStr;

use super::read::{BoardReader, read_board};
use super::{Board, Direction, Letters, Tiles};
use crate::input::text::{list_items, move_lines, plain, quoted};
use crate::input::{Arrival, StartReader};
use crate::{Error, Notation};

const NAMES: [&str; 4] = ["up", "down", "left", "right"];
/// No run of moves in one direction can be legal beyond 31, and a small limit keeps a short text
/// from expanding into a huge list.
const LONGEST_RUN: usize = 99;

impl Tiles {
    /// Converts between the blank's direction and the one that is written, either way.
    fn as_written(&self, direction: Direction) -> Direction {
        if self.letters == Letters::Tile { direction.opposite() } else { direction }
    }
}

impl Notation for Tiles {
    fn read_state(&self, text: &str) -> Result<Board, Error> {
        read_board(text, self.shape)
    }

    fn write_state(&self, board: &Board, out: &mut String) {
        board.write(out);
    }

    fn read_moves(&self, text: &str) -> Result<Vec<Direction>, Error> {
        let mut moves = Vec::new();
        for token in move_lines(&plain(text)).flat_map(list_items) {
            match NAMES.iter().position(|name| name.eq_ignore_ascii_case(token)) {
                Some(index) => moves.push(Direction::ALL[index]),
                None => read_letters(token, &mut moves)?,
            }
        }
        Ok(moves.into_iter().map(|direction| self.as_written(direction)).collect())
    }

    #[inline]
    fn write_move(&self, direction: &Direction, out: &mut String) {
        out.push(char::from(b"udlr"[self.as_written(*direction) as usize] & 0x7f));
    }

    fn start_reader(&self, arrival: Arrival) -> Box<dyn StartReader<Board> + Send + '_> {
        Box::new(BoardReader::new(self.shape, arrival))
    }
}

/// Reads a run of letters such as `UL2D2R`, where a number repeats the letter before it.
fn read_letters(token: &str, moves: &mut Vec<Direction>) -> Result<(), Error> {
    let mut rest = token;
    while let Some(letter) = rest.chars().next() {
        let after = &rest[letter.len_utf8()..];
        let (digits, tail) = after.split_at(after.bytes().take_while(u8::is_ascii_digit).count());
        let times = if digits.is_empty() { Some(1) } else { digits.parse().ok() };
        let index = "udlr".find(letter.to_ascii_lowercase());
        let Some((index, times @ 1..=LONGEST_RUN)) = index.zip(times) else {
            let (place, slip) = (moves.len() + 1, quoted(&rest[..rest.len() - tail.len()]));
            return Err(Error::input(format!(
                "move {place}: {slip} is not a move; write u, d, l or r"
            )));
        };
        moves.extend(std::iter::repeat_n(Direction::ALL[index], times));
        rest = tail;
    }
    Ok(())
}

impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        read_board(text, None)
    }
}
