//! The launchers and warm servers that a worker keeps between runs.

use std::ffi::OsString;

use anyhow::Result;

use super::result;
use crate::build::Program;
use crate::sys::supervisor::{Budget, Child};
use crate::sys::{Input, Process, Runner};

/// Enough for a contestant, generator, validator, reference, interactor and checker, warm and cold.
const MAX_RUNNERS: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
struct Key {
    program: u64,
    /// A warm server's runs all have the same number of arguments.
    warm_arguments: Option<usize>,
}

pub struct Lease {
    pub runner: Runner,
    key: Key,
}

#[derive(Default)]
pub struct Runners {
    /// The one used longest ago comes first.
    idle: Vec<Lease>,
    pub may_warm: bool,
    pub ran_warm: bool,
}

impl Runners {
    /// A runner whose scratch folder is ready for the program.
    pub fn take(&mut self, program: &Program, arguments: &[OsString]) -> Result<Lease> {
        let warm_spec = program.warm_spec().filter(|_| self.may_warm);
        let key = Key { program: program.id(), warm_arguments: warm_spec.map(|_| arguments.len()) };
        let mut runner = match (self.idle.iter().position(|idle| idle.key == key), warm_spec) {
            (Some(index), _) => self.idle.remove(index).runner,
            (None, None) => Runner::cold(&program.cold_spec())?,
            (None, Some(spec)) => match Runner::warm(spec, arguments) {
                Ok(runner) => runner,
                Err(_) => {
                    program.disable_warm_start();
                    return self.take(program, arguments);
                }
            },
        };
        self.ran_warm |= warm_spec.is_some();
        runner.reset_scratch(&program.working_files)?;
        Ok(Lease { runner, key })
    }

    pub fn put_back(&mut self, lease: Lease) {
        if !lease.runner.is_spent() {
            self.idle.push(lease);
            self.idle.drain(..self.idle.len().saturating_sub(MAX_RUNNERS));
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
