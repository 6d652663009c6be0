//! The files that arguments name.

mod destination;
mod identity;
mod roles;

pub(crate) use destination::{write_in_place, write_whole};
pub(crate) use roles::Roles;

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use fewest::request::Arrival;

use crate::arguments::{Command, PuzzleArguments};
use crate::exit::{Exit, Failure, print_json_error, tell};
use identity::Stream;

/// Opens a file, or standard input for `-`.
pub(crate) fn open(path: &Path) -> Result<(Box<dyn Read + Send>, Arrival), Failure> {
    let arrival = |is_file| if is_file { Arrival::Stored } else { Arrival::Live };
    if path == Path::new("-") {
        return Ok((Box::new(io::stdin()), arrival(Path::new("/dev/stdin").is_file())));
    }
    let file = File::open(path)
        .map_err(|error| Failure::usage(format!("cannot open {}: {error}", path.display())))?;
    Ok((Box::new(file), arrival(path.is_file())))
}

/// If one file would serve a command in two roles that clash, says so and gives the exit code.
pub(crate) fn require_apart(command: &Command, as_json: bool) -> Result<(), u8> {
    let roles = roles_in(command).standard_outputs();
    let Err(message) = roles.require_apart() else { return Ok(()) };
    // The refusal must not do the damage that it is there to prevent.
    let [has_output, has_error] = [Stream::Output, Stream::Error].map(|it| !roles.is_shared(it));
    if has_error {
        tell(format_args!("error: {message}"));
    }
    if has_output && as_json {
        print_json_error(&message);
    } else if has_output && !has_error {
        let _ = writeln!(io::stdout(), "error: {message}");
    }
    Err(Exit::BadInput.code())
}

fn roles_in(command: &Command) -> Roles {
    let of_puzzle = |puzzle: &PuzzleArguments| match puzzle {
        PuzzleArguments::Rules(rules) => Roles::default().input("the puzzle", &rules.file),
        _ => Roles::default(),
    };
    match command {
        Command::Solve(solve) => of_puzzle(&solve.puzzle)
            .optional(Roles::input, "--input", &solve.input)
            .optional(Roles::checkpoint, "--checkpoint", &solve.checkpoint)
            .optional(Roles::output, "--html", &solve.pictures.html),
        Command::Check(check) => of_puzzle(&check.puzzle)
            .optional(Roles::input, "--input", &check.input)
            .optional(Roles::input, "--moves-file", &check.moves_file),
        Command::Census(census) => of_puzzle(&census.puzzle)
            .optional(Roles::output, "--dot", &census.dot)
            .optional(Roles::output, "--html", &census.pictures.html),
        Command::Generate(generate) => (generate.exclude.iter())
            .fold(of_puzzle(&generate.puzzle), |roles, path| roles.input("--exclude", path)),
        Command::Design(design) => {
            of_puzzle(&design.puzzle).optional(Roles::output, "--html", &design.html)
        }
        Command::Rank(rank) if rank.sequence == ["-"] => Roles::default().standard_input(),
        Command::Unrank(unrank) if unrank.rank == "-" => Roles::default().standard_input(),
        Command::Judge(judge) if judge.generate.is_some() => Roles::default(),
        // A checker has its own way to fail.
        Command::Judge(judge) if judge.testlib.is_none() && judge.kattis.is_none() => {
            Roles::default().standard_input()
        }
        _ => Roles::default(),
    }
}
