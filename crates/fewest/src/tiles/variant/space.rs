//! The boards that a board reaches, for counting and drawing.
//!
//! Every move can be undone. Off a single line, a board reaches half of all arrangements of its
//! tiles, or all of them if two are alike.

use std::collections::HashMap;

use super::goal::counts;
use super::{LooseGoal, UNNAMED};
use crate::Random;
use crate::tiles::Board;
use crate::tiles::board::Cells;
use crate::tiles::solvable::obstacle;

impl Board {
    /// How many boards it reaches. It may be beyond any integer.
    pub(crate) fn reach(&self) -> f64 {
        if self.shape().is_line() {
            return self.tiles().len() as f64;
        }
        let mut alike = HashMap::new();
        let mut arrangements = 1.0;
        for (tile, placed) in self.tiles().iter().zip(1..) {
            let alike = alike.entry(tile).and_modify(|count| *count += 1).or_insert(1);
            arrangements = arrangements * f64::from(placed) / f64::from(*alike);
        }
        if alike.len() == self.tiles().len() { arrangements / 2.0 } else { arrangements }
    }

    /// Its own tiles in another order.
    pub(crate) fn rearranged(&self, tiles: impl Iterator<Item = u16>) -> Self {
        Self::from_permutation(self.shape(), tiles.collect())
    }

    /// A uniform choice among the boards that it reaches, which must be no line and have no unnamed
    /// tile.
    pub(crate) fn shuffled(&self, random: &mut Random) -> Self {
        let mut cells = Cells::from_slice(self.tiles());
        random.shuffle(&mut cells);
        self.within_reach(cells, |_| true)
    }

    /// The board of these cells, with two tiles swapped if parity asks for it. They are the first two
    /// on cells that are `free`.
    fn within_reach(&self, mut cells: Cells, free: impl Fn(usize) -> bool) -> Self {
        let board = Self::from_permutation(self.shape(), cells.clone());
        if counts(&cells).len() < cells.len() || obstacle(&board, self).is_none() {
            return board;
        }
        let mut movable = (0..cells.len()).filter(|&cell| cell != board.blank() && free(cell));
        if let Some((one, other)) = movable.next().zip(movable.next()) {
            cells.swap(one, other);
        }
        Self::from_permutation(self.shape(), cells)
    }
}

impl LooseGoal {
    /// All solved boards that a solvable `board` reaches, if they are few and plain to see: the goal
    /// is one board, or the tiles that it leaves over are several and all alike.
    pub(crate) fn solved_boards(&self, board: &Board) -> Option<Vec<Board>> {
        if let Some(only) = self.only_board() {
            return Some(vec![only]);
        }
        let mut left_over = Vec::from_iter(board.tiles().iter().copied().filter(|&tile| tile != 0));
        for want in self.cells().iter().filter(|want| ![0, UNNAMED].contains(want)) {
            left_over.swap_remove(left_over.iter().position(|tile| tile == want)?);
        }
        let [filler, _, ..] = left_over[..] else { return None };
        let are_alike = left_over.iter().all(|&tile| tile == filler);
        (are_alike && !self.shape().is_line())
            .then(|| self.blank_homes().map(|home| self.filled(home, filler)).collect())
    }

    /// A board that the [example](Self::example) reaches, for one that the [sketch](Self::sketch)
    /// does. It is as far from the goal. The board must be no line.
    pub(crate) fn playable(&self, sketched: &Board) -> Board {
        let cells = self.numbered(sketched).tiles().into();
        self.example().within_reach(cells, |cell| sketched.tiles()[cell] == UNNAMED)
    }
}
