//! Proofs that outlive a process, or are spread over several.
//!
//! | Files | Job |
//! |---|---|
//! | `requests` | the ways in from a session |
//! | `identity` | the hash that ties findings to one puzzle, start and goal |
//! | `resumable`, `proof`, `numbering` | one start's way from stored findings to an answer and back |
//! | `book`, `format`, `file` | the findings about each start, as text and on disk |
//! | `piece`, `coordinator`, `worker` | one proof on many machines |

mod book;
mod coordinator;
mod file;
mod format;
mod identity;
mod numbering;
mod piece;
mod proof;
mod requests;
mod resumable;
#[cfg(test)]
mod tests;
mod worker;

pub use coordinator::Coordinator;
pub use piece::{Piece, PieceResult};
pub use worker::Worker;

pub(super) use identity::Identity;
pub(super) use proof::{AnyProof, KeptProof, Proved};
pub(super) use requests::as_batch;
pub(super) use resumable::{Resumable, Resume};

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use book::Book;
use file::CheckpointFile;
use identity::Subject;

use super::SolveRequest;
use crate::runtime::{Watch, lock};
use crate::{Argument, Error, Event, Hint, Limits};

const BETWEEN_SAVES: Duration = Duration::from_secs(1);
/// A very large file or a slow disk is saved less often, so that it takes one part in so many.
const SHARE_OF_SAVING: u32 = 5;

/// The findings of one request, and the file that keeps them if there is one.
pub(super) struct Checkpoint {
    book: Mutex<Book>,
    saver: Option<Mutex<Saver>>,
    has_warned: Arc<AtomicBool>,
    /// Whether some proof was stopped, so that its work is in the file or nowhere.
    has_unfinished: AtomicBool,
}

struct Saver {
    file: CheckpointFile,
    /// The edition of the book that the file has.
    edition: u64,
    due: Instant,
    is_failing: bool,
}

impl Checkpoint {
    /// Reads the request's file, or creates it. With no file, findings are kept in memory.
    fn open(request: &SolveRequest, subject: Subject, limits: &Limits) -> Result<Self, Error> {
        if request.quick {
            let hint =
                "{} keeps a proof, which a quick answer does not have; leave one of them out";
            return Err(Error::usage(Hint::new(hint, [Argument::Checkpoint])));
        }
        let mut book = Book::new(subject);
        let mut saver = None;
        if let Some(path) = &request.checkpoint {
            let (file, bytes) = CheckpointFile::open(path, &book.text(), limits)?;
            book = Book::read(&bytes, subject).map_err(|error| error.at(file.place()))?;
            let due = Instant::now() + BETWEEN_SAVES;
            saver = Some(Saver { file, edition: book.edition(), due, is_failing: false }.into());
            if request.count || request.all || request.hint {
                note(
                    limits,
                    "only the proof of the distance can be resumed, not the work after it",
                );
            }
        }
        let (has_warned, has_unfinished) = Default::default();
        Ok(Self { book: book.into(), saver, has_warned, has_unfinished })
    }

    /// Runs `work`, and saves its findings as it goes and when it ends.
    fn during<T>(
        &self,
        limits: &Limits,
        work: impl FnOnce() -> Result<T, Error>,
    ) -> Result<T, Error> {
        let result = thread::scope(|scope| {
            let (_working, ended) = mpsc::channel::<()>();
            let keep_saving = move || {
                while ended.recv_timeout(BETWEEN_SAVES / 4) == Err(RecvTimeoutError::Timeout) {
                    self.save_if_due(limits);
                }
            };
            let refused = |error| Error::storage(format!("cannot start a thread to save: {error}"));
            thread::Builder::new().spawn_scoped(scope, keep_saving).map_err(refused)?;
            work()
        });
        match self.save(limits) {
            Err(error) if self.has_unfinished.load(Relaxed) => Err(error),
            _ => result,
        }
    }

    /// A failure does not end the search, which may yet finish or find room on the disk.
    fn save_if_due(&self, limits: &Limits) {
        if self.saver.as_ref().is_some_and(|saver| Instant::now() >= lock(saver).due) {
            let _ = self.save(limits);
        }
    }

    /// Tells the observer when saving begins to fail, and when it works again.
    fn save(&self, limits: &Limits) -> Result<(), Error> {
        let Some(mut saver) = self.saver.as_ref().map(lock) else { return Ok(()) };
        let began = Instant::now();
        let saved = self.write(&mut saver, limits);
        saver.due = began + BETWEEN_SAVES.max(SHARE_OF_SAVING * began.elapsed());
        match (&saved, std::mem::replace(&mut saver.is_failing, saved.is_err())) {
            (Err(error), false) => note(limits, &error.to_string()),
            (Ok(()), true) => note(limits, "the checkpoint is being saved again"),
            _ => {}
        }
        saved
    }

    fn write(&self, saver: &mut Saver, limits: &Limits) -> Result<(), Error> {
        let mut book = lock(&self.book);
        book.catch_up()?;
        if book.has_just_filled() {
            note(limits, "the checkpoint has reached its largest size, and takes no more starts");
        }
        let edition = book.edition();
        if edition != saver.edition {
            let text = book.text();
            drop(book);
            saver.file.replace(&text)?;
            saver.edition = edition;
        }
        Ok(())
    }
}

fn note(limits: &Limits, text: &str) {
    Watch::start(limits).tell(Event::Note(text));
}
