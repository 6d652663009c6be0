//! The `fewest` command, as a library, so that the Python package can install the same command and
//! find the same cache. To solve puzzles from Rust, use the crate `fewest`.

mod arguments;
mod context;
mod exit;
mod files;
mod flags;
mod gallery;
mod judge;
mod manuals;
mod output;
mod problems;
mod progress;
mod ranks;
mod render;
mod system;
mod tables;
mod verbs;

use std::ffi::OsString;

use clap::Parser;

use arguments::{Arguments, Command, Common};
use context::Context;
use exit::{Exit, Failure};

pub use arguments::units::{bytes as read_size, duration as read_time};
pub use context::{machine_limits, user_cache};
pub use flags::flag;

/// Runs the command on `words`, of which the first is its own name, and returns its exit code.
/// It takes over the process's signals, so the process should end afterwards.
pub fn run(words: &[OsString]) -> u8 {
    match Arguments::try_parse_from(words.iter().cloned().map(arguments::unlike_a_flag)) {
        Ok(Arguments { command }) => {
            #[cfg(unix)]
            system::allocator::stop_on_refusal(prints_json(&command));
            match files::require_apart(&command, prints_json(&command)) {
                Ok(()) => dispatch(&command),
                Err(code) => code,
            }
        }
        Err(error) => exit::report_usage(&error, words),
    }
}

fn prints_json(command: &Command) -> bool {
    match command {
        Command::Solve(solve) => solve.common.json,
        Command::Check(check) => check.common.json,
        Command::Census(census) => census.common.json,
        Command::Generate(generate) => generate.common.json,
        Command::Design(design) => design.common.json,
        Command::Tables(tables) => tables.common.json,
        Command::Rank(rank) => rank.output.json,
        Command::Unrank(unrank) => unrank.output.json,
        _ => false,
    }
}

fn dispatch(command: &Command) -> u8 {
    let usual = Common { json: prints_json(command), ..Common::default() };
    match command {
        Command::Solve(solve) => in_context(&solve.common, |context| verbs::solve(solve, context)),
        Command::Check(check) => in_context(&check.common, |context| verbs::check(check, context)),
        Command::Census(census) => {
            in_context(&census.common, |context| verbs::census(census, context))
        }
        Command::Generate(generate) => {
            in_context(&generate.common, |context| verbs::generate(generate, context))
        }
        Command::Design(design) => {
            in_context(&design.common, |context| verbs::design(design, context))
        }
        Command::Tables(tables) => {
            in_context(&tables.common, |context| tables::run(&tables.action, context))
        }
        Command::Rank(rank) => in_context(&usual, |context| ranks::rank(rank, context)),
        Command::Unrank(unrank) => in_context(&usual, |context| ranks::unrank(unrank, context)),
        Command::Completions { shell } => conclude(manuals::completions(*shell), false),
        Command::Puzzles { name } => conclude(gallery::run(name.as_deref()), false),
        Command::Man => conclude(manuals::man_page(), false),
        Command::Judge(judge) => match judge::as_checker(judge) {
            Some(code) => code,
            None => in_context(&usual, |context| judge::run(judge, context)),
        },
    }
}

fn in_context(common: &Common, work: impl FnOnce(&Context) -> Result<Exit, Failure>) -> u8 {
    let context = match Context::new(common) {
        Ok(context) => context,
        Err(error) => return conclude(Err(error.into()), common.json),
    };
    let mut result = work(&context);
    // After a hang-up, writing to the terminal fails. The signal is then the cause to report.
    if context.is_interrupted() && matches!(result, Err(Failure::Message(Exit::Fault, _))) {
        result = result.map_err(|failure| failure.with_exit(Exit::Interrupted));
    }
    context.finish();
    conclude(result, common.json)
}

fn conclude(result: Result<Exit, Failure>, as_json: bool) -> u8 {
    result.unwrap_or_else(|failure| failure.report(as_json)).code()
}
