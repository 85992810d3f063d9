//! Starting, watching and ending other people's programs.
//!
//! All `unsafe` code and all that is Linux-only lives here.

mod alarm;
mod cores;
pub mod fs;
mod heap;
mod idle;
mod launch_spec;
pub mod launcher;
pub mod pipes;
mod process_tree;
mod protocol;
mod runner;
mod sample;
pub mod sandbox;
pub mod signals;
pub mod stdio;
pub mod tool;
pub mod warm;

pub use alarm::Alarm;
pub use cores::Core;
pub use heap::release_large_blocks;
pub use idle::{Idleness, Waiting};
pub use launch_spec::LaunchSpec;
pub use protocol::{Ending, Exit};
pub use runner::{Runner, Running};
pub use sample::{Sample, own_busy_time};

/// The kernel features that judging uses: a name, whether it works here, and what needs it.
pub fn features() -> [(&'static str, bool, &'static str); 3] {
    let readable = |path| std::fs::read(path).is_ok();
    [
        ("/proc/PID/syscall", readable("/proc/self/syscall"), "naming a deadlock at once"),
        ("/proc/PID/schedstat", readable("/proc/self/schedstat"), "fair wall time under load"),
        ("Landlock 6 and seccomp", sandbox::check_support().is_ok(), "--sandbox"),
    ]
}
