//! Judges an answer, and puts the verdict into words.

use serde_json::Value;

use super::opened::{Asking, Opened};
use super::present::{Present, Served};
use super::{CheckRequest, Finding, Marks, Position, Report, Status, counted};
use crate::hint::with_hint;
use crate::{Error, MoveOf, Naming, Notation, Outcome, StateOf, Verdict, check, check_legal};

impl<S: Served> Opened<S> {
    pub(super) fn read_answer(&self, text: &str) -> Result<Vec<MoveOf<S>>, Error> {
        // What `solve` prints as JSON is an answer too.
        if text.trim_start().starts_with("{\"") {
            read_moves(self.puzzle(), &read_object(text)?)
        } else {
            self.puzzle().read_moves(text)
        }
    }

    pub(super) fn check(
        &self,
        start: StateOf<S>,
        moves: &[MoveOf<S>],
        options: &CheckRequest,
        asking: Asking<'_>,
    ) -> Result<Report, Error> {
        let outcome = if options.any_length {
            Outcome::Solved(check_legal(self.puzzle(), &start, moves)?)
        } else {
            check(&*self.solver, &start, moves, asking.limits)?
        };
        let marking = Marking { puzzle: self.puzzle(), start: &start, moves };
        let mut report = Report::of_outcome(&outcome, asking.naming);
        let mut marks = Marks { length: moves.len() as u64, ..Marks::default() };
        if let Some(verdict) = outcome.best() {
            report.status = marking.mark(verdict, &mut marks);
            report.message = Some(marking.explanation(verdict, asking.naming));
        }
        report.finding = Finding::Marks(marks);
        report.start = Some(Position::new(&self.solver, start));
        Ok(report)
    }
}

struct Marking<'a, P: Present> {
    puzzle: &'a P,
    start: &'a P::State,
    moves: &'a [P::Move],
}

impl<P: Present> Marking<'_, P> {
    fn mark(&self, verdict: &Verdict, marks: &mut Marks) -> Status {
        let cost = |distance| self.puzzle.has_costs().then_some(distance);
        match *verdict {
            Verdict::Shortest { distance } => {
                marks.cost = cost(distance);
                marks.shortest = Some(distance);
                Status::Shortest
            }
            Verdict::Legal { distance } => {
                marks.cost = cost(distance);
                Status::Legal
            }
            Verdict::Longer { distance, shortest, first_waste } => {
                marks.cost = cost(distance);
                marks.shortest = Some(shortest);
                marks.first_waste = Some(first_waste as u64);
                Status::Longer
            }
            Verdict::Illegal { at, .. } => {
                marks.at = Some(at as u64);
                Status::Illegal
            }
            Verdict::Incomplete => Status::Incomplete,
        }
    }

    fn explanation(&self, verdict: &Verdict, naming: Naming) -> String {
        let advised = |text: String| {
            with_hint(&text, self.puzzle.advice(self.start, self.moves).as_ref(), naming)
        };
        match verdict {
            Verdict::Shortest { distance } => {
                format!("{}, and no solution does better", self.size(*distance))
            }
            Verdict::Legal { distance } => format!("{} to the goal", self.size(*distance)),
            Verdict::Longer { distance, shortest, first_waste } => {
                let size = self.size(*distance);
                let excess = distance - shortest;
                let fault = if self.puzzle.has_costs() { "too much" } else { "too long" };
                let waste = self.named(*first_waste);
                format!(
                    "{size}, {excess} {fault} (the shortest is {shortest}); the first waste is {waste}"
                )
            }
            Verdict::Illegal { at, reason } => advised(format!("{}: {reason}", self.named(*at))),
            Verdict::Incomplete => {
                advised(format!("the goal is not reached after {}", self.length()))
            }
        }
    }

    fn length(&self) -> String {
        counted(self.moves.len(), "move")
    }

    fn size(&self, distance: u64) -> String {
        if self.puzzle.has_costs() {
            format!("cost {distance} in {}", self.length())
        } else {
            self.length()
        }
    }

    fn named(&self, at: usize) -> String {
        format!("move {at} ({})", self.puzzle.move_text(&self.moves[at - 1]))
    }
}

pub(super) fn read_object(text: &str) -> Result<Value, Error> {
    serde_json::from_str(text).map_err(|error| {
        let example = r#"{"start": "...", "moves": [...]}"#;
        let column = error.column();
        Error::input(format!(
            "expected JSON such as {example}, but it breaks off at column {column}"
        ))
    })
}

/// A field as text. Lists keep their brackets, which every reader accepts.
pub(super) fn field(object: &Value, name: &str) -> Result<String, Error> {
    match object.get(name) {
        Some(Value::String(text)) => Ok(text.clone()),
        Some(list @ Value::Array(_)) => Ok(list.to_string()),
        _ => Err(Error::input(format!("`{name}` is missing, or is neither text nor a list"))),
    }
}

pub(super) fn read_moves<P: Notation>(puzzle: &P, object: &Value) -> Result<Vec<P::Move>, Error> {
    let list = object["moves"].as_array();
    match list.and_then(|moves| moves.iter().map(Value::as_str).collect::<Option<Vec<_>>>()) {
        Some(moves) => puzzle.read_moves(&moves.join("\n")),
        None => puzzle.read_moves(&field(object, "moves")?),
    }
}
