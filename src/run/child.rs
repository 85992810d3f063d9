//! One running program, with our ends of its streams.

use std::ffi::OsString;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rustix::event::PollFlags;
use rustix::io::Errno;

use super::excerpt::Excerpt;
use super::limit_monitor::LimitMonitor;
use super::result::{KillReason, RunResult};
use super::stdin_writer::StdinWriter;
use crate::build::Program;
use crate::files::Content;
use crate::model::{JudgeFailure, Usage};
use crate::sys::{Exit, Runner, Running, pipes};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Stdin,
    Stdout,
    Stderr,
    Exit,
}

pub struct Child<'a> {
    program: &'a Program,
    running: Running<'a>,
    pub feed: StdinWriter,
    stdout: Option<OwnedFd>,
    stderr: Option<OwnedFd>,
    stderr_excerpt: Excerpt,
    pub watch: LimitMonitor<'a>,
    started: Instant,
    exit: Option<(Exit, Duration)>,
    cut: Option<KillReason>,
    pub printed_bytes: u64,
    pub output_limit: u64,
    /// Leaves its output in the pipe for now.
    pub is_held: bool,
    /// Whether anything moved on its streams since the last sample.
    pub was_active: bool,
    closed_stdout: bool,
}

impl<'a> Child<'a> {
    /// With `input` it reads that as a file, and otherwise what is sent to its feed.
    pub fn start(
        runner: &'a mut Runner,
        program: &'a Program,
        arguments: &[OsString],
        input: Option<&Content>,
    ) -> Result<Self> {
        let open = || -> std::io::Result<_> {
            let stdin = match input {
                Some(input) => (StdinWriter::default(), pipes::memory_file(input)?.into()),
                None => StdinWriter::open()?,
            };
            Ok((stdin, pipes::pipe()?, pipes::pipe()?))
        };
        let ((feed, stdin), stdout, stderr) =
            open().with_context(|| JudgeFailure::new("cannot open a program's streams"))?;
        let started = Instant::now();
        let streams = [stdin.as_fd(), stdout.1.as_fd(), stderr.1.as_fd()];
        let running = runner.start(arguments, &program.working_files, streams)?;
        Ok(Self {
            program,
            running,
            feed,
            stdout: Some(stdout.0),
            stderr: Some(stderr.0),
            stderr_excerpt: Excerpt::default(),
            watch: LimitMonitor::new(program),
            started,
            exit: None,
            cut: None,
            printed_bytes: 0,
            output_limit: program.limits.output_bytes,
            is_held: false,
            was_active: false,
            closed_stdout: false,
        })
    }

    pub fn is_alive(&self) -> bool {
        self.exit.is_none()
    }

    /// Whether it has ended and all its output has been read.
    pub fn is_finished(&self) -> bool {
        !self.is_alive() && self.stdout.is_none() && self.stderr.is_none()
    }

    /// What to poll for `source`, if anything.
    pub fn interest(&self, source: Source) -> Option<(BorrowedFd<'_>, PollFlags)> {
        let descriptor = match source {
            Source::Stdin => return Some((self.feed.congested()?, PollFlags::OUT)),
            Source::Stdout => self.stdout.as_ref().filter(|_| !self.is_held)?.as_fd(),
            Source::Stderr => self.stderr.as_ref()?.as_fd(),
            Source::Exit => self.is_alive().then(|| self.running.exit_signal())?,
        };
        Some((descriptor, PollFlags::IN))
    }

