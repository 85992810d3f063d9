//! A running program, with what it has used of its limits.

use std::time::Duration;

use anyhow::Result;

use super::Stream;
use super::excerpt::Excerpt;
use super::limit_monitor::{Budget, KillReason, LimitMonitor};
use crate::sys::Process;

pub struct Child<'a> {
    pub process: Process<'a>,
    pub monitor: LimitMonitor<'a>,
    pub stderr: Excerpt,
    pub kill_reason: Option<KillReason>,
    pub printed_bytes: u64,
    pub output_limit: u64,
    /// It closed its stdout and lived on.
    pub closed_stdout: bool,
    /// Its stdin comes from a person, whose time is not limited.
    pub waits_for_user: bool,
    pub user_time: Duration,
    /// Whether anything moved on its streams since the last sample.
    pub(super) was_active: bool,
}

impl<'a> Child<'a> {
    pub fn new(process: Process<'a>, budget: Budget<'a>) -> Self {
        Self {
            process,
            output_limit: budget.limits.output_bytes,
            monitor: LimitMonitor::new(budget),
            stderr: Excerpt::default(),
            kill_reason: None,
            printed_bytes: 0,
            closed_stdout: false,
            waits_for_user: false,
            user_time: Duration::ZERO,
            was_active: false,
        }
    }

    /// Whether it waits for input that is not there, with none of its output left to be read.
    pub fn is_starved(&self) -> bool {
        self.process.is_alive()
            && !self.waits_for_user
            // The last sample says nothing of a program that has been sent something since.
            && !self.process.stdin.was_written
            && self.monitor.is_stuck_reading()
            && self.process.stdin.is_empty()
            && !self.process.has_unread_output()
    }

    /// Does nothing once it has ended.
    pub fn kill(&mut self, reason: KillReason) -> Result<()> {
        if self.process.is_alive() {
            self.kill_reason = Some(reason);
        }
        self.process.kill()
    }

    /// Returns the part of `bytes` that is within the output limit.
    pub(super) fn count_output<'b>(&mut self, stream: Stream, bytes: &'b [u8]) -> Result<&'b [u8]> {
        let length = bytes.len() as u64;
        let before = match stream {
            Stream::Stdout => {
                self.printed_bytes += length;
                self.printed_bytes - length
            }
            Stream::Stderr => {
                self.stderr.push(bytes);
                if !self.monitor.budget.counts_stderr {
                    return Ok(bytes);
                }
                self.stderr.length() - length
            }
        };
        let room = self.output_limit.saturating_sub(before);
        if length > room {
            self.kill(KillReason::Output)?;
            self.kill_reason.get_or_insert(KillReason::Output);
        }
        Ok(&bytes[..length.min(room) as usize])
    }

    pub(super) fn sample(&mut self) {
        let was_written = std::mem::take(&mut self.process.stdin.was_written);
        let is_quiet = !std::mem::take(&mut self.was_active) && !was_written;
        self.monitor.observe(&mut self.process, is_quiet);
        self.closed_stdout =
            is_quiet && !self.process.is_stdout_open() && self.monitor.has_threads();
    }
}
