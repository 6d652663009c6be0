//! Pictures for the terminal. Marks are made of characters, so that colour only adds to them.

mod puzzles;

pub(crate) use puzzles::Draw;

use anstyle::{AnsiColor, Style};
use fewest::{Layer, Solution};

use super::{Output, Present, Subject, Window};
use crate::exit::Failure;

const BAR_WIDTH: f64 = 50.0;

/// Highlights text, unless the output is a pipe or `NO_COLOR` is set.
#[derive(Clone, Copy)]
pub(crate) struct Ink(Style);

impl Ink {
    pub(crate) fn for_stdout() -> Self {
        let is_plain =
            anstream::AutoStream::choice(&std::io::stdout()) == anstream::ColorChoice::Never;
        Self(if is_plain { Style::new() } else { AnsiColor::Cyan.on_default().bold() })
    }

    fn mark(self, text: &str) -> String {
        format!("{0}{text}{0:#}", self.0)
    }
}

/// Draws the position before the window, and after each of its moves.
pub(super) fn steps<P: Present>(
    subject: &Subject<'_, P>,
    solution: &Solution<P::Move>,
    window: Window<'_>,
    output: &mut Output<'_>,
) -> Result<(), Failure> {
    let (puzzle, skipped, ink) =
        (subject.puzzle, window.skipped().min(solution.length().clone()), Ink::for_stdout());
    let (mut state, mut number) = (solution.state_after(puzzle, subject.start, &skipped)?, skipped);
    output.line(if number == 0 { "\nstart".to_owned() } else { format!("\nafter move {number}") });
    output.push(&puzzle.draw(&state, &state, ink));
    window.each_move(solution, output, |step, output| {
        let before = state.clone();
        puzzle.play(&mut state, step)?;
        number = number.plus(1);
        output.line(format_args!("\nmove {number}: {}", puzzle.move_text(step)));
        output.push(&puzzle.draw(&state, &before, ink));
        output.spill()
    })
}

/// A layer's bar in a histogram. No layer is too small to show.
pub(super) fn bar(layer: &Layer, largest: u64, ink: Ink) -> String {
    let eighths = (layer.states as f64 / largest as f64 * BAR_WIDTH * 8.0).ceil() as usize;
    ink.mark(&("█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]))
}
