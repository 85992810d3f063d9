//! The harness's own signals, and the names of those that end programs.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use crate::model::Interrupted;

pub use libc::{SIGXCPU, SIGXFSZ};

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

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
pub fn catch_interrupts() -> std::io::Result<()> {
    // SAFETY: this only reads the current action.
    let is_under_nohup = unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(SIGHUP, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    };
    for signal in [SIGINT, SIGTERM].into_iter().chain((!is_under_nohup).then_some(SIGHUP)) {
        signal_hook::flag::register(signal, Arc::clone(&INTERRUPTED))?;
    }
    Ok(())
}

pub fn is_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

pub fn check_interrupt() -> Result<(), Interrupted> {
    if is_interrupted() { Err(Interrupted) } else { Ok(()) }
}

/// Such as `SIGFPE (an integer division by zero)`.
pub fn describe(signal: i32) -> String {
    let cause = match signal {
        libc::SIGSEGV => " (a bad memory access)",
        libc::SIGBUS => " (an access to memory that does not exist)",
        libc::SIGABRT => " (an abort, a failed assertion or an uncaught exception)",
        libc::SIGFPE => " (an integer division by zero)",
        libc::SIGILL | libc::SIGTRAP => " (a trap, as after a missing return statement)",
        _ => "",
    };
    match signal_hook::low_level::signal_name(signal) {
        Some(name) => format!("{name}{cause}"),
        None => format!("signal {signal}"),
    }
}
