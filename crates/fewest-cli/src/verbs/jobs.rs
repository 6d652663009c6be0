//! Runs a verb on one start or on a file of them, and reports everything but its answers.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use fewest::input::{Arrival, Entry};
use fewest::{Answer, Notation, Outcome, Puzzle, batch};

use crate::context::Context;
use crate::exit::{Exit, Failure, tell};
use crate::flags::flag;
use crate::render::{Output, Present, Subject};

type State<T> = <<T as Task>::Puzzle as Puzzle>::State;

/// A question that a verb asks about each start.
pub(super) trait Task: Sync {
    type Puzzle: Present;
    /// A start, and whatever else the question needs.
    type Job: Send;
    type Found: Send;

    fn puzzle(&self) -> &Self::Puzzle;

    fn start(job: &Self::Job) -> &State<Self>;

    fn answer(&self, job: &Self::Job) -> Answer<Self::Found>;

    fn write(
        &self,
        subject: &Subject<'_, Self::Puzzle>,
        job: &Self::Job,
        outcome: &Outcome<Self::Found>,
        output: &mut Output<'_>,
    ) -> Result<Exit, Failure>;

    /// Whether text output has exactly one line for each start, bad ones included.
    fn is_one_line_each(&self) -> bool {
        false
    }
}

/// Opens a file, or standard input for `-`.
pub(crate) fn open(path: &Path) -> Result<(Box<dyn Read + Send>, Arrival), Failure> {
    let arrival = |is_file| if is_file { Arrival::Stored } else { Arrival::Live };
    if path == Path::new("-") {
        return Ok((Box::new(io::stdin()), arrival(Path::new("/dev/stdin").is_file())));
    }
    let file = File::open(path)
        .map_err(|error| Failure::usage(format!("cannot open {}: {error}", path.display())))?;
    Ok((Box::new(file), arrival(path.is_file())))
}

pub(super) fn run_one<T: Task>(task: &T, job: &T::Job, context: &Context) -> Result<Exit, Failure> {
    let outcome = task.answer(job)?;
    let subject = Subject { puzzle: task.puzzle(), start: T::start(job), line: None, id: None };
    let mut output = context.output();
    let exit = task.write(&subject, job, &outcome, &mut output)?;
    output.flush().map(|()| exit)
}

pub(super) fn run_many<T: Task>(
    task: &T,
    entries: impl Iterator<Item = Vec<Entry<T::Job>>> + Send,
    context: &Context,
) -> Result<Exit, Failure> {
    let (mut output, mut exit, mut is_empty) = (context.output(), Exit::Success, true);
    let work = |entry: &Entry<T::Job>| task.answer(entry.value.as_ref().map_err(Clone::clone)?);
    batch(entries, &context.limits, work, |answers| {
        is_empty = false;
        for (entry, answer) in answers {
            // After Ctrl-C, only the first start that it stopped has anything to tell.
            if exit != Exit::Interrupted {
                exit = exit.max(write_entry(task, &entry, &answer, context, &mut output)?);
            }
            output.spill()?;
        }
        output.flush()
    })?;
    match (context.is_interrupted(), is_empty) {
        (true, _) => Ok(Exit::Interrupted),
        (_, true) => Err(Failure::usage("the input is empty")),
        _ => Ok(exit),
    }
}

fn write_entry<T: Task>(
    task: &T,
    entry: &Entry<T::Job>,
    answer: &Answer<T::Found>,
    context: &Context,
    output: &mut Output<'_>,
) -> Result<Exit, Failure> {
    if let Some(note) = &entry.note {
        context.progress.note(note);
    }
    let (line, id) = (Some(entry.line), entry.id.as_deref());
    let error = match (&entry.value, answer) {
        (Ok(job), Ok(outcome)) => {
            return task.write(
                &Subject { puzzle: task.puzzle(), start: T::start(job), line, id },
                job,
                outcome,
                output,
            );
        }
        (Err(error), _) | (_, Err(error)) => error,
    };
    if context.json {
        let mut object = output.object("error");
        object.text("message", &error.text(flag)).origin(line, id);
        if let Ok(job) = &entry.value {
            object.text("start", &task.puzzle().state_text(T::start(job)));
        }
        object.end();
    } else {
        output.push(if task.is_one_line_each() { "error\n" } else { "" });
        output.flush()?;
        let place =
            if entry.value.is_ok() { format!("line {}: ", entry.line) } else { String::new() };
        tell(format_args!("error: {place}{}", error.text(flag)));
    }
    Ok(Exit::of_error(error))
}
