//! What `doctor` reports about the kernel.

use super::sandbox;

/// The kernel features that judging uses: a name, whether it works here, and what needs it.
pub fn features() -> [(&'static str, bool, &'static str); 3] {
    let readable = |path| std::fs::read(path).is_ok();
    [
        ("/proc/PID/syscall", readable("/proc/self/syscall"), "naming a deadlock at once"),
        ("/proc/PID/schedstat", readable("/proc/self/schedstat"), "fair wall time under load"),
        ("Landlock 6 and seccomp", sandbox::check_support().is_ok(), "--sandbox"),
    ]
}
