//! Running a compiler, or another tool, once and to its end.

use std::time::Duration;

use anyhow::Result;

use super::supervisor::{Budget, Child, KillReason, READ_BYTES, Runtime, Supervisor};
use super::{Ending, Input, LaunchSpec, Process, Runner, signals};
use crate::files::Content;
use crate::model::{Limits, MIB};

const TIME: Duration = Duration::from_secs(120);
const LIMITS: Limits = Limits { cpu: TIME, wall: TIME, memory_mib: 4096, output_bytes: 64 * MIB };
const KEPT_BYTES: usize = 64 << 10;

pub struct Finished {
    pub succeeded: bool,
    /// The start of stdout and stderr together.
    pub output: Vec<u8>,
}

/// The tool is confined and cleaned up like any program.
pub fn run(spec: &LaunchSpec) -> Result<Finished> {
    let mut runner = Runner::cold(spec)?;
    let process = Process::spawn(&mut runner, &[], Input::File(&Content::EMPTY))?;
    let runtime = Box::new(|_: &[String]| Runtime::default());
    let budget = Budget { limits: LIMITS, counts_stderr: true, runtime };
    let mut supervisor = Supervisor::new([Child::new(process, budget)], &signals::check_interrupt);
    // Adding up the memory of a compiler's large processes is slow.
    supervisor.sample_every = Duration::from_millis(200);
    let (mut buffer, mut kept) = (vec![0; READ_BYTES], Vec::new());
    while !supervisor.is_finished() {
        if let Some(output) = supervisor.step(&mut buffer)? {
            kept.extend(output.bytes.iter().take(KEPT_BYTES - kept.len()));
        }
    }

    let [child] = &supervisor.children;
    let cause = match child.kill_reason {
        None => {
            let exit = child.process.exit();
            let succeeded = exit.is_some_and(|(exit, _)| exit.ending == Ending::Exited(0));
            return Ok(Finished { succeeded, output: kept });
        }
        Some(KillReason::Memory) => format!("after more than {} MiB of memory", LIMITS.memory_mib),
        Some(KillReason::Output) => {
            format!("after more than {} MiB of messages", LIMITS.output_bytes / MIB)
        }
        Some(KillReason::Processes) => "with too many processes".to_owned(),
        Some(KillReason::Stopped) => "by a signal".to_owned(),
        Some(_) => format!("after more than {} s", TIME.as_secs()),
    };
    Ok(Finished { succeeded: false, output: format!("stopped {cause}").into_bytes() })
}
