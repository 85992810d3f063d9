//! The one loop that holds programs to their limits: a single program, or one and its interactor.

mod child;
mod excerpt;
mod limit_monitor;

use std::time::{Duration, Instant};

use anyhow::Result;

pub use self::child::Child;
pub use self::limit_monitor::{Budget, KillReason, MAX_PROCESSES, Runtime};
use super::{Event, Events, Waiting, harness_busy_time};
use crate::model::Interrupted;

/// What a pipe holds, and so a good size for the buffer of `step`.
pub const READ_BYTES: usize = 64 << 10;
/// A sample that is later than this means that we were suspended, which is not the program's fault.
const MAX_DELAY: Duration = Duration::from_millis(85);
/// Where a deadlock cannot be seen, the longest silence that is put down to a slow interactor.
const MAX_SILENCE: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Stdout,
    Stderr,
}

pub struct Output<'a> {
    /// The index of the child that wrote it.
    pub child: usize,
    pub stream: Stream,
    pub bytes: &'a [u8],
}

/// The first child is the contestant.
pub struct Supervisor<'a, const CHILDREN: usize> {
    pub children: [Child<'a>; CHILDREN],
    pub sample_every: Duration,
    check_cancelled: &'a dyn Fn() -> Result<(), Interrupted>,
    events: Events,
    sampled_at: Instant,
    harness_busy: Option<Duration>,
}

impl<'a, const CHILDREN: usize> Supervisor<'a, CHILDREN> {
    pub fn new(
        children: [Child<'a>; CHILDREN],
        check_cancelled: &'a dyn Fn() -> Result<(), Interrupted>,
    ) -> Self {
        Self {
            children,
            sample_every: Duration::from_millis(15),
            check_cancelled,
            events: Events::default(),
            sampled_at: Instant::now(),
            harness_busy: None,
        }
    }

    pub fn is_finished(&self) -> bool {
        self.children.iter().all(|child| child.process.is_finished())
    }

    /// Enforces the limits if that is due, and otherwise handles the next event.
    pub fn step<'b>(&mut self, buffer: &'b mut [u8]) -> Result<Option<Output<'b>>> {
        let Some(timeout) = self.sample_every.checked_sub(self.sampled_at.elapsed()) else {
            (self.check_cancelled)()?;
            self.enforce_limits()?;
            self.events.refresh();
            return Ok(None);
        };
        let mut processes = self.children.each_mut().map(|child| &mut child.process);
        let Some((index, event)) = self.events.next(&mut processes, buffer, timeout)? else {
            return Ok(None);
        };
        self.children[index].was_active = true;
        let (stream, length) = match event {
            Event::Stdout(0) | Event::Stderr(0) | Event::Other => return Ok(None),
            Event::Stdout(length) => (Stream::Stdout, length),
            Event::Stderr(length) => (Stream::Stderr, length),
        };
        if stream == Stream::Stdout {
            for (other, child) in self.children.iter_mut().enumerate() {
                child.monitor.settle(other == index);
            }
        }
        let bytes = self.children[index].count_output(stream, &buffer[..length])?;
        Ok(Some(Output { child: index, stream, bytes }))
    }

    fn enforce_limits(&mut self) -> Result<()> {
        let mut elapsed = self.sampled_at.elapsed().min(self.sample_every + MAX_DELAY);
        let busy = harness_busy_time();
        let busy_before = self.harness_busy.replace(busy).unwrap_or(busy);
        if self.children.iter().any(|child| child.was_active) {
            // They may have been waiting for us.
            elapsed = elapsed.saturating_sub(busy.saturating_sub(busy_before));
        }
        let started = Instant::now();
        self.children.iter_mut().filter(|child| child.process.is_alive()).for_each(Child::sample);
        // However slow a sample is, there is time for events before the next.
        self.sampled_at = started.max(Instant::now() - self.sample_every / 2);

        for index in 0..CHILDREN {
            self.charge(index, elapsed);
            let child = &mut self.children[index];
            if let Some(reason) = child.monitor.breach() {
                child.kill(reason)?;
            }
        }
        if self.children.iter().all(Child::is_starved) {
            self.children[0].kill(KillReason::Deadlock)?;
        }
        Ok(())
    }

    /// Waiting for an answer that the other side is still working on costs nothing.
    fn charge(&mut self, index: usize, elapsed: Duration) {
        let other = self.children.get(1 - index).filter(|other| other.process.is_alive());
        let other = other.map(|Child { monitor, .. }| {
            (monitor.waiting(), monitor.is_blocked(), monitor.busy, monitor.budget.limits.wall)
        });
        let child = &mut self.children[index];
        let reads = child.monitor.waiting().is_for_input();
        let may_read = child.monitor.waiting() == Waiting::Hidden && child.process.stdin.is_empty();
        match other {
            None if child.waits_for_user
                && child.process.stdin.is_empty()
                && (reads || may_read) =>
            {
                child.user_time += elapsed;
            }
            None => child.monitor.charge(elapsed),
            Some((waiting, ..)) if reads && !waiting.is_for_input() => {}
            Some((_, false, ..)) if may_read => {}
            Some((.., busy, wall)) if may_read => {
                child.monitor.defer(elapsed.saturating_sub(busy), MAX_SILENCE.min(wall / 2));
            }
            Some((.., busy, _)) => child.monitor.charge(elapsed.saturating_sub(busy)),
        }
    }
}
