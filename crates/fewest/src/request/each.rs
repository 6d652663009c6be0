//! Answers each record of a file.

use std::io::Read;
use std::ops::ControlFlow;

use super::check::{field, read_moves, read_object};
use super::opened::{Asking, Deliver, Opened, Start};
use super::present::Served;
use super::{CheckRequest, Position, Report, Request, Status};
use crate::input::{Arrival, Entry, read_lines, read_starts};
use crate::runtime::Watch;
use crate::verbs::batch::{Solitude, in_order};
use crate::{Argument, Error, Event, Hint, Limit, MoveOf, Notation, Puzzle, StateOf};

/// A start, and for `check` its moves.
type Job<S> = Entry<(StateOf<S>, Vec<MoveOf<S>>)>;

impl<S: Served> Opened<S> {
    pub(super) fn answer_each(
        &self,
        source: impl Read + Send,
        arrival: Arrival,
        asking: Asking<'_>,
        deliver: &mut Deliver<'_>,
    ) -> Result<(), Error> {
        self.admit(asking)?;
        if matches!(self.start, Start::Given(_)) {
            let hint = Hint::new("give either a start or {}, not both", [Argument::Input]);
            return Err(Error::usage(hint));
        }
        let jobs: Box<dyn Iterator<Item = Vec<Job<S>>> + Send> = match asking.request {
            Request::Solve(_) => {
                Box::new(read_starts(self.puzzle(), source, arrival).map(|block| {
                    block.into_iter().map(|entry| entry.map(|start| (start, Vec::new()))).collect()
                }))
            }
            Request::Check(_) => {
                Box::new(read_lines(source, CheckRequest::LARGEST_ANSWER).map(|block| {
                    let is_blank = |line: &Entry<String>| {
                        line.value.as_ref().is_ok_and(|text| text.trim().is_empty())
                    };
                    let lines = block.into_iter().filter(|line| !is_blank(line));
                    lines.map(|line| self.read_entry(line)).collect()
                }))
            }
            _ => return Err(Error::input("only `solve` and `check` take a file of records")),
        };
        let mut is_empty = true;
        let work = |job, solitude: &Solitude| self.answer_job(job, solitude, asking);
        let _ = in_order(jobs, asking.limits, work, |reports| {
            is_empty = false;
            match deliver(reports) {
                ControlFlow::Continue(()) => Ok(()),
                ControlFlow::Break(()) => Err(()),
            }
        });
        if is_empty && !asking.limits.is_cancelled() {
            return Err(Error::input("the input is empty"));
        }
        Ok(())
    }

    fn answer_job(&self, job: Job<S>, solitude: &Solitude, asking: Asking<'_>) -> Report {
        if let Some(note) = &job.note {
            Watch::start(asking.limits).tell(Event::Note(note));
        }
        let mut report = match job.value {
            Ok((start, moves)) => solitude.retry_alone(
                || self.answer_start(&start, &moves, asking),
                |report| report.status == Status::Stopped(Limit::Memory),
            ),
            Err(error) => Report::error(&error, asking.naming),
        };
        report.line = Some(job.line);
        report.id = job.id;
        report
    }

    fn answer_start(&self, start: &StateOf<S>, moves: &[MoveOf<S>], asking: Asking<'_>) -> Report {
        let answer = match asking.request {
            Request::Check(options) => self.check(start.clone(), moves, options, asking),
            Request::Solve(options) => self.solve(start.clone(), options, asking),
            _ => Err(Error::internal("this verb has no batch")),
        };
        answer.unwrap_or_else(|error| Report {
            start: Some(Position::new(&self.solver, start.clone())),
            ..Report::error(&error, asking.naming)
        })
    }

    fn read_entry(&self, line: Entry<String>) -> Job<S> {
        let puzzle = self.puzzle();
        let object = match line.value.map(|text| read_object(&text)) {
            Ok(Ok(object)) => object,
            Ok(Err(error)) => return Entry::new(line.line, Err(error)),
            // This error already names its line.
            Err(error) => {
                return Entry { line: line.line, id: None, note: None, value: Err(error) };
            }
        };
        let job = || {
            let start = puzzle.read_state(&field(&object, "start")?)?;
            // An answer to another goal would be marked wrong with no hint of why.
            if let (Some(stated), Some(goal)) = (object["goal"].as_str(), puzzle.goal(&start))
                && puzzle.read_state(stated).is_ok_and(|stated| stated != goal)
            {
                let hint = Hint::new("give the same {} as to `solve`", [Argument::Goal]);
                let fault = format!("its goal is not {}", puzzle.state_text(&goal));
                return Err(Error::input(fault).with_hint(hint));
            }
            Ok((start, read_moves(puzzle, &object)?))
        };
        let id = object.get("id").filter(|id| !id.is_null());
        let id = id.map(|id| id.as_str().map_or_else(|| id.to_string(), str::to_owned));
        Entry { id, ..Entry::new(line.line, job()) }
    }
}
