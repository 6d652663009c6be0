//! The `fewest` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    fewest_cli::run(&Vec::from_iter(std::env::args_os())).into()
}
