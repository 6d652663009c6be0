//! The arguments of each verb and command.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use clap::{Args, Subcommand};
use fewest::tiles::Shape;
use fewest::{Count, Distances};

use fewest::request::Format;

use super::{Common, PuzzleArguments};

const SOLVE_EXAMPLES: &str = "Examples:
  fewest solve tiles \"2 3 4/1 5 0/7 6 8\"
  fewest solve tiles --input boards.txt --goal blank-first --json
  fewest solve jugs 8 5 3 --no-tap --goal 4,4,0
  fewest solve hanoi 64 --skip 1000000 --take 5";

const CHECK_EXAMPLES: &str = "Examples:
  fewest check tiles \"1 2 3/4 0 6/7 5 8\" --moves uddr
  fewest check hanoi 20 --moves-file answer.txt
  fewest check jugs 3 5 --target 4 --input class.jsonl";

const GENERATE_EXAMPLES: &str = "Examples:
  fewest generate tiles --size 4x4 --number 10 --seed 1
  fewest generate tiles --size 3x3 --distance max --number 2
  fewest generate hanoi 6 --pegs 4 --distance 5..12 --json";

const CENSUS_EXAMPLES: &str = "Distances are measured from the start, or for tiles from the goal.

Examples:
  fewest census tiles --size 3x3
  fewest census hanoi 10 --pegs 4 --json
  fewest census jugs 3 5 --target 4 --to-goal --dot jugs.dot
  fewest census tiles --size 4x4 --max-moves 15";

const JUDGE_EXAMPLES: &str = "Examples:
  echo 3 5 4 | fewest judge poj3414
  fewest judge poj3414 --generate 20 --seed 1 --folder tests
  fewest judge poj1077 --testlib input.txt output.txt answer.txt";

const TABLES_EXAMPLES: &str = "You do not need to build tables: a search builds them when they would save time. They are stored in
FEWEST_CACHE_DIR, or else in the platform's cache folder.

Examples:
  fewest tables build 4x4
  fewest tables list";

#[derive(Args)]
#[command(after_help = SOLVE_EXAMPLES, next_help_heading = "What to find")]
pub(crate) struct Solve {
    #[command(subcommand)]
    pub(crate) puzzle: PuzzleArguments,
    /// Solve every start in a text, CSV or JSON file; - is standard input
    #[arg(long, global = true, value_name = "FILE")]
    pub(crate) input: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) reading: Reading,
    /// Solve from the position that these moves reach; if that is lost, name the move that lost it
    #[arg(long, global = true, value_name = "MOVES")]
    pub(crate) after: Option<String>,
    /// Print only the length of the solution
    #[arg(long, global = true)]
    pub(crate) length_only: bool,
    /// Count the shortest solutions
    #[arg(long, global = true)]
    pub(crate) count: bool,
    /// With --count, count as one the solutions that differ only in the order of moves that commute, in free moves, or by renaming like parts
    #[arg(long, global = true)]
    pub(crate) distinct: bool,
    /// Print every shortest solution, one on each line
    #[arg(long, global = true)]
    pub(crate) all: bool,
    /// Print each move that begins a shortest solution
    #[arg(long, global = true)]
    pub(crate) hint: bool,
    /// Accept a solution that may not be shortest, with a proved lower bound; add --time-limit to search for longer
    #[arg(long, global = true)]
    pub(crate) quick: bool,
    /// Save the progress of a long run in FILE, and resume from FILE if it exists
    #[arg(long, global = true, value_name = "FILE")]
    pub(crate) checkpoint: Option<PathBuf>,
    /// Leave out the first K moves
    #[arg(long, global = true, value_name = "K")]
    pub(crate) skip: Option<Count>,
    /// Print at most N moves
    #[arg(long, global = true, value_name = "N")]
    pub(crate) take: Option<Count>,
    /// Show the queue of a breadth-first search, of up to 200,000 states; for Hanoi, the recursion
    #[arg(long, global = true)]
    pub(crate) explain: bool,
    #[command(flatten)]
    pub(crate) pictures: Pictures,
    #[command(flatten)]
    pub(crate) common: Common,
}

/// How `--input` is read.
#[derive(Args)]
pub(crate) struct Reading {
    /// The format of --input: text, lines, blocks, csv, tsv or json [default: by its extension or first line]
    #[arg(long, global = true, value_name = "NAME")]
    pub(crate) format: Option<Format>,
    /// In --input, each start is followed by its goal
    #[arg(long, global = true)]
    pub(crate) pairs: bool,
    /// Ignore these fields of --input, such as notes,score
    #[arg(long, global = true, value_name = "NAMES", value_delimiter = ',')]
    pub(crate) ignore: Vec<String>,
}

#[derive(Args)]
#[command(after_help = CHECK_EXAMPLES, next_help_heading = "What to check")]
pub(crate) struct Check {
    #[command(subcommand)]
    pub(crate) puzzle: PuzzleArguments,
    /// The answer to mark
    #[arg(long, global = true, value_name = "TEXT")]
    pub(crate) moves: Option<String>,
    /// Read the answer from a file; - is standard input
    #[arg(long, global = true, value_name = "FILE")]
    pub(crate) moves_file: Option<PathBuf>,
    /// Mark every answer in a text, CSV or JSON file, whose records have the fields `start` and `moves`
    #[arg(long, global = true, value_name = "FILE")]
    pub(crate) input: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) reading: Reading,
    /// Accept any legal solution, without searching for a shorter one
    #[arg(long, global = true)]
    pub(crate) any_length: bool,
    /// For an incomplete answer, find how far it ends from the goal
    #[arg(long, global = true)]
    pub(crate) remaining: bool,
    #[command(flatten)]
    pub(crate) common: Common,
}

