//! Running a compiler, or another tool, once and to its end.

use std::fs::File;
use std::io::{Read, Seek};
use std::os::fd::AsFd;
use std::time::Duration;

use anyhow::Result;
use wait_timeout::ChildExt;

use super::launch_spec::LaunchSpec;
use super::process_tree::ProcessTree;
use super::protocol::{self, Ending};
use super::runner::Runner;
use super::sample::Sample;
use super::{pipes, signals};
use crate::files::Content;
use crate::model::MIB;

const TIME: Duration = Duration::from_secs(120);
const MEMORY_MIB: u64 = 4096;
const OUTPUT_MIB: u64 = 64;
const KEPT_BYTES: u64 = 64 << 10;
const CHECK_EVERY: Duration = Duration::from_millis(50);

pub struct Finished {
    pub succeeded: bool,
    /// The start of stdout and stderr together.
    pub words: Vec<u8>,
}

/// Goes through a launcher, so that the tool is confined and cleaned up like any program.
pub fn run(spec: &LaunchSpec) -> Result<Finished> {
    let mut log = pipes::memory_file(&Content::Bytes(Vec::new()))?;
    rustix::fs::fcntl_setfl(&log, rustix::fs::OFlags::APPEND)?;
    let mut runner = Runner::cold(spec)?;
    let nothing = File::open("/dev/null")?;
    protocol::send_request(
        runner.socket.as_fd(),
        &[],
        [nothing.as_fd(), log.as_fd(), log.as_fd()],
    )?;
    // With no request to follow, the launcher ends when the tool does.
    rustix::net::shutdown(&runner.socket, rustix::net::Shutdown::Write)?;

    // Queueing for a core is left out, so that a busy machine causes no compile error.
    let mut asleep = Duration::ZERO;
    let mut process_tree = ProcessTree::below(rustix::process::Pid::from_child(&runner.launcher));
    while runner.launcher.wait_timeout(CHECK_EVERY)?.is_none() {
        signals::check_interrupt()?;
        let sample = Sample::of(process_tree.take());
        if !sample.is_runnable() {
            asleep += CHECK_EVERY;
        }
        let excess = if sample.cpu() + asleep > TIME {
            format!("{} s", TIME.as_secs())
        } else if sample.largest_kib() > MEMORY_MIB * 1024 {
            format!("{MEMORY_MIB} MiB of memory")
        } else if log.metadata()?.len() > OUTPUT_MIB * MIB {
            format!("{OUTPUT_MIB} MiB of messages")
        } else {
            continue;
        };
        let words = format!("stopped after more than {excess}").into_bytes();
        return Ok(Finished { succeeded: false, words });
    }

    let succeeded = runner.receive_exit()?.ending == Ending::Exited(0);
    let mut words = Vec::new();
    log.rewind()?;
    log.take(KEPT_BYTES).read_to_end(&mut words)?;
    Ok(Finished { succeeded, words })
}
