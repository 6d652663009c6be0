//! The two ways in which contest systems call a special judge.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use fewest::Error;

use super::mark::{Rejection, mark};
use super::tokens::read_all;
use crate::exit::{TESTLIB_FAIL, tell};
use crate::problems::Problem;

const KATTIS_RIGHT: u8 = 42;
const KATTIS_WRONG: u8 = 43;
const KATTIS_FAIL: u8 = 2;

fn read_file(path: &Path) -> Result<String, Error> {
    read_all(
        File::open(path)
            .map_err(|error| Error::input(format!("cannot open {}: {error}", path.display())))?,
    )
}

/// `files` are the input, the output, the answer, and perhaps a report to write.
pub(super) fn testlib(problem: &Problem, files: &[PathBuf]) -> u8 {
    let marked = read_file(&files[0])
        .map_err(Rejection::from)
        .and_then(|input| mark(problem, &input, read_file(&files[1])));
    let (code, words, reason) = match marked {
        Ok(summary) => (0, "ok", summary),
        Err(Rejection::Wrong(reason)) => (1, "wrong answer", reason),
        Err(Rejection::Malformed(reason)) => (2, "wrong output format", reason),
        Err(Rejection::Failed(reason)) => (TESTLIB_FAIL, "FAIL", reason),
    };
    if let Some(report) = files.get(3)
        && let Err(error) = fs::write(report, &reason)
    {
        tell(format_args!("FAIL cannot write {}: {error}", report.display()));
        return TESTLIB_FAIL;
    }
    tell(format_args!("{words} {reason}"));
    code
}

/// `files` are the input, the answer and the feedback folder. The output is on standard input.
pub(super) fn kattis(problem: &Problem, files: &[PathBuf]) -> u8 {
    let marked = read_file(&files[0])
        .map_err(Rejection::from)
        .and_then(|input| mark(problem, &input, read_all(io::stdin())));
    let (code, reason) = match marked {
        Ok(summary) => (KATTIS_RIGHT, format!("ok: {summary}")),
        Err(Rejection::Wrong(reason) | Rejection::Malformed(reason)) => (KATTIS_WRONG, reason),
        Err(Rejection::Failed(reason)) => (KATTIS_FAIL, reason),
    };
    if code == KATTIS_FAIL {
        tell(format_args!("error: {reason}"));
    }
    let feedback = files[2].join("judgemessage.txt");
    match fs::write(&feedback, reason + "\n") {
        Ok(()) => code,
        Err(error) => {
            tell(format_args!("error: cannot write {}: {error}", feedback.display()));
            KATTIS_FAIL
        }
    }
}
