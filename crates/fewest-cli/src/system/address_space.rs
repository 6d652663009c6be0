//! The limits of `ulimit -v` and `ulimit -d`, which count memory that is mapped, used or not.

/// The bytes that may still be mapped, if that is limited.
#[cfg(unix)]
pub(super) fn room() -> Option<u64> {
    let room = |resource, counter| Some(limit(resource)?.saturating_sub(mapped(counter)));
    let rooms = [room(libc::RLIMIT_AS as _, "VmSize:"), room(libc::RLIMIT_DATA as _, "VmData:")];
    rooms.into_iter().flatten().min()
}

#[cfg(not(unix))]
pub(super) fn room() -> Option<u64> {
    None
}

#[cfg(unix)]
#[allow(unsafe_code, clippy::useless_conversion)]
fn limit(resource: libc::c_int) -> Option<u64> {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: the call only fills in `limit`, and leaves it as it is on failure.
    unsafe { libc::getrlimit(resource as _, &mut limit) };
    limit.rlim_cur.try_into().ok().filter(|_| limit.rlim_cur != libc::RLIM_INFINITY)
}

/// What Linux counts against a limit so far. Elsewhere, the margin on the room must cover it.
#[cfg(unix)]
fn mapped(counter: &str) -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kibibytes = status.lines().find_map(|line| {
        line.strip_prefix(counter)?.trim().strip_suffix(" kB")?.parse::<u64>().ok()
    });
    kibibytes.unwrap_or(0) * 1024
}

/// Under such a limit, keeps the allocator from reserving space for each thread.
/// Call it before any other thread is started.
pub(crate) fn economise() {
    if room().is_some() {
        use_one_arena();
    }
}

/// The GNU allocator would reserve 64 MB for each thread that allocates.
#[allow(unsafe_code)]
fn use_one_arena() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it sets a number of the allocator, while the process has only one thread.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
}
