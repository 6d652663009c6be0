//! Reads moves: `A->C`, `AC`, `1 3`, `[1, 0, 2]` and `Move disk 1 from rod A to rod C`.

use super::words::{Word, next_word};
use crate::hanoi::{DiscMove, Hanoi, Towers};
use crate::input::answer::{Attempt, MoveReader};
use crate::{Error, Place, Puzzle};

/// A peg must have a letter, whichever way its number counts.
const HIGHEST_PEG_NUMBER: u16 = 25;

/// A peg as it was written.
#[derive(Clone, Copy, PartialEq)]
enum Peg {
    Place(u8),
    /// Only the whole answer shows whether it counts from 0 or from 1.
    Number(u8),
}

#[derive(Clone, Copy)]
struct Written {
    from: Peg,
    to: Peg,
    /// The disc that is said to move, or 0.
    disc: u16,
}

pub(super) struct DiscMoveReader<'a> {
    puzzle: &'a Hanoi,
    start: Option<&'a Towers>,
    moves: Vec<Written>,
    /// The words since the last bracket or line break.
    words: Vec<Word>,
    depth: usize,
    /// Whether the last bracket was an opening one.
    is_in_innermost: bool,
    /// Whether the lists of bare pegs so far were pairs or triples.
    list_length: Option<usize>,
}

impl<'a> DiscMoveReader<'a> {
    pub(super) fn new(puzzle: &'a Hanoi, start: Option<&'a Towers>) -> Self {
        Self {
            puzzle,
            start,
            moves: Vec::new(),
            words: Vec::new(),
            depth: 0,
            is_in_innermost: false,
            list_length: None,
        }
    }

    fn open(&mut self) -> Result<(), Error> {
        // In `move disc 1 (A->B)`, the sentence goes on inside the bracket.
        if !matches!(self.words[..], [.., Word::Move] | [.., Word::Disc, Word::Number(_)]) {
            self.read_sentences()?;
        }
        self.depth += 1;
        self.is_in_innermost = true;
        Ok(())
    }

    fn close(&mut self) -> Result<(), Error> {
        self.depth =
            self.depth.checked_sub(1).ok_or_else(|| Error::input("a bracket closes nothing"))?;
        let is_innermost = std::mem::take(&mut self.is_in_innermost);
        // `A->B (disc 1)`
        if let [Word::Disc, Word::Number(disc @ 1..)] = self.words[..]
            && let Some(last) = self.moves.last_mut().filter(|last| last.disc == 0)
        {
            last.disc = disc;
            self.words.clear();
            return Ok(());
        }
        if !is_innermost || !self.words.iter().all(|word| word.is_bare_peg()) {
            return self.read_sentences();
        }
        let length = self.words.len();
        let is_only_list = self.depth == 0 && self.moves.is_empty();
        let is_as_before = *self.list_length.get_or_insert(length) == length;
        match self.words[..] {
            [Word::Number(disc), from, to] if is_as_before => {
                self.words = vec![Word::Disc, Word::Number(disc), from, to];
            }
            [_, _] if is_as_before => {}
            _ if is_only_list => {}
            _ => {
                return Err(Error::input(
                    "write every move as [from, to], or every move as [disc, from, to]",
                ));
            }
        }
        self.read_sentences()
    }

    fn read_sentences(&mut self) -> Result<(), Error> {
        let mut sentence = Sentence { words: &self.words, pegs: self.start.map(Towers::pegs) };
        while !sentence.words.is_empty() {
            // An arrow between moves.
            if self.moves.is_empty() || !sentence.skip(Word::Arrow) {
                self.moves.push(sentence.read_move()?);
            }
        }
        self.words.clear();
        Ok(())
    }

    fn counted_from(&self, first: u8) -> impl Iterator<Item = DiscMove> {
        let place = move |peg| match peg {
            Peg::Place(place) => place,
            Peg::Number(number) => number - first,
        };
        self.moves
            .iter()
            .map(move |step| DiscMove::new(place(step.from), place(step.to)).claiming(step.disc))
    }

    fn solves_counted_from(&self, first: u8) -> bool {
        self.start.is_some_and(|start| {
            let mut towers = start.clone();
            self.counted_from(first).all(|step| self.puzzle.play(&mut towers, &step).is_ok())
                && self.puzzle.is_goal(&towers)
        })
    }

