//! What `solve` found, as text.

use fewest::{Outcome, Solution};

use super::present::Layout;
use super::{Found, Output, Present, Subject, Window, counted, stop_text};
use crate::exit::Failure;

pub(crate) fn solution_text<P: Present>(
    subject: &Subject<'_, P>,
    outcome: &Outcome<Found<P::Move>>,
    window: Window<'_>,
    is_bare: bool,
    output: &mut Output<'_>,
) -> Result<(), Failure> {
    let label = if is_bare { String::new() } else { subject.label() };
    match outcome.best() {
        Some(Found::Length(length)) if matches!(outcome, Outcome::Solved(_)) => output.line(length),
        Some(Found::Length(length)) => {
            output.line(format_args!("{}, {}", counted(length, "move"), standing(outcome)))
        }
        Some(Found::Solution(solution)) => {
            output.line(format_args!("{label}{}", headline(subject, solution, outcome)));
            moves_text(subject, solution, window, output)?;
            window.explain_preview(solution, output)?;
        }
        None => output.line(format_args!("{label}{}", no_answer(subject, outcome))),
    }
    Ok(())
}

/// The first line of a solution. `check` knows it by the words "proved shortest".
pub(crate) fn headline<P: Present, T>(
    subject: &Subject<'_, P>,
    solution: &Solution<P::Move>,
    outcome: &Outcome<T>,
) -> String {
    let moves = counted(solution.length(), "move");
    let size = solution.cost().map_or(moves.clone(), |cost| format!("cost {cost} in {moves}"));
    let caption = subject.puzzle.caption(subject.start).map(|caption| format!(" ({caption})"));
    format!("{size}, {}{}", standing(outcome), caption.unwrap_or_default())
}

fn standing<T>(outcome: &Outcome<T>) -> String {
    match outcome {
        Outcome::Unproved { lower_bound, .. } => {
            format!("not proved shortest; lower bound {lower_bound}")
        }
        _ => "proved shortest".to_owned(),
    }
}

/// Why an outcome has no answer.
pub(crate) fn no_answer<P: Present, T>(subject: &Subject<'_, P>, outcome: &Outcome<T>) -> String {
    match outcome {
        Outcome::Unsolvable(proof) => {
            let goal = subject
                .puzzle
                .goal(subject.start)
                .map(|goal| format!(" (goal {})", subject.puzzle.state_text(&goal)));
            format!("unsolvable{}: {}", goal.unwrap_or_default(), proof.message())
        }
        Outcome::Stopped(stopped) => {
            format!("stopped: {}; proved lower bound {}", stop_text(stopped), stopped.lower_bound())
        }
        _ => String::new(),
    }
}

pub(super) fn moves_text<P: Present>(
    subject: &Subject<'_, P>,
    solution: &Solution<P::Move>,
    window: Window<'_>,
    output: &mut Output<'_>,
) -> Result<(), Failure> {
    let puzzle = subject.puzzle;
    if P::LAYOUT == Layout::MoveAndStatePerLine {
        let mut state = solution.state_after(puzzle, subject.start, &window.skipped())?;
        return window.each_move(solution, output, |step, output| {
            puzzle.play(&mut state, step)?;
            output.line(format_args!(
                "{:<9} -> {}",
                puzzle.move_text(step),
                puzzle.state_text(&state)
            ));
            Ok(())
        });
    }
    window.each_move(solution, output, |step, output| {
        puzzle.write_move(step, &mut output.text);
        if P::LAYOUT == Layout::MovePerLine {
            output.text.push('\n');
        }
        Ok(())
    })?;
    output.push(if P::LAYOUT == Layout::OneWord { "\n" } else { "" });
    Ok(())
}
