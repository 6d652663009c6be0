//! Replays a transcript: a line after `$` is a command, and the lines below are what it prints, with
//! `...` for any text.

use crate::shell::Shell;

/// Each command, and what it should print.
pub(crate) fn examples(transcript: &str) -> impl Iterator<Item = (&str, &str)> {
    let body = transcript.strip_prefix("$ ").unwrap_or_default();
    let examples = body.split("\n$ ").filter(|example| !example.is_empty());
    examples.map(|example| example.split_once('\n').unwrap_or((example, "")))
}

fn matches(pattern: &str, text: &str) -> bool {
    let Some((literal, rest)) = pattern.split_once("...") else { return pattern == text };
    text.strip_prefix(literal).is_some_and(|tail| {
        (0..=tail.len()).filter_map(|skip| tail.get(skip..)).any(|tail| matches(rest, tail))
    })
}

impl Shell {
    /// The commands that print something else than the transcript says, with what they print.
    pub(crate) fn mismatches(&self, transcript: &str) -> Vec<String> {
        let mismatch = |(command, expected): (&str, &str)| {
            let printed = self.run(&format!("exec 2>&1; {command}")).out;
            (!matches(expected.trim_end(), printed.trim_end()))
                .then(|| format!("$ {command}\n{printed}"))
        };
        examples(transcript).filter_map(mismatch).collect()
    }
}
