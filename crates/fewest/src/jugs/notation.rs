//! Amounts and moves as text.

use super::{Amounts, JugMove, Jugs, Target};
use crate::input::text::{
    flat_items, is_title, list_items, move_lines, plain, push_number, quoted, whole_number,
    without_step_number,
};
use crate::input::{Arrival, LinePerStart, StartReader};
use crate::{Error, Notation, Place};

impl Jugs {
    /// Reads a list of amounts, such as `3 5`, `8,5,3` or `[4L, 9L]`.
    pub fn read_amounts(text: &str) -> Result<Vec<u64>, Error> {
        items(&plain(text))?.into_iter().map(read_amount).collect()
    }
}

impl Target {
    /// Reads an amount for each jug, such as `4,4,0`, where `?` is any amount.
    pub fn read_levels(text: &str) -> Result<Self, Error> {
        let level = |item| {
            if ["?", "*", "_", "x"].contains(&item) {
                Ok(None)
            } else {
                read_amount(item).map(Some)
            }
        };
        items(&plain(text))?.into_iter().map(level).collect::<Result<_, _>>().map(Self::Levels)
    }
}

fn items(text: &str) -> Result<Vec<&str>, Error> {
    let items = flat_items(text);
    // `1,000` or `1,500 2,500` would otherwise pass for twice as many jugs.
    let is_grouped = |word: &&str| {
        word.contains(',')
            && word
                .split(',')
                .skip(1)
                .all(|group| group.len() == 3 && whole_number(group).is_some())
    };
    let among_words =
        text.split_whitespace().find(is_grouped).filter(|_| text.split_whitespace().count() > 1);
    match among_words.or(items
        .iter()
        .copied()
        .find(|item| item.len() == 3 && item.starts_with('0') && !item.contains('.')))
    {
        Some(group) => Err(Error::input(format!(
            "{} looks like a number in groups of three digits; write amounts without thousands separators",
            quoted(group)
        ))),
        None => Ok(items),
    }
}

fn read_amount(item: &str) -> Result<u64, Error> {
    whole_number(item.trim_end_matches(['l', 'L'])).ok_or_else(|| {
        Error::input(format!(
            "{} is not an amount; write a whole number from 0 to 10^18, in digits",
            quoted(item)
        ))
    })
}

impl Notation for Jugs {
    fn read_state(&self, text: &str) -> Result<Amounts, Error> {
        self.amounts(&Self::read_amounts(text)?)
    }

    fn write_state(&self, state: &Amounts, out: &mut String) {
        for &level in &state.0 {
            push_number(out, level);
            out.push(',');
        }
        out.pop();
    }

    fn read_moves(&self, text: &str) -> Result<Vec<JugMove>, Error> {
        let (text, mut moves) = (plain(text), Vec::new());
        for line in move_lines(&text).map(without_step_number) {
            // `solve` prints the amounts after each move, and one judge prints the count first.
            let line = line
                .split_once(" -> ")
                .filter(|(before, _)| before.trim_end().ends_with(')'))
                .map_or(line, |parts| parts.0);
            if moves.is_empty() && whole_number(line.trim()).is_some() {
                continue;
            }
            let is_filler = |word: &str| {
                ["jug", "from", "to", "into", "success"]
                    .iter()
                    .any(|filler| filler.eq_ignore_ascii_case(word))
            };
            let mut words = list_items(line)
                .flat_map(|item| item.split("->"))
                .filter(|word| !word.is_empty() && !is_filler(word));
            while let Some(verb) = words.next() {
                moves.push(
                    read_move(verb, &mut words)
                        .map_err(|error| error.at(Place::Move(moves.len() + 1)))?,
                );
            }
        }
        Ok(moves)
    }

    fn write_move(&self, step: &JugMove, out: &mut String) {
        let (verb, jug, other) = match *step {
            JugMove::Fill(jug) => ("FILL(", jug, None),
            JugMove::Drop(jug) => ("DROP(", jug, None),
            JugMove::Pour { from, to } => ("POUR(", from, Some(to)),
        };
        out.push_str(verb);
        push_number(out, u64::from(jug) + 1);
        if let Some(other) = other {
            out.push(',');
            push_number(out, u64::from(other) + 1);
        }
        out.push(')');
    }

    fn start_reader(&self, _arrival: Arrival) -> Box<dyn StartReader<Amounts> + Send + '_> {
        Box::new(LinePerStart::new(self, |_, line| is_title(line)))
    }
}

fn read_move<'a>(verb: &str, words: &mut impl Iterator<Item = &'a str>) -> Result<JugMove, Error> {
    let mut jug = || {
        let word = words.next().unwrap_or_default();
        let number = match word.as_bytes() {
            [letter] if letter.is_ascii_alphabetic() => Some(letter.to_ascii_uppercase() - b'A'),
            _ => word.parse::<u8>().ok().and_then(|number| number.checked_sub(1)),
        };
        number.ok_or_else(|| {
            Error::input(format!("{} needs a jug, as a number from 1 or a letter", quoted(verb)))
        })
    };
    match verb.to_ascii_lowercase().as_str() {
        "fill" => Ok(JugMove::Fill(jug()?)),
        "drop" | "empty" => Ok(JugMove::Drop(jug()?)),
        "pour" => Ok(JugMove::Pour { from: jug()?, to: jug()? }),
        _ => Err(Error::input(format!(
            "{} is not a move; write FILL(1), DROP(1) or POUR(1,2)",
            quoted(verb)
        ))),
    }
}
