//! What `check` found, as text and as JSON.

use fewest::{Outcome, Verdict};

use super::solution_text::no_answer;
use super::{Output, Present, Subject, counted};

fn status(verdict: &Verdict) -> &'static str {
    match verdict {
        Verdict::Shortest { .. } => "shortest",
        Verdict::Legal { .. } => "legal",
        Verdict::Longer { .. } => "longer",
        Verdict::Illegal { .. } => "illegal",
        _ => "incomplete",
    }
}

fn explanation<P: Present>(
    subject: &Subject<'_, P>,
    moves: &[P::Move],
    verdict: &Verdict,
) -> String {
    let (puzzle, length) = (subject.puzzle, counted(moves.len(), "move"));
    let size = |distance| {
        if puzzle.has_costs() { format!("cost {distance} in {length}") } else { length.clone() }
    };
    let named = |at: usize| format!("move {at} ({})", puzzle.move_text(&moves[at - 1]));
    let advice = || {
        puzzle.advice(subject.start, moves).map(|advice| format!("; {advice}")).unwrap_or_default()
    };
    match verdict {
        Verdict::Shortest { distance, .. } => {
            format!("{}, and no solution does better", size(distance))
        }
        Verdict::Legal { distance, .. } => format!("{} to the goal", size(distance)),
        Verdict::Longer { distance, shortest, first_waste, .. } => {
            let excess = if puzzle.has_costs() { "too much" } else { "too long" };
            format!(
                "{}, {} {excess} (the shortest is {shortest}); the first waste is {}",
                size(distance),
                distance - shortest,
                named(*first_waste)
            )
        }
        Verdict::Illegal { at, reason, .. } => format!("{}: {reason}{}", named(*at), advice()),
        _ => format!("the goal is not reached after {length}{}", advice()),
    }
}

pub(crate) fn verdict_text<P: Present>(
    subject: &Subject<'_, P>,
    moves: &[P::Move],
    outcome: &Outcome<Verdict>,
    output: &mut Output<'_>,
) {
    let text = outcome
        .best()
        .map(|verdict| format!("{}: {}", status(verdict), explanation(subject, moves, verdict)));
    output.line(format_args!(
        "{}{}",
        subject.label(),
        text.unwrap_or_else(|| no_answer(subject, outcome))
    ));
}

pub(crate) fn verdict_json<P: Present>(
    subject: &Subject<'_, P>,
    moves: &[P::Move],
    outcome: &Outcome<Verdict>,
    output: &mut Output<'_>,
) {
    let mut object = output.outcome_object(outcome, outcome.best().map_or("", status));
    object.subject(subject).number("length", moves.len() as u64);
    if let Some(verdict) = outcome.best() {
        if let Verdict::Shortest { distance, .. }
        | Verdict::Legal { distance, .. }
        | Verdict::Longer { distance, .. } = verdict
            && subject.puzzle.has_costs()
        {
            object.number("cost", *distance);
        }
        match *verdict {
            Verdict::Shortest { distance, .. } => _ = object.number("shortest", distance),
            Verdict::Longer { shortest, first_waste, .. } => {
                _ = object.number("shortest", shortest).number("first_waste", first_waste as u64)
            }
            Verdict::Illegal { at, .. } => _ = object.number("at", at as u64),
            _ => {}
        }
        object.text("message", &explanation(subject, moves, verdict));
    }
    object.end();
}
