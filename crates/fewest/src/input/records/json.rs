//! JSON records: one a line, in a list, or laid out over many lines.
//!
//! Serde reads each record. This file only finds where each begins and ends, because a list must
//! not be held whole, and a broken record must not take the next ones with it.

use serde_json::value::RawValue;

use super::json_values::{Fields, MOST_FIELDS, is_null, text_of};
use super::names::{Field, Ignored, Role};
use super::{Found, LARGEST_START, Record, RecordReader, Vocabulary, too_large};
use crate::Error;
use crate::input::Arrival;
use crate::input::framing::{Context, Line};
use crate::input::text::{is_fence, quoted};

const DEEPEST: usize = 32;
const EXAMPLE: &str = r#"{"start": "...", "moves": [...]}"#;

/// Whether a text begins as an object does, and not as a list in braces. None if it is too short to tell.
pub(crate) fn begins_object(text: &str) -> Option<bool> {
    let text = text.trim_start();
    let Some(rest) = text.strip_prefix('{') else { return (!text.is_empty()).then_some(false) };
    let rest = rest.trim_start();
    let key = rest.split([':', '\n']).next().filter(|_| !rest.is_empty())?;
    let is_quoted = key.strip_prefix('"').and_then(|key| key.split_once('"'));
    let has_colon = rest[key.len()..].starts_with(':');
    // A key in the wrong quotes, or one that breaks off, is to be refused as the JSON that it was meant as.
    let is_word = !key.contains(',') && key.chars().filter(|mark| mark.is_alphabetic()).count() > 1;
    Some(
        rest.starts_with('}')
            || is_word
            || (has_colon && is_quoted.is_some_and(|(_, after)| after.trim().is_empty())),
    )
}

/// Reads a text that is one object.
pub(crate) fn read_object(text: &str, vocabulary: Vocabulary<'_>) -> Result<Record, Error> {
    let (mut reader, mut found) = (JsonReader::new(vocabulary, Arrival::Stored), Found::default());
    text.lines().zip(1..).for_each(|(line, number)| reader.line(number, line, &mut found));
    reader.finish(&mut found);
    let mut records = found.entries.into_iter().map(|entry| entry.record);
    match (records.next().transpose()?, records.next()) {
        (Some(record), None) => Ok(record),
        _ => Err(Error::input("expected one JSON object, and nothing after it")),
    }
}

pub(super) struct JsonReader<'a> {
    vocabulary: Vocabulary<'a>,
    arrival: Arrival,
    open: Option<Open>,
    list: List,
    /// Whether the last text was a piece of a line.
    is_in_line: bool,
    /// The names of the last object and their meaning, which the next is likely to share.
    names: Vec<String>,
    fields: Vec<Field>,
    ignored: Ignored,
}

/// Where the reader stands with respect to the outermost list.
enum List {
    Outside,
    /// It may yet be one start, such as the rows of a board, so its items are held with their lines.
    Undecided {
        line: u64,
        items: Vec<(u64, String)>,
        bytes: usize,
    },
    OfRecords {
        line: u64,
    },
}

/// An object, or another item of a list, whose end has not come yet.
struct Open {
    is_object: bool,
    line: u64,
    column: usize,
    /// Whether its brace ends its first line.
    is_pretty: bool,
    text: String,
    fault: Option<Error>,
    depth: usize,
    quoting: Quoting,
    /// The last character outside strings, other than white space.
    last: u8,
}

#[derive(Clone, Copy, PartialEq)]
enum Quoting {
    Outside,
    InString,
    AfterBackslash,
}

impl RecordReader for JsonReader<'_> {
    fn line(&mut self, number: u64, text: &str, found: &mut Found) {
        self.piece(number, text, found);
        self.is_in_line = false;
        let Some(open) = &mut self.open else { return };
        let is_in_string =
            std::mem::replace(&mut open.quoting, Quoting::Outside) != Quoting::Outside;
        // A program at the other end of a pipe may be waiting to hear about this line.
        let seems_whole = self.arrival == Arrival::Live && !b",:[{".contains(&open.last);
        let is_cut = open.line == number && !open.is_pretty && (is_in_string || seems_whole);
        if is_cut || open.depth == 0 {
            self.end_item(found);
        } else {
            open.keep("\n", self.vocabulary.largest);
        }
    }

    fn piece(&mut self, number: u64, text: &str, found: &mut Found) {
        let is_new_line = !std::mem::replace(&mut self.is_in_line, true);
        if is_new_line && self.open.as_ref().is_some_and(|open| open.is_cut_off_by(text)) {
            self.end_item(found);
        }
        let earlier = found.entries.len();
        let mut rest = text;
        loop {
            if let Some(open) = &mut self.open {
                let Some(after) = open.take(rest, self.vocabulary.largest) else { return };
                self.end_item(found);
                rest = after;
            }
            rest = rest.trim_start_matches(|mark: char| mark.is_whitespace() || mark == ',');
            match (rest.bytes().next(), &self.list) {
                (None | Some(b'#'), _) => return,
                (Some(b'`'), _) if is_fence(rest) => return,
                (Some(b']'), _) => self.end_list(found),
                (Some(b'['), List::Outside) => {
                    self.list = List::Undecided { line: number, items: Vec::new(), bytes: 0 };
                }
                (Some(b'{' | b'"'), _) | (_, List::Undecided { .. } | List::OfRecords { .. }) => {
                    self.open = Some(Open::new(number, text.len() - rest.len(), rest));
                    continue;
                }
                // Text after a record spoils that record, so that a line still has one result.
                _ => {
                    let spoiled = found.entries.len() > earlier;
                    let id = found.entries.pop_if(|_| spoiled).and_then(|entry| entry.id);
                    return found.record(number, id, Err(not_a_record(rest)));
                }
            }
            rest = &rest[1..];
        }
    }

    fn finish(&mut self, found: &mut Found) {
        self.end_item(found);
        if let List::Undecided { line, .. } | List::OfRecords { line } =
            std::mem::replace(&mut self.list, List::Outside)
        {
            found.error(line, Error::input("this list has no `]`"));
        }
    }
}

