//! Helpers that every reader of users' text shares.

use std::borrow::Cow;
use std::fmt::Write;

pub(crate) const OPENERS: [char; 3] = ['[', '(', '{'];
pub(crate) const CLOSERS: [char; 3] = [']', ')', '}'];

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
pub(crate) fn is_fence(line: &str) -> bool {
    const LANGUAGES: [&str; 11] =
        ["", "text", "txt", "plaintext", "csv", "tsv", "json", "jsonl", "python", "py", "console"];
    // Any other word might be content, such as moves, which must not be dropped.
    line.trim().strip_prefix("```").is_some_and(|language| LANGUAGES.contains(&language))
}

/// The part of a line before its comment. A `#` that ends a word is part of it, as in `C#`, and a
/// spreadsheet's error value is a slip.
pub(crate) fn without_comment(line: &str) -> &str {
    if is_fence(line) {
        return "";
    }
    let is_error_value = |rest: &str| {
        ["REF!", "N/A", "VALUE!", "DIV/0!", "NAME?", "NUM!", "NULL!"]
            .iter()
            .any(|value| rest.starts_with(value))
    };
    let hashes = line.match_indices('#').map(|(at, _)| at);
    let mut hashes = hashes.filter(|&at| !is_error_value(&line[at + 1..]));
    let is_set_off = |&at: &usize| at == 0 || line[..at].ends_with(char::is_whitespace);
    let ends_word = |&at: &usize| {
        line[..at].ends_with(char::is_alphabetic)
            && line[at + 1..].chars().next().is_none_or(is_list_mark)
    };
    let comment = hashes.clone().find(is_set_off).or_else(|| hashes.find(|at| !ends_word(at)));
    comment.map_or(line, |at| &line[..at])
}

/// Whether a line holds nothing, as a spreadsheet saves an empty row too.
pub(crate) fn is_blank(line: &str) -> bool {
    line.chars().all(|mark| mark.is_whitespace() || matches!(mark, ',' | ';' | '"'))
}

pub(crate) fn skipped_note(line: u64, text: &str) -> String {
    format!("line {line} is skipped as a title: {}", quoted(text.trim()))
}

/// Reads `7`, `07`, `+7`, `7.0` as a spreadsheet writes it, or `7.0e+00` as NumPy does. Three zeros
/// after the point are refused, because `1.000` is a thousand in much of the world.
pub(crate) fn whole_number(token: &str) -> Option<u64> {
    if let Ok(number) = token.parse() {
        return Some(number);
    }
    let is_zeros = |digits: &str| digits.bytes().all(|byte| byte == b'0');
    let Some((mantissa, exponent)) = token.split_once(['e', 'E']) else {
        let (whole, fraction) = token.split_once('.')?;
        return whole.parse().ok().filter(|_| fraction.len() != 3 && is_zeros(fraction));
    };
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    // The sign tells `1e+0` from hexadecimal cells. An exponent beyond the digits would fill in
    // zeros where a spreadsheet has rounded digits away.
    let (shifted, rest) = fraction.split_at_checked(exponent.strip_prefix('+')?.parse().ok()?)?;
    format!("{whole}{shifted}").parse().ok().filter(|_| is_zeros(rest) && !whole.is_empty())
}

/// Whether a character only separates or wraps the items of a list.
pub(crate) fn is_list_mark(mark: char) -> bool {
    matches!(mark, ',' | ';' | '|' | '"' | '[' | ']' | '(' | ')' | '{' | '}')
        || mark.is_whitespace()
}

/// The items of a list, whatever separates or wraps them. Single quotes must be [`unquoted`] first.
pub(crate) fn list_items(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_list_mark).filter(|item| !item.is_empty())
}

/// The items of a list that `/` may also cut into rows.
pub(crate) fn flat_items(text: &str) -> Vec<&str> {
    list_items(text).flat_map(|item| item.split('/')).filter(|item| !item.is_empty()).collect()
}

/// The items of a list that `->` may also join.
pub(crate) fn move_items(text: &str) -> impl Iterator<Item = &str> {
    list_items(text).flat_map(|item| item.split("->")).filter(|item| !item.is_empty())
}

