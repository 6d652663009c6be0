//! A file is a list of records, and each record is a few named fields of text.
//!
//! `detect` chooses the format once. That format's [`RecordReader`] only finds where records begin
//! and end, and each is parsed later, by itself. Every record that is not blank becomes exactly one
//! entry, and a line that is skipped is named in a note.

mod collector;
mod detect;
mod gather;
mod header;
mod json;
mod json_values;
mod labels;
mod names;
mod pairs;

mod record;
mod rows;
mod table;
mod text;

pub(crate) use collector::{Collector, Label};
pub(crate) use header::Header;
pub(crate) use json::{begins_object, read_object};
pub(crate) use json_values::Fields;
pub(crate) use names::Vocabulary;
pub(crate) use record::Record;

use std::io::Read;

use super::lines::{Block, Lines};
use super::text::quoted;
use super::{Format, InputOptions};
use crate::runtime::size_text;
use crate::{Error, Place};
use detect::Detector;
use pairs::Pairs;

/// Far more than the longest state, which is 49 kB for 10,000 discs.
pub(crate) const LARGEST_START: usize = 1_000_000;

/// One record of a file, or the reason why it could not be read.
pub(crate) struct Entry {
    /// The line where it begins, counted from 1.
    pub(crate) line: u64,
    pub(crate) id: Option<String>,
    pub(crate) record: Result<Record, Error>,
}

/// What some lines gave.
#[derive(Default)]
pub(crate) struct Found {
    pub(crate) entries: Vec<Entry>,
    /// What the user should know about the file, such as a skipped line.
    pub(crate) notes: Vec<String>,
}

impl Found {
    pub(crate) fn record(&mut self, line: u64, id: Option<String>, record: Result<Record, Error>) {
        let record = record.map_err(|error| error.at(Place::Line(line)));
        self.entries.push(Entry { line, id, record });
    }

    pub(crate) fn error(&mut self, line: u64, error: Error) {
        self.record(line, None, Err(error));
    }

    fn skip(&mut self, line: u64, text: &str) {
        self.notes.push(format!("line {line} is skipped as a title: {}", quoted(text.trim())));
    }
}

/// Finds the records in a sequence of lines, and gives each as soon as no later line can change it.
pub(crate) trait RecordReader: Send {
    fn line(&mut self, number: u64, text: &str, found: &mut Found);

    /// Takes a piece of a line that goes on. Only a line that begins a JSON list comes in pieces.
    fn piece(&mut self, number: u64, text: &str, found: &mut Found) {
        self.line(number, text, found);
    }

    /// Gives whatever was waiting for more lines. More may follow after a line that was unreadable.
    fn finish(&mut self, found: &mut Found);
}

/// Opens the reader of a community's own collections.
pub(crate) type OpenReader =
    for<'a> fn(&'a InputOptions, Vocabulary<'a>) -> Box<dyn RecordReader + 'a>;

/// The error of a result of our own that is about no start, such as the stop of `generate`.
pub(crate) fn result_without_start() -> Error {
    Error::input("the record is a result that has no `start`")
}

pub(crate) fn too_large(largest: usize) -> Error {
    Error::input(format!("the record is over the limit of {}", size_text(largest as f64)))
}

/// The records of `source`, in blocks that keep up with a pipe. An input with no record gives one
/// error entry.
pub(crate) fn read_records<'a>(
    source: impl Read + Send + 'a,
    options: &'a InputOptions,
    vocabulary: Vocabulary<'a>,
) -> impl Iterator<Item = Found> + Send + 'a {
    let may_be_json = matches!(options.format, None | Some(Format::Json));
    let blocks = Lines::new(source, vocabulary.largest).cutting_lists(may_be_json);
    let mut reader = Detector::new(options, vocabulary);
    let mut pairs = options.pairs.then(Pairs::default);
    let mut is_empty = true;
    blocks.map(Some).chain([None]).map(move |block| {
        let (mut found, is_last) = (Found::default(), block.is_none());
        match block {
            Some(block) => feed(block, &mut reader, &mut found),
            None => reader.finish(&mut found),
        }
        is_empty &= found.entries.is_empty();
        if is_empty && is_last {
            found.error(
                1,
                Error::input("the input holds no start: it is empty, or each line was skipped"),
            );
        } else if let Some(pairs) = &mut pairs {
            pairs.join(&mut found, is_last);
        }
        found
    })
}

fn feed(block: Block, reader: &mut impl RecordReader, found: &mut Found) {
    found.notes.extend(block.note);
    found.entries.reserve(block.lines.len());
    for line in block.lines {
        match line.span {
            Ok(span) if line.goes_on => reader.piece(line.number, &block.text[span], found),
            Ok(span) => reader.line(line.number, &block.text[span], found),
            Err(error) => {
                reader.finish(found);
                found.error(line.number, error);
            }
        }
    }
}