    /// The number of the first peg, with a note where the writer may have meant the other. Only the
    /// text decides it: a wrong answer may well be a right one for other pegs.
    fn numbering(&self) -> (u8, Option<&'static str>) {
        let pegs = || self.moves.iter().flat_map(|step| [step.from, step.to]);
        if pegs().any(|peg| peg == Peg::Number(0)) {
            return (0, Some("the pegs are counted from 0, because a 0 appears"));
        }
        let has_numbers = pegs().any(|peg| matches!(peg, Peg::Number(_)));
        let is_in_doubt =
            has_numbers && self.solves_counted_from(0) && !self.solves_counted_from(1);
        let doubt = "the pegs are counted from 1, because no 0 appears; \
            if the answer counts them from 0, write them as letters";
        (1, is_in_doubt.then_some(doubt))
    }
}

impl MoveReader<DiscMove> for DiscMoveReader<'_> {
    fn take(&mut self, mut line: &str) -> Result<(), Error> {
        let mut is_first = true;
        loop {
            match next_word(&mut line, std::mem::take(&mut is_first)) {
                Ok(None) => break,
                Ok(Some(Word::Open)) => self.open()?,
                Ok(Some(Word::Close)) => self.close()?,
                Ok(Some(word)) => self.words.push(word),
                Err(error) => {
                    // The moves before the word give the error its place.
                    let _ = self.read_sentences();
                    return Err(error);
                }
            }
        }
        // JSON may be laid out with one number on a line.
        let is_list_unfinished =
            self.is_in_innermost && self.words.iter().all(|word| word.is_bare_peg());
        if is_list_unfinished { Ok(()) } else { self.read_sentences() }
    }

    fn count(&self) -> usize {
        self.moves.len()
    }

    fn finish(self) -> Result<Attempt<DiscMove>, Error> {
        if self.depth > 0 {
            return Err(Error::input("a bracket is not closed").at(Place::Move(self.count() + 1)));
        }
        let (first, note) = self.numbering();
        let moves = self.counted_from(first).collect();
        Ok(Attempt { note: note.map(str::to_owned), ..Attempt::of(moves) })
    }
}

struct Sentence<'a> {
    words: &'a [Word],
    pegs: Option<usize>,
}

impl Sentence<'_> {
    /// `[move] [the] [top] [disc [N] | N] [from] PEG [to] PEG [.]`, where `N` alone needs the `from`.
    fn read_move(&mut self) -> Result<Written, Error> {
        for word in [Word::Move, Word::The, Word::Top] {
            self.skip(word);
        }
        let disc = self.read_disc()?;
        self.skip(Word::From);
        let (from, to) = if let [Word::Letters(from, to), ref rest @ ..] = *self.words {
            self.words = rest;
            (Peg::Place(from), Peg::Place(to))
        } else {
            let from = self.read_peg()?;
            let _ = self.skip(Word::To) || self.skip(Word::Arrow) || self.skip(Word::Dash);
            (from, self.read_peg()?)
        };
        self.skip(Word::FullStop);
        Ok(Written { from, to, disc })
    }

    fn read_disc(&mut self) -> Result<u16, Error> {
        let is_named = self.skip(Word::Disc);
        match *self.words {
            [Word::Number(disc), ref rest @ ..]
                if is_named || rest.first() == Some(&Word::From) =>
            {
                self.words = rest;
                let _ = self.skip(Word::Move) || self.skip(Word::Dash);
                if disc == 0 {
                    Err(Error::input("there is no disc 0: the smallest is 1"))
                } else {
                    Ok(disc)
                }
            }
            _ => Ok(0),
        }
    }

    fn read_peg(&mut self) -> Result<Peg, Error> {
        self.skip(Word::The);
        self.skip(Word::Peg);
        match self.words.split_off_first() {
            Some(&Word::Number(number @ ..=HIGHEST_PEG_NUMBER)) => Ok(Peg::Number(number as u8)),
            Some(&Word::Number(number)) => Err(Error::input(format!("there is no peg {number}"))),
            Some(&Word::Side(_)) if self.pegs.is_some_and(|pegs| pegs != 3) => {
                Err(Error::input("left, middle and right name only three pegs; use letters"))
            }
            Some(&(Word::Letter(place) | Word::Side(place))) => {
                self.skip(Word::Peg);
                Ok(Peg::Place(place))
            }
            _ => Err(Error::input("it does not name two pegs; write moves as in A->C")),
        }
    }

    fn skip(&mut self, word: Word) -> bool {
        let is_next = self.words.first() == Some(&word);
        self.words = &self.words[usize::from(is_next)..];
        is_next
    }
}
