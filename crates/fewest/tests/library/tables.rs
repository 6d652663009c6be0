//! Every way in which a table file or its folder can be at fault.

use std::fs::{self, File};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use fewest::tiles::{Goal, TileSolver, Tiles};
use fewest::{Cache, Condition, Event, Limits, Solver, TableFile};

use crate::oracle::proved;

/// Makes the 3x3 tables, solves a board with them, and returns what the observer heard.
fn solve_with(folder: &Path, goal: Goal, limits: Limits) -> String {
    let heard = Arc::new(Mutex::new(String::new()));
    let record = Arc::clone(&heard);
    let limits = limits.with_observer(move |event| {
        if let Event::Note(text) | Event::Table(text) = event {
            *record.lock().unwrap() += &format!("{text}\n");
        }
    });
    let length = if goal == Goal::BlankLast { 20 } else { 26 };
    let solver = TileSolver::new(Tiles::new(goal)).with_cache(Cache::new(folder));
    proved(solver.prepare("3x3".parse().unwrap(), &limits)).unwrap();
    assert_eq!(
        proved(solver.distance(&"7 2 4/5 0 6/8 3 1".parse().unwrap(), &limits)).unwrap(),
        length
    );
    heard.lock().unwrap().clone()
}

fn solve(folder: &Path) -> String {
    solve_with(folder, Goal::BlankLast, Limits::new())
}

fn pattern_file(folder: &Path) -> TableFile {
    Cache::new(folder)
        .list()
        .unwrap()
        .into_iter()
        .find(|table| table.name.contains("cells"))
        .unwrap()
}

fn condition(folder: &Path) -> Condition {
    proved(Cache::new(folder).verify(&pattern_file(folder), &Limits::new())).unwrap()
}

#[test]
fn tables_are_built_once_and_shared_by_symmetric_goals() {
    let folder = tempfile::tempdir().unwrap();
    assert!(!solve(folder.path()).contains("loaded"));
    assert!(!solve_with(folder.path(), Goal::BlankFirst, Limits::new()).contains("built"));
    assert_eq!(condition(folder.path()), Condition::Sound);
}

#[test]
fn any_damage_is_found_and_the_file_is_rebuilt_with_a_note() {
    let folder = tempfile::tempdir().unwrap();
    solve(folder.path());
    let path = pattern_file(folder.path()).path;
    let sound = fs::read(&path).unwrap();
    let flipped = |place: usize| {
        Vec::from_iter(
            sound.iter().enumerate().map(|(index, byte)| byte ^ u8::from(index == place)),
        )
    };
    let other_table =
        fs::read(&Cache::new(folder.path()).list().unwrap().last().unwrap().path).unwrap();
    let mut damaged = vec![
        Vec::new(),
        sound[..50].to_vec(),
        sound[..sound.len() - 1].to_vec(),
        [&sound[..], &[0]].concat(),
        other_table,
    ];
    damaged.extend([0, 8, 16, 24, 31, 40, 127, 128, sound.len() / 2, sound.len() - 1].map(flipped));
    for bytes in damaged {
        fs::write(&path, bytes).unwrap();
        assert!(matches!(condition(folder.path()), Condition::Damaged(_)));
        assert!(solve(folder.path()).contains("is damaged"));
        assert_eq!(fs::read(&path).unwrap(), sound);
    }
}

#[test]
fn a_whole_file_of_another_version_is_rebuilt() {
    let folder = tempfile::tempdir().unwrap();
    solve(folder.path());
    let path = pattern_file(folder.path()).path;
    let mut bytes = fs::read(&path).unwrap();
    bytes[16] += 1;
    let checksum = twox_hash::XxHash3_64::oneshot(&bytes[16..]);
    bytes[8..16].copy_from_slice(&checksum.to_le_bytes());
    fs::write(&path, bytes).unwrap();
    assert_eq!(condition(folder.path()), Condition::OtherVersion);
    assert!(solve(folder.path()).contains("from another version"));
    assert_eq!(condition(folder.path()), Condition::Sound);
}

#[test]
fn an_unwritable_cache_means_working_in_memory() {
    // Permissions do not bind every user, but nobody can make a folder inside a file.
    let file = tempfile::NamedTempFile::new().unwrap();
    assert!(solve(&file.path().join("cache")).contains("working in memory"));
}

#[test]
fn a_lock_that_is_never_released_is_given_up_on() {
    let folder = tempfile::tempdir().unwrap();
    solve(folder.path());
    let path = pattern_file(folder.path()).path;
    fs::remove_file(&path).unwrap();
    let lock = File::create(path.with_extension("fewest-lock")).unwrap();
    lock.lock().unwrap();
    let heard = solve_with(
        folder.path(),
        Goal::BlankLast,
        Limits::new().with_time(Duration::from_secs(60)),
    );
    assert!(heard.contains("holds the lock") && !path.exists());
}

#[test]
fn what_a_killed_build_leaves_is_ignored_and_only_our_files_are_cleared() {
    let folder = tempfile::tempdir().unwrap();
    solve(folder.path());
    let path = pattern_file(folder.path()).path;
    fs::rename(&path, path.with_extension("fewest-partial")).unwrap();
    assert!(solve(folder.path()).contains("built"));
    fs::write(path.with_extension("fewest-partial"), "half").unwrap();
    fs::write(folder.path().join("notes.txt"), "mine").unwrap();
    fs::create_dir(folder.path().join("folder.fewest-table")).unwrap();
    assert_eq!(Cache::new(folder.path()).clear().unwrap().len(), 2);
    let mut left = Vec::from_iter(
        fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().file_name()),
    );
    left.sort();
    assert_eq!(left, ["folder.fewest-table", "notes.txt"]);
}
