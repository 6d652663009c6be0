//! The `fewest` command.

mod arguments;
mod context;
mod exit;
mod flags;
mod judge;
mod manuals;
mod progress;
mod puzzles;
mod render;
mod tables;
mod verbs;

use std::process::ExitCode;

use clap::Parser;

use arguments::{Arguments, Command};
use context::Context;
use exit::{Exit, Failure};

fn main() -> ExitCode {
    match Arguments::try_parse_from(std::env::args_os().map(arguments::unlike_a_flag)) {
        Ok(arguments) => run(&arguments.command),
        Err(error) => exit::report_usage(&error),
    }
}

fn run(command: &Command) -> ExitCode {
    match command {
        Command::Solve(solve) => {
            in_context(&solve.common, |context| puzzles::run(&solve.puzzle, solve, context))
        }
        Command::Census(census) => {
            in_context(&census.common, |context| puzzles::run(&census.puzzle, census, context))
        }
        Command::Check(check) => {
            in_context(&check.common, |context| puzzles::run(&check.puzzle, check, context))
        }
        Command::Generate(generate) => in_context(&generate.common, |context| {
            puzzles::run(&generate.puzzle, generate, context)
        }),
        Command::Tables(tables) => {
            in_context(&tables.common, |context| tables::run(&tables.action, context))
        }
        Command::Completions { shell } => conclude(manuals::completions(*shell), false),
        Command::Man => conclude(manuals::man_page(), false),
        Command::Judge(judge) => judge::run(judge),
    }
}

fn in_context(
    common: &arguments::Common,
    work: impl FnOnce(&Context) -> Result<Exit, Failure>,
) -> ExitCode {
    let context = Context::new(common);
    let result = work(&context);
    context.finish();
    conclude(result, common.json)
}

fn conclude(result: Result<Exit, Failure>, as_json: bool) -> ExitCode {
    result.unwrap_or_else(|failure| failure.report(as_json)).into()
}