#[derive(Args)]
#[command(after_help = GENERATE_EXAMPLES, next_help_heading = "Which starts")]
pub(crate) struct Generate {
    #[command(subcommand)]
    pub(crate) puzzle: PuzzleArguments,
    /// How many different starts to print, up to a million
    #[arg(long, global = true, value_name = "N", default_value_t = 1)]
    pub(crate) number: usize,
    /// A number that makes the choice repeatable: the same seed gives the same starts [default: random]
    #[arg(long, global = true, value_name = "S")]
    pub(crate) seed: Option<u64>,
    /// Choose only starts this far from the goal: a number, a range such as 5..20 to cover evenly, or max for the hardest
    #[arg(long, global = true, value_name = "D")]
    pub(crate) distance: Option<Distances>,
    /// Leave out the starts of this file, which may be any that solve --input reads; give it once for each file
    #[arg(long, global = true, value_name = "FILE")]
    pub(crate) exclude: Vec<PathBuf>,
    /// Write a collection of levels with titles, in the game's own format if it has one
    #[arg(long, global = true)]
    pub(crate) pack: bool,
    #[command(flatten)]
    pub(crate) common: Common,
}

#[derive(Args)]
#[command(next_help_heading = "Pictures")]
pub(crate) struct Pictures {
    /// Draw the result in the terminal
    #[arg(long, global = true)]
    pub(crate) show: bool,
    /// Write a web page that needs no network
    #[arg(long, global = true, value_name = "FILE")]
    pub(crate) html: Option<PathBuf>,
}

#[derive(Args)]
#[command(after_help = CENSUS_EXAMPLES, next_help_heading = "What to count")]
pub(crate) struct Census {
    #[command(subcommand)]
    pub(crate) puzzle: PuzzleArguments,
    /// Measure each state's distance to the nearest goal, to find the hardest starts and the dead ends
    #[arg(long, global = true)]
    pub(crate) to_goal: bool,
    /// List every state with its distance, before the summary
    #[arg(long, global = true)]
    pub(crate) states: bool,
    /// Write the graph of states and moves for Graphviz
    #[arg(long, global = true, value_name = "FILE")]
    pub(crate) dot: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) pictures: Pictures,
    #[command(flatten)]
    pub(crate) common: Common,
}

#[derive(Args)]
#[command(after_help = JUDGE_EXAMPLES)]
pub(crate) struct Judge {
    /// The problem
    #[arg(value_parser = PossibleValuesParser::new(crate::problems::names()), ignore_case = true)]
    #[arg(required_unless_present_any = ["testlib", "kattis"])]
    pub(crate) name: Option<String>,
    /// Write N test cases in the problem's input format, with hard, impossible and edge cases first
    #[arg(long, value_name = "N", conflicts_with_all = ["testlib", "kattis"])]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub(crate) generate: Option<u32>,
    /// The same seed gives the same tests [default: a new one]
    #[arg(long, value_name = "S", requires = "generate", conflicts_with_all = ["testlib", "kattis"])]
    pub(crate) seed: Option<u64>,
    /// Write the tests as files in this new or empty folder, with as many cases in each as the problem allows
    #[arg(long, value_name = "DIR", requires = "generate", conflicts_with_all = ["testlib", "kattis"])]
    pub(crate) folder: Option<PathBuf>,
    /// Act as a testlib checker; give INPUT OUTPUT ANSWER, and optionally a report file and testlib's options
    #[arg(long, num_args = 3.., allow_hyphen_values = true, value_name = "FILE")]
    #[arg(conflicts_with = "kattis")]
    pub(crate) testlib: Option<Vec<OsString>>,
    /// Act as a Kattis or DOMjudge validator; give INPUT ANSWER FEEDBACK_DIR, and the contestant's output on standard input
    #[arg(long, num_args = 3.., allow_hyphen_values = true, value_name = "FILE")]
    pub(crate) kattis: Option<Vec<OsString>>,
}

#[derive(Args)]
#[command(after_help = TABLES_EXAMPLES)]
pub(crate) struct Tables {
    #[command(subcommand)]
    pub(crate) action: TableAction,
    #[command(flatten)]
    pub(crate) common: Common,
}

#[derive(Subcommand)]
pub(crate) enum TableAction {
    /// List the table files
    List,
    /// Build the tables for sliding-tile boards of one size, ahead of any search
    Build {
        /// The board's width and height, with at most 25 cells in all
        #[arg(value_name = "WxH")]
        size: Shape,
        /// The goal: blank-last, blank-first, snail, or a board; all goals with the blank in a corner use the same tables
        #[arg(long, default_value = "blank-last")]
        goal: String,
    },
    /// Check every table file, and exit 1 if one is damaged
    Verify,
    /// Remove the table files, and nothing else
    Clear,
}
