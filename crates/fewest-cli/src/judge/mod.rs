//! `fewest judge`: online-judge problems, as a contestant and as a special judge.

mod answer;
mod cases;
mod mark;
mod problems;
mod protocols;
mod spelling;
mod tokens;

pub(crate) use problems::names;
pub(crate) use protocols::TESTLIB_FAIL;

use std::process::ExitCode;

use crate::arguments::{Common, Judge};
use crate::exit::Failure;

pub(crate) fn run(arguments: &Judge) -> ExitCode {
    let Some(problem) = problems::named(&arguments.name) else {
        return Failure::usage("there is no such problem").report(false).into();
    };
    match (&arguments.testlib, &arguments.kattis) {
        (Some(files), _) => protocols::testlib(problem, files).into(),
        (_, Some(files)) => protocols::kattis(problem, files).into(),
        _ => crate::in_context(&Common::default(), |context| answer::run(problem, context)),
    }
}
