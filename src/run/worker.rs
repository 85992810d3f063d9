//! One thread's means of running programs.

use std::ffi::OsString;
use std::io::Write;
use std::mem::{replace, take};

use anyhow::{Context, Result};

use super::batch::{BatchRun, FileIo, Sink};
use super::cancel::CancelToken;
use super::game;
use super::interactive::{self, InteractiveRun};
use super::result::RunResult;
use super::runners::{Runners, spawn};
use crate::build::Program;
use crate::files::{Content, Spool};
use crate::model::{Interactor, JudgeFailure, Outcome};
use crate::sys::supervisor::{READ_BYTES, Stream, Supervisor};
use crate::sys::{Core, Input, Runner};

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
}

impl Worker {
    pub(super) fn new() -> Self {
        Self {
            core: Core::claim(),
            cancel: CancelToken::new(None),
            runners: Runners::default(),
            buffer: vec![0; READ_BYTES].into(),
        }
    }

    /// Makes `attempt` with warm starts where it can, and tells whether there was any.
    pub fn warmly<T>(&mut self, attempt: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        let outer = (replace(&mut self.runners.may_warm, true), take(&mut self.runners.ran_warm));
        let result = (attempt(self), self.runners.ran_warm);
        (self.runners.may_warm, self.runners.ran_warm) = outer;
        result
    }

    pub fn batch(
        &mut self,
        program: &Program,
        arguments: &[OsString],
        input: &Content,
    ) -> Result<Batch> {
        self.batch_with_files(program, arguments, input, &FileIo::default())
    }

    pub fn batch_with_files(
        &mut self,
        program: &Program,
        arguments: &[OsString],
        input: &Content,
        files: &FileIo,
    ) -> Result<Batch> {
        let mut output = Spool::default();
        let result =
            self.attached(program, arguments, Some(input), files, &mut |stream, bytes| {
                if stream == Stream::Stdout { output.write_all(bytes) } else { Ok(()) }
            })?;
        let cannot_store = || JudgeFailure::new("cannot store a program's output");
        Ok(Batch { result, output: output.finish().with_context(cannot_store)? })
    }

    /// Passes stdout and stderr on as they come. Without `input` the program reads our stdin, and
    /// the time that it waits for it does not count. An output file is passed on at the end.
    pub fn attached(
        &mut self,
        program: &Program,
        arguments: &[OsString],
        input: Option<&Content>,
        files: &FileIo,
        sink: Sink<'_>,
    ) -> Result<RunResult> {
        self.with_runner(program, arguments, |worker, runner| {
            let run = BatchRun { program, arguments, input, files };
            run.run(runner, &mut worker.buffer, &worker.cancel, sink)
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
    /// A contestant that prints more than `max_exchanges` lines gets WA.
    pub fn interact(
        &mut self,
        (contestant, contestant_arguments): (&Program, &[OsString]),
        (interactor, interactor_arguments): (&Program, &[OsString]),
        accepts: &dyn Fn(&RunResult) -> bool,
        max_exchanges: Option<u64>,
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
                interactive::relay(supervisor, &mut worker.buffer, programs, accepts, max_exchanges)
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
        self.runners.put_back(program, lease);
        result
    }
}
