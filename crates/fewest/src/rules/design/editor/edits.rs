//! Random edits. Each takes some pieces off the board and puts them back, perhaps with one more or one fewer.

use super::{Editor, PieceKind};
use crate::Random;
use crate::outcome::Halt;
use crate::rules::design::board::{Board, Footprint, Piece};
use crate::rules::design::symbols::Symbol;
use crate::runtime::Watch;

/// Stands where a piece has been taken off, until the edit ends.
const VACANT: Symbol = Symbol::MAX;
/// One edit in so many adds a piece, and as many remove one.
const EDITS_PER_CHANGE: usize = 6;
/// Half of the choices of a cell are among those within so many rows and columns of the edit's first piece.
const NEAR: usize = 2;

/// A piece that is off the board.
type Loose = (Symbol, Footprint);

impl Editor<'_> {
    /// None if the edit that was drawn does not fit, or changes nothing.
    pub(in super::super) fn edited(&self, board: &Board, random: &mut Random) -> Option<Board> {
        let mut pieces = self.pieces(board);
        random.shuffle(&mut pieces);
        let centre = pieces.first().map(|piece| piece.cells[0]);
        if let Some(centre) = centre.filter(|_| random.index(2) == 0) {
            pieces.sort_by_key(|piece| !is_near(board, centre, piece.cells[0]));
        }
        let mut moved = [1, 1, 1, 2, 2, 3][random.index(6)] + usize::from(self.empty.is_none());
        let (mut edited, mut loose, mut rest) = (board.clone(), Vec::new(), &pieces[..]);
        match random.index(EDITS_PER_CHANGE) {
            0 if self.empty.is_some() => {
                loose.push(self.new_piece(&pieces, board, random)?);
                moved -= 1;
            }
            1 if self.empty.is_some() => {
                let removed = rest.split_off_first()?;
                self.kind_of(removed, board)
                    .filter(|kind| self.count(kind, &pieces, board) > *kind.counts.start())?;
                edited.fill(&removed.cells, VACANT);
                moved -= 1;
            }
            _ => {}
        }
        for piece in rest.iter().take(moved) {
            edited.fill(&piece.cells, VACANT);
            loose.push((piece.symbol, board.shape(piece)));
        }
        let centre = centre.filter(|_| random.index(2) == 0);
        self.with_pieces(edited, loose, centre, random).filter(|edited| edited != board)
    }

    /// The given level's pieces in random places. Of each kind that may be fewer, it keeps this share.
    pub(in super::super) fn scattered(&self, share: f64, random: &mut Random) -> Option<Board> {
        let (mut board, mut pieces) = (self.example.clone(), self.pieces(&self.example));
        pieces.iter().for_each(|piece| board.fill(&piece.cells, VACANT));
        // A game may give its first letter a meaning, so those are kept.
        pieces.sort_by_key(|piece| piece.symbol);
        let mut loose = Vec::new();
        for kind in &self.kinds {
            let own = pieces.iter().map(|piece| (piece.symbol, self.example.shape(piece)));
            let own =
                Vec::from_iter(own.filter(|(symbol, shape)| self.is_of_kind(*symbol, shape, kind)));
            let kept = ((share * own.len() as f64).ceil() as usize).max(*kind.counts.start());
            loose.extend(own.into_iter().take(kept));
        }
        self.with_pieces(board, loose, None, random)
    }

    /// The given level after a random walk back from its goal. Where solvable boards are rare, as in peg solitaire, edits
    /// alone find none.
    pub(in super::super) fn walked_back(
        &self,
        distance: u64,
        random: &mut Random,
        watch: &Watch<'_>,
    ) -> Result<Option<Board>, Halt> {
        let Some(start) = self.rules.start() else {
            return Ok(None);
        };
        let state = self.solver.walked_back(&start, distance, random, watch)?;
        Ok(state
            .and_then(|state| self.board_of(self.rules, &state))
            .filter(|board| self.admits(board)))
    }

    fn new_piece(&self, pieces: &[Piece], board: &Board, random: &mut Random) -> Option<Loose> {
        let has_room = |kind: &&PieceKind| self.count(kind, pieces, board) < *kind.counts.end();
        let kinds = Vec::from_iter(self.kinds.iter().filter(has_room));
        let PieceKind { symbol, shape, .. } = kinds.get(random.index(kinds.len()))?;
        if !self.symbols[*symbol].is_rigid {
            return Some((*symbol, shape.clone()));
        }
        let mut names = self.symbols.of_member(self.symbols[*symbol].member);
        Some((names.find(|name| !board.cells.contains(name))?, shape.clone()))
    }

    fn with_pieces(
        &self,
        mut board: Board,
        mut loose: Vec<Loose>,
        centre: Option<usize>,
        random: &mut Random,
    ) -> Option<Board> {
        random.shuffle(&mut loose);
        // Small pieces fit where large ones would not.
        loose.sort_by_key(|(_, shape)| std::cmp::Reverse(shape.0.len()));
        for (symbol, shape) in loose {
            let shapes = [shape.turned(), shape];
            let mut places = Vec::new();
            for shape in &shapes[usize::from(shapes[0] == shapes[1])..] {
                let corners = (0..board.cells.len())
                    .filter(|&corner| centre.is_none_or(|it| is_near(&board, it, corner)));
                places.extend(
                    corners
                        .filter(|&corner| self.fits(shape, corner, &board))
                        .map(|corner| (shape, corner)),
                );
            }
            let &(shape, corner) = places.get(random.index(places.len()))?;
            board.fill(&Vec::from_iter(covered(shape, corner, board.width)), symbol);
        }
        for symbol in board.cells.iter_mut().filter(|symbol| **symbol == VACANT) {
            *symbol = self.empty?;
        }
        Some(board)
    }

    fn fits(&self, shape: &Footprint, corner: usize, board: &Board) -> bool {
        let ([row, column], [height, width]) = (board.place(corner), shape.sizes());
        let is_free = |cell: usize| {
            !self.is_fixed[cell]
                && (board.cells[cell] == VACANT || Some(board.cells[cell]) == self.empty)
        };
        row + height <= board.height()
            && column + width <= board.width
            && covered(shape, corner, board.width).all(is_free)
    }
}

fn covered(shape: &Footprint, corner: usize, width: usize) -> impl Iterator<Item = usize> {
    shape.0.iter().map(move |[row, column]| corner + row * width + column)
}

fn is_near(board: &Board, one: usize, other: usize) -> bool {
    [0, 1].into_iter().all(|axis| board.place(one)[axis].abs_diff(board.place(other)[axis]) <= NEAR)
}
