//! `fewest judge`: online-judge problems, as a contestant and as a special judge.

mod answer;
mod cases;
mod mark;
mod protocols;
mod spelling;
mod tokens;

use crate::arguments::Judge;
use crate::context::Context;
use crate::exit::{Exit, Failure};

/// Marks an output and returns the protocol's exit code, if the arguments ask for a checker.
pub(crate) fn as_checker(arguments: &Judge) -> Option<u8> {
    let problem = crate::problems::named(&arguments.name)?;
    match (&arguments.testlib, &arguments.kattis) {
        (Some(files), _) => Some(protocols::testlib(problem, files)),
        (_, Some(files)) => Some(protocols::kattis(problem, files)),
        _ => None,
    }
}

pub(crate) fn as_contestant(arguments: &Judge, context: &Context) -> Result<Exit, Failure> {
    let problem = crate::problems::named(&arguments.name);
    answer::run(problem.ok_or_else(|| Failure::usage("there is no such problem"))?, context)
}
