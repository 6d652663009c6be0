//! What `solve` found, as JSON.

use fewest::{Notation, Outcome, Solution};

use super::{Found, Output, Subject, Window};
use crate::exit::Failure;

pub(crate) fn solution_json<P: Notation>(
    subject: &Subject<'_, P>,
    outcome: &Outcome<Found<P::Move>>,
    window: Window<'_>,
    output: &mut Output<'_>,
) -> Result<(), Failure> {
    let mut object = output.outcome_object(outcome, "solved");
    object.subject(subject);
    match outcome.best() {
        Some(Found::Length(length)) => _ = object.count("length", length),
        Some(Found::Solution(solution)) => {
            object.count("length", solution.length());
            solution.cost().inspect(|cost| _ = object.count("cost", cost));
            if window.skip.or(window.take).is_some() || window.is_preview(solution, object.output) {
                object.count("skip", &window.skipped());
            }
            moves_json(subject.puzzle, solution, window, object.key("moves").output)?;
            object.end();
            return window.explain_preview(solution, output);
        }
        None => {}
    }
    object.end();
    Ok(())
}

pub(super) fn moves_json<P: Notation>(
    puzzle: &P,
    solution: &Solution<P::Move>,
    window: Window<'_>,
    output: &mut Output<'_>,
) -> Result<(), Failure> {
    output.push("[");
    window.each_move(solution, output, |step, output| {
        output.string(|text| puzzle.write_move(step, text));
        output.text.push(',');
        Ok(())
    })?;
    output.end_list();
    Ok(())
}
