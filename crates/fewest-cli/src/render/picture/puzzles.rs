//! How each puzzle's states are drawn.

use fewest::Puzzle;
use fewest::hanoi::{Hanoi, Towers};
use fewest::jugs::{Amounts, Jugs};
use fewest::rules::{Rules, Values};
use fewest::tiles::{Board, Tiles};
use serde_json::{Value, json};

use super::Ink;

/// The widest jug, in characters.
const JUG_WIDTH: u128 = 40;
/// Wider towers are listed, not drawn.
const WIDEST_TOWERS: usize = 100;

pub(crate) trait Draw: Puzzle {
    /// Whole lines that show `state`, with what differs from `before` marked.
    fn draw(&self, state: &Self::State, before: &Self::State, ink: Ink) -> String;

    /// What the page's script needs to draw states from their text.
    fn stage(&self, start: &Self::State) -> Value;
}

impl Draw for Tiles {
    fn draw(&self, board: &Board, before: &Board, ink: Ink) -> String {
        let digits = (board.tiles().len() - 1).to_string().len();
        let cell = |(cell, &tile): (usize, &u16)| match tile {
            0 => format!(" {:>digits$} ", "."),
            _ if cell == before.blank() => ink.mark(&format!("[{tile:>digits$}]")),
            _ => format!(" {tile:>digits$} "),
        };
        let cells: Vec<_> = board.tiles().iter().enumerate().map(cell).collect();
        cells
            .chunks(board.shape().width())
            .map(|row| format!(" {}\n", row.concat().trim_end()))
            .collect()
    }

    fn stage(&self, start: &Board) -> Value {
        json!({"kind": "tiles", "goal": self.goal(start).map(|goal| goal.to_string())})
    }
}

impl Draw for Jugs {
    fn draw(&self, amounts: &Amounts, before: &Amounts, ink: Ink) -> String {
        let largest = u128::from(self.capacities().iter().copied().max().unwrap_or(0).max(1));
        // Small jugs get a whole number of characters for each unit.
        let widest = if largest <= JUG_WIDTH { JUG_WIDTH / largest * largest } else { JUG_WIDTH };
        let width = |amount: u64| (u128::from(amount) * widest).div_ceil(largest) as usize;
        let jug = |(jug, (&capacity, &level)): (usize, (&u64, &u64))| {
            let has_changed = level != before.levels()[jug];
            let (water, air) =
                ("█".repeat(width(level)), "·".repeat(width(capacity) - width(level)));
            let (mark, water) = if has_changed { ('*', ink.mark(&water)) } else { (' ', water) };
            format!(" {mark}{:>2} |{water}{air}| {level}/{capacity}\n", jug + 1)
        };
        self.capacities().iter().zip(amounts.levels()).enumerate().map(jug).collect()
    }

    fn stage(&self, _start: &Amounts) -> Value {
        json!({"kind": "jugs", "capacities": Vec::from_iter(self.capacities().iter().map(u64::to_string))})
    }
}

impl Draw for Hanoi {
    fn draw(&self, towers: &Towers, before: &Towers, ink: Ink) -> String {
        let (discs, pegs) = (towers.discs(), 0..towers.pegs());
        let letter = |peg: usize| char::from(b'A' + peg as u8);
        let has_grown = |peg: usize| towers.stack(peg).len() > before.stack(peg).len();
        let width = 2 * discs + 3;
        if width * pegs.len() > WIDEST_TOWERS {
            let list =
                |peg| String::from_iter(towers.stack(peg).iter().map(|disc| format!(" {disc}")));
            return pegs
                .map(|peg| {
                    format!(
                        " {}{}:{}\n",
                        if has_grown(peg) { '*' } else { ' ' },
                        letter(peg),
                        list(peg)
                    )
                })
                .collect();
        }
        let cell = |peg: usize, height: usize| match towers
            .stack(peg)
            .get(height)
            .map(|&disc| 2 * usize::from(disc) + 1)
        {
            Some(span) if has_grown(peg) && height + 1 == towers.stack(peg).len() => {
                ink.mark(&format!("{:^width$}", "#".repeat(span)))
            }
            Some(span) => format!("{:^width$}", "=".repeat(span)),
            None => format!("{:^width$}", "|"),
        };
        let rows = (0..discs)
            .rev()
            .map(|height| String::from_iter(pegs.clone().map(|peg| cell(peg, height))));
        let base = String::from_iter(pegs.clone().map(|peg| format!("{:-^width$}", letter(peg))));
        rows.chain([base]).map(|row| format!(" {}\n", row.trim_end())).collect()
    }

    fn stage(&self, _start: &Towers) -> Value {
        json!({"kind": "hanoi"})
    }
}

impl Draw for Rules {
    fn draw(&self, values: &Values, before: &Values, ink: Ink) -> String {
        let line =
            |((name, value), (_, old)): ((String, String), (String, String))| match value != old {
                true => Some(format!("  {name}: {old} -> {}\n", ink.mark(&value))),
                false => (values == before).then(|| format!("  {name}: {value}\n")),
            };
        self.describe(values).into_iter().zip(self.describe(before)).filter_map(line).collect()
    }

    fn stage(&self, start: &Values) -> Value {
        json!({"kind": "rules", "names": Vec::from_iter(self.describe(start).into_iter().map(|(name, _)| name))})
    }
}
