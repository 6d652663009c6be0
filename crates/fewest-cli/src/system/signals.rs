//! Turns Ctrl-C, SIGTERM and SIGHUP into cancellation, so that a run still prints what it has.

use std::sync::atomic::{AtomicU8, Ordering::SeqCst};
use std::time::Duration;
use std::{process, thread};

use fewest::Cancel;

const SIGINT: u8 = 2;
/// A search stops well within this, but a thread that waits on a pipe never would.
const GRACE: Duration = Duration::from_secs(1);

static RECEIVED: AtomicU8 = AtomicU8::new(SIGINT);

/// The exit code of an interrupted run, as shells give it: 128 plus the signal.
pub(crate) fn exit_code() -> u8 {
    128 + RECEIVED.load(SeqCst)
}

/// If no handler can be set, a signal still ends the process, only with nothing printed.
pub(crate) fn cancel_on_signal() -> Cancel {
    let cancel = Cancel::new();
    let switch = cancel.clone();
    let _ = listen(move |signal| {
        RECEIVED.store(signal, SeqCst);
        switch.cancel();
        thread::sleep(GRACE);
        process::exit(exit_code().into());
    });
    cancel
}

#[cfg(unix)]
fn listen(handle: impl Fn(u8) + Send + 'static) -> std::io::Result<()> {
    // `nohup` and `trap ''` ask for a signal to be ignored. A script's background jobs ignore SIGINT
    // without asking, and scripts do stop them with it.
    let wanted = [libc::SIGTERM, libc::SIGHUP].into_iter().filter(|&signal| !is_ignored(signal));
    // Once it is caught, a file that outgrows `ulimit -f` is a failed write, and not the end of the run.
    signal_hook::flag::register(libc::SIGXFSZ, std::sync::Arc::default())?;
    let mut signals = signal_hook::iterator::Signals::new::<_, i32>([])?;
    let registry = signals.handle();
    // The thread comes first, because a signal that is caught with nobody listening would be lost.
    thread::Builder::new()
        .spawn(move || signals.forever().for_each(|signal| handle(signal as u8)))?;
    wanted.chain([libc::SIGINT]).try_for_each(|signal| registry.add_signal(signal))
}

#[cfg(not(unix))]
fn listen(handle: impl Fn(u8) + Send + 'static) -> Result<(), ctrlc::Error> {
    ctrlc::set_handler(move || handle(SIGINT))
}

#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
