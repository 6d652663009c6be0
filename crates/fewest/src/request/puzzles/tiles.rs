//! Sliding tiles in a request.

use super::{Outfitter, in_argument};
use crate::input::records::Record;
use crate::input::text::{list_items, whole_number};
use crate::request::opened::{Opened, Start};
use crate::request::present::Present;
use crate::request::{Layout, Scene, TileSpec};
use crate::tiles::{Board, Direction, Goal, Letters, Shape, TileSolver, Tiles};
use crate::{Argument, Error, Hint, Notation, Puzzle, Verdict, check_legal};

impl TileSpec {
    /// The rules and the notation that these arguments describe.
    pub fn puzzle(&self) -> Result<Tiles, Error> {
        let size = self.size.as_deref().map(read_size).transpose();
        // A board in rows also tells the shape of a goal that is written flat.
        let of_start = || Some(self.start.as_ref()?.parse::<Board>().ok()?.shape());
        let shape = size.map_err(in_argument(Argument::Size))?.or_else(of_start);
        let sized = |puzzle: Tiles| match shape {
            Some(shape) => puzzle.with_shape(shape),
            None => puzzle,
        };
        let goal = match &self.goal {
            Some(text) => read_goal(text, &sized(Tiles::default()))?,
            None => Goal::default(),
        };
        Ok(sized(Tiles::new(goal)).with_letters(self.letters))
    }
}

/// A spreadsheet may have made `3.0` of a side, and a program may list both.
fn read_size(text: &str) -> Result<Shape, Error> {
    let sides: Option<Vec<_>> = list_items(text).map(whole_number).collect();
    let side = |side: u64| side.try_into().unwrap_or(usize::MAX);
    match sides.as_deref() {
        Some(&[only]) => Shape::new(side(only), side(only)),
        Some(&[width, height]) => Shape::new(side(width), side(height)),
        _ => text.parse(),
    }
}

fn read_goal(text: &str, reader: &Tiles) -> Result<Goal, Error> {
    if let Some(goal) = Goal::named(text) {
        return Ok(goal);
    }
    reader.read_state(text).map(Goal::Board).map_err(|mut error| {
        if error.hint().is_none() {
            error = error
                .with_hint(Hint::new("a goal is blank-last, blank-first, snail or a board", []));
        }
        in_argument(Argument::Goal)(error)
    })
}

pub(super) fn open(spec: &TileSpec, workshop: &Outfitter) -> Result<Opened<TileSolver>, Error> {
    let puzzle = spec.puzzle()?;
    let no_start = || {
        Error::usage(Hint::new(
            "give a board, as in \"1 2 3/4 0 6/7 5 8\", or {} FILE",
            [Argument::Input],
        ))
    };
    let mut notes = Vec::new();
    let start = match (&spec.start, puzzle.shape()) {
        (Some(text), _) => {
            let (board, note) = puzzle.read_noting(text)?;
            notes.extend(note);
            Start::Given(board)
        }
        (None, Some(shape)) => {
            Start::OnlyGoal { goal: puzzle.goal_board(shape)?, no_start: no_start() }
        }
        (None, None) => {
            let no_size = Error::usage(Hint::new("give {} WxH", [Argument::Size]));
            Start::Missing { no_start: no_start(), no_size }
        }
    };
    Ok(Opened { notes, ..Opened::new(workshop.tiles.sibling(puzzle), start) })
}

pub(super) fn amend(spec: &mut TileSpec, record: &Record) {
    if let Some(goal) = record.argument("goal") {
        spec.goal = Some(goal.to_owned());
    }
    let of_start = || Some(record.start.as_ref()?.parse::<Board>().ok()?.shape().to_string());
    spec.size = record.argument("size").map(str::to_owned).or(spec.size.take()).or_else(of_start);
}

impl Present for Tiles {
    const ARGUMENTS: &[&str] = &["size"];
    const COUNTS_FROM_GOAL: bool = true;

    fn layout(&self) -> Layout {
        Layout::OneWord
    }

    fn read_start(&self, text: &str) -> Result<(Board, Option<String>), Error> {
        self.read_noting(text)
    }

    fn caption(&self, start: &Board) -> String {
        let mover = mover(self.letters());
        let goal = self.goal(start).map(|goal| format!("; goal {goal}")).unwrap_or_default();
        format!("letters move the {mover}{goal}")
    }

    fn title(&self, start: &Board) -> String {
        format!("Sliding tiles, {}", start.shape())
    }

    fn aim(&self, start: &Board) -> Option<String> {
        let mover = mover(self.letters());
        self.goal(start).map(|goal| format!("{goal} (letters move the {mover})"))
    }

    fn scene(&self, board: &Board) -> Scene {
        Scene::Board(board.clone())
    }

    fn advice(&self, start: &Board, moves: &[Direction]) -> Option<Hint> {
        let opposite: Vec<_> = moves.iter().map(|direction| direction.opposite()).collect();
        let Ok(Verdict::Legal { .. }) = check_legal(self, start, &opposite) else { return None };
        let other = if self.letters() == Letters::Tile { "blank" } else { "tile" };
        let template = format!(
            "these letters solve it if they name the {other}'s direction: use {{}} {other}"
        );
        Some(Hint::new(template, [Argument::Letters]))
    }
}

/// Whose direction a letter names.
fn mover(letters: Letters) -> &'static str {
    if letters == Letters::Tile { "tile" } else { "blank" }
}
