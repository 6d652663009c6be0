//! Ends the command as `stopped` when the system refuses memory, where Rust would abort.
//!
//! Searches and tables book their memory, and stop well before that. Reading a long answer or a large
//! puzzle file does not, and what it takes depends too much on the text to be foreseen.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use fewest::request::Report;
use fewest::{Limit, Stopped};

use crate::exit::Exit;
use crate::flags::flag;

const MESSAGE: &str = "stopped: the system refused more memory; raise `ulimit -v` and `ulimit -d`, \
    or give a smaller input\n";

/// What to print on standard output. It is made beforehand, since there is no memory for it then.
static RESULT: OnceLock<String> = OnceLock::new();

#[global_allocator]
static ALLOCATOR: Stopping = Stopping;

/// Until this is called, as in a Python program, a refusal is left to the caller.
pub(crate) fn stop_on_refusal(as_json: bool) {
    let mut result = String::new();
    if as_json {
        let _ = Report::stopped(&Stopped::new(Limit::Memory, 0_u64), flag).write_json(&mut result);
    }
    let _ = RESULT.set(result);
}

struct Stopping;

// SAFETY: each call goes to the system's allocator as it is, and its result comes back as it is.
unsafe impl GlobalAlloc for Stopping {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's contract is the same.
        granted(unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's contract is the same.
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller's contract is the same.
        granted(unsafe { System.realloc(block, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's contract is the same.
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline]
fn granted(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        stop();
    }
    block
}

/// It must not allocate, nor take a lock that this thread may hold.
#[cold]
fn stop() {
    static IS_STOPPING: AtomicBool = AtomicBool::new(false);
    let Some(result) = RESULT.get() else { return };
    while IS_STOPPING.swap(true, SeqCst) {
        thread::sleep(Duration::from_secs(1));
    }
    // SAFETY: both texts are valid for their lengths, and `_exit` runs no code of ours.
    unsafe {
        libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len());
        libc::write(libc::STDOUT_FILENO, result.as_ptr().cast(), result.len());
        libc::_exit(Exit::Stopped.code().into());
    }
}
