//! The poll loop of one run: one program, or a program and its interactor.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags};

use super::child::{Child, Source};
use super::pool::CancelToken;
use super::result::{KillReason, RunResult};
use crate::sys::{Alarm, own_busy_time, pipes};

const SAMPLE_EVERY: Duration = Duration::from_millis(15);
/// A longer gap between samples means that we were suspended, which is not the program's fault.
const LONGEST_CHARGE: Duration = Duration::from_millis(100);
/// After this many rounds with nothing but output, reading without `poll` is worth a timer.
const SPRINT_AFTER: u32 = 200;
const SOURCES: [Source; 4] = [Source::Stdin, Source::Stderr, Source::Stdout, Source::Exit];

/// The first side is the contestant.
pub struct Session<'a, const SIDES: usize> {
    pub sides: [Child<'a>; SIDES],
    buffer: &'a mut [u8],
    cancel: &'a CancelToken,
    sampled_at: Instant,
    own_busy: Option<Duration>,
    output_streak: u32,
    alarm: Option<Alarm>,
    must_poll: bool,
}

impl<'a, const SIDES: usize> Session<'a, SIDES> {
    pub fn new(sides: [Child<'a>; SIDES], buffer: &'a mut [u8], cancel: &'a CancelToken) -> Self {
        Self {
            sides,
            buffer,
            cancel,
            sampled_at: Instant::now(),
            own_busy: None,
            output_streak: 0,
            alarm: None,
            must_poll: true,
        }
    }

    pub fn is_finished(&self) -> bool {
        self.sides.iter().all(Child::is_finished)
    }

    pub fn facts(&self, side: usize) -> Result<RunResult> {
        self.sides[side].facts().context("the program has not ended")
    }

    /// Waits for something to happen, passes any output to `hear`, and enforces the limits.
    pub fn step(
        &mut self,
        mut hear: impl FnMut(&mut [Child<'a>; SIDES], usize, &[u8]),
    ) -> Result<()> {
        if self.can_sprint() {
            let length = self.sides[0].handle(Source::Stdout, PollFlags::IN, self.buffer)?;
            self.must_poll = length == 0;
            hear(&mut self.sides, 0, &self.buffer[..length]);
        } else {
            self.poll(hear)?;
        }
        if self.sampled_at.elapsed() >= SAMPLE_EVERY {
            self.cancel.check()?;
            self.enforce_limits()?;
            self.must_poll = true;
        }
        Ok(())
    }

    /// Waits briefly for the end alone. Most batch runs then cost one wake-up, not one per write.
    pub fn await_quick_exit(&mut self) -> Result<()> {
        if let Some((exit, events)) = self.sides[0].interest(Source::Exit)
            && pipes::is_readable(exit, Duration::from_millis(5))?
        {
            self.sides[0].handle(Source::Exit, events, self.buffer)?;
        }
        Ok(())
    }

    fn can_sprint(&mut self) -> bool {
        let side = &self.sides[0];
        let is_steady = SIDES == 1 && !self.must_poll && self.output_streak >= SPRINT_AFTER;
        if !is_steady || !side.is_alive() || side.feed.backlog_bytes() > 0 {
            return false;
        }
        if self.alarm.is_none() {
            self.alarm = Alarm::every(SAMPLE_EVERY);
        }
        self.alarm.is_some()
    }

    fn poll(&mut self, mut hear: impl FnMut(&mut [Child<'a>; SIDES], usize, &[u8])) -> Result<()> {
        let had_ended = self.sides.each_ref().map(|side| !side.is_alive());
        let mut watched = Vec::with_capacity(SIDES * SOURCES.len());
        let mut meanings = Vec::with_capacity(SIDES * SOURCES.len());
        for (index, side) in self.sides.iter().enumerate() {
            for source in SOURCES {
                if let Some((descriptor, wanted)) = side.interest(source) {
                    watched.push(PollFd::from_borrowed_fd(descriptor, wanted));
                    meanings.push((index, source));
                }
            }
        }
        // What has ended has written all that it will, so its pipes are never waited for.
        let is_draining = |&(index, source): &(usize, Source)| {
            had_ended[index] && matches!(source, Source::Stdout | Source::Stderr)
        };
        let patience = match meanings.iter().any(is_draining) {
            true => Duration::ZERO,
            false => SAMPLE_EVERY.saturating_sub(self.sampled_at.elapsed()),
        };
        if !pipes::wait(&mut watched, patience)? {
            return Ok(());
        }

        let events: Vec<PollFlags> = watched.iter().map(PollFd::revents).collect();
        for ((index, source), events) in meanings.into_iter().zip(events) {
            if events.is_empty() {
                if is_draining(&(index, source)) {
                    self.sides[index].abandon(source);
                }
                continue;
            }
            let length = self.sides[index].handle(source, events, self.buffer)?;
            self.output_streak = if length > 0 { self.output_streak.saturating_add(1) } else { 0 };
            hear(&mut self.sides, index, &self.buffer[..length]);
        }
        self.must_poll = false;
        Ok(())
    }

    fn enforce_limits(&mut self) -> Result<()> {
        let now = Instant::now();
        let mut elapsed = (now - self.sampled_at).min(LONGEST_CHARGE);
        let own_busy = own_busy_time();
        let own_share = own_busy.saturating_sub(self.own_busy.unwrap_or(own_busy));
        (self.sampled_at, self.own_busy) = (now, Some(own_busy));
        if self.sides.iter().any(|side| side.was_active) {
            // They may have been waiting for us.
            elapsed = elapsed.saturating_sub(own_share);
        }
        self.sides.iter_mut().filter(|side| side.is_alive()).for_each(Child::sample);

        for index in 0..SIDES {
            let reads = |side: &Child<'_>| side.watch.waiting().is_for_input();
            let other = self.sides.get(1 - index).filter(|other| other.is_alive());
            // Waiting for an answer that the other side is still working on costs nothing.
            let is_excused = reads(&self.sides[index]) && other.is_some_and(|other| !reads(other));
            let others_share = other.map_or(Duration::ZERO, |other| other.watch.busy);
            let side = &mut self.sides[index];
            if !is_excused {
                side.watch.charge(elapsed.saturating_sub(others_share));
            }
            if let Some(breach) = side.watch.breach() {
                side.cut_short(breach)?;
            }
        }
        if self.sides.iter().all(Child::is_starved) {
            self.sides[0].cut_short(KillReason::Deadlock)?;
        }
        Ok(())
    }
}
