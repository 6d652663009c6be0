//! Prints a verb's reports, and keeps the exit code that they add up to.

use std::ops::ControlFlow;
use std::path::Path;

use fewest::request::internal::Sink;
use fewest::request::{Format, InputOptions, Report, Request, Session, Status};

use crate::arguments::Reading;
use crate::context::Context;
use crate::exit::{Exit, Failure, tell};
use crate::files;
use crate::output::Output;
use crate::render::{self, Form, label};

/// Makes the text of one level of a collection from its number and its entry.
pub(super) type PackWriter = fn(usize, &str) -> String;

pub(super) struct Printer<'a> {
    context: &'a Context,
    output: Output<'a>,
    form: Form,
    exit: Exit,
    /// How starts are written as a collection, and how many have been.
    pack: Option<(PackWriter, usize)>,
}

impl<'a> Printer<'a> {
    pub(super) fn new(form: Form, context: &'a Context) -> Self {
        Self { context, output: context.output(), form, exit: Exit::Success, pack: None }
    }

    pub(super) fn packing(self, write: Option<PackWriter>) -> Self {
        Self { pack: write.map(|write| (write, 0)), ..self }
    }

    /// If an interrupt has come already, the reports are what it has left, and are printed whole.
    pub(super) fn outlasting_interrupt(mut self) -> Self {
        if self.context.is_interrupted() {
            self.output.outlast_interrupt();
        }
        self
    }

    /// Prints the reports on one request.
    pub(super) fn all(
        mut self,
        reports: impl IntoIterator<Item = Report>,
    ) -> Result<Exit, Failure> {
        let printed = reports.into_iter().try_for_each(|mut report| self.print(&mut report));
        let printed = printed.and_then(|()| Ok(self.output.flush()?));
        self.exit.after(printed)
    }

    /// Prints reports that others will follow. A reader that has gone is noticed again with those.
    pub(super) fn begin_with(
        &mut self,
        reports: impl IntoIterator<Item = Report>,
    ) -> Result<(), Failure> {
        let printed = reports.into_iter().try_for_each(|mut report| self.print(&mut report));
        let printed = printed.and_then(|()| Ok(self.output.flush()?));
        self.exit = self.exit.after(printed)?;
        Ok(())
    }

    /// Answers and prints each record of a file.
    pub(super) fn each(
        mut self,
        session: &Session,
        request: &Request,
        path: &Path,
        reading: &Reading,
    ) -> Result<Exit, Failure> {
        let (source, arrival) = files::open(path)?;
        let mut input = InputOptions::from(arrival);
        input.format = reading.format.or_else(|| Format::of_file(path));
        input.pairs = reading.pairs;
        input.ignore.clone_from(&reading.ignore);
        let context = self.context;
        let mut printed = Ok(());
        session.ask_each(source, input, request, &context.limits, |mut reports| {
            printed = self.print_and_flush(&mut reports);
            if printed.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        if context.is_interrupted() {
            self.exit = Exit::Interrupted;
        }
        self.exit.after(printed)
    }

    fn print_and_flush(&mut self, reports: &mut [Report]) -> Result<(), Failure> {
        reports.iter_mut().try_for_each(|report| self.print(report))?;
        Ok(self.output.flush()?)
    }

    fn print(&mut self, report: &mut Report) -> Result<(), Failure> {
        // After an interrupt, only the first start that it stopped has anything to tell.
        if self.exit == Exit::Interrupted {
            return Ok(());
        }
        self.exit = self.exit.max(Exit::of_status(report.status));
        if self.is_cut_short(report) {
            self.exit = Exit::Interrupted;
            self.output.outlast_interrupt();
        }
        self.write(report)?;
        Ok(self.output.spill()?)
    }

    /// Whether an interrupt ended the work on this report. A solver then gives its best so far.
    fn is_cut_short(&self, report: &Report) -> bool {
        matches!(report.status, Status::Unproved | Status::Stopped(_))
            && self.context.is_interrupted()
    }

    fn write(&mut self, report: &mut Report) -> Result<(), Failure> {
        let is_preview = self.output.is_terminal()
            && self.form.spares_terminal()
            && render::cut_to_preview(report);
        if self.context.json {
            report.write_json(&mut self.output)?;
        } else if self.form.is_for_standard_error(report) {
            self.print_aside(report)?;
        } else if let Some((write, count)) = &mut self.pack {
            *count += 1;
            self.output.line(write(*count, &report.entry().unwrap_or_default()));
        } else {
            render::text(report, self.form, &mut self.output)?;
        }
        if let (Status::Unproved, Some(doubt)) = (report.status, &report.message)
            && !self.context.json
        {
            self.output.note(doubt)?;
        }
        if is_preview {
            self.output.note(&render::preview_note())?;
        }
        Ok(())
    }

    fn print_aside(&mut self, report: &Report) -> Result<(), Failure> {
        if self.form == Form::Length {
            self.output.line(report.status.name());
        }
        self.output.flush()?;
        self.context.progress.clear();
        // An error in reading a record has named its line already.
        let line = report.line.filter(|_| report.start.is_some());
        let place = line.map(|line| format!("line {line}: ")).unwrap_or_default();
        let word = if matches!(report.status, Status::Error(_)) { "error" } else { "stopped" };
        let message = report.message.as_deref().unwrap_or_default();
        let id = label::id(report).map(|id| format!(" (id: {id})")).unwrap_or_default();
        tell(format_args!("{word}: {place}{message}{id}"));
        Ok(())
    }
}
