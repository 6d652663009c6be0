//! Judges an answer, and puts the verdict into words.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use super::context::RequestContext;
use super::instance::Instance;
use super::position::AnyAttempt;
use super::units::Units;
use super::{CheckRequest, Finding, Marks, Position, Remaining, Report, Status};
use crate::hint::with_hint;
use crate::input::answer::{denies_solution, inside_fence, inside_wrapping};
use crate::input::records::{Record, begins_object, read_object};
use crate::input::text::quoted;
use crate::outcome::{Halt, settle};
use crate::runtime::Watch;
use crate::solver::require_proof;
use crate::{Answer, Error, Limit, Limits, Naming, Outcome, Place, Verdict};

/// An answer that was read.
pub(super) enum Marking<'a> {
    Moves(Moves<'a>),
    /// It says that this start has no solution.
    Denial(&'a Position),
}

/// The moves of an answer, and their start.
pub(super) struct Moves<'a> {
    start: &'a Position,
    attempt: Box<dyn AnyAttempt>,
}

/// An answer cannot choose its own question, and one to another would be marked with no hint of why.
fn require_same_question(record: &Record, start: &Position) -> Result<(), Error> {
    if let Some(stated) = &record.start
        && !start.0.is_written_as(stated).map_err(|error| error.at(Place::Field("start")))?
    {
        return Err(Error::input(format!("the answer is for another start than {}", start.text())));
    }
    if record.after.as_ref().is_some_and(|moves| !moves.is_empty()) {
        return Err(Error::input("the answer gives `after`, which the question does not"));
    }
    let arguments = record.arguments.iter().map(|(name, text)| ((*name).to_owned(), text));
    let settings = record.set.iter().map(|(name, text)| (format!("set.{}", name.trim()), text));
    match arguments.chain(settings).find(|(name, text)| !start.0.has_argument(name, text)) {
        Some((name, text)) => Err(Error::input(format!(
            "the answer gives {} as {}, which the question does not",
            quoted(&name),
            quoted(text)
        ))),
        None => Ok(()),
    }
}

impl<'a> Marking<'a> {
    pub(super) fn read(
        instance: &Instance,
        start: &'a Position,
        text: &str,
        context: RequestContext<'_>,
    ) -> Result<Self, Error> {
        // What `solve` prints as JSON is an answer too. Tags within an object are for its field.
        let is_object = |text: &str| begins_object(text) == Some(true) && text.contains(':');
        let inner = match inside_fence(text) {
            whole if is_object(whole) && whole.trim_end().ends_with('}') => whole.into(),
            _ => inside_wrapping(text)?,
        };
        let text: Cow<'_, str> = if is_object(&inner) {
            let mut record =
                read_object(&inner, instance.vocabulary(&*instance.puzzle.framing(), true))?;
            let moves =
                record.moves.take().ok_or_else(|| Error::input("the object has no `moves`"))?;
            require_same_question(&record, start)?;
            moves.into()
        } else {
            text.into()
        };
        // Moves come first, because a puzzle may have one that is called `no` or `-1`.
        let attempt = match Arc::clone(&start.0).read_answer(&text) {
            Err(_) if denies_solution(&text) => return Ok(Self::Denial(start)),
            attempt => attempt?,
        };
        if let Some(note) = attempt.note() {
            context.note(note);
        }
        Ok(Self::Moves(Moves { start, attempt }))
    }

    pub(super) fn report(
        &self,
        options: &CheckRequest,
        context: RequestContext<'_>,
    ) -> Result<Report, Error> {
        match self {
            Self::Moves(moves) => moves.report(options, context),
            Self::Denial(start) => report_denial(start, context),
        }
    }
}

/// Searches for any solution, and proves one shortest only if the quick search gives up.
pub(super) fn find_any_solution(start: &Position, limits: &Limits) -> Answer<()> {
    let limits = &limits.clone().for_solvability_only();
    let quickly = |limits: &Limits| Arc::clone(&start.0).solve_quickly(limits);
    // The quick search improves its solution until the time is up, so it first gets short turns.
    // Together they take less than a sixth of the time.
    let mut turn = Duration::from_millis(20);
    while Watch::start(limits).time_left().is_some_and(|left| left / 8 > turn) {
        match quickly(&limits.clone().with_time(turn))? {
            Outcome::Stopped(stopped) if stopped.reason() == Limit::Time => turn *= 4,
            Outcome::Stopped(_) => break,
            outcome => return Ok(outcome.map(drop)),
        }
    }
    Ok(match quickly(limits)? {
        Outcome::Stopped(stopped) if stopped.reason() == Limit::Effort => {
            start.0.distance(limits)?.map(drop)
        }
        outcome => outcome.map(drop),
    })
}

