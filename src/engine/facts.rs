//! What is known about a run once it has ended.

use std::sync::Arc;

use crate::model::{Limits, Usage};
use crate::process::Ending;
use crate::program::Language;

/// Why the harness ended a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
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
pub struct Facts {
    pub ending: Ending,
    pub cut: Option<Cut>,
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
