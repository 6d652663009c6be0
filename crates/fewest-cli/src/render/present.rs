//! What differs between puzzles in how their results are shown.

use fewest::Notation;
use fewest::hanoi::{Hanoi, Towers};
use fewest::jugs::{Amounts, Jugs};
use fewest::rules::{Rules, Values};
use fewest::tiles::{Board, Direction, Letters, Tiles};
use fewest::{Puzzle, Verdict, check_legal};

/// How a solution is laid out as text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layout {
    OneWord,
    MovePerLine,
    MoveAndStatePerLine,
}

pub(crate) trait Present: Notation {
    const LAYOUT: Layout;
    /// Whether a census measures from the goal, not from the start.
    const COUNTS_FROM_GOAL: bool = false;

    /// What a reader must know to follow the moves, for the headline.
    fn caption(&self, _start: &Self::State) -> Option<String> {
        None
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
}

impl Present for Rules {
    const LAYOUT: Layout = Layout::MoveAndStatePerLine;

    fn caption(&self, start: &Values) -> Option<String> {
        Some(format!("start {}", self.state_text(start)))
    }
}
