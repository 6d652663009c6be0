//! Reads moves: directions, as in `UL2D2R` and `up, left`, or tiles, as in `5 8` and `Move 5 up`.

use crate::input::answer::{Attempt, Flaw, MoveReader};
use crate::input::text::{move_items, quoted, whole_number};
use crate::tiles::{Board, Direction, Tiles};
use crate::{Error, Place};

const NAMES: [&str; 4] = ["up", "down", "left", "right"];
/// No run of moves in one direction can be legal beyond 31, and a small limit keeps a short text
/// from expanding into a huge list.
const LONGEST_RUN: usize = 99;

/// A move that names its tile. Its direction is then the tile's, whatever the letters are.
struct Slide {
    tile: u64,
    direction: Option<Direction>,
}

pub(in crate::tiles) struct TileMoveReader<'a> {
    puzzle: &'a Tiles,
    start: Option<&'a Board>,
    /// Only one of these is ever filled.
    directions: Vec<Direction>,
    slides: Vec<Slide>,
}

impl<'a> TileMoveReader<'a> {
    pub(in crate::tiles) fn new(puzzle: &'a Tiles, start: Option<&'a Board>) -> Self {
        Self { puzzle, start, directions: Vec::new(), slides: Vec::new() }
    }

    /// Reads a word, or a run of letters such as `UL2D2R`, where a number repeats the letter before it.
    fn read_directions(&mut self, word: &str) -> Result<(), Error> {
        if let Some(direction) = named(word) {
            self.directions.push(direction);
            return Ok(());
        }
        let mut rest = word;
        while let Some(letter) = rest.chars().next() {
            let after = &rest[letter.len_utf8()..];
            let tail = after.trim_start_matches(|mark: char| mark.is_ascii_digit());
            let digits = &after[..after.len() - tail.len()];
            let times = if digits.is_empty() { Some(1) } else { digits.parse().ok() };
            let index = "udlr".find(letter.to_ascii_lowercase());
            let Some((index, times @ 1..=LONGEST_RUN)) = index.zip(times) else {
                let slip = quoted(&rest[..rest.len() - tail.len()]);
                return Err(Error::input(format!("{slip} is not a move; write u, d, l or r")));
            };
            self.directions.extend(std::iter::repeat_n(Direction::ALL[index], times));
            rest = tail;
        }
        Ok(())
    }

    /// Follows the tiles from the start, up to one that cannot go where it is sent.
    fn follow_slides(&self, start: &Board) -> Result<Attempt<Direction>, Error> {
        let tiles = 1..start.tiles().len() as u64;
        if let Some(place) = self.slides.iter().position(|slide| !tiles.contains(&slide.tile)) {
            let fault = format!("there is no tile {}", self.slides[place].tile);
            return Err(Error::input(fault).at(Place::Move(place + 1)));
        }
        let mut attempt = Attempt { length: self.slides.len(), ..Attempt::of(Vec::new()) };
        let mut board = start.clone();
        for slide in &self.slides {
            match slide.blank_direction(&board) {
                Ok(direction) => {
                    board.slide(direction);
                    attempt.moves.push(direction);
                }
                Err(reason) => {
                    attempt.flaw = Some(Flaw { text: format!("tile {}", slide.tile), reason });
                    break;
                }
            }
        }
        Ok(attempt)
    }
}

impl Slide {
    fn blank_direction(&self, board: &Board) -> Result<Direction, String> {
        let mut neighbours = board.shape().neighbours(board.blank());
        let found = neighbours.find(|&(_, cell)| u64::from(board.tiles()[cell]) == self.tile);
        let (direction, _) = found.ok_or("it is not next to the blank")?;
        match self.direction {
            Some(said) if said != direction.opposite() => {
                Err(format!("it can only go {}", NAMES[direction.opposite() as usize]))
            }
            _ => Ok(direction),
        }
    }
}

impl MoveReader<Direction> for TileMoveReader<'_> {
    fn take(&mut self, line: &str) -> Result<(), Error> {
        let mut words = move_items(line).peekable();
        while let Some(&first) = words.peek() {
            let mut skip = |options: &[&str]| {
                words
                    .next_if(|word| options.iter().any(|option| option.eq_ignore_ascii_case(word)))
                    .is_some()
            };
            let has_verb = skip(&["move", "slide"]);
            if has_verb {
                skip(&["the"]);
            }
            let names_blank = skip(&["blank"]);
            let is_sentence = has_verb | skip(&["tile"]);
            let word = words.next().unwrap_or_default();
            let bare = word.strip_suffix('.').filter(|bare| !bare.is_empty()).unwrap_or(word);
            match whole_number(word) {
                _ if names_blank => {
                    let direction = named(bare).filter(|_| self.slides.is_empty());
                    let fault =
                        "the blank needs a direction, and cannot be mixed with tiles' numbers";
                    let direction = direction.ok_or_else(|| Error::input(fault))?;
                    // It is the blank's direction, whatever the letters are.
                    self.directions.push(self.puzzle.as_written(direction));
                }
                Some(tile) if self.directions.is_empty() => {
                    let direction =
                        words.peek().and_then(|word| named(word.strip_suffix('.').unwrap_or(word)));
                    words.next_if(|_| direction.is_some());
                    self.slides.push(Slide { tile, direction });
                }
                None if is_sentence => {
                    return Err(Error::input(format!("{} needs a tile's number", quoted(first))));
                }
                None if self.slides.is_empty() => self.read_directions(bare)?,
                _ => {
                    return Err(Error::input(format!(
                        "{} is not written like the moves before it; give only directions, or only tiles",
                        quoted(word)
                    )));
                }
            }
        }
        Ok(())
    }

    fn count(&self) -> usize {
        self.directions.len() + self.slides.len()
    }

    fn finish(self) -> Result<Attempt<Direction>, Error> {
        match self.start {
            _ if self.slides.is_empty() => {
                let moves = self.directions.iter().map(|&written| self.puzzle.as_written(written));
                Ok(Attempt::of(moves.collect()))
            }
            Some(start) => self.follow_slides(start),
            None => Err(Error::input("the numbers of tiles are moves only from a known board")),
        }
    }
}

/// The direction that is called `up` or `u`, and so on.
fn named(word: &str) -> Option<Direction> {
    let is_called =
        |name: &&str| name.eq_ignore_ascii_case(word) || name[..1].eq_ignore_ascii_case(word);
    NAMES.iter().position(is_called).map(|index| Direction::ALL[index])
}
