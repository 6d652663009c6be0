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
/// A batch may give a different note or method for every record, so only so many are remembered.
const MOST_NOTES: usize = 1000;
const MOST_METHODS: usize = 20;
const MOST_TABLES: usize = 1000;
const HOPELESS: &str = "a proof for this start may take hours or far longer; \
    --quick gives a short solution now, with a proved lower bound";

pub(crate) struct Progress {
    is_terminal: bool,
    pub(crate) keeps_stats: bool,
    state: Mutex<State>,
}

struct State {
    bar: Option<ProgressBar>,
    next_draw: Instant,
    /// Each note is given once, however many starts raise it.
    notes: HashSet<String>,
    tables: Listed,
    methods: Listed,
}

impl State {
    fn is_new(&mut self, note: &str) -> bool {
        if self.notes.len() > MOST_NOTES {
            self.notes.clear();
        }
        self.notes.insert(note.to_owned())
    }
}

/// The first few distinct sentences of one kind.
struct Listed {
    sentences: Vec<String>,
    most: usize,
    has_more: bool,
}

impl Listed {
    fn up_to(most: usize) -> Self {
        Self { sentences: Vec::new(), most, has_more: false }
    }

    fn add(&mut self, sentence: &str) {
        if self.sentences.iter().any(|known| known == sentence) {
            return;
        }
        self.has_more = self.sentences.len() == self.most;
        if !self.has_more {
            self.sentences.push(sentence.to_owned());
        }
    }

    fn lines(&self) -> Vec<String> {
        self.sentences.iter().cloned().chain(self.has_more.then(|| "and others".into())).collect()
    }
}

impl Progress {
    pub(crate) fn new(keeps_stats: bool) -> Self {
        let state = State {
            bar: None,
            next_draw: Instant::now() + DELAY,
            notes: HashSet::new(),
            tables: Listed::up_to(MOST_TABLES),
            methods: Listed::up_to(MOST_METHODS),
        };
        Self { is_terminal: io::stderr().is_terminal(), keeps_stats, state: Mutex::new(state) }
    }

    pub(crate) fn observe(&self, event: Event<'_>) {
        match event {
            Event::Searching { lower_bound, upper_bound, fraction, .. } => {
                self.draw(fraction, || {
                    let upper =
                        upper_bound.map(|bound| format!(", at most {bound}")).unwrap_or_default();
                    format!("searching; proved so far: at least {lower_bound}{upper}")
                })
            }
            Event::Working { task, fraction, .. } => self.draw(fraction, || task.to_owned()),
            Event::Table(table) if self.keeps_stats => self.state().tables.add(table),
            Event::Method(method) if self.keeps_stats => self.state().methods.add(method),
            Event::Note(note) => self.note(note),
            Event::Hopeless => self.note(HOPELESS),
            _ => {}
        }
    }

    pub(crate) fn note(&self, note: &str) {
        if self.state().is_new(note) {
            self.clear();
            tell(format_args!("note: {note}"));
        }
    }

    /// Takes the bar off the screen, so that something else can be written.
    pub(crate) fn clear(&self) {
        if self.is_terminal {
            let mut state = self.state();
            if let Some(bar) = state.bar.take() {
                bar.finish_and_clear();
            }
            state.next_draw = Instant::now() + DELAY;
        }
    }

    /// The tables that were loaded or built, for `--stats`.
    pub(crate) fn tables(&self) -> String {
        match &self.state().tables.lines()[..] {
            [] => "none".to_owned(),
            tables => tables.join("\n        "),
        }
    }

    /// The methods that were used, for `--stats`.
    pub(crate) fn methods(&self) -> Vec<String> {
        self.state().methods.lines()
    }

    fn draw(&self, fraction: f64, message: impl FnOnce() -> String) {
        if !self.is_terminal {
            return;
        }
        let mut state = self.state();
        let now = Instant::now();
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
