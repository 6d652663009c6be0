//! Turns the signals that end a process into cancellation, so that a run still prints what it has.

use std::sync::atomic::{AtomicU8, Ordering::SeqCst};
use std::time::Duration;
use std::{process, thread};

use fewest::Cancel;

const SIGINT: u8 = 2;
/// A search stops well within this, but a thread that waits on a pipe never would.
const GRACE: Duration = Duration::from_secs(1);
/// A run that is still at work, as in saving a large checkpoint, gets up to so many such periods.
const MOST_GRACES: usize = 5;
/// A process that computes for less than this in a period is only waiting.
const IDLE: Duration = Duration::from_millis(10);

/// Those by which users, shells and schedulers end a job or warn of its end. SIGXCPU comes from a
/// soft limit on processor time. SIGQUIT is left as the way to end a run at once.
#[cfg(unix)]
const ENDING: [libc::c_int; 6] =
    [libc::SIGTERM, libc::SIGHUP, libc::SIGXCPU, libc::SIGALRM, libc::SIGUSR1, libc::SIGUSR2];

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
        wait_while_at_work();
        process::exit(exit_code().into());
    });
    cancel
}

fn wait_while_at_work() {
    for _ in 0..MOST_GRACES {
        let before = processor_time();
        thread::sleep(GRACE);
        if processor_time() < before + IDLE {
            return;
        }
    }
}

#[cfg(unix)]
#[allow(unsafe_code)]
fn processor_time() -> Duration {
    // SAFETY: all zeros is a valid `timespec`, and the call only fills it in.
    let time = unsafe {
        let mut time: libc::timespec = std::mem::zeroed();
        libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time);
        time
    };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

#[cfg(not(unix))]
fn processor_time() -> Duration {
    Duration::ZERO
}

#[cfg(unix)]
fn listen(handle: impl Fn(u8) + Send + 'static) -> std::io::Result<()> {
    // `nohup` and `trap ''` ask for a signal to be ignored. A script's background jobs ignore SIGINT
    // without asking, and scripts do stop them with it.
    let wanted = ENDING.into_iter().filter(|&signal| !is_ignored(signal));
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
