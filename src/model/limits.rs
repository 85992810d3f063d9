//! What a program may spend on one case.

use std::time::Duration;

pub const MIB: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub cpu: Duration,
    pub memory_mib: u64,
    pub output_bytes: u64,
}

impl Limits {
    pub const fn new(cpu_seconds: u64, memory_mib: u64) -> Self {
        Self { cpu: Duration::from_secs(cpu_seconds), memory_mib, output_bytes: 8 * MIB }
    }

    /// The backstop for a program that waits instead of computing.
    pub fn wall(&self) -> Duration {
        self.cpu * 3
    }
}
