//! The validator protocol of Kattis and DOMjudge.

use std::ffi::OsString;
use std::io;
use std::path::Path;

use super::mark::{Rejection, mark};
use super::report_clash;
use super::tokens::{read_all, read_file};
use crate::exit::tell;
use crate::files::{Roles, write_in_place};
use crate::problems::Problem;

const RIGHT: u8 = 42;
const WRONG: u8 = 43;
const FAIL: u8 = 2;

/// Marks the output on standard input, and returns the exit code.
pub(super) fn run(problem: &Problem, arguments: &[OsString]) -> u8 {
    // The problem's validator flags follow, and none changes what is right. One may be empty.
    let [input, answer, folder, ..] = arguments else {
        tell("error: call it with INPUT ANSWER FEEDBACK_DIR");
        return FAIL;
    };
    let [input, answer, folder] = [input, answer, folder].map(Path::new);
    let feedback = folder.join("judgemessage.txt");
    let read = [("INPUT", input), ("ANSWER", answer)];
    if let Some(clash) = report_clash(Roles::default().standard_input(), &read, &feedback) {
        tell(format_args!("error: {clash}"));
        return FAIL;
    }
    let marked = mark(problem, read_file(input), read_all(io::stdin()));
    let (code, reason) = match marked {
        Ok(summary) => (RIGHT, format!("ok: {summary}")),
        Err(Rejection::Wrong(reason) | Rejection::Malformed(reason)) => (WRONG, reason),
        Err(Rejection::Failed(reason)) => (FAIL, reason),
    };
    if code == FAIL {
        tell(format_args!("error: {reason}"));
    }
    match write_in_place(&feedback, &(reason + "\n")) {
        Ok(()) => code,
        Err(error) => {
            tell(format_args!("error: cannot write {}: {error}", feedback.display()));
            FAIL
        }
    }
}