/// Turns each pair of single quotes or backticks around some items into double quotes. One with no
/// partner stays, because it may be the prime of a move such as `R'`.
pub(crate) fn unquoted(text: &str) -> Cow<'_, str> {
    let is_quote = |byte: u8| matches!(byte, b'\'' | b'`');
    if !text.bytes().any(is_quote) || is_fence(text) {
        return text.into();
    }
    let is_edge =
        |next: Option<char>| next.is_none_or(|mark| is_list_mark(mark) || ":=".contains(mark));
    let mut paired = String::with_capacity(text.len());
    let mut opening: Option<(usize, char)> = None;
    for (at, mark) in text.char_indices() {
        match opening {
            Some((begin, quote)) if mark == quote && is_edge(text[at + 1..].chars().next()) => {
                paired.replace_range(begin..=begin, "\"");
                paired.push('"');
                opening = None;
                continue;
            }
            None if mark.is_ascii()
                && is_quote(mark as u8)
                && is_edge(text[..at].chars().next_back()) =>
            {
                opening = Some((at, mark));
            }
            _ => {}
        }
        paired.push(mark);
    }
    paired.into()
}

/// Drops the name before a list, as in `Row 1: [`, `board = [`, `int[][] a = {` or `np.array([`.
pub(crate) fn without_name(line: &str) -> &str {
    let is_name = |name: &str| {
        let words = name.split(|mark: char| !mark.is_alphanumeric() && mark != '_');
        let numbers =
            words.filter(|word| word.starts_with(|mark: char| mark.is_ascii_digit())).count();
        // Numbers in a name are the sides of an array, or one that counts rows or boards.
        name.starts_with(char::is_alphabetic) && numbers <= name.matches('[').count().max(1)
    };
    let mut rest = line.trim_start().trim_start_matches('"');
    if let Some((name, value)) = rest.split_once('=').or_else(|| rest.split_once(':'))
        && is_name(name)
    {
        rest = value.trim_start();
    }
    let is_in_word = |mark: char| mark.is_alphanumeric() || "._:".contains(mark);
    let list = match rest.strip_prefix("new ") {
        Some(rest) => rest.trim_start_matches(is_in_word).trim_start_matches("[]").trim_start(),
        // A function's name touches its bracket.
        None => Some(rest.trim_start_matches(is_in_word))
            .filter(|call| call.starts_with('(') && rest.starts_with(char::is_alphabetic))
            .unwrap_or(rest.trim_start_matches("vec!")),
    };
    if list.starts_with(OPENERS) { list } else { line }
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
    for token in line.split(|mark| is_list_mark(mark) || matches!(mark, '/' | '\'')) {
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

/// Appends a number. One digit, the usual case, skips the formatting machinery.
#[inline]
pub(crate) fn push_number(out: &mut String, number: u64) {
    if number >= 10 {
        let _ = write!(out, "{}", number / 10);
    }
    out.push(char::from(b'0' + (number % 10) as u8));
}

/// A line without the `1.`, `2)`, `3:` or `Step 4:` that numbers it, or the bullet that marks it.
pub(crate) fn without_marker(line: &str) -> &str {
    let line = line.trim_start();
    let is_item = |rest: &&str| {
        rest.starts_with(' ') || (rest.starts_with(char::is_uppercase) && rest.contains("->"))
    };
    if let Some(rest) = line.strip_prefix(['-', '*', '•']).filter(is_item) {
        return rest;
    }
    let is_label =
        |word: &str| word.eq_ignore_ascii_case("step ") || word.eq_ignore_ascii_case("move ");
    let is_labelled = line.get(..5).is_some_and(is_label);
    let numbered = if is_labelled { &line[5..] } else { line };
    let rest = numbered.trim_start_matches(|mark: char| mark.is_ascii_digit());
    let is_set_off =
        |rest: &str| rest.starts_with(char::is_whitespace) || (is_labelled && rest.is_empty());
    match rest.strip_prefix(['.', ')', ':']) {
        Some(after) if rest.len() < numbered.len() && is_set_off(after) => after,
        _ => line,
    }
}
