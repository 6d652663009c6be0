//! Lines of text to a puzzle's starts.

use std::io::Read;

use super::text::{plain, without_comment};
use super::{Entry, read_lines};
use crate::{Error, Notation};

/// Far more than the longest state, which is 49 kB for 10,000 discs.
const LONGEST_LINE: usize = 1_000_000;

/// How the lines of an input come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Arrival {
    /// From a file: a reader may look at the next line before it decides.
    Stored,
    /// From a pipe: the writer may be waiting for an answer to the line that it just sent.
    Live,
}

/// Finds the starts in a sequence of lines. One start may span several.
pub trait StartReader<State> {
    /// Takes the next line, and appends the starts that it completes.
    fn line(&mut self, number: u64, text: &str, starts: &mut Vec<Entry<State>>);

    /// Appends whatever was still waiting for more lines.
    fn finish(&mut self, starts: &mut Vec<Entry<State>>);
}

/// The starts in `source`, in blocks as by [`read_lines`]. Lines may be up to 1 MB long.
/// A bad start is an error entry and the rest go on. An input with no start is one error entry.
pub fn read_starts<'a, P: Notation>(
    puzzle: &'a P,
    source: impl Read + Send + 'a,
    arrival: Arrival,
) -> impl Iterator<Item = Vec<Entry<P::State>>> + Send + 'a {
    let mut reader = puzzle.start_reader(arrival);
    let mut is_empty = true;
    read_lines(source, LONGEST_LINE).map(Some).chain([None]).map(move |block| {
        let (is_last, mut starts) = (block.is_none(), Vec::new());
        for Entry { line, value, .. } in block.into_iter().flatten() {
            match value {
                Ok(text) => reader.line(line, &text, &mut starts),
                Err(error) => {
                    reader.finish(&mut starts);
                    starts.push(Entry { line, id: None, note: None, value: Err(error) });
                }
            }
        }
        if is_last {
            reader.finish(&mut starts);
        }
        is_empty &= starts.is_empty();
        if is_last && is_empty {
            starts.push(Entry::new(1, Err(Error::input("the input is empty: it holds no start"))));
        }
        starts
    })
}

/// Reads one start from each line, perhaps after `id:`. Skips blank lines, comments, and titles
/// above the first start.
pub(crate) struct LinePerStart<'a, P> {
    puzzle: &'a P,
    is_title: fn(&P, &str) -> bool,
    has_begun: bool,
}

impl<'a, P> LinePerStart<'a, P> {
    pub(crate) fn new(puzzle: &'a P, is_title: fn(&P, &str) -> bool) -> Self {
        Self { puzzle, is_title, has_begun: false }
    }
}

impl<P: Notation> StartReader<P::State> for LinePerStart<'_, P> {
    fn line(&mut self, number: u64, text: &str, starts: &mut Vec<Entry<P::State>>) {
        let text = plain(text);
        let text = without_comment(&text);
        if text.chars().all(|mark| mark.is_whitespace() || matches!(mark, ',' | ';' | '"')) {
            return;
        }
        let (id, value) = match (self.puzzle.read_state(text), text.split_once(':')) {
            (Ok(state), _) => (None, Ok(state)),
            (Err(_), _) if !self.has_begun && (self.is_title)(self.puzzle, text) => return,
            (Err(_), Some((id, state))) => {
                (Some(id.trim().to_owned()), self.puzzle.read_state(state))
            }
            (Err(error), None) => (None, Err(error)),
        };
        self.has_begun = true;
        starts.push(Entry { id, ..Entry::new(number, value) });
    }

    fn finish(&mut self, _starts: &mut Vec<Entry<P::State>>) {}
}