fn not_a_record(text: &str) -> Error {
    Error::input(format!("expected JSON such as {EXAMPLE}, but found {}", quoted(text)))
}

/// The start that a string or a list is.
fn start_of(item: &str) -> Result<String, Error> {
    let value = serde_json::from_str(item).and_then(|value| text_of(value, false));
    match value {
        Ok(text) if item.starts_with(['"', '[']) && !text.trim().is_empty() => Ok(text),
        // A list in another language.
        Err(_) if item.starts_with(['[', '(', '{']) => Ok(item.replace('\n', " ")),
        _ => Err(not_a_record(item)),
    }
}

impl<'a> JsonReader<'a> {
    pub(super) fn new(vocabulary: Vocabulary<'a>, arrival: Arrival) -> Self {
        let (open, is_in_line, names, fields, ignored) = Default::default();
        Self { vocabulary, arrival, open, list: List::Outside, is_in_line, names, fields, ignored }
    }

    fn end_item(&mut self, found: &mut Found) {
        let Some(open) = self.open.take() else { return };
        let text = open.text.trim_end();
        let is_object =
            open.fault.is_some() || open.is_object && begins_object(text) != Some(false);
        if let List::Undecided { items, bytes, .. } = &mut self.list {
            *bytes += text.len() + size_of::<u64>();
            let puzzle = self.vocabulary.puzzle;
            // One cell or one move may be a start too, but a list of those is one start.
            let is_start = |start: String| {
                (start.len() > 5 || start.trim().contains([' ', ',', '/']))
                    && puzzle.line(&start, Context::TopOfPipe) == Line::Whole
                    && puzzle.is_start(&start)
            };
            let is_record =
                is_object || text.starts_with('"') && start_of(text).is_ok_and(is_start);
            if !is_record && *bytes <= LARGEST_START {
                return items.push((open.line, text.to_owned()));
            }
            self.release_items(found);
        }
        let (id, record) = match is_object {
            true => self.object(&open, found).unwrap_or_else(|error| (None, Err(error))),
            false => (None, start_of(text).map(Record::of_start)),
        };
        found.record(open.line, id, record);
    }

    /// Takes the list for one of records.
    fn release_items(&mut self, found: &mut Found) {
        let List::Undecided { line, items, .. } = &self.list else { return };
        for (line, item) in items {
            found.record(*line, None, start_of(item).map(Record::of_start));
        }
        self.list = List::OfRecords { line: *line };
    }

    /// A list that is still undecided is one start, unless it is none and some of its items are.
    fn end_list(&mut self, found: &mut Found) {
        if let List::Undecided { line, items, .. } = &self.list {
            let puzzle = self.vocabulary.puzzle;
            let texts = Vec::from_iter(items.iter().map(|(_, item)| item.as_str()));
            let whole = format!("[{}]", texts.join(",").replace('\n', " "));
            let starts = Vec::from_iter(texts.iter().filter_map(|item| start_of(item).ok()));
            let are_rows = !starts.is_empty() && texts.iter().all(|item| item.starts_with('"'));
            let doubt = are_rows.then(|| puzzle.rows_in_start(&starts, true).err()).flatten();
            let is_one = puzzle.is_start(&whole) || !starts.iter().any(|it| puzzle.is_start(it));
            match doubt {
                Some(error) => found.error(*line, error),
                None if is_one && !items.is_empty() => {
                    found.record(*line, None, start_of(&whole).map(Record::of_start))
                }
                None => self.release_items(found),
            }
        }
        self.list = List::Outside;
    }

