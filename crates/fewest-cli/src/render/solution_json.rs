//! What `solve` found, as JSON.

use fewest::{Notation, Outcome, Solution};

use super::{Found, Output, Subject, Window};
use crate::exit::Failure;

/// With no window, the moves are left out.
pub(crate) fn solution_json<P: Notation>(
    subject: &Subject<'_, P>,
    outcome: &Outcome<Found<P::Move>>,
    window: Option<Window<'_>>,
    output: &mut Output<'_>,
) -> Result<(), Failure> {
    let (puzzle, mut object) = (subject.puzzle, output.outcome_object(outcome, "solved"));
    object.subject(subject);
    let Some(found) = outcome.best() else {
        object.end();
        return Ok(());
    };
    object.count("length", found.solution.as_ref().map_or(&found.distance, Solution::length));
    if puzzle.has_costs() {
        object.count("cost", &found.distance);
    }
    found.count.as_ref().inspect(|count| _ = object.count("count", count));
    if let Some(first_moves) = &found.first_moves {
        object.texts("first_moves", first_moves.iter().map(|step| puzzle.move_text(step)));
    }
    let shown = found.solution.as_ref().zip(window);
    if let Some((solution, window)) = shown {
        if window.skip.or(window.take).is_some() || window.is_preview(solution, object.output) {
            object.count("skip", &window.skipped());
        }
        moves_json(puzzle, solution, window, object.key("moves").output)?;
    }
    if let Some(all) = &found.all {
        object.key("solutions").output.push("[");
        for solution in all.iter() {
            moves_json(puzzle, &solution, Window::default(), object.output)?;
            object.output.push(",");
        }
        object.output.end_list();
    }
    object.end();
    shown.map_or(Ok(()), |(solution, window)| window.explain_preview(solution, output))
}

fn moves_json<P: Notation>(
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
