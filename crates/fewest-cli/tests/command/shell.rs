//! Runs command lines in a scratch folder with its own cache, and under a deadline.

use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

/// Far more than any command takes on a busy machine. It only turns a hang into a failure.
const DEADLINE: Duration = Duration::from_secs(300);

pub(crate) struct Shell {
    watchdog: Watchdog,
    folder: TempDir,
}

/// Leads the process group that a shell's commands join, and kills that group when its own input
/// closes: at the deadline, when the shell is dropped, or when the tests themselves are killed.
struct Watchdog {
    group: i32,
    renew: Sender<()>,
}

impl Watchdog {
    fn start(deadline: Duration) -> Self {
        let mut command = Command::new("sh");
        command.args(["-c", "read _; kill -KILL -$$"]).process_group(0).stdin(Stdio::piped());
        let mut leader = command.spawn().unwrap();
        let group = leader.id().try_into().unwrap();
        let (renew, renewals) = mpsc::channel();
        thread::spawn(move || {
            while renewals.recv_timeout(deadline).is_ok() {}
            drop(renewals);
            // Waiting closes its input.
            leader.wait().unwrap();
        });
        Self { group, renew }
    }
}

#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) code: i32,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl Run {
    pub(crate) fn objects(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

pub(crate) fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

impl Shell {
    pub(crate) fn new() -> Self {
        Self::with_deadline(DEADLINE)
    }

    fn with_deadline(deadline: Duration) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::os::unix::fs::symlink(repository().join("examples"), folder.path().join("examples"))
            .unwrap();
        Self { watchdog: Watchdog::start(deadline), folder }
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    /// The deadline counts from the latest call.
    pub(crate) fn command(&self, line: &str) -> Command {
        self.watchdog.renew.send(()).expect("an earlier command has passed its deadline");
        let binaries = Path::new(env!("CARGO_BIN_EXE_fewest")).parent().unwrap().display();
        let mut command = Command::new("sh");
        command.args(["-c", line]).current_dir(self.folder.path()).stdin(Stdio::null());
        command.process_group(self.watchdog.group);
        heed_signals(&mut command);
        command
            .env("PATH", format!("{binaries}:{}", std::env::var("PATH").unwrap()))
            .env("FEWEST_CACHE_DIR", self.path("cache"));
        command
            .env_remove("CLICOLOR_FORCE")
            .env_remove("NO_COLOR")
            .env_remove("FEWEST_CACHE_LIMIT");
        command
    }

    pub(crate) fn run(&self, line: &str) -> Run {
        let output = self.command(line).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run {
            code: output
                .status
                .code()
                .unwrap_or_else(|| panic!("killed, or past its deadline: {line}")),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }
}

/// A signal that the tests ignore, as under `nohup`, would be ignored by their commands too.
#[allow(unsafe_code)]
fn heed_signals(command: &mut Command) {
    // SAFETY: `signal` may be called between `fork` and `exec`, and nothing else is.
    unsafe {
        command.pre_exec(|| {
            for signal in 1..32 {
                libc::signal(signal, libc::SIG_DFL);
            }
            Ok(())
        });
    }
}

#[test]
fn the_deadline_ends_a_command_and_all_that_it_started() {
    let shell = Shell::with_deadline(Duration::from_secs(2));
    // The output ends only when both have gone.
    let output = shell.command("sleep 600 & sleep 600").output().unwrap();
    assert_eq!(output.status.code(), None);
}
