//! What is known about a run once it has ended.

use std::sync::Arc;

use crate::build::Language;
use crate::model::{Limits, Usage, Verdict};
use crate::sys::Ending;

/// Why the harness ended a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KillReason {
    Memory,
    Output,
    Cpu,
    Wall {
        was_reading: bool,
    },
    Deadlock,
    Stopped,
    Processes,
    /// The verdict was settled already.
    Dismissed,
}

#[derive(Clone, Debug)]
pub struct RunResult {
    pub ending: Ending,
    pub cut: Option<KillReason>,
    pub usage: Usage,
    pub limits: Limits,
    /// What its runtime may use on top of the memory limit.
    pub allowance_mib: u64,
    /// The head and tail of stderr.
    pub stderr: Vec<u8>,
    /// Whether stderr holds a runtime's own report that memory ran out.
    pub reported_no_memory: bool,
    pub language: Option<Arc<Language>>,
    /// It closed stdin or ended by itself, with input unread.
    pub abandoned_input: bool,
    /// It closed stdout and lived on.
    pub closed_stdout: bool,
}

impl RunResult {
    /// `None` if it was killed, by us or by a signal.
    pub fn exit_code(&self) -> Option<i32> {
        match self.ending {
            Ending::Exited(code) if self.cut.is_none() => Some(code),
            _ => None,
        }
    }

    /// Whether it crashed by itself, as on a failed `assert`, and was not killed by us.
    pub fn has_aborted(&self) -> bool {
        self.cut.is_none() && matches!(self.ending, Ending::Signalled(_))
    }

    /// `fault`, for a program whose exit code is its way of answering.
    pub fn fault_ignoring_exit_code(&self) -> Option<(Verdict, String)> {
        let ending = self.exit_code().map_or(self.ending, |_| Ending::Exited(0));
        Self { ending, ..self.clone() }.fault()
    }
}
