//! Someone's answer, in the forms that all puzzles share.
//!
//! `wrapping` finds the lines that hold it. They are a list of states, or else each puzzle's
//! [`MoveReader`] reads them as moves. Every word is understood or is an error.

mod denial;
mod heading;
mod markup;
mod states;
mod wrapping;

pub(crate) use denial::denies_solution;
pub(crate) use wrapping::{inside_fence, inside_wrapping};

use either::{Either, for_both};

use super::framing::{Framing, LinePerStart};
use super::text::{move_items, plain, quoted, unquoted, whole_number, without_marker};
use crate::{Error, Notation, Place, Puzzle};
use states::Reading;
use wrapping::Body;

/// An answer that was understood. Whether its moves are legal is for the rules to say.
pub(crate) struct Attempt<Move> {
    /// The moves up to the flaw, if there is one.
    pub(crate) moves: Vec<Move>,
    pub(crate) flaw: Option<Flaw>,
    /// The number of steps, those from the flaw on included.
    pub(crate) length: usize,
    /// What the user should know about how it was read.
    pub(crate) note: Option<String>,
    /// If it leaves a cube rotated, which no state shows, the rotation that undoes that.
    pub(crate) rotation_back: Option<String>,
}

/// A step that stands for no move where it is taken, such as a tile that is far from the blank.
pub(crate) struct Flaw {
    pub(crate) text: String,
    pub(crate) reason: String,
}

impl<Move> Attempt<Move> {
    pub(crate) fn of(moves: Vec<Move>) -> Self {
        Self { length: moves.len(), moves, flaw: None, note: None, rotation_back: None }
    }

    /// The state that it leads to. An illegal move or a flaw is an error.
    pub(crate) fn end<P: Puzzle<Move = Move>>(
        &self,
        puzzle: &P,
        start: &P::State,
    ) -> Result<P::State, Error> {
        let mut state = start.clone();
        for (step, number) in self.moves.iter().zip(1..) {
            puzzle.play(&mut state, step).map_err(|error| error.at(Place::Move(number)))?;
        }
        let Some(flaw) = &self.flaw else { return Ok(state) };
        Err(Error::illegal_move(flaw.reason.clone()).at(Place::Move(self.moves.len() + 1)))
    }
}

/// The first of several readings of one answer, each with the condition under which it holds.
///
/// If only a later one is a solution, the answer is refused with advice to `settle` that. To call it
/// wrong may be untrue, and so may to call it right, since a wrong answer may solve under other names.
pub(crate) fn first_reading<P: Puzzle>(
    puzzle: &P,
    start: Option<&P::State>,
    mut readings: impl ExactSizeIterator<Item = (String, Attempt<P::Move>)>,
    settle: &str,
) -> Result<Attempt<P::Move>, Error> {
    let (usual, first) = readings.next().ok_or_else(|| Error::input(settle))?;
    let solves = |attempt: &Attempt<P::Move>| {
        let end = start.and_then(|start| attempt.end(puzzle, start).ok());
        end.is_some_and(|end| puzzle.try_is_goal(&end).unwrap_or(false))
    };
    if readings.len() > 0
        && !solves(&first)
        && let Some((other, _)) = readings.find(|(_, attempt)| solves(attempt))
    {
        return Err(Error::input(format!(
            "the answer is a solution if {other}, but not if {usual}; {settle}"
        )));
    }
    Ok(first)
}

/// Reads one puzzle's moves, a line at a time.
pub(crate) trait MoveReader<Move> {
    /// Takes a line as it was written if that is exactly a list of moves, for names that may hold any
    /// character.
    fn take_verbatim(&mut self, _line: &str) -> bool {
        false
    }

    /// Takes a line in plain characters, with no step number and no quotes around its items.
    fn take(&mut self, line: &str) -> Result<(), Error>;

    /// How many moves it has taken.
    fn count(&self) -> usize;

    fn finish(self) -> Result<Attempt<Move>, Error>;
}

impl<Move, Left: MoveReader<Move>, Right: MoveReader<Move>> MoveReader<Move>
    for Either<Left, Right>
{
    fn take_verbatim(&mut self, line: &str) -> bool {
        for_both!(self, reader => reader.take_verbatim(line))
    }

    fn take(&mut self, line: &str) -> Result<(), Error> {
        for_both!(self, reader => reader.take(line))
    }

    fn count(&self) -> usize {
        for_both!(self, reader => reader.count())
    }

    fn finish(self) -> Result<Attempt<Move>, Error> {
        for_both!(self, reader => reader.finish())
    }
}

