//! Which boards are like the given one: the cells that stay, and how many pieces of each kind there may be.

mod edits;

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::board::{Board, Footprint, Piece};
use super::defaults;
use super::symbols::{Symbol, SymbolTable};
use crate::Error;
use crate::formats::level::{Alphabet, CellForm, Editing, Level, MemberId};
use crate::rules::{RuleSolver, Rules, Values};

/// An edit looks at every cell.
const MOST_CELLS: usize = 4096;

pub(super) struct Editor<'a> {
    /// With the given level.
    pub(super) rules: &'a Rules,
    /// Of those rules. It is only asked for walks, so it learns nothing from one annealer for the next.
    solver: RuleSolver,
    form: &'a CellForm,
    pub(super) symbols: SymbolTable,
    pub(super) example: Board,
    pub(super) is_fixed: Vec<bool>,
    /// None where pieces can only change places.
    pub(super) empty: Option<Symbol>,
    /// Set where the order of the rows, or of the columns, is taken to mean nothing.
    pub(super) stacks: Option<Stacks>,
    /// The symbol of the wall around the level, if there is one.
    outer_wall: Option<Symbol>,
    kinds: Vec<PieceKind>,
    pub(super) has_requirements: bool,
    /// Whether the goal is one state, and the states before it can be written.
    pub(super) can_walk_back: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Stacks {
    Rows,
    Columns,
}

/// Pieces that differ at most in their names, or by a turn.
struct PieceKind {
    /// That of one of its pieces.
    symbol: Symbol,
    shape: Footprint,
    /// How many the search keeps on the board.
    counts: RangeInclusive<usize>,
    /// Whether one that plays no part may be taken away.
    is_removable: bool,
}

impl<'a> Editor<'a> {
    pub(super) fn new(rules: &'a Rules) -> Result<Self, Error> {
        let (form, level) =
            rules.own_cells().ok_or_else(|| Error::internal("a level has no cells"))?;
        if level.cells.len() > MOST_CELLS {
            return Err(Error::input("`design` takes levels of at most 4,096 cells"));
        }
        let (alphabet, editing) = (&form.alphabet, rules.editing(level)?);
        let symbols = SymbolTable::new(alphabet, level, &editing);
        let example = Board::of_level(level, alphabet, &symbols)
            .ok_or_else(|| Error::internal("a level has a symbol that its table lacks"))?;
        let empty = editing.empty.or(defaults::empty_member(alphabet));
        let solver = RuleSolver::new(rules.clone());
        let mut editor = Self {
            rules,
            can_walk_back: rules.writes_levels()
                && rules.start().is_some_and(|start| solver.has_one_goal(&start)),
            solver,
            form,
            empty: empty.and_then(|member| symbols.of_member(member).next()),
            symbols,
            is_fixed: vec![false; example.cells.len()],
            example,
            stacks: None,
            outer_wall: None,
            kinds: Vec::new(),
            has_requirements: editing.meets_requirements.is_some(),
        };
        editor.outer_wall = editor.fix_cells(&editing);
        editor.join_rigid_pieces(alphabet, &editing);
        let has_room = |cell: usize| {
            !editor.is_fixed[cell] && Some(editor.example.cells[cell]) == editor.empty
        };
        if editing.empty.is_none() && !(0..level.cells.len()).any(has_room) {
            editor.empty = None;
        }
        editor.list_kinds(&editing);
        if editor.kinds.is_empty() {
            return Err(Error::input(
                "the level has no piece that may be moved; give one that has the pieces which new levels should have",
            ));
        }
        Ok(editor)
    }

    /// Returns the symbol of the wall around the level, if it has found one.
    fn fix_cells(&mut self, editing: &Editing) -> Option<Symbol> {
        if let Some(fixed) = &editing.fixed {
            self.is_fixed.clone_from(fixed);
            return None;
        }
        let (example, empty) = (&self.example, self.empty?);
        let in_rows = defaults::has_stacks(example, empty).then_some(Stacks::Rows);
        self.stacks = in_rows
            .or(defaults::has_stacks(&example.transposed(), empty).then_some(Stacks::Columns));
        if self.stacks.is_some() {
            self.is_fixed = example.cells.iter().map(|&symbol| symbol == empty).collect();
            return None;
        }
        let outer_wall = defaults::outer_wall(example, empty, &self.symbols)?;
        self.is_fixed = outer_wall.covers;
        Some(outer_wall.symbol)
    }

    fn join_rigid_pieces(&mut self, alphabet: &Alphabet, editing: &Editing) {
        let looks_rigid = |&part: &MemberId| {
            self.stacks.is_none() && defaults::is_rigid(&self.example, part, &self.symbols)
        };
        let by_default = || (0..alphabet.members().len() as MemberId).filter(looks_rigid).collect();
        for part in editing.rigid.clone().unwrap_or_else(by_default) {
            self.symbols.make_rigid(part, alphabet);
        }
        for piece in self.example.pieces(&self.symbols, |_| true) {
            let is_fixed = piece.cells.iter().any(|&cell| self.is_fixed[cell]);
            piece.cells.iter().for_each(|&cell| self.is_fixed[cell] = is_fixed);
        }
    }

