//! What `doctor` reports about the kernel.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::idle::Waiting;
use super::process::{Input, Process};
use super::runner::Runner;
use super::{rlimits, sample, sandbox};
use crate::model::MIB;
use crate::sys::LaunchSpec;

const PROBE_TIME: Duration = Duration::from_secs(5);

pub struct Feature {
    pub name: &'static str,
    pub works: bool,
    pub detail: String,
}

pub fn features() -> Vec<Feature> {
    let (shows_call, shows_queueing) = probe_child().unwrap_or_default();
    let sandbox = sandbox::check_support().is_ok();
    let sandbox_use = match sandbox && !sandbox::scopes_signals() {
        true => "for --sandbox; before Landlock 6, a program cannot signal its children",
        false => "for --sandbox",
    };
    let max_stack = rlimits::max_stack_bytes();
    let stack_use = match max_stack {
        Some(bytes) => format!("for deep recursion; `ulimit -s` allows only {} MiB", bytes / MIB),
        None => "for deep recursion".to_owned(),
    };
    let features = [
        ("/proc/PID/syscall", shows_call, "for naming a deadlock at once"),
        ("/proc/PID/schedstat", shows_queueing, "for fair wall time under load"),
        ("Landlock and seccomp", sandbox, sandbox_use),
        ("unlimited stack", max_stack.is_none(), &stack_use),
    ];
    features.map(|(name, works, detail)| Feature { name, works, detail: detail.to_owned() }).into()
}

/// Whether `/proc` shows that a child reads, and how long it has queued. A kernel can show these
/// of ourselves and hide them of others.
fn probe_child() -> Result<(bool, bool)> {
    let command = ["/bin/sh", "-c", "read line"].map(Into::into).into();
    let mut runner = Runner::cold(&LaunchSpec { command, ..LaunchSpec::default() })?;
    let mut process = Process::spawn(&mut runner, &[], Input::Pipe)?;
    let started = Instant::now();
    loop {
        process.wait(Duration::from_millis(5))?;
        ensure!(process.is_alive(), "the probe ended");
        let sample = process.sample();
        let waiting = process.idleness(&sample, &[], Duration::MAX).waiting;
        if waiting != Waiting::Unknown || started.elapsed() > PROBE_TIME {
            let folder = sample.threads.first().map(|thread| thread.folder());
            let busy = folder.and_then(|folder| sample::busy_time(&folder));
            return Ok((waiting.is_for_input(), busy.is_some()));
        }
    }
}
