//! What `solve` found, as text.

use fewest::{Outcome, Solution};

use super::present::Layout;
use super::words::hinted;
use super::{Found, Output, Present, Subject, Window, counted, picture, stop_text};
use crate::exit::Failure;

/// What stands below a solution's headline.
#[derive(Clone, Copy)]
pub(crate) enum Form {
    Moves,
    Pictures,
    Outline,
}

/// With no window, there is one bare line: the length, and what else was asked for.
pub(crate) fn solution_text<P: Present>(
    subject: &Subject<'_, P>,
    outcome: &Outcome<Found<P::Move>>,
    window: Option<Window<'_>>,
    form: Form,
    output: &mut Output<'_>,
) -> Result<(), Failure> {
    let label = window.map(|_| subject.label()).unwrap_or_default();
    let Some(found) = outcome.best() else {
        output.line(format_args!("{label}{}", no_answer(subject, outcome)));
        return Ok(());
    };
    let first_moves = found
        .first_moves
        .as_ref()
        .map(|moves| Vec::from_iter(moves.iter().map(|step| subject.puzzle.move_text(step))));
    let count = found.count.as_ref().map(|count| counted(count, "shortest solution"));
    let extras = count.into_iter().chain(first_moves.map(|moves| {
        format!(
            "first moves: {}",
            if moves.is_empty() { "none".to_owned() } else { moves.join(" ") }
        )
    }));
    let Some((solution, window)) = found.solution.as_ref().zip(window) else {
        let doubt = (!matches!(outcome, Outcome::Solved(_))).then(|| standing(outcome));
        output.line(
            Vec::from_iter([found.distance.to_string()].into_iter().chain(doubt).chain(extras))
                .join(", "),
        );
        return Ok(());
    };
    output.line(format_args!("{label}{}", headline(subject, solution, outcome)));
    extras.for_each(|extra| output.line(extra));
    if let Some(all) = &found.all {
        all.iter().try_for_each(|solution| one_line(subject.puzzle, &solution, window, output))?;
    } else if found.count.is_some() || found.first_moves.is_some() {
        // A hint that went on to print the solution would be no hint.
        return Ok(());
    } else {
        match form {
            Form::Moves => moves_text(subject, solution, window, output)?,
            Form::Pictures => picture::steps(subject, solution, window, output)?,
            Form::Outline => {
                subject
                    .puzzle
                    .explanation(subject.start, solution.length())?
                    .into_iter()
                    .for_each(|line| output.line(line));
                return Ok(());
            }
        }
    }
    window.explain_preview(solution, output)
}

fn one_line<P: Present>(
    puzzle: &P,
    solution: &Solution<P::Move>,
    window: Window<'_>,
    output: &mut Output<'_>,
) -> Result<(), Failure> {
    let mut gap = "";
    window.each_move(solution, output, |step, output| {
        output
            .push(std::mem::replace(&mut gap, if P::LAYOUT == Layout::OneWord { "" } else { " " }));
        puzzle.write_move(step, &mut output.text);
        Ok(())
    })?;
    output.push("\n");
    Ok(())
}

/// The first line of a solution. `check` knows it by the word "shortest".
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
            format!(
                "unsolvable{}: {}",
                goal.unwrap_or_default(),
                hinted(proof.message(), proof.hint())
            )
        }
        Outcome::Stopped(stopped) => {
            format!("stopped: {}; proved lower bound {}", stop_text(stopped), stopped.lower_bound())
        }
        _ => String::new(),
    }
}

fn moves_text<P: Present>(
    subject: &Subject<'_, P>,
    solution: &Solution<P::Move>,
    window: Window<'_>,
    output: &mut Output<'_>,
) -> Result<(), Failure> {
    let puzzle = subject.puzzle;
    match P::LAYOUT {
        Layout::OneWord => one_line(puzzle, solution, window, output),
        Layout::MovePerLine => window.each_move(solution, output, |step, output| {
            puzzle.write_move(step, &mut output.text);
            output.text.push('\n');
            Ok(())
        }),
        Layout::MoveAndStatePerLine => {
            let mut state = solution.state_after(puzzle, subject.start, &window.skipped())?;
            window.each_move(solution, output, |step, output| {
                puzzle.play(&mut state, step)?;
                output.line(format_args!(
                    "{:<9} -> {}",
                    puzzle.move_text(step),
                    puzzle.state_text(&state)
                ));
                Ok(())
            })
        }
    }
}
