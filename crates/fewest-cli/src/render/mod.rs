//! Reports as text and pictures.

mod census;
mod columns;
mod explanation;
pub(crate) mod label;
mod picture;
mod preview;
pub(crate) mod ranking;
mod roll;
mod solution;

pub(crate) use preview::{cut_to_preview, preview_note};

use fewest::request::{Report, Status};

use crate::exit::Failure;
use crate::output::Output;

/// How a verb's reports look as text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    /// A headline and the moves. Unless they are wanted whole, a terminal gets only the first few.
    Moves {
        is_whole: bool,
    },
    /// A headline, and a count or a hint, but no moves.
    Summary,
    /// A headline and a picture after each move.
    Pictures {
        is_whole: bool,
    },
    /// A headline, and the search or the recursion.
    Explanation,
    /// Exactly one bare line for each start, bad ones included.
    Length,
    Verdict,
    Census {
        has_bars: bool,
    },
    Starts,
}

impl Form {
    pub(crate) fn spares_terminal(self) -> bool {
        matches!(self, Self::Moves { is_whole: false } | Self::Pictures { is_whole: false })
    }

    /// Errors are no results, and neither is a stop among starts that another verb will read.
    pub(crate) fn is_for_standard_error(self, report: &Report) -> bool {
        match report.status {
            Status::Error(_) => true,
            status => self == Self::Starts && status != Status::Generated,
        }
    }
}

pub(crate) fn text(report: &Report, form: Form, output: &mut Output<'_>) -> Result<(), Failure> {
    match form {
        Form::Moves { .. } => solution::with_body(report, solution::moves, output)?,
        Form::Summary => solution::with_body(report, |_, _| Ok(()), output)?,
        Form::Pictures { .. } => solution::with_body(report, solution::pictures, output)?,
        Form::Explanation => explanation::text(report, output)?,
        Form::Length => solution::length(report, output),
        Form::Verdict => output.line(label::of(report) + &label::outcome(report)),
        Form::Census { .. } if report.status == Status::Listed => roll::line(report, output),
        Form::Census { has_bars } => census::table(report, has_bars, output)?,
        Form::Starts => report.entry().into_iter().for_each(|entry| output.line(entry)),
    }
    Ok(())
}
