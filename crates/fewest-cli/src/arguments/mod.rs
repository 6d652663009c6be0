//! The command line. Doc comments here are the text of `--help`.

mod design;
mod gallery;
mod puzzles;
mod ranks;
pub(crate) mod units;
mod verbs;

pub(crate) use design::Design;
pub(crate) use gallery::GalleryArguments;
pub(crate) use puzzles::*;
pub(crate) use ranks::*;
pub(crate) use verbs::*;

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::time::Duration;

use clap::builder::PossibleValuesParser;
use clap::{Args, Parser, Subcommand};

const EXAMPLES: &str = "Examples:
  fewest solve tiles \"2 3 4/1 5 0/7 6 8\"
  fewest solve jugs 3 5 --target 4
  fewest solve hanoi 64 --length-only
  fewest solve sokoban --input pack.xsb

Exit codes:
  0    success
  1    the puzzle is unsolvable, or the checked answer is wrong
  2    bad input or options
  3    stopped at a limit
  4    a write failed, or an internal fault
  130  Ctrl-C; other signals give 128 plus their number";

/// Finds the shortest solution to a puzzle, and proves that none is shorter
#[derive(Parser)]
#[command(name = "fewest", version, after_help = EXAMPLES, max_term_width = 100)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Find a shortest solution, or prove that there is none
    Solve(Solve),
    /// Mark an answer: are its moves legal, do they solve the puzzle, and are they the fewest?
    Check(Check),
    /// Print random solvable starts, one on each line
    Generate(Generate),
    /// Make new levels like a given one, each with a proved par
    Design(Design),
    /// Count the reachable states at each distance
    Census(Census),
    /// List the gallery's puzzles, or print the rules file of one
    #[command(after_help = "Example:\n  fewest puzzles lights-out > mine.rules")]
    Puzzles {
        /// The puzzle whose file to print
        #[arg(value_parser = PossibleValuesParser::new(fewest::gallery::all().iter().map(|puzzle| puzzle.name())))]
        name: Option<String>,
    },
    /// Print the Cantor rank of a permutation: its place in dictionary order, from 0
    Rank(Rank),
    /// Print the permutation of 1 to N that has a Cantor rank
    Unrank(Unrank),
    /// Answer an online judge's problem, check an answer to it, or write tests for it
    Judge(Judge),
    /// List, build, verify or remove the stored tables that speed up searches
    Tables(Tables),
    /// Print the completion script for a shell
    #[command(
        after_help = "Example:\n  fewest completions bash > ~/.local/share/bash-completion/completions/fewest"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    #[command(after_help = "Example:\n  fewest man | man -l -")]
    Man,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Limits and output")]
pub(crate) struct Common {
    /// Print each result as one line of JSON
    #[arg(long, global = true)]
    pub(crate) json: bool,
    /// Stop the search for each start after this long, such as 1.5s, 200ms or 2m
    #[arg(long, global = true, value_name = "TIME", value_parser = units::duration)]
    pub(crate) time_limit: Option<Duration>,
    /// Use at most this much memory, such as 500M or 2G [default: 70% of what is free]
    #[arg(long, global = true, value_name = "SIZE", value_parser = units::bytes)]
    pub(crate) memory_limit: Option<u64>,
    /// Stop once it is proved that more than this many moves are needed
    #[arg(long, global = true, value_name = "N")]
    pub(crate) max_moves: Option<u64>,
    /// Use this many threads [default: all cores]
    #[arg(long, global = true, value_name = "N")]
    pub(crate) threads: Option<NonZeroUsize>,
    /// Neither read nor write stored tables
    #[arg(long, global = true)]
    pub(crate) no_cache: bool,
    /// Report the nodes searched, the time, the tables and the method on standard error; with --json, also add the method to each result
    #[arg(long, global = true)]
    pub(crate) stats: bool,
}

/// A board may begin with `-1` as its blank. A space in front keeps that from passing for a flag.
pub(crate) fn unlike_a_flag(argument: OsString) -> OsString {
    let is_board = |text: &&str| text.starts_with("-1") && text.contains([' ', ',', ';', '/']);
    argument.to_str().filter(is_board).map(|text| format!(" {text}").into()).unwrap_or(argument)
}
