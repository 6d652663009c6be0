//! Move sequences as starts, and the moves of the puzzles that are written in cubers' notation.

use super::Rules;
use crate::formats::alg::{AlgReader, TurnNames, read_alg};
use crate::formats::community::cube::{self, Cube, Holding};
use crate::formats::values::names_value;
use crate::input::answer::{Attempt, MoveReader, first_reading};
use crate::input::text::{OPENERS, is_title, list_items, plain, unquoted};
use crate::model::{RuleMove, Values};
use crate::{Error, Notation};

impl Rules {
    /// The names of turns, if moves are written as algs.
    fn turn_names(&self) -> Option<&dyn TurnNames> {
        let twisty = self.twisty().map(|twisty| twisty.names());
        twisty.or(self.cube.as_deref().map(|cube| cube as _))
    }

    pub(super) fn read_scramble(&self, text: &str) -> Result<Vec<RuleMove>, Error> {
        self.refuse_list_of_scrambles(text)?;
        let Some(cube) = &self.cube else { return self.read_moves(text) };
        if let Some(facelets) = cube.read_facelets(text) {
            return facelets.and(Err(Error::input("these are facelets, and not a scramble")));
        }
        Ok(as_moves(cube.scramble_labels(&read_alg(&**cube, text)?)))
    }

    /// How many moves a text is written as, if it is moves.
    pub(super) fn count_moves(&self, text: &str) -> Option<usize> {
        match self.turn_names() {
            Some(names) => read_alg(names, text).ok().map(|turns| turns.len()),
            None => self.read_moves(text).ok().map(|moves| moves.len()),
        }
    }

    /// A list in JSON or Python is one scramble only if each item is one move.
    pub(super) fn refuse_list_of_scrambles(&self, text: &str) -> Result<(), Error> {
        let text = plain(text);
        let first =
            text.trim_start_matches(|mark: char| mark.is_whitespace() || OPENERS.contains(&mark));
        // Without quotes, the brackets of an alg are its own.
        if self.turn_names().is_some() && !first.starts_with(['"', '\'']) {
            return Ok(());
        }
        let text = unquoted(&text);
        let items = Vec::from_iter(text.split('"').skip(1).step_by(2));
        let marks = String::from_iter(text.split('"').step_by(2));
        let openers: &[char] = if items.is_empty() { &['['] } else { &OPENERS };
        let is_scramble = |item: &&str| self.count_moves(item).is_some_and(|count| count != 1);
        if marks.matches(openers).count() > 2 || (items.len() > 1 && items.iter().any(is_scramble))
        {
            return Err(Error::input("this is a list of scrambles; give one record for each"));
        }
        Ok(())
    }

    /// Whether a line can be no scramble and no state, even with a slip: it has a word of prose, and
    /// none that is moves.
    pub(super) fn is_title_among_scrambles(&self, line: &str) -> bool {
        let words = Vec::from_iter(list_items(line).take(8));
        // Two letters are often a word by chance, as `My` is a slice and a rotation.
        let is_short = |word: &str| word.len() == 2 && word.chars().all(char::is_alphabetic);
        let is_moves = |word: &&str| {
            self.count_moves(word).is_some_and(|count| count == 1 || (count > 1 && !is_short(word)))
        };
        let values = words.iter().filter(|word| names_value(&self.model().variables, word)).count();
        is_title(&line.replace(',', " "))
            && words.iter().any(|word| self.is_prose(word))
            && !words.iter().any(is_moves)
            && 2 * values <= words.len()
            && !self.cube.as_ref().is_some_and(|cube| cube.is_like_facelets(line))
    }

    /// Whether a word has more letters that no move has than a slip would explain.
    fn is_prose(&self, word: &str) -> bool {
        let is_known = |&letter: &char| match self.cube {
            Some(_) => cube::LETTERS.contains(letter),
            None => self.model().labels.iter().any(|label| label.contains(letter)),
        };
        let letters = Vec::from_iter(word.chars().take(64).filter(|mark| mark.is_alphabetic()));
        let foreign = Vec::from_iter(letters.iter().copied().filter(|letter| !is_known(letter)));
        (letters.len() > 2 || !word.is_ascii())
            && 3 * foreign.len() > letters.len()
            && foreign.iter().any(|&letter| letter != foreign[0])
            && !plain(word).ends_with(['\'', '′'])
    }

