//! The checker protocol of testlib, which Codeforces, Polygon and PCMS speak.

use std::ffi::OsString;
use std::path::Path;

use super::mark::{Rejection, mark};
use super::report_clash;
use super::tokens::read_file;
use crate::exit::{TESTLIB_FAIL, tell};
use crate::files::{Roles, write_in_place};
use crate::problems::Problem;

const USAGE: &str = "call it with [--testset T] [--group G] INPUT OUTPUT ANSWER [REPORT [-appes]]";

struct Call<'a> {
    input: &'a Path,
    output: &'a Path,
    answer: &'a Path,
    report: Option<&'a Path>,
    is_xml: bool,
}

impl<'a> Call<'a> {
    fn parse(arguments: &'a [OsString]) -> Option<Self> {
        let mut arguments = arguments.iter().map(Path::new);
        let mut files = Vec::new();
        while let Some(argument) = arguments.next() {
            match argument.to_str() {
                // All tests of a problem are marked alike. The group may be empty.
                Some("--testset" | "--group") => _ = arguments.next()?,
                _ => files.push(argument),
            }
        }
        let [input, output, answer, ref rest @ ..] = files[..] else { return None };
        let is_xml = match rest {
            [] | [_] => false,
            [_, flag] if matches!(flag.to_str(), Some("-appes" | "-APPES")) => true,
            _ => return None,
        };
        Some(Self { input, output, answer, report: rest.first().copied(), is_xml })
    }
}

/// One of testlib's verdicts, as its exit code, on standard error, and in an XML report.
struct Verdict {
    code: u8,
    words: &'static str,
    outcome: &'static str,
}

const ACCEPTED: Verdict = Verdict { code: 0, words: "ok", outcome: "accepted" };
const WRONG: Verdict = Verdict { code: 1, words: "wrong answer", outcome: "wrong-answer" };
const MALFORMED: Verdict =
    Verdict { code: 2, words: "wrong output format", outcome: "presentation-error" };
const FAILED: Verdict = Verdict { code: TESTLIB_FAIL, words: "FAIL", outcome: "fail" };

impl Verdict {
    fn announce(&self, reason: &str) -> u8 {
        tell(format_args!("{} {reason}", self.words));
        self.code
    }

    fn xml(&self, reason: &str) -> String {
        // Numbered references keep the file true to its declared encoding.
        let escaped = |mark: char| match mark {
            '&' | '<' | '>' | '"' | '\u{7f}'.. => format!("&#{};", u32::from(mark)),
            ..' ' => " ".to_owned(),
            _ => mark.to_string(),
        };
        let reason = String::from_iter(reason.chars().map(escaped));
        let declaration = r#"<?xml version="1.0" encoding="windows-1251"?>"#;
        format!("{declaration}<result outcome = \"{}\">{reason}</result>\n", self.outcome)
    }
}

/// Marks an output, and returns the exit code.
pub(super) fn run(problem: &Problem, arguments: &[OsString]) -> u8 {
    let Some(call) = Call::parse(arguments) else { return FAILED.announce(USAGE) };
    let read = [("INPUT", call.input), ("OUTPUT", call.output), ("ANSWER", call.answer)];
    if let Some(clash) =
        call.report.and_then(|report| report_clash(Roles::default(), &read, report))
    {
        return FAILED.announce(&clash);
    }
    let (verdict, reason) = match mark(problem, read_file(call.input), read_file(call.output)) {
        Ok(summary) => (ACCEPTED, summary),
        Err(Rejection::Wrong(reason)) => (WRONG, reason),
        Err(Rejection::Malformed(reason)) => (MALFORMED, reason),
        Err(Rejection::Failed(reason)) => (FAILED, reason),
    };
    if let Some(report) = call.report {
        let text = if call.is_xml { verdict.xml(&reason) } else { reason.clone() };
        if let Err(error) = write_in_place(report, &text) {
            return FAILED.announce(&format!("cannot write {}: {error}", report.display()));
        }
    }
    verdict.announce(&reason)
}
