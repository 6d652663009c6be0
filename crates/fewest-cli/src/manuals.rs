//! `fewest completions` and `fewest man`, both made from the description of the arguments.

use std::io::{self, Write};

use clap::{Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;

use crate::arguments::Arguments;
use crate::exit::{Exit, Failure};

pub(crate) fn completions(shell: Shell) -> Result<Exit, Failure> {
    // The generator panics if it cannot write, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "fewest", &mut script);
    Ok(io::stdout().write_all(&script).map(|()| Exit::Success)?)
}

/// One page for everything: the commands, and then the puzzles, which every verb shares.
pub(crate) fn man_page() -> Result<Exit, Failure> {
    let root = Arguments::command();
    let mut page = Vec::new();
    let man = Man::new(root.clone());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    let puzzles = root.find_subcommand("solve").into_iter().flat_map(Command::get_subcommands);
    for verb in root.get_subcommands() {
        section("FEWEST", verb, &mut page)?;
    }
    for puzzle in puzzles {
        section("PUZZLE", puzzle, &mut page)?;
    }
    man.render_extra_section(&mut page)?;
    Ok(io::stdout().write_all(&page).map(|()| Exit::Success)?)
}

fn section(kind: &str, command: &Command, page: &mut Vec<u8>) -> io::Result<()> {
    let man = Man::new(command.clone().disable_help_flag(true).disable_help_subcommand(true));
    let mut parts = Vec::new();
    if fewest::gallery::find(command.get_name()).is_ok() {
        writeln!(parts, "It takes a LEVEL and the options of \\fBrules\\fR.")?;
    } else {
        man.render_options_section(&mut parts)?;
    }
    if command.get_after_help().is_some() {
        man.render_extra_section(&mut parts)?;
    }
    let about = |command: &Command| command.get_about().unwrap_or_default().to_string();
    let name = command.get_name().to_uppercase();
    writeln!(page, ".SH \"{kind} {name}\"\n{}.", about(command))?;
    for action in command.get_subcommands() {
        writeln!(page, ".TP\n\\fB{}\\fR\n{}", action.get_name(), about(action))?;
    }
    let parts = String::from_utf8_lossy(&parts).replace(".SH EXTRA", ".PP").replace(".SH", ".SS");
    page.write_all(parts.as_bytes())
}
