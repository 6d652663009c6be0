//! Runs the library on a thread of its own, while the caller's thread stays free for Python.
//!
//! Python handles signals only on its main thread, and only when asked to. So the caller waits
//! without the interpreter's lock, and wakes now and then to ask, and to pass on progress. The
//! searching threads never touch Python.

use std::num::NonZeroUsize;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use fewest::{Cancel, Error, Event, Limits};
use pyo3::prelude::*;

use crate::errors::{internal, raise};

const WAKE: Duration = Duration::from_millis(25);
/// How long cancelled work is waited for. What takes longer, such as freeing a large table, ends
/// in the background.
const GRACE: Duration = Duration::from_millis(75);
/// As much as the command's main thread has.
const STACK_BYTES: usize = 8 << 20;
/// Measuring the free memory takes longer than an easy search, so a measurement serves this long.
const MEASUREMENT_LIFE: Duration = Duration::from_secs(1);
/// A batch may give a different note for every row.
const MOST_NOTES: usize = 20;
const HOPELESS: &str = "a proof for this start may take hours or far longer; \
    quick=True gives a short solution now, with a proved lower bound";

/// The limits of one call from Python, and who hears its news.
#[pyclass(frozen, module = "fewest._native")]
pub(crate) struct Work {
    limits: Limits,
    /// The time limit for each start, which is infinite if there is none.
    #[pyo3(get)]
    seconds: f64,
    cancel: Cancel,
    news: Arc<Mutex<News>>,
    listener: Py<PyAny>,
}

#[pymethods]
impl Work {
    #[new]
    fn new(
        listener: Py<PyAny>,
        time_limit: Option<&str>,
        memory_limit: Option<&str>,
        max_moves: Option<u64>,
        threads: Option<NonZeroUsize>,
    ) -> PyResult<Self> {
        let refused = |name| move |fault| raise(Error::input(format!("{name}: {fault}")));
        let memory = memory_limit.map(fewest_cli::read_size).transpose();
        let mut limits = match (memory.map_err(refused("memory_limit"))?, threads) {
            (None, None) => usual_limits(),
            (None, Some(threads)) => usual_limits().with_threads(threads.get()),
            (memory, threads) => fewest_cli::machine_limits(threads, memory),
        };
        let time = time_limit.map(fewest_cli::read_time).transpose();
        let time = time.map_err(refused("time_limit"))?;
        if let Some(time) = time {
            limits = limits.with_time(time);
        }
        let seconds = time.map_or(f64::INFINITY, |time| time.as_secs_f64());
        let cancel = Cancel::new();
        let news = Arc::<Mutex<News>>::default();
        let inbox = Arc::clone(&news);
        let limits = limits
            .with_max_moves(max_moves.unwrap_or(u64::MAX))
            .with_cancel(cancel.clone())
            .with_observer(move |event| lock(&inbox).hear(event));
        Ok(Self { limits, seconds, cancel, news, listener })
    }
}

impl Work {
    /// Runs `job` until it ends, or until a signal handler or the listener raises an exception.
    pub(crate) fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        job: impl FnOnce(&Limits) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<T> {
        let (result, exception) = self.run_outlasting(py, GRACE, job)?;
        exception.map_or(Ok(result), Err)
    }

