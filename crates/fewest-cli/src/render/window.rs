//! The part of a solution that gets printed.

use fewest::{Count, Solution};

use super::Output;
use crate::exit::Failure;

/// On a terminal, a solution longer than this shows only its first moves.
const LONGEST_ON_TERMINAL: u64 = 2000;
const PREVIEW: u64 = 20;

#[derive(Clone, Copy, Default)]
pub(crate) struct Window<'a> {
    pub(crate) skip: Option<&'a Count>,
    pub(crate) take: Option<&'a Count>,
}

impl Window<'_> {
    pub(crate) fn skipped(self) -> Count {
        self.skip.cloned().unwrap_or_default()
    }

    /// How many moves lie in the window.
    pub(crate) fn size<Move: Clone + 'static>(self, solution: &Solution<Move>) -> Count {
        let rest = solution.length().saturating_sub(&self.skipped());
        self.take.filter(|&take| *take < rest).cloned().unwrap_or(rest)
    }

    /// Whether only the first moves are printed, to spare a terminal.
    pub(super) fn is_preview<Move: Clone + 'static>(
        self,
        solution: &Solution<Move>,
        output: &Output<'_>,
    ) -> bool {
        output.is_terminal
            && self.take.is_none()
            && self.size(solution) > LONGEST_ON_TERMINAL.into()
    }

    /// Calls `write` with each move of the window, and spills the output on the way.
    #[inline]
    pub(crate) fn each_move<Move: Clone + 'static>(
        self,
        solution: &Solution<Move>,
        output: &mut Output<'_>,
        mut write: impl FnMut(&Move, &mut Output<'_>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let mut left = match self.take {
            _ if self.is_preview(solution, output) => PREVIEW,
            take => take.and_then(Count::to_u64).unwrap_or(u64::MAX),
        };
        let mut moves = solution.moves_after(&self.skipped());
        while left > 0
            && let run @ [_, ..] = moves.next_run()
        {
            // Spilling before a run leaves the last separator in the buffer, where it can be undone.
            output.spill()?;
            let run = &run[..left.min(run.len() as u64) as usize];
            left -= run.len() as u64;
            run.iter().try_for_each(|step| write(step, output))?;
        }
        Ok(())
    }

    /// Says how to get the moves that a preview left out.
    pub(super) fn explain_preview<Move: Clone + 'static>(
        self,
        solution: &Solution<Move>,
        output: &mut Output<'_>,
    ) -> Result<(), Failure> {
        if self.is_preview(solution, output) {
            output.flush()?;
            output.progress.note(&format!(
                "only the first {PREVIEW} moves are shown; for the rest, send the output to a file or a pipe, or use --skip K --take N"
            ));
        }
        Ok(())
    }
}