    /// By default a kind that occurs once, such as the player, stays single, and any other may double.
    fn list_kinds(&mut self, editing: &Editing) {
        let cells = self.is_fixed.iter().filter(|&&is_fixed| !is_fixed).count();
        let pieces = self.pieces(&self.example);
        let named =
            editing.varied.iter().flatten().flat_map(|&member| self.symbols.of_member(member));
        let added = named
            .chain(self.outer_wall)
            .filter(|&symbol| !self.symbols[symbol].is_rigid && Some(symbol) != self.empty);
        let shapes = pieces.iter().map(|piece| (piece.symbol, self.example.shape(piece)));
        for (symbol, shape) in
            Vec::from_iter(shapes.chain(added.map(|symbol| (symbol, Footprint::single()))))
        {
            if self.kinds.iter().any(|kind| self.is_of_kind(symbol, &shape, kind)) {
                continue;
            }
            let mut kind = PieceKind { symbol, shape, counts: 0..=0, is_removable: false };
            let count = self.count(&kind, &pieces, &self.example);
            let is_named =
                editing.varied.as_ref().map(|varied| varied.contains(&self.symbols[symbol].member));
            kind.is_removable = self.empty.is_some() && is_named != Some(false);
            kind.counts = match is_named {
                _ if !kind.is_removable => count..=count,
                Some(_) => 0..=cells,
                None if Some(symbol) == self.outer_wall => 0..=(2 * count).max(cells / 4),
                None if count > 1 => 1..=2 * count,
                None => count..=count,
            };
            self.kinds.push(kind);
        }
    }

    fn is_of_kind(&self, symbol: Symbol, shape: &Footprint, kind: &PieceKind) -> bool {
        let (own, other) = (&self.symbols[symbol], &self.symbols[kind.symbol]);
        if !own.is_rigid {
            return symbol == kind.symbol;
        }
        own.member == other.member && (*shape == kind.shape || shape.turned() == kind.shape)
    }

    fn kind_of(&self, piece: &Piece, board: &Board) -> Option<&PieceKind> {
        let shape = board.shape(piece);
        self.kinds.iter().find(|kind| self.is_of_kind(piece.symbol, &shape, kind))
    }

    fn count(&self, kind: &PieceKind, pieces: &[Piece], board: &Board) -> usize {
        pieces
            .iter()
            .filter(|piece| self.is_of_kind(piece.symbol, &board.shape(piece), kind))
            .count()
    }

    /// Those that may be edited.
    pub(super) fn pieces(&self, board: &Board) -> Vec<Piece> {
        board.pieces(&self.symbols, |cell| {
            !self.is_fixed[cell] && Some(board.cells[cell]) != self.empty
        })
    }

    /// Whether edits could have made this board.
    pub(super) fn admits(&self, board: &Board) -> bool {
        let pieces = self.pieces(board);
        (0..board.cells.len())
            .all(|cell| !self.is_fixed[cell] || board.cells[cell] == self.example.cells[cell])
            && pieces.iter().all(|piece| self.kind_of(piece, board).is_some())
            && self.kinds.iter().all(|kind| kind.counts.contains(&self.count(kind, &pieces, board)))
    }

    /// The members of the level's set that its pieces belong to, apart from walls.
    pub(super) fn members(&self, board: &Board) -> BTreeSet<MemberId> {
        let pieces =
            self.pieces(board).into_iter().filter(|piece| Some(piece.symbol) != self.outer_wall);
        pieces.map(|piece| self.symbols[piece.symbol].member).collect()
    }

    /// None if the piece must stay.
    pub(super) fn without(&self, piece: &Piece, board: &Board) -> Option<Board> {
        self.kind_of(piece, board).filter(|kind| kind.is_removable)?;
        let mut rest = board.clone();
        rest.fill(&piece.cells, self.empty?);
        Some(rest)
    }

    /// None if it cannot be written, or if the file's `design` refuses it.
    pub(super) fn level(&self, board: &Board) -> Option<Level> {
        let symbols =
            Vec::from_iter(board.cells.iter().map(|&symbol| self.symbols[symbol].text.as_str()));
        let is_allowed = |level: &Level| {
            self.rules.editing(level).is_ok_and(|it| it.meets_requirements == Some(true))
        };
        self.form
            .of_symbols(&symbols, board.width)
            .filter(|level| !self.has_requirements || is_allowed(level))
    }

    /// A position of some level as a board, if the file can write it.
    pub(super) fn board_of(&self, rules: &Rules, state: &Values) -> Option<Board> {
        let level = self.form.read(&rules.to_level(state).ok()?).ok()?;
        let board = Board::of_level(&level, &self.form.alphabet, &self.symbols)?;
        (board.width == self.example.width && board.cells.len() == self.example.cells.len())
            .then_some(board)
    }
}
