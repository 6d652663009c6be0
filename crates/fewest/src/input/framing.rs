//! What the readers of files ask of a puzzle, to find where each of its starts begins and ends.

use super::text::{is_title, whole_number};
use crate::{Error, Notation};

/// What a line of plain text is like. It may still have slips in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Line {
    /// A start by itself.
    Whole,
    /// It may be one of several rows of a start.
    Row,
    /// The size of the start below it, or the number of starts in the file.
    Number,
    /// Words that can be no start, even with a slip.
    Prose,
    /// It only draws, as the rule between two rows of a table does.
    Rule,
    /// The first line of a start that runs to the line `end`.
    Opening { end: &'static str },
}

/// Where a line stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Context {
    /// At the top of a paragraph, where it may wait for the lines below.
    Top,
    /// The same on a pipe, where a line that is a good start must not wait.
    TopOfPipe,
    /// Right below a start of one line.
    List,
    /// Right below a row.
    Block,
}

/// The defaults suit a puzzle that has a start on each line.
pub(crate) trait Framing: Sync {
    /// Whether the text is a good start. A reader asks this to tell an id, a title or a list from a
    /// start, and never to choose another format for a record that fails.
    fn is_start(&self, text: &str) -> bool;

    fn line(&self, text: &str, context: Context) -> Line {
        line_of_list(self, text, context)
    }

    /// How many of these rows make the first start, or none if that depends on rows yet to come.
    fn rows_in_start(&self, rows: &[String], is_ended: bool) -> Result<Option<usize>, Error> {
        Ok(is_ended.then_some(rows.len()))
    }

    /// Whether a [`Line::Number`] is the size of the start that begins with `next`.
    fn is_size(&self, _number: &str, _next: &str) -> bool {
        false
    }

    /// The id that a start holds in the puzzle's own way, and the text of the start.
    fn split_id<'a>(&self, _text: &'a str, _others_have_ids: bool) -> Option<(&'a str, &'a str)> {
        None
    }

    /// Whether the character is a cell, and so cannot mark a comment or a label.
    fn is_symbol(&self, _mark: char) -> bool {
        false
    }

    /// Whether its files are packs, in which levels have titles and remarks.
    fn has_levels(&self) -> bool {
        false
    }

    /// Whether its starts are boards of sliding tiles.
    fn has_tiles(&self) -> bool {
        false
    }

    /// Whether a list of moves is a start too.
    fn reads_scrambles(&self) -> bool {
        false
    }

    /// Whether columns that are joined by mistake would give an error, and not another start.
    fn has_fixed_length(&self) -> bool {
        true
    }

    /// The index of the part of a state that has this name: a jug, a peg, a cell or a variable.
    fn part(&self, name: &str) -> Option<usize> {
        lettered_part(name, 2)
    }

    /// Whether a state is made of variables, and each has one of these names.
    fn names_every_variable(&self, _names: &[String]) -> bool {
        false
    }

    /// Whether a field is named like a part of a state, though [`part`](Self::part) cannot place it.
    fn is_like_part(&self, _name: &str) -> bool {
        false
    }

    fn is_parameter(&self, _name: &str) -> bool {
        false
    }
}

/// The index of `A`, `jug B` and so on, or of `left`, `middle` and `right`, which is the `last`.
pub(crate) fn lettered_part(name: &str, last: usize) -> Option<usize> {
    let name = name.to_lowercase().replace([' ', '_', '-'], "");
    match &*["jug", "pot", "peg", "rod"].iter().fold(name, |name, it| name.replace(it, "")) {
        "left" => Some(0),
        "middle" => Some(1),
        "right" => Some(last),
        name => Some(name.parse::<char>().ok()?.to_digit(36)?.checked_sub(10)? as usize),
    }
}

/// What a line is like where no start has more than one.
pub(crate) fn line_of_list(puzzle: &(impl Framing + ?Sized), text: &str, context: Context) -> Line {
    let is_number = context != Context::List && whole_number(text.trim()).is_some();
    match is_number || is_title(text) {
        true if puzzle.is_start(text) => Line::Whole,
        true if is_number => Line::Number,
        true => Line::Prose,
        false => Line::Whole,
    }
}

/// The framing of a puzzle that has a start on each line.
pub(crate) struct LinePerStart<'a, P>(pub(crate) &'a P);

impl<P: Notation> Framing for LinePerStart<'_, P> {
    fn is_start(&self, text: &str) -> bool {
        self.0.read_state(text).is_ok()
    }
}
