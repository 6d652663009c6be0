//! The verbs. Each turns its arguments into a request, and prints the reports.

mod census;
mod check;
mod design;
mod dot;
mod generate;
mod page;
mod printer;
mod puzzle;
mod solve;

pub(crate) use census::census;
pub(crate) use check::check;
pub(crate) use design::design;
pub(crate) use generate::{generate, with_seed};
pub(crate) use solve::solve;

use crate::arguments::Reading;
use crate::exit::Failure;

/// An option's name, and whether it was given.
type Given = (&'static str, bool);

/// Fails if one of the options in `first` is given beside one in `second`.
///
/// The argument parser misses such pairs when they stand on either side of the puzzle's name.
fn refuse_together(first: &[Given], second: &[Given]) -> Result<(), Failure> {
    for one in given(first) {
        if let Some(other) = given(second).find(|other| *other != one) {
            return Err(Failure::usage(format!("{one} cannot be used with {other}")));
        }
    }
    Ok(())
}

fn given(options: &[Given]) -> impl Iterator<Item = &'static str> {
    options.iter().filter(|(_, is_given)| *is_given).map(|(name, _)| *name)
}

/// Refuses the flags that say how to read `--input`, where there is none.
fn require_input(reading: &Reading, has_input: bool) -> Result<(), Failure> {
    let flags = [
        ("--format", reading.format.is_some()),
        ("--pairs", reading.pairs),
        ("--ignore", !reading.ignore.is_empty()),
    ];
    match given(&flags).next() {
        Some(flag) if !has_input => Err(Failure::usage(format!("{flag} needs --input FILE"))),
        _ => Ok(()),
    }
}
