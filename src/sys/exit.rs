//! How a run ended, in terms that hold on any platform.

use std::time::Duration;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(i32),
    /// Killed by us, by itself or by the system. `cause` follows "killed by" in a message.
    Crashed {
        cause: String,
        is_bad_access: bool,
    },
    /// The system's own limit on CPU time, which backs ours up.
    CpuLimit,
    FileSizeLimit,
}

/// The usage covers all of the run's processes.
#[derive(Clone, Debug)]
pub struct Exit {
    pub ending: Ending,
    pub cpu: Duration,
    pub memory_kib: u64,
}