    /// Acts on what `poll` said of `source`, and returns how much of `buffer` is new output.
    pub fn handle(
        &mut self,
        source: Source,
        events: PollFlags,
        buffer: &mut [u8],
    ) -> Result<usize> {
        self.was_active = true;
        match source {
            Source::Stdin => self.feed.flush(),
            Source::Exit if self.is_alive() => {
                self.exit = Some((self.running.wait()?, self.started.elapsed()));
            }
            Source::Exit => {}
            Source::Stderr => {
                let length = read(&mut self.stderr, events, buffer)?;
                self.stderr_excerpt.push(&buffer[..length]);
                if self.program.counts_stderr && self.stderr_excerpt.length() > self.output_limit {
                    self.cut_short(KillReason::Output)?;
                    self.cut = self.cut.or(Some(KillReason::Output));
                }
            }
            Source::Stdout => {
                let length = read(&mut self.stdout, events, buffer)?;
                let room = self.output_limit.saturating_sub(self.printed_bytes);
                self.printed_bytes += length as u64;
                if length as u64 > room {
                    self.cut_short(KillReason::Output)?;
                    self.cut = self.cut.or(Some(KillReason::Output));
                    return Ok(room as usize);
                }
                return Ok(length);
            }
        }
        Ok(0)
    }

    /// Stops reading a stream that stays silent after the end, although someone holds it open.
    pub fn abandon(&mut self, source: Source) {
        match source {
            Source::Stdout => self.stdout = None,
            Source::Stderr => self.stderr = None,
            Source::Stdin | Source::Exit => {}
        }
    }

    pub fn sample(&mut self) {
        let was_active = std::mem::take(&mut self.was_active);
        let sample = self.running.sample();
        self.watch.observe(sample, (!was_active).then_some(self.feed.inode));
        self.closed_stdout = self.stdout.is_none() && !was_active;
    }

    /// Whether it waits for input that is not there, with nothing of its own left to be read.
    pub fn is_starved(&self) -> bool {
        let is_drained = |pipe: &OwnedFd| pipes::unread_bytes(pipe.as_fd()) == 0;
        self.is_alive()
            && self.watch.is_stuck_reading()
            && self.feed.is_dry()
            && self.stdout.as_ref().is_none_or(is_drained)
    }

    pub fn cut_short(&mut self, reason: KillReason) -> Result<()> {
        if self.is_alive() {
            self.exit = Some((self.running.kill()?, self.started.elapsed()));
            self.cut = Some(reason);
        }
        Ok(())
    }

    /// `None` while it lives.
    pub fn facts(&self) -> Option<RunResult> {
        let (exit, wall) = self.exit?;
        let languages = || self.watch.languages.iter().chain(&self.program.possible_languages);
        let noise = languages().flat_map(|language| &language.noise).map(String::as_str);
        let stderr = self.stderr_excerpt.without(noise);
        let text = String::from_utf8_lossy(&stderr);
        let mut reports = languages().flat_map(|language| &language.out_of_memory);
        Some(RunResult {
            ending: exit.ending,
            cut: self.cut,
            usage: Usage {
                cpu: exit.cpu.max(self.watch.cpu),
                wall,
                memory_kib: exit.memory_kib.max(self.watch.memory_kib),
            },
            limits: self.program.limits,
            allowance_mib: self.watch.allowance_mib(),
            reported_no_memory: !text.is_empty() && reports.any(|report| text.contains(report)),
            language: self.watch.languages.first().cloned(),
            abandoned_input: self.feed.was_refused()
                || (self.cut.is_none() && self.feed.has_unread()),
            closed_stdout: self.closed_stdout,
            stderr,
        })
    }
}

/// Reads once, and closes the pipe at its end.
fn read(pipe: &mut Option<OwnedFd>, events: PollFlags, buffer: &mut [u8]) -> Result<usize> {
    let length = match pipe.as_ref().filter(|_| events.contains(PollFlags::IN)) {
        None => 0,
        Some(pipe) => match rustix::io::read(pipe, &mut *buffer) {
            Err(Errno::INTR) => return Ok(0),
            read => read.with_context(|| JudgeFailure::new("cannot read a program's output"))?,
        },
    };
    if length == 0 || (events.contains(PollFlags::HUP) && length < buffer.len()) {
        *pipe = None;
    }
    Ok(length)
}
