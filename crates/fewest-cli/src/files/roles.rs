//! Keeps what a run writes apart from everything else that it reads or writes.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::destination::Destination;
use super::identity::{Identity, Stream};

/// How a checkpoint of any format begins.
const CHECKPOINT_TITLE: &[u8] = b"fewest checkpoint ";

#[derive(Clone, Copy, PartialEq)]
enum Access {
    Read,
    Append,
    Replace,
}

impl Access {
    /// Readers may share a file, and so may writers that only add to it.
    fn suits(self, other: Self) -> bool {
        self == other && matches!(self, Self::Read | Self::Append)
    }
}

struct Role {
    /// As a message names it, such as `--html a.html`.
    name: String,
    access: Access,
    identity: Identity,
}

/// The files of one run, each under the name of the argument that gives it.
#[derive(Default)]
pub(crate) struct Roles {
    roles: Vec<Role>,
    /// What is wrong with one name by itself.
    fault: Option<String>,
}

impl Roles {
    /// Adds a file that is read. `-` is standard input.
    pub(crate) fn input(self, argument: &str, path: &Path) -> Self {
        if path == Path::new("-") {
            return self.standard_input();
        }
        self.with(named(argument, path), Access::Read, Identity::of_path(path))
    }

    /// Adds a file that is written.
    pub(crate) fn output(mut self, argument: &str, path: &Path) -> Self {
        if is_checkpoint(path) {
            let name = named(argument, path);
            self.fault = Some(format!("{name} would overwrite a checkpoint; choose another name"));
        }
        let is_stream = matches!(Destination::of(path), Ok(Destination::Stream));
        self.written(argument, path, if is_stream { Access::Append } else { Access::Replace })
    }

    pub(super) fn checkpoint(self, argument: &str, path: &Path) -> Self {
        self.written(argument, path, Access::Replace)
    }

    pub(super) fn optional(
        self,
        add: fn(Self, &str, &Path) -> Self,
        argument: &str,
        path: &Option<PathBuf>,
    ) -> Self {
        path.iter().fold(self, |roles, path| add(roles, argument, path))
    }

    pub(crate) fn standard_input(self) -> Self {
        self.with("standard input".into(), Access::Read, Identity::of_stream(Stream::Input))
    }

    pub(super) fn standard_outputs(self) -> Self {
        self.with("standard output".into(), Access::Append, Identity::of_stream(Stream::Output))
            .with("standard error".into(), Access::Append, Identity::of_stream(Stream::Error))
    }

    /// Fails if the run would destroy one of its files, or read what it has written.
    pub(crate) fn require_apart(&self) -> Result<(), String> {
        for (index, one) in self.roles.iter().enumerate() {
            let clashes =
                |other: &&Role| one.identity == other.identity && !one.access.suits(other.access);
            if let Some(other) = self.roles[index + 1..].iter().find(clashes) {
                return Err(format!(
                    "{} and {} are the same file; give each its own",
                    one.name, other.name
                ));
            }
        }
        self.fault.clone().map_or(Ok(()), Err)
    }

    /// Whether a stream leads to a file that must not be added to.
    pub(super) fn is_shared(&self, stream: Stream) -> bool {
        let identity = Identity::of_stream(stream);
        let mut same = self.roles.iter().filter(|role| Some(&role.identity) == identity.as_ref());
        same.any(|role| role.access != Access::Append)
    }

    fn written(mut self, argument: &str, path: &Path, access: Access) -> Self {
        if path == Path::new("-") {
            self.fault = Some(format!("{argument} needs the name of a file, and `-` is none"));
            return self;
        }
        let identity = Identity::of_path(path).or_else(|| match Destination::of(path) {
            Ok(Destination::File(file)) => Some(Identity::Planned(file)),
            _ => None,
        });
        self.with(named(argument, path), access, identity)
    }

    fn with(mut self, name: String, access: Access, identity: Option<Identity>) -> Self {
        self.roles.extend(identity.map(|identity| Role { name, access, identity }));
        self
    }
}

fn named(argument: &str, path: &Path) -> String {
    format!("{argument} {}", path.display())
}

/// It may hold days of work, whichever run it belongs to.
fn is_checkpoint(path: &Path) -> bool {
    let mut first = [0; CHECKPOINT_TITLE.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut first)).is_ok()
        && first == CHECKPOINT_TITLE
}
