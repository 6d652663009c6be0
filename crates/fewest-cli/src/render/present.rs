//! What differs between puzzles in how their results are shown.

use fewest::Notation;
use fewest::hanoi::{Hanoi, Towers, Variant};
use fewest::jugs::{Amounts, Jugs};
use fewest::rules::{Rules, Values};
use fewest::tiles::{Board, Direction, Letters, Tiles};
use fewest::{Count, Puzzle, Verdict, check_legal};

use super::picture::Draw;
use crate::exit::Failure;

/// How a solution is laid out as text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layout {
    OneWord,
    MovePerLine,
    MoveAndStatePerLine,
}

pub(crate) trait Present: Notation + Draw {
    const LAYOUT: Layout;
    /// Whether a census measures from the goal, not from the start.
    const COUNTS_FROM_GOAL: bool = false;

    /// What a reader must know to follow the moves, for the headline.
    fn caption(&self, _start: &Self::State) -> Option<String> {
        None
    }

    /// The recursion behind a solution of this length, as lines.
    fn explanation(&self, _start: &Self::State, _length: &Count) -> Result<Vec<String>, Failure> {
        Err(Failure::usage("--explain is only for hanoi"))
    }

    /// A likely cause of moves that are no solution.
    fn advice(&self, _start: &Self::State, _moves: &[Self::Move]) -> Option<String> {
        None
    }
}

impl Present for Tiles {
    const LAYOUT: Layout = Layout::OneWord;
    const COUNTS_FROM_GOAL: bool = true;

    fn caption(&self, start: &Board) -> Option<String> {
        let mover = if self.letters() == Letters::Tile { "tile" } else { "blank" };
        Some(format!("letters move the {mover}; goal {}", self.goal(start)?))
    }

    fn advice(&self, start: &Board, moves: &[Direction]) -> Option<String> {
        let opposite: Vec<_> = moves.iter().map(|direction| direction.opposite()).collect();
        let other = if self.letters() == Letters::Tile { "blank" } else { "tile" };
        let would_solve = matches!(check_legal(self, start, &opposite), Ok(Verdict::Legal { .. }));
        would_solve.then(|| {
            format!(
                "these letters solve it if they name the {other}'s direction: use --letters {other}"
            )
        })
    }
}

impl Present for Jugs {
    const LAYOUT: Layout = Layout::MoveAndStatePerLine;

    fn caption(&self, start: &Amounts) -> Option<String> {
        Some(format!("start {}", self.state_text(start)))
    }
}

impl Present for Hanoi {
    const LAYOUT: Layout = Layout::MovePerLine;

    fn caption(&self, start: &Towers) -> Option<String> {
        Some(format!("{} on {} pegs", super::counted(start.discs(), "disc"), start.pegs()))
    }

    fn explanation(&self, start: &Towers, length: &Count) -> Result<Vec<String>, Failure> {
        let (mut lines, discs) = (self.outline(start)?, start.discs());
        let is_tower = |towers: &Towers| (0..3).any(|peg| towers.stack(peg).len() == discs);
        let is_classic = (start.pegs(), self.variant()) == (3, Variant::Classic) && *length != 0;
        let formula = if is_classic
            && is_tower(start)
            && self.goal(start).is_some_and(|goal| is_tower(&goal))
        {
            format!("2^{discs} - 1 = ")
        } else {
            String::new()
        };
        lines.push(format!("total: {formula}{}", super::counted(length, "move")));
        Ok(lines)
    }
}

impl Present for Rules {
    const LAYOUT: Layout = Layout::MoveAndStatePerLine;

    fn caption(&self, start: &Values) -> Option<String> {
        Some(format!("start {}", self.state_text(start)))
    }
}
