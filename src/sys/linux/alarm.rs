//! A timer that breaks the calling thread out of blocking reads.
//!
//! With it a long game needs no `poll` before each `read`, and the limits are still checked.

use std::sync::Once;
use std::time::Duration;

/// Ignored by default, so a stray one harms nobody.
const SIGNAL: libc::c_int = libc::SIGURG;

pub struct Alarm(libc::timer_t);

impl Alarm {
    /// `period` is under a second. Gives `None` where the kernel has no timer to spare.
    pub fn every(period: Duration) -> Option<Self> {
        static HANDLER: Once = Once::new();
        extern "C" fn wake(_: libc::c_int) {}
        let period = libc::timespec { tv_sec: 0, tv_nsec: period.subsec_nanos().into() };
        let schedule = libc::itimerspec { it_interval: period, it_value: period };
        // SAFETY: the structures are plain data that may be zero, every pointer is valid for its
        // call, and the handler does nothing. It lacks `SA_RESTART` on purpose.
        unsafe {
            HANDLER.call_once(|| {
                let mut action: libc::sigaction = std::mem::zeroed();
                action.sa_sigaction = wake as *const () as usize;
                libc::sigaction(SIGNAL, &action, std::ptr::null_mut());
            });
            let mut event: libc::sigevent = std::mem::zeroed();
            event.sigev_notify = libc::SIGEV_THREAD_ID;
            event.sigev_signo = SIGNAL;
            event.sigev_notify_thread_id = rustix::thread::gettid().as_raw_pid();
            let mut timer = std::mem::zeroed();
            if libc::timer_create(libc::CLOCK_MONOTONIC, &mut event, &mut timer) != 0 {
                return None;
            }
            let alarm = Self(timer);
            (libc::timer_settime(timer, 0, &schedule, std::ptr::null_mut()) == 0).then_some(alarm)
        }
    }
}

impl Drop for Alarm {
    fn drop(&mut self) {
        // SAFETY: the timer is ours, and is deleted once.
        unsafe { libc::timer_delete(self.0) };
    }
}
