//! What a program may spend on one case.

use std::time::Duration;

pub const MIB: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub cpu: Duration,
    /// The backstop for a program that waits instead of computing.
    pub wall: Duration,
    pub memory_mib: u64,
    pub output_bytes: u64,
}

impl Limits {
    pub fn new(cpu: Duration, memory_mib: u64) -> Self {
        Self { cpu, wall: cpu * 3, memory_mib, output_bytes: 8 * MIB }
    }

    pub fn with_cpu(self, cpu: Duration) -> Self {
        Self { output_bytes: self.output_bytes, ..Self::new(cpu, self.memory_mib) }
    }
}