fn report_denial(start: &Position, context: RequestContext<'_>) -> Result<Report, Error> {
    let outcome = find_any_solution(start, &context.limits.started())?;
    let mut report = Report::of_outcome(&outcome, context.naming);
    if let Status::Unsolvable(obstacle) = report.status {
        report.status = Status::RightlyUnsolvable(obstacle);
        report.message = report.message.map(|proof| format!("the answer is right: {proof}"));
    } else if outcome.best().is_some() {
        report = Report::new(Status::Solvable);
        report.message = Some("the answer says that there is no solution, but there is one".into());
    }
    Ok(Report { start: Some(start.clone()), finding: Finding::Marks(Marks::default()), ..report })
}

impl Moves<'_> {
    fn report(&self, options: &CheckRequest, context: RequestContext<'_>) -> Result<Report, Error> {
        let mut marks = Marks { length: self.attempt.length() as u64, ..Marks::default() };
        let outcome = settle(self.judge(options, &mut marks, context.limits))?;
        let mut report = Report::of_outcome(&outcome, context.naming);
        if let Some(verdict) = outcome.best() {
            report.status = self.mark(verdict, &mut marks);
            report.message = Some(self.explanation(verdict, &marks, context.naming));
        }
        Ok(Report { start: Some(self.start.clone()), finding: Finding::Marks(marks), ..report })
    }

    fn judge(
        &self,
        options: &CheckRequest,
        marks: &mut Marks,
        limits: &Limits,
    ) -> Result<Verdict, Halt> {
        let verdict = if options.any_length {
            self.attempt.check_legal()?
        } else {
            self.attempt.check(limits)?
        };
        if verdict == Verdict::Incomplete && options.remaining {
            marks.remaining = Some(self.remaining(&limits.started().for_proofs_only())?);
        }
        Ok(verdict)
    }

    fn remaining(&self, limits: &Limits) -> Result<Remaining, Halt> {
        match require_proof(self.attempt.end()?.0.distance(limits)?, limits) {
            Ok(distance) => Ok(Remaining::Distance(distance)),
            Err(Halt::Unsolvable(_)) => Ok(Remaining::DeadEnd),
            Err(Halt::Stopped(stopped)) => {
                let detail = "the answer is incomplete, and the bound is on the distance left";
                Err(stopped.because(detail).into())
            }
            Err(failure) => Err(failure),
        }
    }

    fn mark(&self, verdict: &Verdict, marks: &mut Marks) -> Status {
        let cost = |distance| self.units().has_costs.then_some(distance);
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

    fn explanation(&self, verdict: &Verdict, marks: &Marks, naming: Naming) -> String {
        let advised = |text: String| with_hint(&text, self.attempt.advice().as_ref(), naming);
        match verdict {
            Verdict::Shortest { distance } => {
                format!("{}, and no solution does better", self.size(*distance))
            }
            Verdict::Legal { distance } => format!("{} to the goal", self.size(*distance)),
            Verdict::Longer { distance, shortest, first_waste } => {
                let size = self.size(*distance);
                let excess = distance - shortest;
                let fault = match self.units().name {
                    Some(_) => "too many",
                    None if self.units().has_costs => "too much",
                    None => "too long",
                };
                let waste = self.attempt.named(*first_waste);
                format!(
                    "{size}, {excess} {fault} (the shortest is {shortest}); the first waste is {waste}"
                )
            }
            Verdict::Illegal { at, reason } => {
                advised(format!("{}: {reason}", self.attempt.named(*at)))
            }
            Verdict::Incomplete => {
                let rest = match &marks.remaining {
                    Some(Remaining::Distance(distance)) => {
                        format!("; the distance left is {}", self.units().amount(distance))
                    }
                    Some(Remaining::DeadEnd) => ", and cannot be reached from there".to_owned(),
                    None => String::new(),
                };
                advised(format!("the goal is not reached after {}{rest}", self.length()))
            }
        }
    }

    fn units(&self) -> Units<'_> {
        self.start.0.units()
    }

    fn length(&self) -> String {
        self.units().steps(self.attempt.length())
    }

    fn size(&self, distance: u64) -> String {
        self.units().size(distance, self.attempt.length())
    }
}
