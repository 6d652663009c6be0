//! Cuts a line into rows of tokens. Only marks that separate or wrap them are left out.

use crate::input::text::{CLOSERS, OPENERS, without_name};

/// The tokens of one row. An empty token is an empty spreadsheet cell.
pub(super) type Row<'a> = Vec<&'a str>;

/// Marks that separate cells, and that leave an empty cell when doubled.
pub(super) const DELIMITERS: [char; 4] = ['|', ';', '\t', ','];

/// The rows on one line. A ruled line or an empty one has none, and `WxH:` is a row of its own.
pub(super) fn rows_of(line: &str) -> Vec<Row<'_>> {
    let is_rule = |mark| "-+=:".contains(mark);
    if line.chars().all(|mark| is_gap(mark) || is_rule(mark)) && line.matches(is_rule).count() != 1
    {
        return Vec::new();
    }
    let (size, line) = match line.split_once(':') {
        Some((size, rest)) if is_size(size.trim()) => (Some(vec![size.trim()]), rest),
        _ => (None, line),
    };
    let is_break = |mark| mark == '/' || OPENERS.contains(&mark) || CLOSERS.contains(&mark);
    let parts = without_type(without_name(line)).split(is_break);
    let parts = parts.filter(|part| holds_cells(part.trim_end_matches("vec!")));
    size.into_iter().chain(parts.flat_map(split_part)).collect()
}

fn is_size(text: &str) -> bool {
    let is_side = |side: &str| {
        (1..=2).contains(&side.len()) && side.bytes().all(|byte| byte.is_ascii_digit())
    };
    text.split_once('x').is_some_and(|(width, height)| is_side(width) && is_side(height))
}

fn is_gap(mark: char) -> bool {
    mark.is_whitespace() || DELIMITERS.contains(&mark) || mark == '"'
}

fn holds_cells(text: &str) -> bool {
    !text.chars().all(is_gap)
}

/// Drops the `dtype=int8)` with which NumPy ends an array.
fn without_type(line: &str) -> &str {
    let is_type = |rest: &str| {
        let name = rest.trim_end().strip_suffix(')').unwrap_or(rest);
        name.trim().chars().all(|mark| mark.is_alphanumeric() || "._\"".contains(mark))
    };
    line.split_once("dtype=").filter(|(_, rest)| is_type(rest)).map_or(line, |(before, _)| before)
}

/// Splits at the strongest delimiter. If each field then holds several cells, as in
/// `1 2 3; 4 0 5`, the fields are rows.
fn split_part(part: &str) -> Vec<Row<'_>> {
    let Some(delimiter) = DELIMITERS.into_iter().find(|&mark| part.contains(mark)) else {
        return vec![tokens(part)];
    };
    let fields: Vec<Row<'_>> = part.split(delimiter).map(tokens).collect();
    if fields.iter().all(|field| field.len() != 1) {
        return part
            .split(delimiter)
            .filter(|field| holds_cells(field))
            .flat_map(split_part)
            .collect();
    }
    let cells =
        fields.into_iter().flat_map(|field| if field.is_empty() { vec![""] } else { field });
    vec![cells.collect()]
}

/// A `-` between two cells separates them. Any other is a sign, as in `4--1-6`.
fn tokens(field: &str) -> Row<'_> {
    let mut tokens = Vec::new();
    for mut word in field.split(is_gap).filter(|word| !word.is_empty()) {
        while let Some((hyphen, _)) =
            word.match_indices('-').find(|&(at, _)| at > 0 && at + 1 < word.len())
        {
            tokens.push(&word[..hyphen]);
            word = &word[hyphen + 1..];
        }
        tokens.push(word);
    }
    tokens
}
