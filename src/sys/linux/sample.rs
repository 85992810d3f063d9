//! One look at a running program's processes and threads.

use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};

use super::process_tree::{Stat, numbered_entries, read_small};

pub struct Thread {
    pub process: i32,
    pub stat: Stat,
    /// Time on a CPU or in the queue for one. Some kernels show only the first.
    pub busy: Duration,
}

impl Thread {
    pub fn folder(&self) -> String {
        format!("/proc/{}/task/{}", self.process, self.stat.id)
    }
}

pub struct Sample {
    processes: Vec<Stat>,
    /// What the processes had used before this run began.
    pub(super) earlier_cpu: Duration,
    /// Those that have not ended.
    pub(super) threads: Vec<Thread>,
}

impl Sample {
    pub(super) fn of(processes: Vec<Stat>) -> Self {
        let mut threads = Vec::new();
        for process in &processes {
            for (id, _) in numbered_entries(&format!("/proc/{}/task", process.id)) {
                let folder = format!("/proc/{}/task/{id}", process.id);
                if let Some(stat) = Stat::read(&folder).filter(|stat| !"ZX".contains(stat.state)) {
                    let busy = busy_time(&folder).unwrap_or_else(|| duration(stat.cpu_ticks));
                    threads.push(Thread { process: process.id, stat, busy });
                }
            }
        }
        Self { processes, earlier_cpu: Duration::ZERO, threads }
    }

    pub fn process_count(&self) -> usize {
        self.processes.len()
    }

    pub fn cpu(&self) -> Duration {
        let ticks = self.processes.iter().map(|process| process.cpu_ticks).sum();
        duration(ticks).saturating_sub(self.earlier_cpu)
    }

    /// The resident size of the largest process.
    pub fn largest_kib(&self) -> u64 {
        let pages = self.processes.iter().map(|process| process.resident_pages);
        let threads = self.threads.iter().map(|thread| thread.stat.resident_pages);
        pages.chain(threads).max().unwrap_or(0) * rustix::param::page_size() as u64 / 1024
    }

    /// What several processes hold together, with shared pages counted once. Zero for one process.
    pub fn combined_kib(&self) -> u64 {
        let share = |process: &Stat| {
            let rollup = read_small(&format!("/proc/{}/smaps_rollup", process.id))?;
            let line = rollup.lines().find_map(|line| line.strip_prefix("Pss:"))?;
            line.split_whitespace().next()?.parse::<u64>().ok()
        };
        if self.processes.len() < 2 { 0 } else { self.processes.iter().filter_map(share).sum() }
    }

    /// The file names of what the processes execute.
    pub fn executables(&self) -> impl Iterator<Item = String> {
        self.processes.iter().filter_map(|process| {
            let path = std::fs::read_link(format!("/proc/{}/exe", process.id)).ok()?;
            Some(path.file_name()?.to_string_lossy().into_owned())
        })
    }

    pub fn is_runnable(&self) -> bool {
        self.threads.iter().any(|thread| thread.stat.state == 'R')
    }

    /// Whether the program has yet to start, or has ended and waits to be reaped.
    pub fn is_empty(&self) -> bool {
        self.threads.is_empty()
    }

    /// How long its threads have run, or queued to run, since `earlier`.
    pub fn busy_since(&self, earlier: Option<&Self>) -> Duration {
        let before = |thread: &Thread| {
            let same = earlier?.threads.iter().find(|other| other.stat.id == thread.stat.id);
            same.map(|same| same.busy)
        };
        let gain = |thread: &Thread| thread.busy.saturating_sub(before(thread).unwrap_or_default());
        self.threads.iter().map(gain).sum()
    }
}

/// How long the calling thread has run, or queued to run.
pub fn harness_busy_time() -> Duration {
    let cpu = || Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default();
    busy_time("/proc/thread-self").unwrap_or_else(cpu)
}

pub(super) fn busy_time(folder: &str) -> Option<Duration> {
    let text = read_small(&format!("{folder}/schedstat"))?;
    let nanoseconds = text.split(' ').take(2).filter_map(|field| field.parse::<u64>().ok());
    Some(Duration::from_nanos(nanoseconds.sum()))
}

fn duration(clock_ticks: u64) -> Duration {
    Duration::from_millis(clock_ticks * 1000 / rustix::param::clock_ticks_per_second())
}
