//! `fewest check`

use fewest::input::{Entry, read_lines, read_text};
use fewest::{
    Answer, Error, MoveOf, Notation, Outcome, Solver, StateOf, Verdict, check, check_legal,
};
use serde_json::Value;

use super::jobs::{self, Task};
use super::{Start, Verb, refuse_together};
use crate::arguments::{Check, PuzzleArguments};
use crate::context::Context;
use crate::exit::{Exit, Failure};
use crate::render::{Output, Present, Subject, verdict_json, verdict_text};

/// Room for ten million moves of Hanoi.
const LARGEST_ANSWER: usize = 100_000_000;

impl Verb for Check {
    fn validate(&self, _puzzle: &PuzzleArguments) -> Result<(), Failure> {
        let sources = [
            ("--moves", self.moves.is_some()),
            ("--moves-file", self.moves_file.is_some()),
            ("--input", self.input.is_some()),
        ];
        if !sources.iter().any(|source| source.1) {
            return Err(Failure::usage(
                "give the answer with --moves TEXT or --moves-file FILE, or many with --input FILE",
            ));
        }
        refuse_together(&sources, &sources)
    }

    fn run<S>(
        &self,
        solver: &S,
        start: Start<StateOf<S>>,
        context: &Context,
    ) -> Result<Exit, Failure>
    where
        S: Solver<Puzzle: Present>,
    {
        let (task, puzzle) =
            (Checking { solver, any_length: self.any_length, context }, solver.puzzle());
        if let Some(path) = &self.input {
            start.refuse_beside_input()?;
            let lines = read_lines(jobs::open(path)?.0, LARGEST_ANSWER);
            let is_filled = |line: &Entry<String>| {
                !line.value.as_ref().is_ok_and(|text| text.trim().is_empty())
            };
            let entries = lines.map(|block| {
                block.into_iter().filter(is_filled).map(|line| read_entry(puzzle, line)).collect()
            });
            return jobs::run_many(&task, entries, context);
        }
        let (start, text) = match &self.moves_file {
            Some(path) => (start.required()?, read_text(jobs::open(path)?.0, LARGEST_ANSWER)?),
            None => (start.required()?, self.moves.clone().unwrap_or_default()),
        };
        // What `solve --json` prints is an answer too.
        let moves = if text.trim_start().starts_with("{\"") {
            read_object(&text).and_then(|object| read_moves(puzzle, &object))
        } else {
            puzzle.read_moves(&text)
        };
        jobs::run_one(&task, &(start, moves?), context)
    }
}

fn read_object(text: &str) -> Result<Value, Error> {
    serde_json::from_str(text).map_err(|error| {
        Error::input(format!(r#"expected JSON such as {{"start": "...", "moves": [...]}}, but it breaks off at column {}"#, error.column()))
    })
}

/// A field as text. Lists keep their brackets, which every reader accepts.
fn field(object: &Value, name: &str) -> Result<String, Error> {
    match object.get(name) {
        Some(Value::String(text)) => Ok(text.clone()),
        Some(list @ Value::Array(_)) => Ok(list.to_string()),
        _ => Err(Error::input(format!("`{name}` is missing, or is neither text nor a list"))),
    }
}

fn read_moves<P: Notation>(puzzle: &P, object: &Value) -> Result<Vec<P::Move>, Error> {
    match object["moves"]
        .as_array()
        .and_then(|moves| moves.iter().map(Value::as_str).collect::<Option<Vec<_>>>())
    {
        Some(moves) => puzzle.read_moves(&moves.join("\n")),
        None => puzzle.read_moves(&field(object, "moves")?),
    }
}

fn read_entry<P: Notation>(puzzle: &P, line: Entry<String>) -> Entry<(P::State, Vec<P::Move>)> {
    let object = match line.value.map(|text| read_object(&text)) {
        Ok(Ok(object)) => object,
        Ok(Err(error)) => return Entry::new(line.line, Err(error)),
        Err(error) => {
            // This error already names its line.
            let mut entry = Entry::new(line.line, Err(error.clone()));
            entry.value = Err(error);
            return entry;
        }
    };
    let job = || {
        let start = puzzle.read_state(&field(&object, "start")?)?;
        // An answer to another goal would be marked wrong with no hint of why.
        if let (Some(stated), Some(goal)) = (object["goal"].as_str(), puzzle.goal(&start))
            && puzzle.read_state(stated).is_ok_and(|stated| stated != goal)
        {
            return Err(Error::input(format!(
                "its goal is not {}; give the same --goal as to `solve`",
                puzzle.state_text(&goal)
            )));
        }
        Ok((start, read_moves(puzzle, &object)?))
    };
    let mut entry = Entry::new(line.line, job());
    entry.id = object
        .get("id")
        .filter(|id| !id.is_null())
        .map(|id| id.as_str().map_or_else(|| id.to_string(), str::to_owned));
    entry
}

struct Checking<'a, S> {
    solver: &'a S,
    any_length: bool,
    context: &'a Context,
}

impl<S: Solver<Puzzle: Present>> Task for Checking<'_, S> {
    type Puzzle = S::Puzzle;
    type Job = (StateOf<S>, Vec<MoveOf<S>>);
    type Found = Verdict;

    fn puzzle(&self) -> &S::Puzzle {
        self.solver.puzzle()
    }

    fn start(job: &Self::Job) -> &StateOf<S> {
        &job.0
    }

    fn answer(&self, (start, moves): &Self::Job) -> Answer<Verdict> {
        if self.any_length {
            check_legal(self.puzzle(), start, moves).map(Outcome::Solved)
        } else {
            check(self.solver, start, moves, &self.context.limits)
        }
    }

    fn write(
        &self,
        subject: &Subject<'_, S::Puzzle>,
        (_, moves): &Self::Job,
        outcome: &Outcome<Verdict>,
        output: &mut Output<'_>,
    ) -> Result<Exit, Failure> {
        if self.context.json {
            verdict_json(subject, moves, outcome, output)
        } else {
            verdict_text(subject, moves, outcome, output)
        }
        Ok(match outcome.best() {
            Some(Verdict::Shortest { .. } | Verdict::Legal { .. }) | None => {
                Exit::of_outcome(outcome)
            }
            Some(_) => Exit::Negative,
        })
    }
}
