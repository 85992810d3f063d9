//! One thread's means of running programs.

use std::ffi::OsString;
use std::io::Write;
use std::time::Duration;

use anyhow::{Context, Result};

use super::cancel::CancelToken;
use super::game;
use super::interactive::{self, InteractiveRun};
use super::result::{self, RunResult};
use super::runners::Runners;
use crate::build::Program;
use crate::files::{Content, Spool};
use crate::model::{Interactor, JudgeFailure, Outcome};
use crate::sys::supervisor::{Budget, Child, Output, READ_BYTES, Stream, Supervisor};
use crate::sys::{Core, Input, Process, Runner};

/// Waiting this long for the end alone makes most batch runs cost one wake-up, not one per write.
const QUICK_EXIT: Duration = Duration::from_millis(5);

/// A finished run that read a file and had its output collected.
pub struct Batch {
    pub result: RunResult,
    pub output: Content,
}

pub struct Worker {
    pub(super) core: Option<Core>,
    pub(super) cancel: CancelToken,
    runners: Runners,
    buffer: Box<[u8]>,
    /// Set once a warm start has changed a result.
    distrusts_warm: bool,
}

impl Worker {
    pub(super) fn new() -> Self {
        Self {
            core: Core::claim(),
            cancel: CancelToken::new(None),
            runners: Runners::default(),
            buffer: vec![0; READ_BYTES].into(),
            distrusts_warm: false,
        }
    }

    /// Makes `attempt` with warm starts where it can, and tells whether there was any.
    pub fn warmly<T>(&mut self, attempt: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        (self.runners.may_warm, self.runners.ran_warm) = (!self.distrusts_warm, false);
        let result = attempt(self);
        self.runners.may_warm = false;
        (result, self.runners.ran_warm)
    }

    pub fn stay_cold(&mut self) {
        self.distrusts_warm = true;
    }

    pub fn batch(
        &mut self,
        program: &Program,
        arguments: &[OsString],
        input: &Content,
    ) -> Result<Batch> {
        let cannot_store = || JudgeFailure::new("cannot store a program's output");
        self.with_runner(program, arguments, |worker, runner| {
            let mut child = spawn(runner, program, arguments, Input::File(input))?;
            child.process.wait(QUICK_EXIT)?;
            let check = || worker.cancel.check();
            let (mut supervisor, mut output) = (Supervisor::new([child], &check), Spool::default());
            while !supervisor.is_finished() {
                let step = supervisor.step(&mut worker.buffer)?;
                if let Some(Output { stream: Stream::Stdout, bytes, .. }) = step {
                    output.write_all(bytes).with_context(cannot_store)?;
                }
            }
            let result = RunResult::of(&supervisor.children[0], program)?;
            Ok(Batch { result, output: output.finish().with_context(cannot_store)? })
        })
    }

    pub fn game(&mut self, program: &Program, interactor: &mut dyn Interactor) -> Result<Outcome> {
        self.with_runner(program, &[], |worker, runner| {
            let child = spawn(runner, program, &[], Input::Pipe)?;
            let check = || worker.cancel.check();
            game::play(Supervisor::new([child], &check), &mut worker.buffer, program, interactor)
        })
    }

    /// The interactor's wall limit must be longer than the contestant's. `accepts` tells from
    /// how the interactor ended whether the contestant may go on to its own end.
    pub fn interact(
        &mut self,
        (contestant, contestant_arguments): (&Program, &[OsString]),
        (interactor, interactor_arguments): (&Program, &[OsString]),
        accepts: &dyn Fn(&RunResult) -> bool,
    ) -> Result<InteractiveRun> {
        self.with_runner(contestant, contestant_arguments, |worker, first| {
            worker.with_runner(interactor, interactor_arguments, |worker, second| {
                let children = [
                    spawn(first, contestant, contestant_arguments, Input::Pipe)?,
                    spawn(second, interactor, interactor_arguments, Input::Pipe)?,
                ];
                let check = || worker.cancel.check();
                let supervisor = Supervisor::new(children, &check);
                let programs = [contestant, interactor];
                interactive::relay(supervisor, &mut worker.buffer, programs, accepts)
            })
        })
    }

    fn with_runner<T>(
        &mut self,
        program: &Program,
        arguments: &[OsString],
        run: impl FnOnce(&mut Self, &mut Runner) -> Result<T>,
    ) -> Result<T> {
        self.cancel.check()?;
        let mut lease = self.runners.take(program, arguments)?;
        let result = run(self, &mut lease.runner);
        self.runners.put_back(lease);
        result
    }
}

fn spawn<'a>(
    runner: &'a mut Runner,
    program: &'a Program,
    arguments: &[OsString],
    input: Input<'_>,
) -> Result<Child<'a>> {
    let runtime = Box::new(|executables: &[String]| result::runtime(program, executables));
    let budget = Budget { limits: program.limits, counts_stderr: program.counts_stderr, runtime };
    Ok(Child::new(Process::spawn(runner, arguments, input)?, budget))
}
