//! Answers each record of a file, by the session's own puzzle or by the one that the record brings.

use std::io::Read;
use std::ops::ControlFlow;

use super::after::answer_after;
use super::check::Marking;
use super::checkpoint::{Checkpoint, Identity};
use super::context::RequestContext;
use super::instance::{Instance, Start};
use super::puzzle_cache::PuzzleCache;
use super::puzzles::{Levels, OpenPuzzle};
use super::solve::solve;
use super::{Position, Report, Request, SolveRequest, Status};
use crate::input::InputOptions;
use crate::input::records::{Entry, Record, Vocabulary, read_records};
use crate::verbs::batch::{MemoryLock, in_order};
use crate::{Argument, Error, Hint, Limit, Place};

type Source<'a> = Box<dyn Read + Send + 'a>;
type Deliver<'a> = dyn FnMut(Vec<Report>) -> ControlFlow<()> + Send + 'a;

#[derive(Clone, Copy)]
pub(super) struct Batch<'a> {
    pub(super) puzzle: &'a OpenPuzzle,
    pub(super) others: &'a PuzzleCache,
    pub(super) context: RequestContext<'a>,
}

impl Batch<'_> {
    /// All its starts have one checkpoint, if the request names one.
    pub(super) fn run(
        self,
        source: Source<'_>,
        input: &InputOptions,
        deliver: &mut Deliver<'_>,
    ) -> Result<(), Error> {
        let RequestContext { request, limits, .. } = self.context;
        let Request::Solve(options @ SolveRequest { checkpoint: Some(_), .. }) = request else {
            return self.read(source, input, deliver);
        };
        let subject = Identity::new(self.others.spec().clone()).batch();
        let checkpoint = Checkpoint::open(options, subject, limits)?;
        let context = RequestContext { checkpoint: Some(&checkpoint), ..self.context };
        checkpoint.during(limits, || Batch { context, ..self }.read(source, input, deliver))
    }

    fn read(
        self,
        source: Source<'_>,
        input: &InputOptions,
        deliver: &mut Deliver<'_>,
    ) -> Result<(), Error> {
        let OpenPuzzle { own, levels } = self.puzzle;
        own.admit_limits(self.context)?;
        if levels.as_ref().map_or(matches!(own.start, Start::Given(_)), Levels::has_given_start) {
            let hint = Hint::new("give either a start or {}, not both", [Argument::Input]);
            return Err(Error::usage(hint));
        }
        let reads_moves = match self.context.request {
            Request::Solve(_) => false,
            Request::Check(_) => true,
            _ => return Err(Error::input("only `solve` and `check` take a file of records")),
        };
        let framing = self.puzzle.framing();
        let collections = levels.as_ref().and_then(|levels| levels.rules().collection_reader());
        let vocabulary = Vocabulary {
            collections,
            ignored: &input.ignore,
            ..own.vocabulary(&*framing, reads_moves)
        };
        let blocks = read_records(source, input, vocabulary).map(|found| {
            found.notes.iter().for_each(|note| self.context.note(note));
            found.entries
        });
        let work = |entry, memory_lock: &_| self.answer_entry(entry, memory_lock);
        // A batch that was broken off is no failure of the batch.
        let _ = in_order(blocks, self.context.limits, work, |reports| {
            deliver(reports).continue_value().ok_or(())
        });
        Ok(())
    }

    fn answer_entry(&self, Entry { line, id, record }: Entry, memory_lock: &MemoryLock) -> Report {
        let refused = |error: Error| Report::error(&error, self.context.naming);
        // A report is large, so the common case does not pass it through a `Result`.
        let mut report = match (record, &self.puzzle.levels) {
            (Ok(record), None) => self.answer_record(&record, line, memory_lock),
            (Ok(record), Some(levels)) => self
                .answer_level(levels, record, line, memory_lock)
                .unwrap_or_else(|error| refused(error.at(Place::Line(line)))),
            (Err(error), _) => refused(error),
        };
        (report.line, report.id) = (Some(line), id);
        report
    }

    fn answer_record(&self, record: &Record, line: u64, memory_lock: &MemoryLock) -> Report {
        let answer = |instance: &Instance| {
            self.with_room(None, line, memory_lock, &|| {
                answer_fields(instance, record, self.context)
            })
        };
        if self.puzzle.own.puzzle.is_subject_of(record) {
            return answer(&self.puzzle.own);
        }
        match self.others.open(record, self.context.limits) {
            Ok(other) => answer(&other.own).with_arguments_of(record),
            // The arguments at fault are the record's fields, not the front end's.
            Err(error) => Report::error(&error.at(Place::Line(line)), Argument::name),
        }
    }

    fn answer_level(
        &self,
        levels: &Levels,
        mut record: Record,
        line: u64,
        memory_lock: &MemoryLock,
    ) -> Result<Report, Error> {
        // Only parameters make another file of it. A goal is for the record's level alone.
        let settings = Record { set: record.set.clone(), ..Record::default() };
        let other =
            (!settings.set.is_empty()).then(|| self.others.open(&settings, self.context.limits));
        let other = other.transpose()?;
        let levels = other.as_ref().and_then(|other| other.levels.as_ref()).unwrap_or(levels);
        record.require_no_other_start(&*levels.framing())?;
        let instance = levels.open_record(&record)?;
        let question =
            Record { moves: record.moves.take(), after: record.after.take(), ..Record::default() };
        let attempt = || answer_fields(&instance, &question, self.context);
        let report = self.with_room(Some(levels), line, memory_lock, &attempt);
        record.arguments.retain(|(name, _)| *name != "level");
        Ok(instance
            .label
            .iter()
            .fold(report, |report, label| label.apply(report))
            .with_arguments_of(&record))
    }

    /// Before a start is given up for lack of memory, other starts and other records' tables give way.
    fn with_room(
        &self,
        levels: Option<&Levels>,
        line: u64,
        memory_lock: &MemoryLock,
        attempt: &dyn Fn() -> Result<Report, Error>,
    ) -> Report {
        let refused =
            |error: Error| Report::error(&error.at(Place::Line(line)), self.context.naming);
        let attempt = || attempt().unwrap_or_else(refused);
        let is_out_of_memory = |report: &Report| report.status == Status::Stopped(Limit::Memory);
        let mut report = memory_lock.retry_alone(attempt, is_out_of_memory);
        if is_out_of_memory(&report) && (self.others.clear() | levels.is_some_and(Levels::clear)) {
            report = memory_lock.retry_alone(attempt, is_out_of_memory);
        }
        report
    }
}

