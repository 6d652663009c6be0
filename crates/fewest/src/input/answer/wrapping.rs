//! What may stand around an answer: tags, fences, comments, and the rest of what `solve` prints.

use crate::Error;
use crate::input::text::{is_fence, whole_number};

const OPENING_TAG: &str = "<answer>";
const CLOSING_TAG: &str = "</answer>";

/// The text inside `<answer>` tags if there are any, less the fence around it.
pub(crate) fn inside_wrapping(text: &str) -> Result<&str, Error> {
    let mut text = inside_tags(text)?.trim();
    if let Some((first, rest)) = text.split_once('\n')
        && is_fence(first)
    {
        text = rest.strip_suffix("```").unwrap_or(rest);
    }
    Ok(text)
}

fn inside_tags(text: &str) -> Result<&str, Error> {
    let find = |tag: &'static str| {
        let is_tag = move |&at: &usize| {
            text.get(at..at + tag.len()).is_some_and(|it| it.eq_ignore_ascii_case(tag))
        };
        text.match_indices('<').map(|(at, _)| at).filter(is_tag).take(2).collect::<Vec<_>>()
    };
    match (&find(OPENING_TAG)[..], &find(CLOSING_TAG)[..]) {
        ([], []) => Ok(text),
        (&[opening], &[closing]) if opening < closing => {
            Ok(&text[opening + OPENING_TAG.len()..closing])
        }
        _ => {
            Err(Error::input(format!("expected one {OPENING_TAG}, and one {CLOSING_TAG} after it")))
        }
    }
}

/// The part of an answer that holds its moves or states.
pub(super) struct Body<'a> {
    text: &'a str,
    has_headline: bool,
    has_pictures: bool,
}

impl<'a> Body<'a> {
    pub(super) fn of(text: &'a str) -> Result<Self, Error> {
        let mut text = without_remarks(inside_wrapping(text)?);
        let has_headline = take_line(&mut text, is_headline);
        let has_several =
            text.lines().next().is_some_and(|line| line.ends_with(" shortest solutions"));
        take_line(&mut text, |line| {
            let count = line.trim_end_matches('s').strip_suffix(" shortest solution");
            count.and_then(whole_number).is_some()
        });
        take_line(&mut text, |line| has_headline && line.starts_with("first moves: "));
        if has_several && text.trim().contains('\n') {
            return Err(Error::input("this is a list of several solutions; give one of them"));
        }
        let has_pictures = has_headline && text.lines().take(2).eq(["", "start"]);
        Ok(Self { text: without_label(text), has_headline, has_pictures })
    }

    /// Whether `solve` printed it.
    pub(super) fn has_headline(&self) -> bool {
        self.has_headline
    }

    /// Its lines, trimmed. Those that hold nothing of the answer are empty.
    pub(super) fn lines(&self) -> impl Iterator<Item = &'a str> {
        let has_pictures = self.has_pictures;
        self.text.lines().map(move |line| {
            let is_picture = has_pictures && (line == "start" || line.starts_with(' '));
            if is_picture || is_fence(line) { "" } else { before_comment(line).trim() }
        })
    }
}

/// Drops the comments and blank lines at the beginning.
fn without_remarks(mut text: &str) -> &str {
    while !text.is_empty() && take_line(&mut text, |line| before_comment(line).trim().is_empty()) {}
    text
}

/// Takes the first line off `text` if it passes the test.
fn take_line(text: &mut &str, test: impl Fn(&str) -> bool) -> bool {
    let (line, rest) = text.split_once('\n').unwrap_or((text, ""));
    let passes = test(line.trim_end());
    if passes {
        *text = rest;
    }
    passes
}

/// Whether a line is `[ID: ][cost C in ]N moves, proved shortest[ (CAPTION)]`, or its unproved twin.
/// Any word may stand for `moves`, and after the bound, since a file may name its cost.
fn is_headline(line: &str) -> bool {
    let is_digit = |mark: char| mark.is_ascii_digit();
    let unproved = || {
        let (size, rest) = line.split_once(", not proved shortest; lower bound ")?;
        let rest = rest.trim_start_matches(is_digit);
        Some((size, after_word(rest).unwrap_or(rest)))
    };
    let Some((size, caption)) = line.split_once(", proved shortest").or_else(unproved) else {
        return false;
    };
    let size = size.rsplit(": ").next().unwrap_or(size);
    let length = size
        .strip_prefix("cost ")
        .and_then(|rest| rest.trim_start_matches(is_digit).strip_prefix(" in "));
    after_word(length.unwrap_or(size).trim_start_matches(is_digit)) == Some("")
        && (caption.is_empty() || (caption.starts_with(" (") && caption.ends_with(')')))
}

/// What follows a space and a word of letters.
fn after_word(text: &str) -> Option<&str> {
    let word = text.strip_prefix(' ').filter(|word| word.starts_with(char::is_alphabetic))?;
    Some(word.trim_start_matches(char::is_alphabetic))
}

/// Drops `moves =` or `Answer:`.
fn without_label(text: &str) -> &str {
    let trimmed = text.trim_start();
    let rest = trimmed.trim_start_matches(|mark: char| mark.is_ascii_alphabetic());
    let label = &trimmed[..trimmed.len() - rest.len()];
    let is_label =
        ["moves", "answer", "solution"].iter().any(|known| known.eq_ignore_ascii_case(label));
    rest.trim_start_matches(' ').strip_prefix(['=', ':']).filter(|_| is_label).unwrap_or(text)
}

/// A `#` within a word is part of it, as in `swap#2`.
fn before_comment(line: &str) -> &str {
    let begins_comment = |&at: &usize| {
        line[..at]
            .chars()
            .next_back()
            .is_none_or(|mark| mark.is_whitespace() || ",[]".contains(mark))
    };
    line.match_indices('#').map(|(at, _)| at).find(begins_comment).map_or(line, |at| &line[..at])
}