    /// Whether a line holds only a `//` comment.
    pub(super) fn is_comment_of_alg(&self, line: &str) -> bool {
        self.turn_names().is_some() && line.trim_start().starts_with("//")
    }

    /// The reader of answers, if moves are written as algs.
    pub(super) fn alg_reader<'a>(&'a self, start: Option<&'a Values>) -> Option<AlgMoves<'a>> {
        let (names, reader) = (self.turn_names()?, AlgReader::new(self.turn_names()?));
        Some(AlgMoves { rules: self, start, names, reader, counted: (0, 0), error: None })
    }
}

fn as_moves(labels: impl IntoIterator<Item = usize>) -> Vec<RuleMove> {
    labels.into_iter().map(RuleMove::of).collect()
}

pub(super) struct AlgMoves<'a> {
    rules: &'a Rules,
    start: Option<&'a Values>,
    names: &'a dyn TurnNames,
    reader: AlgReader<'a>,
    /// How many turns have been read, and how many of the puzzle's moves they take.
    counted: (usize, usize),
    /// Why the last line was not taken. No tidied form of it is tried, since primes look like quotes.
    error: Option<Error>,
}

impl MoveReader<RuleMove> for AlgMoves<'_> {
    fn take_verbatim(&mut self, line: &str) -> bool {
        self.error = self.reader.take(line).err();
        let (turns, (old, moves)) = (self.reader.turns(), self.counted);
        let added: usize = turns[old..].iter().map(|&turn| self.names.length(turn)).sum();
        self.counted = (turns.len(), moves + added);
        self.error.is_none()
    }

    fn take(&mut self, line: &str) -> Result<(), Error> {
        if self.error.is_none() {
            self.take_verbatim(line);
        }
        self.error.take().map_or(Ok(()), Err)
    }

    fn count(&self) -> usize {
        self.counted.1
    }

    fn finish(self) -> Result<Attempt<RuleMove>, Error> {
        let is_pair = self.reader.is_pair();
        let (rules, turns) = (self.rules, self.reader.finish()?);
        let attempt = |turns: &[usize], holding| {
            let resolved = |&turn: &usize| rules.twisty().map_or(turn, |it| it.resolved(turn));
            match &rules.cube {
                Some(cube) => Attempt {
                    rotation_back: Cube::rotation_back(turns),
                    ..Attempt::of(as_moves(cube.labels(turns, holding)))
                },
                None => Attempt::of(as_moves(turns.iter().map(resolved))),
            }
        };
        // An answer that turns the whole cube may go on from where a scramble of that kind left it.
        let has_centres = rules.cube.as_ref().is_some_and(|cube| cube.has_centres());
        let is_in_doubt = has_centres && !Cube::are_face_turns(&turns);
        let holdings = Vec::from_iter(Holding::all().take(if is_in_doubt { 24 } else { 1 }));
        let kinds = match is_pair {
            true => {
                vec![("it is a commutator", &turns[..]), ("it is a list of two moves", &turns[..2])]
            }
            false => vec![("", &turns[..])],
        };
        let reading = |index: usize| {
            let (kind, turns) = kinds[index % kinds.len()];
            let (rotations, holding) = &holdings[index / kinds.len()];
            let held = match *holding == Holding::HOME {
                true if is_in_doubt => "the cube is held as it was before the scramble".to_owned(),
                true => String::new(),
                false => format!("`{rotations}` comes first"),
            };
            let joint = if is_pair && is_in_doubt { " and " } else { "" };
            (format!("{kind}{joint}{held}"), attempt(turns, *holding))
        };
        let settle = match (is_pair, is_in_doubt) {
            (true, true) => "write out its moves with no brackets, after any such rotation",
            (true, false) => "leave out the brackets",
            (false, _) => "begin it with that rotation",
        };
        first_reading(rules, self.start, (0..kinds.len() * holdings.len()).map(reading), settle)
    }
}
