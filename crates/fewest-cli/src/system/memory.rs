//! How much memory and how many threads a run may use.

use std::path::Path;

use sysinfo::System;

use super::{address_space, control_group};

/// What the program, its buffers and each thread take besides searches and tables.
const OWN_BYTES: u64 = 6_000_000;
const BYTES_PER_THREAD: u64 = 1_000_000;
/// The allocator keeps some of what a search has freed.
const BOOKABLE_SHARE: f64 = 0.92;
const DEFAULT_SHARE: f64 = 0.7;
const IF_UNKNOWN: u64 = 2_000_000_000;

/// What the library may spend, after the process's own needs.
pub(crate) struct Allowance {
    pub(crate) bytes: u64,
    pub(crate) threads: usize,
}

pub(crate) fn allowance(limit: Option<u64>, threads: usize) -> Allowance {
    let share = |bytes: u64| (bytes as f64 * DEFAULT_SHARE) as u64;
    let mut bytes = limit.unwrap_or_else(|| share(free()));
    // Beyond this an allocation aborts the process, so it binds a given limit too.
    if let Some(room) = address_space::room() {
        bytes = bytes.min(share(room));
    }
    // Under a tight limit, threads give way before the search does.
    let most_threads = (bytes / 8 / BYTES_PER_THREAD).try_into().unwrap_or(usize::MAX);
    let threads = threads.min(most_threads).max(1);
    let own = OWN_BYTES + threads as u64 * BYTES_PER_THREAD;
    Allowance { bytes: (bytes.saturating_sub(own) as f64 * BOOKABLE_SHARE) as u64, threads }
}

/// What is free on the machine, and in every control group that the process is in.
fn free() -> u64 {
    let of_machine = System::new().ok().map(|mut system| {
        system.refresh_memory();
        system.available_memory()
    });
    let of_machine = of_machine.filter(|&bytes| bytes > 0).unwrap_or(IF_UNKNOWN);
    control_group::room(Path::new("/")).map_or(of_machine, |room| room.min(of_machine))
}
