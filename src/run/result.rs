//! What is known about a run once it has ended.

use std::sync::Arc;

use anyhow::{Context, Result};

use crate::build::{Language, Program};
use crate::files::Content;
use crate::model::{Limits, MIB, Usage};
use crate::sys::supervisor::{Child, KillReason, Runtime};
use crate::sys::{self, Ending};

#[derive(Clone, Debug)]
pub struct RunResult {
    pub ending: Ending,
    pub kill_reason: Option<KillReason>,
    pub usage: Usage,
    pub limits: Limits,
    /// What its runtime may use on top of the memory limit.
    pub allowance_mib: u64,
    /// The head and tail of stderr.
    pub stderr: Vec<u8>,
    /// Whether stderr holds a runtime's report that memory ran out.
    pub reported_no_memory: bool,
    pub language: Option<Arc<Language>>,
    /// It closed stdin or ended by itself, with input unread.
    pub left_input_unread: bool,
    /// It closed stdout and lived on.
    pub closed_stdout: bool,
    /// The stack that it had, if the user's shell allows less than the memory limit.
    pub small_stack_bytes: Option<u64>,
    /// If its output is empty, some names of files that it left in its working folder.
    pub created_files: Vec<String>,
    /// What it was sent from our stdin, unless that was very large.
    pub relayed_input: Option<Content>,
}

impl RunResult {
    pub(super) fn of(child: &Child<'_>, program: &Program) -> Result<Self> {
        let Child { process, monitor, kill_reason, .. } = child;
        let (exit, wall) = process.exit().context("the program has not ended")?;
        let languages = || program.languages.iter().chain(&program.possible_languages);
        let noise = languages().flat_map(|language| &language.noise).map(String::as_str);
        let stderr = child.stderr.without(noise);
        let text = String::from_utf8_lossy(&stderr);
        let is_clean = exit.ending == Ending::Exited(0);
        Ok(Self {
            ending: exit.ending.clone(),
            kill_reason: *kill_reason,
            usage: Usage {
                cpu: exit.cpu.max(monitor.cpu),
                wall: wall.saturating_sub(child.user_time),
                memory_kib: exit.memory_kib.max(monitor.memory_kib),
            },
            limits: program.limits,
            allowance_mib: allowance_mib(program, &monitor.executables),
            reported_no_memory: !text.is_empty()
                && languages().any(|language| reports_no_memory(language, &text, is_clean)),
            language: languages_seen(program, &monitor.executables).next().cloned(),
            left_input_unread: process.stdin.was_refused()
                || (kill_reason.is_none() && process.stdin.has_unread()),
            closed_stdout: child.closed_stdout,
            small_stack_bytes: if is_clean { None } else { small_stack(&program.limits) },
            created_files: Vec::new(),
            relayed_input: None,
            stderr,
        })
    }

    /// `None` if it was killed, by us or by the system.
    pub fn exit_code(&self) -> Option<i32> {
        match self.ending {
            Ending::Exited(code) if self.kill_reason.is_none() => Some(code),
            _ => None,
        }
    }

    /// Whether it crashed by itself, as on a failed `assert`, and was not killed by us.
    pub fn has_aborted(&self) -> bool {
        self.kill_reason.is_none() && self.exit_code().is_none()
    }
}

/// After a clean exit only the report of a thread that died counts, since a program can print
/// anything to stderr.
fn reports_no_memory(language: &Language, stderr: &str, is_clean_exit: bool) -> bool {
    let thread_error = || language.thread_error.iter().filter_map(|mark| stderr.find(mark)).min();
    let start = if is_clean_exit { thread_error() } else { Some(0) };
    start.is_some_and(|start| {
        language.out_of_memory.iter().any(|mark| stderr[start..].contains(mark))
    })
}

pub(super) fn small_stack(limits: &Limits) -> Option<u64> {
    sys::max_stack_bytes().filter(|&bytes| bytes < limits.memory_mib * MIB)
}

pub(super) fn runtime(program: &Program, executables: &[String]) -> Runtime {
    let names = languages_seen(program, executables).flat_map(|language| &language.housekeeping);
    let housekeeping = names.cloned().collect();
    Runtime { allowance_mib: allowance_mib(program, executables), housekeeping }
}

fn allowance_mib(program: &Program, executables: &[String]) -> u64 {
    let allowances = languages_seen(program, executables).map(|language| language.allowance_mib);
    allowances.max().unwrap_or(0) + program.extra_mib
}

/// The program's languages, and those of the runtimes among `executables`.
fn languages_seen<'a>(
    program: &'a Program,
    executables: &'a [String],
) -> impl Iterator<Item = &'a Arc<Language>> {
    let started = executables.iter().filter_map(|executable| {
        let mut candidates = program.languages.iter().chain(&program.possible_languages);
        candidates.find(|language| language.runs_as(executable))
    });
    program.languages.iter().chain(started)
}
