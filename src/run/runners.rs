//! The launchers and warm servers that a worker keeps between runs.

use std::collections::HashMap;
use std::ffi::OsString;

use anyhow::Result;

use super::result;
use crate::build::Program;
use crate::sys::supervisor::{Budget, Child};
use crate::sys::{Input, Process, Runner};

/// Enough for a contestant, generator, validator, reference, interactor and checker, warm and cold.
const MAX_RUNNERS: usize = 12;
/// A warm server that ends within this many runs has cost more than it saved. After as many such
/// servers in a row, the program starts cold.
const MIN_WARM_RUNS: u32 = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
struct Key {
    program: u64,
    /// A warm server's runs all have the same number of arguments.
    warm_arguments: Option<usize>,
    /// A launcher's runs all have the same CPU limit from the kernel, in whole seconds.
    cold_seconds: Option<u64>,
}

pub struct Lease {
    pub runner: Runner,
    key: Key,
    runs: u32,
}

#[derive(Default)]
pub struct Runners {
    /// The one used longest ago comes first.
    idle: Vec<Lease>,
    /// For each program, how many of its warm servers in a row have ended early.
    early_ends: HashMap<u64, u32>,
    pub may_warm: bool,
    pub ran_warm: bool,
}

impl Runners {
    /// A runner whose scratch folder is ready for the program.
    pub fn take(&mut self, program: &Program, arguments: &[OsString]) -> Result<Lease> {
        let warm_spec = program.warm_spec().filter(|_| self.may_warm);
        let key = Key {
            program: program.id(),
            warm_arguments: warm_spec.map(|_| arguments.len()),
            cold_seconds: warm_spec.is_none().then_some(program.limits.cpu.as_secs()),
        };
        let new = |runner| Lease { runner, key, runs: 0 };
        let mut lease = match (self.idle.iter().position(|idle| idle.key == key), warm_spec) {
            (Some(index), _) => self.idle.remove(index),
            (None, None) => new(Runner::cold(&program.cold_spec())?),
            (None, Some(spec)) => match Runner::warm(spec, arguments) {
                Ok(runner) => new(runner),
                Err(_) => {
                    program.disable_warm_start();
                    return self.take(program, arguments);
                }
            },
        };
        self.ran_warm |= warm_spec.is_some();
        lease.runner.reset_scratch(&program.working_files)?;
        lease.runs = lease.runs.saturating_add(1);
        Ok(lease)
    }

    pub fn put_back(&mut self, program: &Program, lease: Lease) {
        if !lease.runner.is_spent() {
            self.idle.push(lease);
            self.idle.drain(..self.idle.len().saturating_sub(MAX_RUNNERS));
        } else if lease.key.warm_arguments.is_some() {
            let early_ends = self.early_ends.entry(program.id()).or_default();
            *early_ends = if lease.runs < MIN_WARM_RUNS { *early_ends + 1 } else { 0 };
            if *early_ends >= MIN_WARM_RUNS {
                program.disable_warm_start();
            }
        }
    }
}

pub fn spawn<'a>(
    runner: &'a mut Runner,
    program: &'a Program,
    arguments: &[OsString],
    input: Input<'_>,
) -> Result<Child<'a>> {
    let runtime = Box::new(|executables: &[String]| result::runtime(program, executables));
    let budget = Budget { limits: program.limits, counts_stderr: program.counts_stderr, runtime };
    Ok(Child::new(Process::spawn(runner, arguments, input)?, budget))
}
