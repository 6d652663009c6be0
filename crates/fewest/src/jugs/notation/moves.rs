//! Reads moves: `POUR(2,1)`, `pour B A` and `Pour the 5-litre jug into the 3-litre jug`.

use std::iter::Peekable;

use crate::Error;
use crate::input::answer::{Attempt, MoveReader};
use crate::input::text::{move_items, quoted};
use crate::jugs::{JugMove, Jugs};

const UNITS: [&str; 7] = ["l", "litre", "litres", "liter", "liters", "gallon", "gallons"];

pub(super) struct JugMoveReader<'a> {
    capacities: &'a [u64],
    moves: Vec<JugMove>,
    /// Whether the `success` has come with which one judge ends an answer.
    has_ended: bool,
}

impl<'a> JugMoveReader<'a> {
    pub(super) fn new(puzzle: &'a Jugs) -> Self {
        Self { capacities: puzzle.capacities(), moves: Vec::new(), has_ended: false }
    }
}

impl MoveReader<JugMove> for JugMoveReader<'_> {
    fn take(&mut self, line: &str) -> Result<(), Error> {
        // A full stop may end a sentence, but stands for nothing by itself.
        let words = move_items(line)
            .map(|word| word.strip_suffix('.').filter(|word| !word.is_empty()).unwrap_or(word));
        let mut sentence = Sentence { words: words.peekable(), capacities: self.capacities };
        while let Some(verb) = sentence.words.next() {
            if self.has_ended {
                return Err(Error::input(format!("{} comes after `success`", quoted(verb))));
            }
            self.has_ended = verb.eq_ignore_ascii_case("success");
            if !self.has_ended {
                self.moves.push(sentence.read_move(verb)?);
            }
        }
        Ok(())
    }

    fn count(&self) -> usize {
        self.moves.len()
    }

    fn finish(self) -> Result<Attempt<JugMove>, Error> {
        Ok(Attempt::of(self.moves))
    }
}

struct Sentence<'a, Words: Iterator> {
    words: Peekable<Words>,
    capacities: &'a [u64],
}

impl<'a, Words: Iterator<Item = &'a str>> Sentence<'_, Words> {
    fn read_move(&mut self, verb: &str) -> Result<JugMove, Error> {
        match verb.to_ascii_lowercase().as_str() {
            "fill" => Ok(JugMove::Fill(self.read_jug(verb)?)),
            "drop" | "empty" => {
                self.skip(&["from"]);
                Ok(JugMove::Drop(self.read_jug(verb)?))
            }
            "pour" => {
                self.skip(&["water"]);
                self.skip(&["from"]);
                let from = self.read_jug(verb)?;
                self.skip(&["to", "into"]);
                Ok(JugMove::Pour { from, to: self.read_jug(verb)? })
            }
            _ => Err(Error::input(format!(
                "{} is not a move; write FILL(1), DROP(1) or POUR(1,2)",
                quoted(verb)
            ))),
        }
    }

    /// A jug by its name or by its capacity and unit, with `the` and `jug` around it.
    fn read_jug(&mut self, verb: &str) -> Result<u8, Error> {
        self.skip(&["the"]);
        self.skip(&["jug"]);
        let word = self.words.next().unwrap_or_default();
        let capacity = self.read_capacity(word);
        self.skip(&["jug"]);
        if let Some(capacity) = capacity {
            return self.jug_that_holds(capacity);
        }
        let jug = match word.as_bytes() {
            [letter] if letter.is_ascii_alphabetic() => Some(letter.to_ascii_uppercase() - b'A'),
            _ => word.parse::<u8>().ok().and_then(|number| number.checked_sub(1)),
        };
        jug.ok_or_else(|| {
            Error::input(format!("{} needs a jug, as a number from 1 or a letter", quoted(verb)))
        })
    }

    /// Reads `5L`, `5-litre`, or `5` and the unit after it.
    fn read_capacity(&mut self, word: &str) -> Option<u64> {
        let unit = word.trim_start_matches(|mark: char| mark.is_ascii_digit());
        let capacity = word[..word.len() - unit.len()].parse().ok()?;
        // Among twelve jugs, a lone `L` is the last of them.
        let units = &UNITS[usize::from(unit.is_empty() && self.capacities.len() >= 12)..];
        let has_unit = match unit.strip_prefix('-').unwrap_or(unit) {
            "" => unit.is_empty() && self.skip(units),
            unit => is_any(unit, units),
        };
        has_unit.then_some(capacity)
    }

    fn jug_that_holds(&self, capacity: u64) -> Result<u8, Error> {
        let mut jugs = (0..).zip(self.capacities).filter(|(_, holds)| **holds == capacity);
        match (jugs.next(), jugs.next()) {
            (Some((jug, _)), None) => Ok(jug),
            (None, _) => Err(Error::input(format!("no jug holds {capacity}"))),
            _ => Err(Error::input(format!("several jugs hold {capacity}; name one by its number"))),
        }
    }

    fn skip(&mut self, options: &[&str]) -> bool {
        self.words.next_if(|word| is_any(word, options)).is_some()
    }
}

fn is_any(word: &str, options: &[&str]) -> bool {
    options.iter().any(|option| option.eq_ignore_ascii_case(word))
}
