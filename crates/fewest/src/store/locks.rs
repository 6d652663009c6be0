//! The empty file beside each table, which is locked by whoever builds or removes that table.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

use super::cache::{Cache, LOCK};

impl Cache {
    pub(super) fn open_lock(&self, name: &str) -> io::Result<File> {
        let path = self.path(name, LOCK);
        File::options().read(true).write(true).create(true).truncate(false).open(path)
    }

    /// A lock on a file that its last holder has removed keeps nobody out, so it counts as busy.
    pub(super) fn confirm_lock(&self, name: &str, lock: File) -> Result<File, TryLockError> {
        is_named(&lock, &self.path(name, LOCK)).then_some(lock).ok_or(TryLockError::WouldBlock)
    }
}

/// Whether no other file has taken its name since it was opened.
#[cfg(unix)]
pub(crate) fn is_named(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    matches!((file.metadata(), path.metadata()), (Ok(own), Ok(named)) if own.ino() == named.ino())
}

#[cfg(not(unix))]
pub(crate) fn is_named(_file: &File, _path: &Path) -> bool {
    true
}
