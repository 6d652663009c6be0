//! Moves as each judge writes them.

use fewest::Notation;
use fewest::hanoi::{DiscMove, Hanoi, Towers};
use fewest::jugs::{Amounts, JugMove, Jugs};
use fewest::tiles::{Board, Direction, Tiles};

use crate::problems::Spelling;

pub(super) trait Spell: Notation {
    /// The move, which is about to be played in `state`.
    fn spell(&self, spelling: Spelling, step: &Self::Move, state: &Self::State) -> String;
}

fn letter(index: u8) -> char {
    char::from(b'A' + index % 26)
}

impl Spell for Tiles {
    fn spell(&self, spelling: Spelling, step: &Direction, _board: &Board) -> String {
        let own = self.move_text(step);
        if spelling == Spelling::Capital { own.to_uppercase() } else { own }
    }
}

impl Spell for Jugs {
    fn spell(&self, spelling: Spelling, step: &JugMove, _amounts: &Amounts) -> String {
        match (spelling, *step) {
            (Spelling::Lettered, JugMove::Fill(jug)) => format!("fill {}", letter(jug)),
            (Spelling::Lettered, JugMove::Drop(jug)) => format!("empty {}", letter(jug)),
            (Spelling::Lettered, JugMove::Pour { from, to }) => {
                format!("pour {} {}", letter(from), letter(to))
            }
            _ => self.move_text(step),
        }
    }
}

impl Spell for Hanoi {
    fn spell(&self, spelling: Spelling, step: &DiscMove, towers: &Towers) -> String {
        let (from, to) = (step.from(), step.to());
        match spelling {
            Spelling::Numbered => format!("{} {}", from + 1, to + 1),
            Spelling::Sentence => {
                let disc = towers.stack(from.into()).last().unwrap_or(&0);
                format!("move {disc} from {} to {}", letter(from), letter(to))
            }
            _ => format!("{} → {}", letter(from), letter(to)),
        }
    }
}