    /// The same, but gives the result beside the exception if the job ends within `grace` after that.
    pub(crate) fn run_outlasting<T: Send + 'static>(
        &self,
        py: Python<'_>,
        grace: Duration,
        job: impl FnOnce(&Limits) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<(T, Option<PyErr>)> {
        let (sender, receiver) = mpsc::channel();
        let limits = self.limits.clone();
        thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            // Nobody is left to receive it after an interrupt.
            let _ = sender.send(job(&limits));
        })?;
        let receiver = Mutex::new(receiver);
        let wait = |time| py.detach(|| lock(&receiver).recv_timeout(time));
        loop {
            match wait(WAKE) {
                Ok(result) => return Ok((self.pass_on_news(py).and(result.map_err(raise))?, None)),
                Err(RecvTimeoutError::Disconnected) => return Err(internal("a search panicked")),
                Err(RecvTimeoutError::Timeout) => {}
            }
            // Some searches are slow to tell their first bound, and should still be seen to be alive.
            lock(&self.news).progress.get_or_insert(Progress::Unknown);
            if let Err(exception) = py.check_signals().and_then(|()| self.pass_on_news(py)) {
                self.cancel.cancel();
                let began = Instant::now();
                while began.elapsed() < grace {
                    match wait(WAKE) {
                        Ok(Ok(result)) => return Ok((result, Some(exception))),
                        // A second Ctrl-C ends the wait.
                        Err(RecvTimeoutError::Timeout) => py.check_signals()?,
                        _ => break,
                    }
                }
                return Err(exception);
            }
        }
    }

    /// Runs a `job` that mostly ends sooner than a thread would start.
    pub(crate) fn run_here<T: Send>(
        &self,
        py: Python<'_>,
        job: impl FnOnce(&Limits) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let result = py.detach(|| job(&self.limits));
        self.pass_on_news(py).and(result.map_err(raise))
    }

    pub(crate) fn cancel(&self) -> Cancel {
        self.cancel.clone()
    }

    pub(crate) fn note(&self, py: Python<'_>, note: &str) -> PyResult<()> {
        self.listener.call_method1(py, "note", (note,)).map(drop)
    }

    fn pass_on_news(&self, py: Python<'_>) -> PyResult<()> {
        let mut news = lock(&self.news);
        let notes = news.notes[news.notes_told..].to_vec();
        news.notes_told = news.notes.len();
        let progress = news.progress.clone();
        drop(news);
        notes.iter().try_for_each(|note| self.note(py, note))?;
        let arguments = match progress {
            None => return Ok(()),
            Some(Progress::Unknown) => ("working".to_owned(), 0.0, None, None),
            Some(Progress::Searching { lower_bound, upper_bound, fraction }) => {
                ("searching".to_owned(), fraction, Some(lower_bound), upper_bound)
            }
            Some(Progress::Working { task, fraction }) => (task, fraction, None, None),
            Some(Progress::Answered { done, total }) => {
                (format!("answered {done} of {total}"), done as f64 / total as f64, None, None)
            }
        };
        self.listener.call_method1(py, "progress", arguments).map(drop)
    }
}

/// What the library has told.
#[derive(Default)]
struct News {
    /// Only the latest matters.
    progress: Option<Progress>,
    is_batch: bool,
    notes: Vec<String>,
    notes_told: usize,
}

#[derive(Clone)]
enum Progress {
    Unknown,
    Searching { lower_bound: u64, upper_bound: Option<u64>, fraction: f64 },
    Working { task: String, fraction: f64 },
    Answered { done: usize, total: usize },
}

impl News {
    fn hear(&mut self, event: Event<'_>) {
        match event {
            // In a batch, one row's bound says little.
            Event::Searching { lower_bound, upper_bound, fraction, .. } if !self.is_batch => {
                self.progress = Some(Progress::Searching { lower_bound, upper_bound, fraction });
            }
            Event::Working { task, fraction, .. } => {
                self.progress = Some(Progress::Working { task: task.to_owned(), fraction });
            }
            Event::Answered { done, total, .. } => {
                self.is_batch = true;
                self.progress = Some(Progress::Answered { done, total });
            }
            Event::Note(note) => self.add_note(note),
            Event::Hopeless => self.add_note(HOPELESS),
            _ => {}
        }
    }

    fn add_note(&mut self, note: &str) {
        if self.notes.len() < MOST_NOTES && !self.notes.iter().any(|known| known == note) {
            self.notes.push(note.to_owned());
        }
    }
}

/// All cores, and most of the memory that was free a moment ago.
fn usual_limits() -> Limits {
    static MEASURED: Mutex<Option<(Instant, Limits)>> = Mutex::new(None);
    let mut measured = lock(&MEASURED);
    measured.take_if(|(when, _)| when.elapsed() > MEASUREMENT_LIFE);
    let measure = || (Instant::now(), fewest_cli::machine_limits(None, None));
    let limits = measured.get_or_insert_with(measure).1.clone();
    // A fresh allowance of threads, so that no call, and no forked child, waits for another's.
    let threads = limits.threads();
    limits.with_threads(threads)
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