/// A notation that reads answers.
pub(crate) trait AnswerNotation: Notation {
    /// Whether a number alone on the first or the last line is the count that judges ask for.
    const HAS_COUNT_LINE: bool = false;
    /// Whether `solve` prints `-> STATE` after each move.
    const HAS_STATE_AFTER_MOVE: bool = false;
    /// Whether a number by itself is a move, which the number of a line could be taken for.
    const HAS_NUMBERS_AS_MOVES: bool = false;

    /// Whether some move is written with a mark that otherwise belongs to an answer's wrapping.
    fn has_move_with(&self, _mark: char) -> bool {
        false
    }

    /// Whether a part of an answer stands for states if it can be read as such.
    fn may_be_states(&self, _text: &str) -> bool {
        true
    }

    /// Whether a state in an answer names the one that its moves have reached.
    fn stands_for(&self, written: &Self::State, reached: &Self::State) -> bool {
        written == reached
    }

    /// How its states are laid out in lines.
    fn framing(&self) -> impl Framing {
        LinePerStart(self)
    }

    /// Some forms mean something only from a known start.
    fn move_reader<'a>(&'a self, start: Option<&'a Self::State>) -> impl MoveReader<Self::Move>;
}

/// Reads an answer in a form that needs no start.
pub(crate) fn read_moves<P: AnswerNotation>(puzzle: &P, text: &str) -> Result<Vec<P::Move>, Error> {
    let body = Body::of(text, &|mark| puzzle.has_move_with(mark))?;
    let attempt = of_length(read_list(puzzle, None, &body, 0)?, body.length)?;
    let Some(flaw) = attempt.flaw else { return Ok(attempt.moves) };
    Err(Error::input(flaw.reason).at(Place::Move(attempt.moves.len() + 1)))
}

/// Reads an answer for `start`, in any form.
pub(crate) fn read_answer<P: AnswerNotation>(
    puzzle: &P,
    start: &P::State,
    text: &str,
) -> Result<Attempt<P::Move>, Error> {
    let body = Body::of(text, &|mark| puzzle.has_move_with(mark))?;
    // A list of states that begins with the start can be nothing else. Any other may be moves.
    let attempt = match states::read(puzzle, start, &body) {
        Reading::FromStart(states) => states::connect(puzzle, start, &states),
        unsure => match (read_counted(puzzle, start, &body), unsure) {
            (Ok(attempt), _) if attempt.flaw.is_none() => Ok(attempt),
            (_, Reading::AfterStart(states)) => states::connect(puzzle, start, &states),
            (Err(_), Reading::Broken(error)) => Err(error),
            (attempt, _) => attempt,
        },
    };
    of_length(attempt?, body.length)
}

/// An answer that gives its length must have it.
fn of_length<Move>(attempt: Attempt<Move>, given: Option<u64>) -> Result<Attempt<Move>, Error> {
    match given {
        Some(given) if given != attempt.length as u64 => Err(Error::input(format!(
            "the answer gives {given} as its length, but lists {}",
            attempt.length
        ))),
        _ => Ok(attempt),
    }
}

/// Reads moves that may stand below their number, where a number may also be a move.
fn read_counted<P: AnswerNotation>(
    puzzle: &P,
    start: &P::State,
    body: &Body<'_>,
) -> Result<Attempt<P::Move>, Error> {
    let whole = read_list(puzzle, Some(start), body, 0);
    let mut lines = body.filled_lines();
    let count = lines.next().and_then(|line| whole_number(&plain(line)));
    let (Some(count), Some(next), false) = (count, lines.next(), P::HAS_COUNT_LINE) else {
        return whole;
    };
    let counted = read_list(puzzle, Some(start), body, 1).and_then(|it| of_length(it, Some(count)));
    let (whole, counted) = match (whole, counted) {
        (Ok(whole), Ok(counted)) => (whole, counted),
        (Ok(whole), Err(_)) => return Ok(whole),
        (Err(_), counted) => return counted,
    };
    let mut readings =
        [(format!("{count} is a move"), whole), (format!("{count} is its length"), counted)];
    // A list has a line for each move, or else its first line has several.
    if move_items(without_marker(next)).nth(1).is_some() {
        readings.reverse();
    }
    let settle = "write only the moves, on one line";
    first_reading(puzzle, Some(start), readings.into_iter(), settle)
}

