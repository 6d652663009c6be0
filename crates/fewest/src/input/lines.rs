//! Bytes to lines of text.

use std::io::{self, Read};
use std::ops::Range;

use encoding_rs::{Decoder, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::Entry;
use crate::Error;
use crate::runtime::size_text;

const BYTES_PER_READ: usize = 1 << 16;
/// A line costs a batch some hundred bytes however short it is, so blocks are cut by lines too.
const MOST_LINES_PER_BLOCK: usize = 1024;
const PIECE_BYTES: usize = 1 << 14;
/// Reading goes on after an overlong line, unless that line seems to have no end.
const MOST_SKIPPED_BYTES: usize = 200_000_000;

/// The lines of `source`, in blocks: each block holds lines that one read completed, so a
/// caller that answers each block before asking for the next keeps up with a pipe.
///
/// UTF-8, UTF-16 and Windows-1252 are told apart, and lines may end in LF, CRLF or CR. A line of
/// more than `longest` bytes is an error entry. Binary data is one too, and ends the reading.
/// Other control characters than tab become visible stand-ins, so that printing the text is safe.
pub fn read_lines(source: impl Read, longest: usize) -> impl Iterator<Item = Vec<Entry<String>>> {
    Lines::new(source, longest).map(|Block { text, lines }| {
        let entry =
            |line: Line| Entry::new(line.number, line.span.map(|span| text[span].to_owned()));
        lines.into_iter().map(entry).collect()
    })
}

/// All of `source` as text with LF line endings, decoded as by [`read_lines`].
/// Fails beyond `largest` bytes.
pub fn read_text(source: impl Read, largest: usize) -> Result<String, Error> {
    let mut text = String::new();
    for entry in read_lines(source, largest).flatten() {
        text += &entry.value?;
        text.push('\n');
        if text.len() > largest {
            return Err(Error::input(format!(
                "the file is over the limit of {}",
                size_text(largest as f64)
            )));
        }
    }
    Ok(text)
}

enum Encoding {
    /// Too few bytes have come to tell.
    Unknown(Vec<u8>),
    Bytes,
    Wide(Decoder),
}

impl Encoding {
    /// Converts UTF-16 to UTF-8, and passes anything else through.
    fn convert(&mut self, mut bytes: Vec<u8>, is_last: bool) -> Vec<u8> {
        if let Self::Unknown(held) = self {
            bytes.splice(..0, held.drain(..));
            *self = match bytes[..] {
                [only] if only != b'\n' && !is_last => Self::Unknown(std::mem::take(&mut bytes)),
                [0xff, 0xfe, ..] | [b'\t'..=b'~', 0, ..] => Self::Wide(UTF_16LE.new_decoder()),
                [0xfe, 0xff, ..] | [0, b'\t'..=b'~', ..] => Self::Wide(UTF_16BE.new_decoder()),
                _ => Self::Bytes,
            };
        }
        let Self::Wide(decoder) = self else { return bytes };
        let mut text = String::with_capacity(2 * bytes.len() + 16);
        let _ = decoder.decode_to_string(&bytes, &mut text, is_last);
        text.into_bytes()
    }
}

/// Some lines in one buffer, since a string for each would slow down a batch of easy starts.
#[derive(Default)]
pub(super) struct Block {
    pub(super) text: String,
    pub(super) lines: Vec<Line>,
}

impl Block {
    fn add(&mut self, number: u64, bytes: &[u8], goes_on: bool) {
        let begin = self.text.len();
        push_decoded(&mut self.text, bytes);
        self.lines.push(Line { number, span: Ok(begin..self.text.len()), goes_on });
    }

    fn add_error(&mut self, number: u64, error: Error) {
        self.lines.push(Line { number, span: Err(error), goes_on: false });
    }
}

pub(super) struct Line {
    pub(super) number: u64,
    /// Its place in the block's text.
    pub(super) span: Result<Range<usize>, Error>,
    /// Whether this is only a piece of the line.
    pub(super) goes_on: bool,
}

pub(super) struct Lines<Source> {
    /// None once reading has ended.
    source: Option<Source>,
    encoding: Encoding,
    /// The bytes of the last read, and how many of them have gone into lines.
    unsplit: Vec<u8>,
    split_bytes: usize,
    /// Whether all of them are printable ASCII or line endings, so that no line can be binary.
    is_read_plain: bool,
    longest: usize,
    line: Vec<u8>,
    /// The current line's full length. Only `longest` bytes of it are kept.
    line_bytes: usize,
    number: u64,
    after_return: bool,
    cuts_lists: bool,
    /// Whether pieces of the current line have been given.
    is_cut: bool,
}

impl<Source: Read> Iterator for Lines<Source> {
    type Item = Block;

    fn next(&mut self) -> Option<Self::Item> {
        self.source.as_ref()?;
        let mut block = Block::default();
        let outcome = self.refill().and_then(|is_last| self.split(&mut block).map(|()| is_last));
        match outcome {
            Ok(false) => return Some(block),
            Ok(true) if self.line_bytes > 0 => self.end_line(&mut block),
            Ok(true) => {}
            Err(error) => block.add_error(self.number, error),
        }
        self.source = None;
        Some(block)
    }
}

impl<Source: Read> Lines<Source> {
    pub(super) fn new(source: Source, longest: usize) -> Self {
        Self {
            source: Some(source),
            encoding: Encoding::Unknown(Vec::new()),
            unsplit: Vec::new(),
            split_bytes: 0,
            is_read_plain: false,
            longest,
            line: Vec::new(),
            line_bytes: 0,
            number: 1,
            after_return: false,
            cuts_lists: false,
            is_cut: false,
        }
    }

    /// Gives a long line in pieces if it begins a JSON list of objects. Many programs write all their
    /// records that way, on one line.
    pub(super) fn cutting_lists(self) -> Self {
        Self { cuts_lists: true, ..self }
    }

    /// Reads once if nothing is left to split, and returns whether the input has ended.
    fn refill(&mut self) -> Result<bool, Error> {
        let is_used_up = self.split_bytes == self.unsplit.len();
        let Some(source) = self.source.as_mut().filter(|_| is_used_up) else { return Ok(false) };
        let mut bytes = vec![0; BYTES_PER_READ];
        let length = match source.read(&mut bytes) {
            Ok(length) => length,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(false),
            Err(error) => return Err(Error::input(format!("cannot read the input: {error}"))),
        };
        bytes.truncate(length);
        self.unsplit = self.encoding.convert(bytes, length == 0);
        self.split_bytes = 0;
        // With no early exit, the compiler checks many bytes at once.
        let is_plain = |byte: u8| (b' '..=b'~').contains(&byte) | (byte == b'\n') | (byte == b'\r');
        self.is_read_plain = self.unsplit.iter().fold(true, |all, &byte| all & is_plain(byte));
        Ok(length == 0)
    }

    fn split(&mut self, block: &mut Block) -> Result<(), Error> {
        let bytes = std::mem::take(&mut self.unsplit);
        while self.split_bytes < bytes.len() {
            let rest = &bytes[self.split_bytes..];
            let length = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
            let ending = rest.get(length).copied();
            self.split_bytes += length + usize::from(ending.is_some());
            let follows_return = std::mem::replace(&mut self.after_return, ending == Some(b'\r'));
            if follows_return && rest[0] == b'\n' {
                continue;
            }
            self.extend_line(&rest[..length], block)?;
            if ending.is_some() {
                self.end_line(block);
            }
            if block.lines.len() >= MOST_LINES_PER_BLOCK {
                break;
            }
        }
        self.unsplit = bytes;
        Ok(())
    }

    fn extend_line(&mut self, bytes: &[u8], block: &mut Block) -> Result<(), Error> {
        // Tab, form feed, the end mark of DOS and the escape of terminal colours occur in text.
        if !self.is_read_plain && bytes.iter().any(|byte| matches!(byte, 0..=8 | 14..=25 | 28..=31))
        {
            return Err(Error::input(
                "this is a binary file, not text; save it as plain text or CSV",
            ));
        }
        let was_short = self.line_bytes <= self.longest;
        self.line_bytes += bytes.len();
        if self.line_bytes <= self.longest {
            self.line.extend_from_slice(bytes);
            if self.line.len() >= PIECE_BYTES && self.cuts_lists {
                self.cut_if_list(block);
            }
        } else if was_short {
            let message =
                format!("the line is over the limit of {}", size_text(self.longest as f64));
            block.add_error(self.number, Error::input(message));
        } else if self.line_bytes - self.longest > MOST_SKIPPED_BYTES {
            return Err(Error::input("the line seems to have no end, so the rest was not read"));
        }
        Ok(())
    }

    fn cut_if_list(&mut self, block: &mut Block) {
        let marks = self.line.iter().take(PIECE_BYTES).filter(|byte| byte.is_ascii_graphic());
        self.is_cut = self.is_cut || marks.take(3).eq(b"[{\"");
        // A piece must not end within a character.
        if let Some(last) = self.line.iter().rposition(u8::is_ascii).filter(|_| self.is_cut) {
            block.add(self.number, &self.line[..=last], true);
            self.line.drain(..=last);
            self.line_bytes = self.line.len();
        }
    }

    fn end_line(&mut self, block: &mut Block) {
        if self.line_bytes <= self.longest {
            block.add(self.number, &self.line, false);
        }
        self.line.clear();
        // One long line must not keep its room while it is answered.
        self.line.shrink_to(2 * BYTES_PER_READ);
        self.line_bytes = 0;
        self.is_cut = false;
        self.number += 1;
    }
}

fn push_decoded(out: &mut String, bytes: &[u8]) {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let text = match std::str::from_utf8(bytes) {
        Ok(text) => text.into(),
        Err(_) => WINDOWS_1252.decode_without_bom_handling(bytes).0,
    };
    if bytes.iter().all(|byte| matches!(byte, b' '..=b'~')) {
        out.push_str(&text);
    } else {
        out.extend(text.trim_end_matches('\u{1a}').chars().map(harmless));
    }
}

/// Everything that a file says may be printed, as a name or in a message, and a terminal would
/// obey its escape codes.
fn harmless(mark: char) -> char {
    match mark {
        '\u{1b}' => '\u{241b}',
        _ if mark == '\t' || !mark.is_control() => mark,
        _ if mark.is_whitespace() => ' ',
        _ => char::REPLACEMENT_CHARACTER,
    }
}