/// Answers a record whose arguments, if it has any, are this puzzle's.
fn answer_fields(
    instance: &Instance,
    record: &Record,
    context: RequestContext<'_>,
) -> Result<Report, Error> {
    instance.admit(context)?;
    let start = match &record.start {
        Some(text) => &instance.read_start(text, context)?,
        None => {
            record.require_no_other_start(&*instance.puzzle.framing())?;
            instance.start.required().map_err(|_| Error::input("the record has no `start`"))?
        }
    };
    answer_start(instance, start, record, context)
}

/// Fails if the record cannot be read. An error in answering it is a report with its start.
fn answer_start(
    instance: &Instance,
    start: &Position,
    record: &Record,
    context: RequestContext<'_>,
) -> Result<Report, Error> {
    if context.wants_method {
        let (report, method) = context.with_method(|context| {
            answer_start(instance, start, record, RequestContext { wants_method: false, ..context })
        })?;
        return Ok(Report { method: Some(method), ..report });
    }
    instance.admit_omission(context)?;
    answer_after(start, record.after.as_deref(), context, |from, context| {
        answer_position(instance, from, record.moves.as_deref(), context)
    })
}

fn answer_position(
    instance: &Instance,
    start: &Position,
    moves: Option<&str>,
    context: RequestContext<'_>,
) -> Result<Report, Error> {
    let answer = match (context.request, moves) {
        (Request::Solve(options), _) => solve(instance, start, options, context),
        (Request::Check(options), Some(moves)) => {
            Marking::read(instance, start, moves, context)?.report(options, context)
        }
        _ => return Err(Error::input("the record has no `moves`")),
    };
    answer.or_else(|error| {
        Ok(Report { start: Some(start.clone()), ..Report::error(&error, context.naming) })
    })
}
