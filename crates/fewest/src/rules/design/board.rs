//! A level as a grid of symbols, and the pieces on it. A list is a grid of one row.

use smallvec::{SmallVec, smallvec};

use super::symbols::{Symbol, SymbolTable};
use crate::formats::level::{Alphabet, Level};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Board {
    pub(super) width: usize,
    /// Row by row.
    pub(super) cells: Vec<Symbol>,
}

/// One cell, or all cells of a rigid symbol.
#[derive(Clone)]
pub(super) struct Piece {
    pub(super) symbol: Symbol,
    /// In rising order.
    pub(super) cells: SmallVec<[usize; 4]>,
}

/// The rows and columns of a piece's cells, counted from the corner of its bounding box, in rising order.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Footprint(pub(super) SmallVec<[[usize; 2]; 4]>);

impl Board {
    /// None if the level has a symbol that the table lacks.
    pub(super) fn of_level(
        level: &Level,
        alphabet: &Alphabet,
        symbols: &SymbolTable,
    ) -> Option<Self> {
        let symbol =
            |&value: &i64| symbols.find(&alphabet.symbol(value, level.shape.palette.as_ref()));
        let cells = level.cells.iter().map(symbol).collect::<Option<_>>()?;
        Some(Self { width: *level.shape.sizes.last()?, cells })
    }

    pub(super) fn height(&self) -> usize {
        self.cells.len() / self.width
    }

    /// The row and the column.
    pub(super) fn place(&self, cell: usize) -> [usize; 2] {
        [cell / self.width, cell % self.width]
    }

    pub(super) fn is_on_edge(&self, cell: usize) -> bool {
        let [row, column] = self.place(cell);
        row == 0 || column == 0 || row + 1 == self.height() || column + 1 == self.width
    }

    /// The cells that share a side with this one.
    pub(super) fn beside(&self, cell: usize) -> impl Iterator<Item = usize> {
        let [row, column] = self.place(cell);
        self.around(cell)
            .filter(move |&other| self.place(other)[0] == row || self.place(other)[1] == column)
    }

    /// The cells that share a side or a corner with this one.
    pub(super) fn around(&self, cell: usize) -> impl Iterator<Item = usize> {
        let [row, column] = self.place(cell);
        let near = |index: usize, size: usize| index.saturating_sub(1)..(index + 2).min(size);
        let in_row =
            move |row| near(column, self.width).map(move |column| row * self.width + column);
        near(row, self.height()).flat_map(in_row).filter(move |&other| other != cell)
    }

    /// For each cell, whether one of `roots` reaches it through sides, over cells that hold `symbol`.
    pub(super) fn region(
        &self,
        symbol: Symbol,
        roots: impl IntoIterator<Item = usize>,
    ) -> Vec<bool> {
        let (mut is_reached, mut waiting) = (vec![false; self.cells.len()], Vec::from_iter(roots));
        while let Some(cell) = waiting.pop() {
            if self.cells[cell] == symbol && !std::mem::replace(&mut is_reached[cell], true) {
                waiting.extend(self.beside(cell));
            }
        }
        is_reached
    }

    /// The pieces on the cells that `counts` accepts, in the order of their first cells.
    pub(super) fn pieces(
        &self,
        symbols: &SymbolTable,
        counts: impl Fn(usize) -> bool,
    ) -> Vec<Piece> {
        let mut pieces: Vec<Piece> = Vec::new();
        for (cell, &symbol) in self.cells.iter().enumerate().filter(|&(cell, _)| counts(cell)) {
            let earlier =
                symbols[symbol].is_rigid.then(|| pieces.iter_mut().find(|it| it.symbol == symbol));
            match earlier.flatten() {
                Some(piece) => piece.cells.push(cell),
                None => pieces.push(Piece { symbol, cells: smallvec![cell] }),
            }
        }
        pieces
    }

    pub(super) fn shape(&self, piece: &Piece) -> Footprint {
        let places = || piece.cells.iter().map(|&cell| self.place(cell));
        let [top, left] = [0, 1].map(|axis| places().map(|place| place[axis]).min().unwrap_or(0));
        Footprint(places().map(|[row, column]| [row - top, column - left]).collect())
    }

    pub(super) fn fill(&mut self, cells: &[usize], symbol: Symbol) {
        cells.iter().for_each(|&cell| self.cells[cell] = symbol);
    }

    pub(super) fn transposed(&self) -> Self {
        let column = |column| self.cells[column..].iter().step_by(self.width).copied();
        Self { width: self.height(), cells: (0..self.width).flat_map(column).collect() }
    }

    /// Itself, and each mirror image and rotation that has the same height and width.
    pub(super) fn images(&self) -> Vec<Self> {
        let mut images = vec![self.clone()];
        images.extend((self.width == self.height()).then(|| self.transposed()));
        let with = |cells| Self { width: self.width, cells };
        let mirrored = |it: &Self| {
            with(it.cells.chunks(it.width).flat_map(|row| row.iter().rev()).copied().collect())
        };
        images.extend(Vec::from_iter(images.iter().map(mirrored)));
        let half_turned = |it: &Self| with(it.cells.iter().rev().copied().collect());
        images.extend(Vec::from_iter(images.iter().map(half_turned)));
        images
    }
}

impl Footprint {
    pub(super) fn single() -> Self {
        Self(smallvec![[0, 0]])
    }

    /// The height and the width.
    pub(super) fn sizes(&self) -> [usize; 2] {
        [0, 1].map(|axis| self.0.iter().map(|place| place[axis] + 1).max().unwrap_or(0))
    }

    /// A rectangle after a quarter turn. Any other shape stays as it is.
    pub(super) fn turned(&self) -> Self {
        let ([height, width], mut places) = (self.sizes(), self.0.clone());
        if height * width == places.len() {
            places.iter_mut().for_each(|place| place.reverse());
            places.sort_unstable();
        }
        Self(places)
    }
}
