//! Tells whether two names or streams lead to the same file.

use std::path::{Path, PathBuf};

/// One of the process's standard streams.
#[derive(Clone, Copy)]
pub(super) enum Stream {
    Input,
    Output,
    Error,
}

/// A place that gives back what is written to it. A terminal, a socket or another device is none.
#[derive(PartialEq)]
pub(super) enum Identity {
    Existing(system::FileId),
    /// A file that a run is going to create, by its path with all links resolved.
    Planned(PathBuf),
}

impl Identity {
    pub(super) fn of_path(path: &Path) -> Option<Self> {
        system::of_path(path).map(Self::Existing)
    }

    pub(super) fn of_stream(stream: Stream) -> Option<Self> {
        system::of_stream(stream).map(Self::Existing)
    }
}

#[cfg(unix)]
mod system {
    use std::fs::{self, File, Metadata};
    use std::io;
    use std::os::fd::AsFd;
    use std::os::unix::fs::{FileTypeExt, MetadataExt};

    use super::{Path, Stream};

    /// The device and the inode.
    pub(super) type FileId = (u64, u64);

    /// The file is not opened, because a named pipe would wait for its other end.
    pub(super) fn of_path(path: &Path) -> Option<FileId> {
        id(&fs::metadata(path).ok()?)
    }

    pub(super) fn of_stream(stream: Stream) -> Option<FileId> {
        let descriptor = match stream {
            Stream::Input => io::stdin().as_fd().try_clone_to_owned(),
            Stream::Output => io::stdout().as_fd().try_clone_to_owned(),
            Stream::Error => io::stderr().as_fd().try_clone_to_owned(),
        };
        id(&File::from(descriptor.ok()?).metadata().ok()?)
    }

    fn id(file: &Metadata) -> Option<FileId> {
        (file.is_file() || file.file_type().is_fifo()).then(|| (file.dev(), file.ino()))
    }
}

#[cfg(not(unix))]
mod system {
    use super::{Path, Stream};

    pub(super) type FileId = same_file::Handle;

    pub(super) fn of_path(path: &Path) -> Option<FileId> {
        path.is_file().then(|| FileId::from_path(path).ok())?
    }

    pub(super) fn of_stream(stream: Stream) -> Option<FileId> {
        let handle = match stream {
            Stream::Input => FileId::stdin(),
            Stream::Output => FileId::stdout(),
            Stream::Error => FileId::stderr(),
        };
        handle.ok().filter(|handle| handle.as_file().metadata().is_ok_and(|file| file.is_file()))
    }
}
