//! The arguments of `design`.

use std::path::PathBuf;

use clap::Args;
use fewest::Distances;

use super::{Common, PuzzleArguments};

const EXAMPLES: &str = "The new levels have the size and the kinds of piece of the given one, which need not be solvable.
They are printed one on each line, easiest first. A time limit is for the whole run.

Examples:
  fewest design rush-hour --distance 10..30 --number 21 --html pack.html
  fewest design sokoban --distance 20..40 --number 10 --pack > new.sok
  fewest design rules ice.rules --distance 12 --unique --json";

#[derive(Args)]
#[command(after_help = EXAMPLES, next_help_heading = "Which levels")]
pub(crate) struct Design {
    #[command(subcommand)]
    pub(crate) puzzle: PuzzleArguments,
    /// How many levels to make, up to 10,000
    #[arg(long, global = true, value_name = "N", default_value_t = 1)]
    pub(crate) number: usize,
    /// The par, or a range such as 5..20 to spread the levels over [default: chosen by a short search]
    #[arg(long, global = true, value_name = "D")]
    pub(crate) distance: Option<Distances>,
    /// A number that makes the choice repeatable: the same seed gives the same levels [default: random]
    #[arg(long, global = true, value_name = "S")]
    pub(crate) seed: Option<u64>,
    /// Make only levels with exactly one distinct shortest solution
    #[arg(long, global = true)]
    pub(crate) unique: bool,
    /// Write a collection of levels with titles, in the game's own format if it has one
    #[arg(long, global = true)]
    pub(crate) pack: bool,
    /// Also write a web page that shows every level, and needs no network
    #[arg(long, global = true, value_name = "FILE")]
    pub(crate) html: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) common: Common,
}
