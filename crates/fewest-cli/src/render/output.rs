//! Standard output, buffered so that even endless results take constant memory.

use std::io::{self, IsTerminal, Write};

use fewest::Cancel;

use crate::exit::{Exit, Failure};
use crate::progress::Progress;

const SPILL_BYTES: usize = 1 << 16;

pub(crate) struct Output<'a> {
    pub(crate) text: String,
    pub(super) is_terminal: bool,
    pub(super) progress: &'a Progress,
    cancel: &'a Cancel,
}

impl<'a> Output<'a> {
    pub(crate) fn new(progress: &'a Progress, cancel: &'a Cancel) -> Self {
        Self { text: String::new(), is_terminal: io::stdout().is_terminal(), progress, cancel }
    }

    pub(crate) fn is_terminal(&self) -> bool {
        self.is_terminal
    }

    #[inline]
    pub(crate) fn push(&mut self, text: &str) {
        self.text.push_str(text);
    }

    pub(crate) fn line(&mut self, line: impl std::fmt::Display) {
        use std::fmt::Write;
        let _ = writeln!(self.text, "{line}");
    }

    /// Writes the buffer out if it is large. Call it between the parts of a long result.
    #[inline]
    pub(crate) fn spill(&mut self) -> Result<(), Failure> {
        if self.text.len() < SPILL_BYTES {
            return Ok(());
        }
        self.flush()?;
        if self.cancel.is_cancelled() { Err(Failure::Quiet(Exit::Interrupted)) } else { Ok(()) }
    }

    pub(crate) fn flush(&mut self) -> Result<(), Failure> {
        if self.is_terminal {
            self.progress.clear();
        }
        let mut stdout = io::stdout().lock();
        let written = stdout.write_all(self.text.as_bytes()).and_then(|()| stdout.flush());
        self.text.clear();
        Ok(written?)
    }
}
