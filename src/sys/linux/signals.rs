//! The harness's own signals, and the names of those that end programs.

use std::sync::atomic::{AtomicI64, Ordering};

use rustix::time::{ClockId, clock_gettime};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use crate::model::Interrupted;
use crate::sys::Ending;

const NEVER: i64 = i64::MAX;
/// When the first request to end came, in milliseconds on the monotonic clock.
static INTERRUPTED_AT: AtomicI64 = AtomicI64::new(NEVER);
/// Tools such as `timeout` send one request twice, so a second one within this time is ignored.
const REPEAT_MS: i64 = 1000;

/// Undoes what a parent can pass on: with SIGCHLD ignored or blocked, children cannot be awaited.
pub fn reset_inherited() {
    // SAFETY: no handler is installed, and the set is plain data.
    unsafe {
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
        let mut none = std::mem::zeroed();
        libc::sigemptyset(&mut none);
        libc::sigprocmask(libc::SIG_SETMASK, &none, std::ptr::null_mut());
    }
}

/// From now on, a request to end only sets a flag, so that the results so far can be shown.
/// A later one ends us at once, and the launchers clean up.
pub fn catch_interrupts() -> std::io::Result<()> {
    // SAFETY: this only reads the current action.
    let is_under_nohup = unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(SIGHUP, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    };
    for signal in [SIGINT, SIGTERM].into_iter().chain((!is_under_nohup).then_some(SIGHUP)) {
        // SAFETY: the handler uses only an atomic, the clock and `_exit`, all safe in a signal.
        unsafe { signal_hook::low_level::register(signal, on_interrupt)? };
    }
    Ok(())
}

fn on_interrupt() {
    let time = clock_gettime(ClockId::Monotonic);
    let now = time.tv_sec * 1000 + time.tv_nsec / 1_000_000;
    if now - INTERRUPTED_AT.fetch_min(now, Ordering::Relaxed) > REPEAT_MS {
        signal_hook::low_level::exit(128 + SIGINT);
    }
}

pub fn is_interrupted() -> bool {
    INTERRUPTED_AT.load(Ordering::Relaxed) != NEVER
}

pub fn check_interrupt() -> Result<(), Interrupted> {
    if is_interrupted() { Err(Interrupted) } else { Ok(()) }
}

pub(super) fn ending(signal: i32) -> Ending {
    let meaning = match signal {
        libc::SIGXCPU => return Ending::CpuLimit,
        libc::SIGXFSZ => return Ending::FileSizeLimit,
        libc::SIGSEGV => " (a bad memory access)",
        libc::SIGBUS => " (an access to memory that does not exist)",
        libc::SIGABRT => " (an abort, a failed assertion or an uncaught exception)",
        libc::SIGFPE => " (an integer division by zero)",
        libc::SIGILL | libc::SIGTRAP => " (a trap, as after a missing return statement)",
        _ => "",
    };
    let cause = match signal_hook::low_level::signal_name(signal) {
        Some(name) => format!("{name}{meaning}"),
        None => format!("signal {signal}"),
    };
    Ending::Crashed { cause, is_bad_access: signal == libc::SIGSEGV }
}
