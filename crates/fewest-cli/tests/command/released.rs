//! What a release stored, kept in `tests/released/COMMIT`. Never edit those files: they stand for
//! the files that users have.

use std::fs;
use std::path::Path;

use crate::shell::Shell;
use crate::transcript::examples;

/// Runs the transcript of each release, in that release's folder.
#[test]
fn released_files_still_open() {
    let releases = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released");
    let (shell, mut commands) = (Shell::new(), 0);
    for release in fs::read_dir(releases).unwrap().map(|entry| entry.unwrap().path()) {
        let transcript = fs::read_to_string(release.join("reading.txt")).unwrap();
        for (command, expected) in examples(&transcript) {
            let run = shell.run(&format!("cd '{}' && {command}", release.display()));
            assert_eq!(run.out.trim_end(), expected.trim_end(), "{command}\n{}", run.err);
            commands += 1;
        }
    }
    assert!(commands >= 20, "only {commands} commands");
}