    /// The id and the record of an object.
    fn object(
        &mut self,
        open: &Open,
        found: &mut Found,
    ) -> Result<(Option<String>, Result<Record, Error>), Error> {
        let (names, values): (Vec<_>, Vec<_>) = open.fields()?.0.into_iter().unzip();
        if names != self.names {
            self.fields = self.vocabulary.fields(&names);
            self.names = names;
            name_lone_start(&mut self.fields);
        }
        // Pegs may be written as an object.
        if self.fields.iter().all(|field| field.role == Role::Unknown)
            && self.vocabulary.puzzle.is_start(&open.text)
        {
            return Ok((None, Ok(Record::of_start(open.text.clone()))));
        }
        if self.fields.iter().all(|field| field.role == Role::Unused)
            && self.names.iter().any(|name| name == "lower_bound")
        {
            return Ok((None, Err(super::result_without_start())));
        }
        found.notes.extend(self.ignored.note(self.fields.iter()));
        let has_start = self.fields.iter().any(|field| field.role == Role::Start);
        let (mut texts, mut has_after) = (Vec::new(), false);
        for (field, value) in self.fields.iter().zip(values) {
            has_after |= field.role == Role::AFTER && !is_null(value);
            match field.role {
                Role::Unused | Role::UnusedMoves => {}
                Role::Unknown if has_start => {}
                // A null answer is none, where an empty one is an answer of no moves.
                Role::Moves if is_null(value) => {}
                _ => texts.push((
                    field,
                    text_of(value, matches!(field.role, Role::Moves | Role::AFTER)).map_err(
                        |_| {
                            Error::input(format!(
                                "{} has a broken escape, or too large a number",
                                quoted(&field.name)
                            ))
                        },
                    )?,
                )),
            }
        }
        let (id, mut record) = Record::of(texts);
        // Unlike an empty cell of a table, an empty list says that no move was played.
        if has_after && let Ok(record) = &mut record {
            record.after.get_or_insert_default();
        }
        Ok((id, record))
    }
}

/// In `{"id": 1, "tiles": ...}`, nothing else can be the start, whatever it is called.
fn name_lone_start(fields: &mut [Field]) {
    let is_idle =
        |role: &Role| matches!(role, Role::Id | Role::Name | Role::Unused | Role::UnusedMoves);
    let mut others = fields.iter_mut().map(|field| &mut field.role).filter(|role| !is_idle(role));
    if let (Some(role @ Role::Unknown), None) = (others.next(), others.next()) {
        *role = Role::Start;
    }
}

impl Open {
    fn new(line: u64, column: usize, text: &str) -> Self {
        Self {
            is_object: text.starts_with('{'),
            line,
            column,
            is_pretty: text.trim_end() == "{",
            text: String::new(),
            fault: None,
            depth: 0,
            quoting: Quoting::Outside,
            last: b'{',
        }
    }

    /// Whether a line begins the next object, though this one has not ended.
    fn is_cut_off_by(&self, line: &str) -> bool {
        let text = line.trim_start();
        let may_be_value = self.is_pretty && b":[,".contains(&self.last);
        text.starts_with('{') && line.len() - text.len() <= self.column && !may_be_value
    }

    /// Takes text up to the object's end. Returns the rest if that end has come.
    fn take<'a>(&mut self, text: &'a str, largest: usize) -> Option<&'a str> {
        let last = text.bytes().position(|byte| self.is_ended_by(byte));
        let end = last.map(|last| last + usize::from(self.is_object));
        self.keep(&text[..end.unwrap_or(text.len())], largest);
        end.map(|end| &text[end..])
    }

    fn is_ended_by(&mut self, byte: u8) -> bool {
        match (self.quoting, byte) {
            (Quoting::Outside, b',' | b']' | b'{') if !self.is_object && self.depth == 0 => {
                return true;
            }
            (Quoting::AfterBackslash, _) => self.quoting = Quoting::InString,
            (Quoting::InString, b'\\') => self.quoting = Quoting::AfterBackslash,
            (Quoting::InString, b'"') => self.quoting = Quoting::Outside,
            (Quoting::InString, _) | (Quoting::Outside, b' ' | b'\t') => {}
            (Quoting::Outside, _) => {
                self.last = byte;
                match byte {
                    b'"' => self.quoting = Quoting::InString,
                    b'{' | b'[' => self.descend(),
                    b'}' | b']' => self.depth = self.depth.saturating_sub(1),
                    _ => {}
                }
            }
        }
        self.is_object && self.depth == 0
    }

    fn descend(&mut self) {
        self.depth += 1;
        if self.depth > DEEPEST && self.fault.is_none() {
            let fault = format!("the JSON is nested more than {DEEPEST} deep");
            self.fault = Some(Error::input(fault));
        }
    }

    fn keep(&mut self, text: &str, largest: usize) {
        if self.fault.is_some() {
            return;
        }
        self.text.push_str(text);
        if self.text.len() > largest {
            self.fault = Some(too_large(largest));
        }
    }

    fn fields(&self) -> Result<Fields<String, &RawValue>, Error> {
        if let Some(fault) = &self.fault {
            return Err(fault.clone());
        }

        serde_json::from_str(self.text.trim_end()).map_err(|error| {
            if error.is_data() {
                return Error::input(format!("the record has over {MOST_FIELDS} fields"));
            }
            let place = match error.line() {
                ..=1 => format!("column {}", self.column + error.column()),
                line => format!("line {}, column {}", self.line + line as u64 - 1, error.column()),
            };
            Error::input(format!("expected JSON such as {EXAMPLE}, but it breaks off at {place}"))
        })
    }
}
