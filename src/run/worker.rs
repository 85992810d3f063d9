//! One thread's means of running programs: its launchers, warm or cold.

use std::ffi::OsString;

use std::io::Write;

use anyhow::{Context, Result};

use super::child::Child;
use super::game;
use super::interactive::{self, InteractiveRun};
use super::pool::CancelToken;
use super::result::RunResult;
use super::session::Session;
use crate::build::Program;
use crate::files::{Content, Spool};
use crate::model::{Interactor, JudgeFailure, Outcome};
use crate::sys::{Core, Runner};

/// Enough for a contestant, generator, validator, reference, interactor and checker, warm and cold.
const MAX_RUNNERS: usize = 12;
/// What a pipe holds.
const READ_BYTES: usize = 64 << 10;

/// A finished run that read a file and had its output collected.
pub struct Batch {
    pub result: RunResult,
    pub output: Content,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Role {
    program: u64,
    /// A fork server's runs all have the same number of arguments.
    warm_arguments: Option<usize>,
}

pub struct Worker {
    pub(super) core: Option<Core>,
    pub(super) cancel: CancelToken,
    /// The one used longest ago comes first.
    runners: Vec<(Role, Runner)>,
    buffer: Box<[u8]>,
    is_warm: bool,
    ran_warm: bool,
    /// Set once a warm start has changed a result.
    distrusts_warm: bool,
    /// Programs whose fork server would not start.
    cold_programs: Vec<u64>,
}

impl Worker {
    pub(super) fn new() -> Self {
        Self {
            core: Core::claim(),
            cancel: CancelToken::default(),
            runners: Vec::new(),
            buffer: vec![0; READ_BYTES].into(),
            is_warm: false,
            ran_warm: false,
            distrusts_warm: false,
            cold_programs: Vec::new(),
        }
    }

    /// Makes `attempt` with warm starts where it can, and tells whether there was any.
    pub fn warmly<T>(&mut self, attempt: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        (self.is_warm, self.ran_warm) = (!self.distrusts_warm, false);
        let result = attempt(self);
        self.is_warm = false;
        (result, self.ran_warm)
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
        self.with_runner(program, arguments, |worker, runner| {
            let side = Child::start(runner, program, arguments, Some(input))?;
            let mut session = Session::new([side], &mut worker.buffer, &worker.cancel);
            let (mut output, mut written) = (Spool::default(), Ok(()));
            session.await_quick_exit()?;
            while !session.is_finished() {
                session.step(|_, _, more| {
                    if written.is_ok() {
                        written = output.write_all(more)
                    }
                })?;
            }
            let output = written.and_then(|()| output.finish());
            let output =
                output.with_context(|| JudgeFailure::new("cannot store a program's output"))?;
            Ok(Batch { result: session.facts(0)?, output })
        })
    }

    pub fn game(&mut self, program: &Program, interactor: &mut dyn Interactor) -> Result<Outcome> {
        self.with_runner(program, &[], |worker, runner| {
            let side = Child::start(runner, program, &[], None)?;
            game::play(Session::new([side], &mut worker.buffer, &worker.cancel), interactor)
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
                let sides = [
                    Child::start(first, contestant, contestant_arguments, None)?,
                    Child::start(second, interactor, interactor_arguments, None)?,
                ];
                interactive::fight(Session::new(sides, &mut worker.buffer, &worker.cancel), accepts)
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
        let (role, mut runner) = self.take_runner(program, arguments)?;
        self.ran_warm |= role.warm_arguments.is_some();
        let result = run(self, &mut runner);
        if !runner.is_broken() {
            self.runners.push((role, runner));
            self.runners.drain(..self.runners.len().saturating_sub(MAX_RUNNERS));
        }
        result
    }

    fn take_runner(&mut self, program: &Program, arguments: &[OsString]) -> Result<(Role, Runner)> {
        let can_warm = self.is_warm && !self.cold_programs.contains(&program.id());
        let warm_spec = program.warm_spec().filter(|_| can_warm);
        let role =
            Role { program: program.id(), warm_arguments: warm_spec.map(|_| arguments.len()) };
        if let Some(place) = self.runners.iter().position(|(own, _)| *own == role) {
            return Ok(self.runners.remove(place));
        }
        match warm_spec.map(|spec| Runner::warm(spec, arguments)) {
            None => Ok((role, Runner::cold(&program.cold_spec())?)),
            Some(Ok(runner)) => Ok((role, runner)),
            Some(Err(_)) => {
                self.cold_programs.push(program.id());
                self.take_runner(program, arguments)
            }
        }
    }
}
