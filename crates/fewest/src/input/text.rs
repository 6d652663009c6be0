//! Helpers that every reader of users' text shares.

use std::borrow::Cow;
use std::fmt::Write;

/// Replaces the look-alikes that word processors and keyboards produce with plain ASCII.
pub(crate) fn plain(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let mut plain = String::with_capacity(text.len());
    for mark in text.chars() {
        match mark {
            '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{ad}' => {}
            '！'..='～' => plain.push(char::from((u32::from(mark) - 0xfee0) as u8)),
            '→' | '⟶' | '➔' | '⇒' => plain.push_str("->"),
            '“' | '”' | '„' => plain.push('"'),
            '‘' | '’' => plain.push('\''),
            '−' | '‐'..='―' | '─' | '━' | '═' => plain.push('-'),
            '│' | '┃' | '║' => plain.push('|'),
            '\u{2500}'..='\u{257f}' => plain.push('+'),
            '、' => plain.push(','),
            _ if mark.is_whitespace() && !mark.is_ascii() => plain.push(' '),
            _ => plain.push(mark),
        }
    }
    plain.into()
}

/// Whether a line only opens or closes a Markdown code block, as in text pasted from a chat.
fn is_fence(line: &str) -> bool {
    const LANGUAGES: [&str; 7] = ["", "text", "txt", "csv", "tsv", "json", "console"];
    // Any other word might be content, such as moves, which must not be dropped.
    line.trim().strip_prefix("```").is_some_and(|language| LANGUAGES.contains(&language))
}

/// The part of a line before its `#`. A spreadsheet's error value is a slip, not a comment.
pub(crate) fn without_comment(line: &str) -> &str {
    if is_fence(line) {
        return "";
    }
    let is_error_value = |rest: &str| {
        ["REF!", "N/A", "VALUE!", "DIV/0!", "NAME?", "NUM!", "NULL!"]
            .iter()
            .any(|value| rest.starts_with(value))
    };
    line.split_once('#')
        .filter(|(_, rest)| !is_error_value(rest))
        .map_or(line, |(before, _)| before)
}

/// Reads `7`, `07`, `+7`, or `7.0` as a spreadsheet writes it. Three zeros after the point are
/// refused, because `1.000` is a thousand in much of the world.
pub(crate) fn whole_number(token: &str) -> Option<u64> {
    let digits = match token.split_once('.') {
        Some((digits, zeros)) if zeros.len() != 3 && zeros.bytes().all(|byte| byte == b'0') => {
            digits
        }
        _ => token,
    };
    digits.parse().ok()
}

/// Whether a character only separates or wraps the items of a list.
pub(crate) fn is_list_mark(mark: char) -> bool {
    mark.is_whitespace() || ",;|\"'[](){}".contains(mark)
}

/// The items of a list, whatever separates or wraps them.
pub(crate) fn list_items(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_list_mark).filter(|item| !item.is_empty())
}

/// The items of a list that `/` may also cut into rows.
pub(crate) fn flat_items(text: &str) -> Vec<&str> {
    list_items(text).flat_map(|item| item.split('/')).filter(|item| !item.is_empty()).collect()
}

/// Whether a line of a file of numbers is a title or a header: at least half of it is words,
/// and none of its fields is a number. A token that is mostly digits counts as a mistyped number,
/// and so does a short word among numbers, so that a slip is never skipped.
pub(crate) fn is_title(line: &str) -> bool {
    let is_number = |field: &str| whole_number(field.trim().trim_matches('"')).is_some();
    if line.split([',', ';', '\t', '|', '/']).any(is_number) {
        return false;
    }
    let (mut words, mut numbers, mut longest) = (0, 0, 0);
    for token in line.split(|mark| is_list_mark(mark) || mark == '/') {
        let digits = token.chars().filter(char::is_ascii_digit).count();
        let letters = token.chars().filter(|mark| mark.is_alphabetic()).count();
        let is_label = token.len() <= 3 && token.starts_with(char::is_alphabetic);
        let is_packed = digits > 3 && token.chars().filter(char::is_ascii_hexdigit).count() >= 8;
        if letters > 0 && (letters >= digits || is_label) && !is_packed {
            (words, longest) = (words + 1, longest.max(letters));
        } else if digits > 0 {
            numbers += 1;
        }
    }
    words > 0 && words >= numbers && (numbers == 0 || longest > 3)
}

/// A piece of the user's text for a message: quoted, cut short, and without control characters.
pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 40;
    let shown = text.chars().take(LONGEST).map(|mark| if mark.is_control() { ' ' } else { mark });
    let ellipsis = if text.chars().nth(LONGEST).is_some() { "..." } else { "" };
    format!("`{}{ellipsis}`", shown.collect::<String>())
}

/// The lines of a list of moves, less comments and whatever else `solve` prints around them.
pub(crate) fn move_lines(text: &str) -> impl Iterator<Item = &str> {
    let is_heading = |line: &str| {
        line.contains(" shortest")
            || line.starts_with("first moves:")
            || line.trim_start().starts_with('#')
    };
    let has_pictures =
        text.lines().nth(2) == Some("start") && text.lines().next().is_some_and(is_heading);
    text.lines().filter_map(move |line| match has_pictures {
        true => Some(line.strip_prefix("move ")?.split_once(": ")?.1),
        false => line.split(" #").next().filter(|line| !is_heading(line) && !is_fence(line)),
    })
}

/// Appends a number. One digit, the usual case, skips the formatting machinery.
#[inline]
pub(crate) fn push_number(out: &mut String, number: u64) {
    if number >= 10 {
        let _ = write!(out, "{}", number / 10);
    }
    out.push(char::from(b'0' + (number % 10) as u8));
}

/// A line without the `1.`, `2)`, `3:` or `Step 4:` that numbers it.
pub(crate) fn without_step_number(line: &str) -> &str {
    let labelled = line.trim_start();
    let is_label =
        |word: &str| word.eq_ignore_ascii_case("step ") || word.eq_ignore_ascii_case("move ");
    let numbered = if labelled.get(..5).is_some_and(is_label) { &labelled[5..] } else { labelled };
    let rest = numbered.trim_start_matches(|mark: char| mark.is_ascii_digit());
    match rest.strip_prefix(['.', ')', ':']) {
        Some(rest) if rest.len() + 1 < numbered.len() && rest.starts_with(char::is_whitespace) => {
            rest
        }
        _ => line,
    }
}
