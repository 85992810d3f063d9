//! One run of a program, with our ends of its streams.

use std::ffi::OsString;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::idle::Idleness;
use super::pipes;
use super::rlimits::name_resource_limit;
use super::runner::Runner;
use super::sample::Sample;
use super::stdin_writer::StdinWriter;
use crate::files::Content;
use crate::model::JudgeFailure;
use crate::sys::Exit;

#[derive(Clone, Copy)]
pub enum Input<'a> {
    /// A copy that can be sought and mapped, like the file that a contest judge gives.
    File(&'a Content),
    /// Whatever is sent to `Process::stdin`.
    Pipe,
}

/// Dropping it ends the run.
pub struct Process<'a> {
    runner: &'a mut Runner,
    pub stdin: StdinWriter,
    pub(super) stdout: Option<OwnedFd>,
    pub(super) stderr: Option<OwnedFd>,
    /// Leaves its output in the pipe for now.
    pub is_stdout_paused: bool,
    started: Instant,
    /// Set even if the exit could not be read.
    has_ended: bool,
    exit: Option<(Exit, Duration)>,
}

impl<'a> Process<'a> {
    pub fn spawn(runner: &'a mut Runner, arguments: &[OsString], input: Input<'_>) -> Result<Self> {
        let open = || -> io::Result<_> {
            let stdin = match input {
                Input::File(input) => {
                    (StdinWriter::default(), pipes::input_file(input, runner.scratch())?.into())
                }
                Input::Pipe => StdinWriter::open()?,
            };
            Ok((stdin, pipes::pipe()?, pipes::pipe()?))
        };
        let ((stdin, their_stdin), (stdout, their_stdout), (stderr, their_stderr)) = open()
            .map_err(name_resource_limit)
            .with_context(|| JudgeFailure::new("cannot open a program's streams"))?;
        let started = Instant::now();
        runner.request(arguments, [&their_stdin, &their_stdout, &their_stderr].map(AsFd::as_fd))?;
        Ok(Self {
            runner,
            stdin,
            stdout: Some(stdout),
            stderr: Some(stderr),
            is_stdout_paused: false,
            started,
            has_ended: false,
            exit: None,
        })
    }

    pub fn is_alive(&self) -> bool {
        !self.has_ended
    }

    /// Whether it has ended and all its output has been read.
    pub fn is_finished(&self) -> bool {
        self.has_ended && self.stdout.is_none() && self.stderr.is_none()
    }

    /// With the wall time. `None` while it lives.
    pub fn exit(&self) -> Option<&(Exit, Duration)> {
        self.exit.as_ref()
    }

    pub fn is_stdout_open(&self) -> bool {
        self.stdout.is_some()
    }

    pub fn has_unread_output(&self) -> bool {
        self.stdout.as_ref().is_some_and(|pipe| pipes::unread_bytes(pipe.as_fd()) > 0)
    }

    pub fn sample(&mut self) -> Sample {
        self.runner.sample()
    }

    /// What it waited for in `sample`. Threads whose names start with any of `housekeeping` are
    /// the runtime's, which wake on timers for ever. An event loop's timer that is `never` or
    /// further away is disregarded.
    pub fn idleness(&self, sample: &Sample, housekeeping: &[String], never: Duration) -> Idleness {
        Idleness::of(sample, self.stdin.inode, housekeeping, never)
    }

    /// Kills all its processes.
    pub fn kill(&mut self) -> Result<()> {
        if self.is_alive() {
            self.runner.kill()?;
        }
        self.reap()
    }

    /// Waits for its end alone, without reading its output.
    pub fn wait(&mut self, timeout: Duration) -> Result<()> {
        if pipes::is_readable(self.exit_signal(), timeout)? { self.reap() } else { Ok(()) }
    }

    pub(super) fn exit_signal(&self) -> BorrowedFd<'_> {
        self.runner.channel()
    }

    pub(super) fn reap(&mut self) -> Result<()> {
        if !std::mem::replace(&mut self.has_ended, true) {
            self.exit = Some((self.runner.receive_exit()?, self.started.elapsed()));
        }
        Ok(())
    }
}

impl Drop for Process<'_> {
    fn drop(&mut self) {
        let _ = self.kill();
    }
}
