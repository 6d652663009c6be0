//! Progress and notes, on standard error.

use std::collections::HashSet;
use std::io::{self, IsTerminal};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use fewest::Event;
use indicatif::{ProgressBar, ProgressStyle};

use crate::exit::tell;

/// Work that ends sooner than this shows no bar.
const DELAY: Duration = Duration::from_millis(400);
const REDRAW: Duration = Duration::from_millis(100);
const STEPS: u64 = 1000;
const HOPELESS: &str = "a proof for this board may take hours or far longer; \
    --quick gives a short solution now, with a proved lower bound";

pub(crate) struct Progress {
    is_terminal: bool,
    keeps_tables: bool,
    state: Mutex<State>,
}

struct State {
    bar: Option<ProgressBar>,
    next_draw: Instant,
    /// Each note is given once, however many starts raise it.
    notes: HashSet<String>,
    tables: Vec<String>,
}

impl Progress {
    pub(crate) fn new(keeps_tables: bool) -> Self {
        let state = State {
            bar: None,
            next_draw: Instant::now() + DELAY,
            notes: HashSet::new(),
            tables: Vec::new(),
        };
        Self { is_terminal: io::stderr().is_terminal(), keeps_tables, state: Mutex::new(state) }
    }

    pub(crate) fn observe(&self, event: Event<'_>) {
        match event {
            Event::Searching { lower_bound, fraction, .. } => {
                self.draw(fraction, || format!("searching; proved so far: at least {lower_bound}"));
            }
            Event::Working { task, fraction, .. } => self.draw(fraction, || task.to_owned()),
            Event::Table(table) if self.keeps_tables => self.state().tables.push(table.to_owned()),
            Event::Note(note) => self.note(note),
            Event::Hopeless => self.note(HOPELESS),
            _ => {}
        }
    }

    pub(crate) fn note(&self, note: &str) {
        if self.state().notes.insert(note.to_owned()) {
            self.clear();
            tell(format_args!("note: {note}"));
        }
    }

    /// Takes the bar off the screen, so that something else can be written.
    pub(crate) fn clear(&self) {
        if self.is_terminal {
            let mut state = self.state();
            state.bar.take().inspect(|bar| bar.finish_and_clear());
            state.next_draw = Instant::now() + DELAY;
        }
    }

    /// The tables that were loaded or built, for `--stats`.
    pub(crate) fn tables(&self) -> String {
        match &self.state().tables[..] {
            [] => "none".to_owned(),
            tables => tables.join("\n        "),
        }
    }

    fn draw(&self, fraction: f64, message: impl FnOnce() -> String) {
        if !self.is_terminal {
            return;
        }
        let (mut state, now) = (self.state(), Instant::now());
        if now >= state.next_draw {
            state.next_draw = now + REDRAW;
            let bar = state.bar.get_or_insert_with(|| {
                let style =
                    ProgressStyle::with_template("{spinner} [{bar:24}] {elapsed:>3} {wide_msg}");
                ProgressBar::new(STEPS).with_style(
                    style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> "),
                )
            });
            bar.set_position((fraction * STEPS as f64) as u64);
            bar.set_message(message());
            bar.tick();
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
