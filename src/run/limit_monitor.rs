//! Holding a running program to its limits, one sample at a time.
//!
//! Sampling only stops a runaway. The figures that are reported come from the kernel at the end.

use std::sync::Arc;
use std::time::Duration;

use super::result::KillReason;
use crate::build::{Language, Program};
use crate::sys::{Idleness, Sample, Waiting};

pub const MAX_PROCESSES: usize = 1024;
/// For how many samples nothing may have run, where that is not proof by itself.
const UNSURE_SAMPLES: u32 = 16;

pub struct LimitMonitor<'a> {
    program: &'a Program,
    pub languages: Vec<Arc<Language>>,
    last: Option<Sample>,
    /// How long the program ran or queued to run, between the last two samples.
    pub busy: Duration,
    pub cpu: Duration,
    pub memory_kib: u64,
    combined_kib: u64,
    asleep: Duration,
    idleness: Option<Idleness>,
    /// Samples in a row that showed nothing to have run.
    still_samples: u32,
}

impl<'a> LimitMonitor<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self {
            program,
            languages: program.languages.clone(),
            last: None,
            busy: Duration::ZERO,
            cpu: Duration::ZERO,
            memory_kib: 0,
            combined_kib: 0,
            asleep: Duration::ZERO,
            idleness: None,
            still_samples: 0,
        }
    }

    /// `quiet_stdin` is the inode of its stdin, if nothing has been said since the last sample.
    pub fn observe(&mut self, sample: Sample, quiet_stdin: Option<u64>) {
        self.recognise_runtimes(&sample);
        self.busy = sample.busy_since(self.last.as_ref());
        // A sum over processes must last. For a moment, a child that is being reaped shows its
        // time twice, and one that has vforked shows its parent's memory.
        let earlier_cpu = self.last.as_ref().map_or(Duration::ZERO, Sample::cpu);
        self.cpu = self.cpu.max(earlier_cpu.min(sample.cpu()));
        let earlier_kib = std::mem::replace(&mut self.combined_kib, sample.combined_kib());
        let lasting_kib = earlier_kib.min(self.combined_kib);
        self.memory_kib = self.memory_kib.max(sample.largest_kib()).max(lasting_kib);

        let idleness = quiet_stdin.map(|inode| {
            let names = self.languages.iter().flat_map(|language| &language.housekeeping);
            Idleness::of(&sample, inode, &names.cloned().collect::<Vec<_>>())
        });
        let is_still = idleness.is_some() && idleness == self.idleness && !sample.is_runnable();
        self.still_samples = if is_still { self.still_samples + 1 } else { 0 };
        self.idleness = idleness;
        self.last = Some(sample);
    }

    /// Counts `elapsed` towards the wall limit, less the time that it ran or queued to run.
    pub fn charge(&mut self, elapsed: Duration) {
        if self.last.as_ref().is_some_and(|last| !last.is_runnable() && !last.is_empty()) {
            self.asleep += elapsed.saturating_sub(self.busy);
        }
    }

    pub fn breach(&self) -> Option<KillReason> {
        let limits = &self.program.limits;
        if self.memory_kib > (limits.memory_mib + self.allowance_mib()) * 1024 {
            Some(KillReason::Memory)
        } else if self.cpu > limits.cpu {
            Some(KillReason::Cpu)
        } else if self.last.as_ref().is_some_and(|last| last.process_count() > MAX_PROCESSES) {
            Some(KillReason::Processes)
        } else if self.waiting() == Waiting::Stopped && self.still_samples >= UNSURE_SAMPLES {
            Some(KillReason::Stopped)
        } else if self.asleep + self.cpu > limits.wall {
            Some(KillReason::Wall { was_reading: self.waiting().is_for_input() })
        } else {
            None
        }
    }

    pub fn allowance_mib(&self) -> u64 {
        let runtime = self.languages.iter().map(|language| language.allowance_mib).max();
        runtime.unwrap_or(0) + self.program.sanitizer_mib
    }

    pub fn asleep(&self) -> Duration {
        self.asleep
    }

    pub fn waiting(&self) -> Waiting {
        self.idleness.as_ref().map_or(Waiting::Unknown, |idleness| idleness.waiting)
    }

    /// Whether nothing but input will ever wake it.
    pub fn is_stuck_reading(&self) -> bool {
        self.idleness.as_ref().is_some_and(|idleness| {
            let needed = if idleness.ignores_threads { UNSURE_SAMPLES } else { 1 };
            idleness.waiting == Waiting::OnlyForInput && self.still_samples >= needed
        })
    }

    /// A wrapper can start a runtime that nothing in its text names.
    fn recognise_runtimes(&mut self, sample: &Sample) {
        if self.program.possible_languages.is_empty() {
            return;
        }
        for executable in sample.executables() {
            let runs_as = |language: &&Arc<Language>| language.runs_as(&executable);
            if !self.languages.iter().any(|language| runs_as(&language)) {
                self.languages
                    .extend(self.program.possible_languages.iter().find(runs_as).cloned());
            }
        }
    }
}
