//! A file that one process holds at a time, and that is always whole.
//!
//! Each new text is written beside it, flushed and renamed over it. The new file is locked before it
//! takes the name, so the name never stands for an unlocked file, and no lock file is left behind.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use super::format::{LARGEST, refusal};
use crate::{Error, Limits, Place};

/// A killed process keeps its locks until the system has freed its memory.
const PATIENCE: Duration = Duration::from_millis(if cfg!(test) { 50 } else { 3000 });
const PAUSE: Duration = Duration::from_millis(10);

pub(super) struct CheckpointFile {
    /// As the user gave it.
    name: String,
    path: PathBuf,
    /// Holds the lock.
    held: Option<File>,
}

impl CheckpointFile {
    /// Locks the file and returns what it holds. If there is none, it is created with `fresh`.
    pub(super) fn open(
        path: &Path,
        fresh: &str,
        limits: &Limits,
    ) -> Result<(Self, Vec<u8>), Error> {
        let name = path.display().to_string();
        // A link is followed, and a later change of the working folder does no harm.
        let path = path.canonicalize().or_else(|_| std::path::absolute(path));
        let path = path.map_err(|_| refusal("the checkpoint has no name"))?;
        let mut file = Self { name, path, held: None };
        let began = Instant::now();
        loop {
            match file.try_open(fresh) {
                Ok(bytes) => return Ok((file, bytes)),
                Err(error)
                    if is_busy(&error) && began.elapsed() < PATIENCE && !limits.is_cancelled() =>
                {
                    thread::sleep(PAUSE);
                }
                Err(error) => return Err(opening_error(&error).at(file.place())),
            }
        }
    }

    pub(super) fn place(&self) -> Place {
        Place::File(self.name.clone())
    }

    /// If this fails, the file is as it was.
    pub(super) fn replace(&mut self, text: &str) -> Result<(), Error> {
        self.lock_partial().and_then(|partial| self.install(partial, text)).map_err(|error| {
            let message =
                format!("cannot save the checkpoint, which keeps its earlier work: {error}");
            Error::storage(message).at(self.place())
        })
    }

    fn try_open(&mut self, fresh: &str) -> io::Result<Vec<u8>> {
        let metadata = match fs::metadata(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return self.create(fresh),
            metadata => metadata?,
        };
        if !metadata.is_file() {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        if metadata.len() > LARGEST as u64 {
            return Err(io::Error::other("it is larger than any checkpoint"));
        }
        let mut file =
            locked(File::options().read(true).write(true).open(&self.path)?, &self.path)?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        self.held = Some(file);
        Ok(bytes)
    }

    fn create(&mut self, text: &str) -> io::Result<Vec<u8>> {
        let partial = self.lock_partial()?;
        if self.path.exists() {
            fs::remove_file(self.partial_path())?;
            return Err(ErrorKind::WouldBlock.into());
        }
        self.install(partial, text).map(|()| text.into())
    }

    fn partial_path(&self) -> PathBuf {
        self.path.with_added_extension("partial")
    }

    fn lock_partial(&self) -> io::Result<File> {
        let path = self.partial_path();
        locked(File::options().write(true).create(true).truncate(false).open(&path)?, &path)
    }

    fn install(&mut self, mut partial: File, text: &str) -> io::Result<()> {
        // Not every file system has permissions to keep.
        if let Ok(earlier) = fs::metadata(&self.path) {
            let _ = partial.set_permissions(earlier.permissions());
        }
        let written = (partial.set_len(0))
            .and_then(|()| partial.write_all(text.as_bytes()))
            .and_then(|()| partial.sync_all())
            .and_then(|()| fs::rename(self.partial_path(), &self.path));
        match written {
            Ok(()) => self.held = Some(partial),
            Err(_) => drop(fs::remove_file(self.partial_path())),
        }
        written
    }
}

/// Locks a file that was opened by `path`. Where the file system has no locks, two processes may
/// overwrite each other's work, but neither can make the other skip any.
fn locked(file: File, path: &Path) -> io::Result<File> {
    if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) || !is_named(&file, path) {
        return Err(ErrorKind::WouldBlock.into());
    }
    Ok(file)
}

/// Whether no other file has taken its name since it was opened.
#[cfg(unix)]
fn is_named(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    matches!((file.metadata(), fs::metadata(path)), (Ok(own), Ok(named)) if own.ino() == named.ino())
}

#[cfg(not(unix))]
fn is_named(_file: &File, _path: &Path) -> bool {
    true
}

fn is_busy(error: &io::Error) -> bool {
    error.kind() == ErrorKind::WouldBlock
}

fn opening_error(error: &io::Error) -> Error {
    match error.kind() {
        ErrorKind::WouldBlock => {
            Error::input("another run is using the checkpoint; wait for it to end, or stop it")
        }
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
            Error::storage(format!("cannot create the checkpoint: {error}"))
        }
        _ => refusal(format!("cannot use this as a checkpoint: {error}")),
    }
}