/// Reads the lines as moves, less the first `skipped` of them.
fn read_list<P: AnswerNotation>(
    puzzle: &P,
    start: Option<&P::State>,
    body: &Body<'_>,
    skipped: usize,
) -> Result<Attempt<P::Move>, Error> {
    let mut reader = puzzle.move_reader(start);
    let mut counts = Vec::new();
    // The states that the answer says are reached, each after so many moves.
    let mut claims = Vec::new();
    let mut lines = body.filled_lines().skip(skipped).enumerate().peekable();
    while let Some((index, line)) = lines.next() {
        if P::HAS_COUNT_LINE
            && (index == 0 || lines.peek().is_none())
            && let Some(count) = whole_number(&plain(line))
        {
            counts.push(count);
            continue;
        }
        let at_move = |error: Error, count: usize| error.at(Place::Move(count + 1));
        let (moves, claim) =
            split_claim(puzzle, line, body).map_err(|error| at_move(error, reader.count()))?;
        if !reader.take_verbatim(moves) {
            let moves = plain(moves);
            let is_only_line = index == 0 && lines.peek().is_none();
            let numbers = [index, index + 1, reader.count() + 1];
            let taken = if P::HAS_NUMBERS_AS_MOVES && may_be_move(&moves, numbers, is_only_line) {
                Err(Error::input(
                    "the first number may be a move or the line's number; put only spaces or commas between moves",
                ))
            } else {
                reader.take(&unquoted(without_marker(&moves)))
            };
            taken.map_err(|error| at_move(error, reader.count()))?;
        }
        claims.extend(claim.map(|state| (reader.count(), state)));
    }
    let mut attempt = counts.into_iter().map(Some).try_fold(reader.finish()?, of_length)?;
    if attempt.length == 0 && body.lines().any(|line| plain(line).contains("->")) {
        return Err(Error::input("an arrow only joins moves, and is none itself"));
    }
    if let Some(start) = start {
        verify_claims(puzzle, start, &claims, &mut attempt)?;
    }
    Ok(attempt)
}

/// Whether what seems to number a line of numbers may be one of them, as in `5. 8.`: it is none of the
/// `numbers` that this line could have, or the next is written just like it.
fn may_be_move(line: &str, numbers: [usize; 3], is_only_line: bool) -> bool {
    let rest = without_marker(line);
    let marker = line[..line.len() - rest.len()].trim();
    let digits = marker.trim_end_matches(['.', ')', ':']);
    let mut words = rest.split_whitespace();
    let (Ok(number), Some(next)) = (digits.parse::<usize>(), words.next()) else { return false };
    let is_alike = next.ends_with(&marker[digits.len()..]);
    next.starts_with(|mark: char| mark.is_ascii_digit())
        && (!numbers.contains(&number) || (is_alike && (is_only_line || words.next().is_some())))
}

/// Cuts `MOVE -> STATE` into the two.
fn split_claim<'a, P: AnswerNotation>(
    puzzle: &P,
    line: &'a str,
    body: &Body<'_>,
) -> Result<(&'a str, Option<P::State>), Error> {
    if !P::HAS_STATE_AFTER_MOVE {
        return Ok((line, None));
    }
    let cuts = [" -> ", " → "]
        .into_iter()
        .flat_map(|arrow| [line.split_once(arrow), line.rsplit_once(arrow)]);
    for (moves, rest) in cuts.flatten().filter(|(_, rest)| puzzle.may_be_states(rest)) {
        let Ok(state) = puzzle.read_state(rest) else { continue };
        if !body.has_headline() && puzzle.move_reader(None).take_verbatim(rest) {
            let rest = quoted(rest);
            return Err(Error::input(format!(
                "{rest} may be a state or a move; leave out the arrow"
            )));
        }
        return Ok((moves, Some(state)));
    }
    Ok((line, None))
}

/// A move that is said to lead where it does not is a flaw.
fn verify_claims<P: AnswerNotation>(
    puzzle: &P,
    start: &P::State,
    claims: &[(usize, P::State)],
    attempt: &mut Attempt<P::Move>,
) -> Result<(), Error> {
    let mut state = start.clone();
    let mut played = 0;
    for (count, claim) in claims {
        // The verdict will name an illegal move.
        let Some(moves) = attempt.moves.get(played..*count) else { break };
        if moves.iter().try_for_each(|step| puzzle.play(&mut state, step)).is_err() {
            break;
        }
        played = *count;
        if !puzzle.stands_for(claim, &state) {
            let reached = puzzle.state_text(&state);
            let claim = puzzle.state_text(claim);
            attempt.moves.truncate(played);
            let Some(step) = attempt.moves.pop() else {
                return Err(Error::input(format!("the start is {reached}, not {claim}")));
            };
            let reason = format!("it leads to {reached}, not to {claim}");
            attempt.flaw = Some(Flaw { text: puzzle.move_text(&step), reason });
            break;
        }
    }
    Ok(())
}
