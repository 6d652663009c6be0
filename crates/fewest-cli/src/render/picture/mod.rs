//! Pictures for the terminal. Marks are made of characters, so that colour only adds to them.

mod scenes;

pub(super) use scenes::draw;

use anstyle::{AnsiColor, Style};
use fewest::Layer;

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

/// A layer's bar in a histogram. No layer is too small to show.
pub(super) fn bar(layer: &Layer, largest: u64, ink: Ink) -> String {
    let eighths = (layer.states as f64 / largest as f64 * BAR_WIDTH * 8.0).ceil() as usize;
    ink.mark(&("█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]))
}
