//! The text of a checkpoint, as `docs/checkpoints.md` describes it. Later releases must read it.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::identity::{Key, Subject, hash};
use crate::search::deepening::Findings;
use crate::{Argument, Error, Hint};

const TITLE: &str = "fewest checkpoint ";
const VERSION: u32 = 1;
/// The most bytes in a file.
pub(super) const LARGEST: usize = 250_000_000;

/// Each start's findings, as JSON.
pub(super) type Entries = BTreeMap<Key, String>;

pub(super) fn write(subject: Subject, entries: &Entries) -> String {
    let mut text = format!("{TITLE}{VERSION}\n{}\n", subject_line(subject));
    for (key, findings) in entries {
        let _ = writeln!(text, "{key:032x} {findings}");
    }
    let checksum = checksum_line(text.as_bytes());
    text + &checksum
}

/// Understands all of a file that is about `subject`, or refuses it.
pub(super) fn read(bytes: &[u8], subject: Subject) -> Result<Entries, Error> {
    require_version(bytes)?;
    let (body, checksum) = bytes.split_at(bytes.len().saturating_sub(checksum_line(&[]).len()));
    if checksum != checksum_line(body).as_bytes() {
        return Err(damaged("its checksum is wrong"));
    }
    let mut lines = str::from_utf8(body).map_err(|_| damaged("it is not text"))?.lines().skip(1);
    require_subject(lines.next().unwrap_or_default(), subject)?;
    let mut entries = Entries::new();
    for (line, number) in lines.zip(3..) {
        let unreadable = || damaged(&format!("line {number} cannot be read"));
        let (key, findings) = read_entry(line).ok_or_else(unreadable)?;
        if entries.insert(key, findings.to_owned()).is_some() {
            return Err(unreadable());
        }
    }
    Ok(entries)
}

fn require_version(bytes: &[u8]) -> Result<(), Error> {
    let first = bytes.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let version = str::from_utf8(first).ok().and_then(|line| line.strip_prefix(TITLE));
    match version.map(str::parse::<u32>) {
        Some(Ok(VERSION)) => Ok(()),
        Some(Ok(later)) if later > VERSION => Err(refusal(format!(
            "the checkpoint has format {later}, which needs a later release of fewest"
        ))),
        Some(_) => Err(damaged("its first line cannot be read")),
        None if bytes.is_empty() => Err(refusal("this is not a checkpoint, but an empty file")),
        None => Err(refusal("this is not a checkpoint")),
    }
}

fn require_subject(line: &str, subject: Subject) -> Result<(), Error> {
    let actual = match (line.split(' ').next(), subject) {
        _ if line == subject_line(subject) => return Ok(()),
        (Some("batch"), Subject::Start(_)) => "a batch, not for one start",
        (Some("start"), Subject::Batch(_)) => "one start, not for a batch",
        _ => "another puzzle, start or goal",
    };
    Err(refusal(format!("the checkpoint is for {actual}")))
}

fn read_entry(line: &str) -> Option<(Key, &str)> {
    let (key, findings) = line.split_once(' ')?;
    serde_json::from_str::<Findings>(findings).ok()?;
    Some((Key::from_str_radix(key, 16).ok()?, findings))
}

fn subject_line(subject: Subject) -> String {
    match subject {
        Subject::Start(key) => format!("start {key:032x}"),
        Subject::Batch(puzzle) => format!("batch {puzzle:032x}"),
    }
}

fn checksum_line(body: &[u8]) -> String {
    format!("checksum {:032x}\n", hash(body))
}

fn damaged(reason: &str) -> Error {
    refusal(format!("the checkpoint is damaged: {reason}"))
}

pub(super) fn refusal(message: impl Into<String>) -> Error {
    Error::input(message).with_hint(Hint::new("give {} another file", [Argument::Checkpoint]))
}
