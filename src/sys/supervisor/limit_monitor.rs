//! Holding a running program to its limits, one sample at a time.
//!
//! Sampling only stops a runaway. The figures that are reported come from the kernel at the end.

use std::time::Duration;

use crate::model::Limits;
use crate::sys::{Idleness, Process, Sample, Waiting};

pub const MAX_PROCESSES: usize = 1024;
/// For how many samples nothing may have run, where that is not proof by itself.
const UNSURE_SAMPLES: u32 = 16;
/// From Node 22 on, the garbage collector keeps a timer of 8 s or more in the event loop.
const FAR_TIMER: Duration = Duration::from_secs(7);

/// Why we ended a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KillReason {
    Memory,
    Output,
    Cpu,
    Wall {
        was_reading: bool,
    },
    Deadlock,
    Stopped,
    Processes,
    /// The verdict was settled already.
    Decided,
}

pub struct Budget<'a> {
    pub limits: Limits,
    /// Whether stderr has an output limit too.
    pub counts_stderr: bool,
    /// Given the file names of the executables seen so far, since a wrapper can start a runtime
    /// that nothing in its text names.
    pub runtime: RuntimeOf<'a>,
}

type RuntimeOf<'a> = Box<dyn Fn(&[String]) -> Runtime + 'a>;

/// What a language's runtime adds to a program.
#[derive(Default)]
pub struct Runtime {
    /// Memory that it may use on top of the limit.
    pub allowance_mib: u64,
    /// The starts of the names of its threads that wake on timers for ever.
    pub housekeeping: Vec<String>,
}

pub struct LimitMonitor<'a> {
    pub(super) budget: Budget<'a>,
    /// The file names of what the program's processes were seen to execute.
    pub executables: Vec<String>,
    pub cpu: Duration,
    pub memory_kib: u64,
    /// How long the program ran or queued to run, between the last two samples.
    pub(super) busy: Duration,
    runtime: Runtime,
    last: Option<Sample>,
    combined_kib: u64,
    asleep: Duration,
    /// Time blocked since either side last printed, which may have been a wait for the other side.
    unexplained: Duration,
    is_quiet: bool,
    idleness: Option<Idleness>,
    /// Samples in a row that showed nothing to have run.
    still_samples: u32,
}

impl<'a> LimitMonitor<'a> {
    pub(super) fn new(budget: Budget<'a>) -> Self {
        Self {
            budget,
            executables: Vec::new(),
            cpu: Duration::ZERO,
            memory_kib: 0,
            busy: Duration::ZERO,
            runtime: Runtime::default(),
            last: None,
            combined_kib: 0,
            asleep: Duration::ZERO,
            unexplained: Duration::ZERO,
            is_quiet: false,
            idleness: None,
            still_samples: 0,
        }
    }

    /// `is_quiet` says that nothing has moved on its streams since the last sample.
    pub(super) fn observe(&mut self, process: &mut Process<'_>, is_quiet: bool) {
        let sample = process.sample();
        for executable in sample.executables() {
            if !self.executables.contains(&executable) {
                self.executables.push(executable);
            }
        }
        self.runtime = (self.budget.runtime)(&self.executables);
        self.busy = sample.busy_since(self.last.as_ref());
        // A sum over processes counts only if two samples show it. For a moment, a child that is
        // being reaped shows its time twice, and one that has vforked shows its parent's memory.
        let earlier_cpu = self.last.as_ref().map_or(Duration::ZERO, Sample::cpu);
        self.cpu = self.cpu.max(earlier_cpu.min(sample.cpu()));
        let earlier_kib = std::mem::replace(&mut self.combined_kib, sample.combined_kib());
        let lasting_kib = earlier_kib.min(self.combined_kib);
        self.memory_kib = self.memory_kib.max(sample.largest_kib()).max(lasting_kib);

        let never = FAR_TIMER.min(self.budget.limits.wall);
        let idleness = Some(process.idleness(&sample, &self.runtime.housekeeping, never));
        let stayed_quiet = std::mem::replace(&mut self.is_quiet, is_quiet) && is_quiet;
        let is_still = stayed_quiet && idleness == self.idleness && !sample.is_runnable();
        self.still_samples = if is_still { self.still_samples + 1 } else { 0 };
        self.idleness = idleness;
        self.last = Some(sample);
    }

    /// Counts `elapsed` towards the wall limit, less the time that it ran or queued to run.
    pub(super) fn charge(&mut self, elapsed: Duration) {
        if self.is_blocked() {
            self.asleep += elapsed.saturating_sub(self.busy);
        }
    }

    /// Like `charge`, but it counts only after `settle`, or once it adds up to `patience`.
    pub(super) fn defer(&mut self, elapsed: Duration, patience: Duration) {
        if self.is_blocked() {
            self.unexplained += elapsed.saturating_sub(self.busy);
        }
        if self.unexplained > patience.max(self.budget.limits.wall) {
            self.settle(true);
        }
    }

    /// A program that breaks a silence itself was asleep, and was not waiting for the other side.
    pub(super) fn settle(&mut self, broke_silence: bool) {
        let unexplained = std::mem::take(&mut self.unexplained);
        if broke_silence {
            self.asleep += unexplained;
        }
    }

    /// False before it has started, and while it waits to be reaped.
    pub(super) fn has_threads(&self) -> bool {
        self.last.as_ref().is_some_and(|last| !last.is_empty())
    }

    pub(super) fn is_blocked(&self) -> bool {
        self.last.as_ref().is_some_and(|last| !last.is_runnable() && !last.is_empty())
    }

    pub(super) fn breach(&self) -> Option<KillReason> {
        let limits = &self.budget.limits;
        if self.memory_kib > (limits.memory_mib + self.runtime.allowance_mib) * 1024 {
            Some(KillReason::Memory)
        } else if self.cpu > limits.cpu {
            Some(KillReason::Cpu)
        } else if self.last.as_ref().is_some_and(|last| last.process_count() > MAX_PROCESSES) {
            Some(KillReason::Processes)
        } else if self.waiting() == Waiting::Stopped && self.still_samples >= UNSURE_SAMPLES {
            Some(KillReason::Stopped)
        } else if self.wall() > limits.wall {
            Some(KillReason::Wall { was_reading: self.is_quiet && self.waiting().is_for_input() })
        } else {
            None
        }
    }

    /// What counts towards the wall limit.
    pub fn wall(&self) -> Duration {
        self.asleep + self.cpu
    }

    pub(super) fn waiting(&self) -> Waiting {
        self.idleness.as_ref().map_or(Waiting::Unknown, |idleness| idleness.waiting)
    }

    /// Whether nothing but input will ever wake it.
    pub(super) fn is_stuck_reading(&self) -> bool {
        self.idleness.as_ref().is_some_and(|idleness| {
            let needed = if idleness.is_sure { 1 } else { UNSURE_SAMPLES };
            idleness.waiting == Waiting::OnlyForInput && self.still_samples >= needed
        })
    }
}
