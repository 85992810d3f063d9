//! Waiting for the next thing that any of some processes does.

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags};
use rustix::io::Errno;

use super::alarm::Alarm;
use super::cores::NoPreemption;
use super::pipes;
use super::process::Process;
use crate::model::JudgeFailure;

/// After the processes have printed in turns this often, we skip `poll` and block in a read of the
/// one that is due, with a timer to end the wait.
const BLOCKING_READS_AFTER: u32 = 200;
const ALARM_EVERY: Duration = Duration::from_millis(15);
const SOURCES: [Source; 4] = [Source::Stdin, Source::Stderr, Source::Stdout, Source::Exit];
/// A program and its interactor.
const MAX_WATCHED: usize = 2 * SOURCES.len();

pub enum Event {
    /// This many bytes are in the buffer, and none at the stream's end.
    Stdout(usize),
    Stderr(usize),
    /// It made room in its stdin, or ended.
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Stdin,
    Stdout,
    Stderr,
    Exit,
}

#[derive(Default)]
pub struct Events {
    /// What the last `poll` found, in reverse order, each with the index of its process.
    ready: Vec<(usize, Source, PollFlags)>,
    /// The process whose turn it is to print, and for how many turns that has held.
    due: usize,
    turns: u32,
    /// How often a process has printed out of turn while we blocked. Each costs up to a tick of
    /// the timer, so each raises the number of turns that we ask for.
    misses: u32,
    alarm: Option<Alarm>,
    no_preemption: Option<NoPreemption>,
    has_polled: bool,
}

impl Events {
    /// Gives the index of the process too. `None` after `timeout` or a signal.
    pub fn next(
        &mut self,
        processes: &mut [&mut Process<'_>],
        buffer: &mut [u8],
        timeout: Duration,
    ) -> Result<Option<(usize, Event)>> {
        if self.ready.is_empty() && self.can_block_in_read(processes) {
            self.ready.push((self.due, Source::Stdout, PollFlags::IN));
        } else if self.ready.is_empty() {
            self.poll(processes, timeout)?;
        }
        let Some((index, source, flags)) = self.ready.pop() else { return Ok(None) };
        let process = &mut processes[index];
        let event = match source {
            Source::Stdout => read(&mut process.stdout, flags, buffer)?.map(Event::Stdout),
            Source::Stderr => read(&mut process.stderr, flags, buffer)?.map(Event::Stderr),
            Source::Exit => process.reap().map(|()| Some(Event::Other))?,
            Source::Stdin => {
                process.stdin.flush();
                Some(Event::Other)
            }
        };
        match event {
            None => self.refresh(),
            Some(Event::Stdout(1..)) => {
                if index != self.due {
                    self.misses += u32::from(self.is_steady());
                    self.turns = 0;
                }
                (self.due, self.turns) =
                    ((index + 1) % processes.len(), self.turns.saturating_add(1));
            }
            Some(_) => self.turns = 0,
        }
        Ok(event.map(|event| (index, event)))
    }

    /// Makes the next call look at every stream, which a long exchange otherwise skips.
    pub fn refresh(&mut self) {
        self.has_polled = false;
    }

    fn is_steady(&self) -> bool {
        self.turns >> (2 * self.misses).min(31) >= BLOCKING_READS_AFTER
    }

    fn can_block_in_read(&mut self, processes: &[&mut Process<'_>]) -> bool {
        let is_waiting =
            |process: &&mut Process<'_>| process.is_alive() && process.stdin.backlog_bytes() == 0;
        if !(self.has_polled && self.is_steady() && processes.iter().all(is_waiting)) {
            return false;
        }
        if self.alarm.is_none() {
            self.alarm = Alarm::every(ALARM_EVERY);
            if processes.len() > 1 && self.no_preemption.is_none() {
                self.no_preemption = NoPreemption::begin();
            }
        }
        self.alarm.is_some()
    }

    fn poll(&mut self, processes: &[&mut Process<'_>], mut timeout: Duration) -> Result<()> {
        let unused = PollFd::from_borrowed_fd(rustix::stdio::stdin(), PollFlags::empty());
        let mut watched: [_; MAX_WATCHED] = std::array::from_fn(|_| unused.clone());
        for (index, process) in processes.iter().enumerate() {
            for source in SOURCES {
                let Some((descriptor, wanted)) = interest(process, source) else { continue };
                watched[self.ready.len()] = PollFd::from_borrowed_fd(descriptor, wanted);
                self.ready.push((index, source, PollFlags::empty()));
                // What has ended has written all that it will, though someone may hold its pipes
                // open. So they are never waited for, and one that is silent counts as closed.
                if !process.is_alive() && source != Source::Stdin {
                    timeout = Duration::ZERO;
                }
            }
        }
        self.has_polled = pipes::wait(&mut watched[..self.ready.len()], timeout)?;
        let mut found = watched.iter().map(PollFd::revents);
        self.ready.retain_mut(|(index, source, flags)| {
            *flags = found.next().unwrap_or(PollFlags::empty());
            let is_drained = !processes[*index].is_alive() && *source != Source::Stdin;
            self.has_polled && (!flags.is_empty() || is_drained)
        });
        self.ready.reverse();
        Ok(())
    }
}

fn interest<'a>(process: &'a Process<'_>, source: Source) -> Option<(BorrowedFd<'a>, PollFlags)> {
    let descriptor = match source {
        Source::Stdin => return Some((process.stdin.congested()?, PollFlags::OUT)),
        Source::Stdout => process.stdout.as_ref().filter(|_| !process.is_stdout_paused)?.as_fd(),
        Source::Stderr => process.stderr.as_ref()?.as_fd(),
        Source::Exit => process.is_alive().then(|| process.exit_signal())?,
    };
    Some((descriptor, PollFlags::IN))
}

/// Reads once, and closes the pipe at its end. `None` if a signal came first.
fn read(pipe: &mut Option<OwnedFd>, flags: PollFlags, buffer: &mut [u8]) -> Result<Option<usize>> {
    let length = match pipe.as_ref().filter(|_| flags.contains(PollFlags::IN)) {
        None => 0,
        Some(pipe) => match rustix::io::read(pipe, &mut *buffer) {
            Err(Errno::INTR) => return Ok(None),
            read => read.with_context(|| JudgeFailure::new("cannot read a program's output"))?,
        },
    };
    if length == 0 || (flags.contains(PollFlags::HUP) && length < buffer.len()) {
        *pipe = None;
    }
    Ok(Some(length))
}
