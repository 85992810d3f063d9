//! Our handle on a launcher, and on the warm server that it may have started.

use std::ffi::OsString;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;
use wait_timeout::ChildExt;

use super::process_tree::ProcessTree;
use super::protocol::{self, Reply};
use super::rlimits::{INHERITED_OPEN_FILES, name_resource_limit};
use super::sample::Sample;
use super::{launcher, pipes, scratch};
use crate::files;
use crate::model::JudgeFailure;
use crate::sys::{Exit, LaunchSpec};

const SERVER_START: Duration = Duration::from_secs(10);
/// A resident server is replaced after a run this long, or this much growth since its first.
const LONG_RUN: Duration = Duration::from_millis(500);
const MAX_GROWTH_KIB: u64 = 96 << 10;
const KILL_AGAIN: Duration = Duration::from_millis(2);
const CONTINUE_AGAIN: Duration = Duration::from_millis(100);

/// Runs one command, any number of times, one at a time.
pub struct Runner {
    launcher: Child,
    socket: OwnedFd,
    server: Option<Server>,
    process_tree: ProcessTree,
    scratch: TempDir,
    executable: PathBuf,
    is_spent: bool,
}

/// A copy of the program that has already started.
struct Server {
    socket: OwnedFd,
    start_up: Exit,
    /// For a server that does not fork, all the CPU time that it has used up to this run.
    resident_cpu: Option<Duration>,
    first_run_kib: Option<u64>,
}

impl Runner {
    pub fn cold(spec: &LaunchSpec) -> Result<Self> {
        let scratch = TempDir::with_prefix("callbluff-");
        let scratch = scratch.context(JudgeFailure::new("cannot make a scratch folder"))?;
        let start = || -> io::Result<_> {
            let (socket, theirs) = protocol::socket_pair()?;
            protocol::send(socket.as_fd(), &serde_json::to_vec(&(spec, *INHERITED_OPEN_FILES))?)?;
            let mut command = Command::new("/proc/self/exe");
            command.arg0("callbluff").arg(launcher::ARGUMENT).arg(scratch.path());
            // In a group of its own, it survives whatever kills the harness's group.
            command.stdin(theirs).stdout(Stdio::null()).stderr(Stdio::null()).process_group(0);
            Ok((command.spawn()?, socket))
        };
        let (launcher, socket) = start()
            .map_err(name_resource_limit)
            .context(JudgeFailure::new("cannot start a launcher"))?;
        Ok(Self {
            process_tree: ProcessTree::below(Pid::from_child(&launcher)),
            launcher,
            socket,
            server: None,
            scratch,
            executable: spec.command.first().map(PathBuf::from).unwrap_or_default(),
            is_spent: false,
        })
    }

    /// Starts `spec`, which must be a warm server. Every run needs as many `arguments` as these.
    pub fn warm(spec: &LaunchSpec, arguments: &[OsString]) -> Result<Self> {
        let mut runner = Self::cold(spec)?;
        let (socket, theirs) = protocol::socket_pair()?;
        // Runtimes look at their streams once, at start-up, and must find pipes as they would cold.
        let (_reader, output) = pipes::pipe()?;
        runner.request(arguments, [theirs.as_fd(), output.as_fd(), output.as_fd()])?;
        drop(theirs);
        ensure!(pipes::is_readable(socket.as_fd(), SERVER_START)?, "the warm server is silent");
        let greeting = Reply::receive(socket.as_fd())?;
        let is_resident = greeting.kind == Reply::RESIDENT;
        if !is_resident {
            let pid =
                Pid::from_raw(greeting.value as i32).filter(|_| greeting.kind == Reply::SERVING);
            runner.process_tree = ProcessTree::below(pid.context("the warm server did not greet")?);
        }
        let start_up = greeting.exit();
        let resident_cpu = is_resident.then_some(start_up.cpu);
        runner.server = Some(Server { socket, start_up, resident_cpu, first_run_kib: None });
        Ok(runner)
    }

    /// Whether the launcher or the server has gone, so that a new runner is needed.
    pub fn is_spent(&self) -> bool {
        self.is_spent
    }

    /// Where programs run, unless their `LaunchSpec` names a folder.
    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// Leaves in the scratch folder only copies of the files below each of `folders`.
    pub fn reset_scratch(&mut self, folders: &[PathBuf]) -> Result<()> {
        let copy = |folder: &PathBuf| files::copy_into(folder, self.scratch());
        let cleared =
            scratch::clear(self.scratch()).map_err(|error| name_resource_limit(error).into());
        let reset = cleared.and_then(|()| folders.iter().try_for_each(copy));
        self.is_spent |= reset.is_err();
        reset.with_context(|| JudgeFailure::new("cannot prepare a program's working folder"))
    }

    pub(super) fn request(
        &mut self,
        arguments: &[OsString],
        streams: [BorrowedFd<'_>; 3],
    ) -> Result<()> {
        let sent = protocol::send_request(self.channel(), arguments, streams);
        self.is_spent |= sent.is_err();
        sent.with_context(|| JudgeFailure::new("cannot reach the launcher"))
    }

    /// Readable once the program has ended and all its processes are gone.
    pub(super) fn channel(&self) -> BorrowedFd<'_> {
        self.server.as_ref().map_or(&self.socket, |server| &server.socket).as_fd()
    }

    pub(super) fn sample(&mut self) -> Sample {
        let mut sample = Sample::of(self.process_tree.descendants());
        sample.earlier_cpu = self.resident_cpu().unwrap_or_default();
        if sample.is_empty() {
            self.process_tree.continue_root();
        }
        sample
    }

    /// Returns once `channel` is readable.
    pub(super) fn kill(&mut self) -> io::Result<()> {
        // The first round can come before the fork.
        let mut timeout = Duration::ZERO;
        while !pipes::is_readable(self.channel(), timeout)? {
            self.process_tree.kill_all();
            self.process_tree.continue_root();
            timeout = KILL_AGAIN;
        }
        Ok(())
    }

    /// Blocks unless `channel` is readable.
    pub(super) fn receive_exit(&mut self) -> Result<Exit> {
        let mut reply = Reply::receive(self.channel());
        self.is_spent |= reply.is_err();
        if reply.is_err() && self.resident_cpu().is_some() {
            // The run ended the server, so the launcher knows how.
            reply = Reply::receive(self.socket.as_fd());
        }
        let reply = reply.map_err(|_| JudgeFailure::new("the launcher died during a run"))?;
        if reply.kind == Reply::NOT_STARTED {
            return Err(start_error(&self.executable, reply.value as i32));
        }
        let mut exit = reply.exit();
        let Some(Server { start_up, resident_cpu, first_run_kib, .. }) = &mut self.server else {
            return Ok(exit);
        };
        // Erring high sends a run that is near a limit to be judged cold.
        if let Some(earlier) = resident_cpu {
            let cpu = exit.cpu.saturating_sub(std::mem::replace(earlier, exit.cpu));
            let max_kib = *first_run_kib.get_or_insert(exit.memory_kib) + MAX_GROWTH_KIB;
            self.is_spent |= cpu > LONG_RUN || exit.memory_kib > max_kib;
            // Started cold, it would also have had to compile the library code that it uses.
            exit.cpu = cpu + cpu.min(LONG_RUN);
        } else {
            exit.memory_kib += start_up.memory_kib;
        }
        exit.cpu += start_up.cpu;
        Ok(exit)
    }

    fn resident_cpu(&self) -> Option<Duration> {
        self.server.as_ref()?.resident_cpu
    }
}

impl Drop for Runner {
    /// The launcher ends once it has cleaned up, unless a program stops it, which can happen
    /// until the last one is killed.
    fn drop(&mut self) {
        let _ = rustix::net::shutdown(&self.socket, rustix::net::Shutdown::Both);
        while matches!(self.launcher.wait_timeout(CONTINUE_AGAIN), Ok(None)) {
            let _ = kill_process(Pid::from_child(&self.launcher), Signal::CONT);
        }
    }
}

fn start_error(executable: &Path, errno: i32) -> anyhow::Error {
    let error = io::Error::from_raw_os_error(errno);
    let advice = match errno {
        libc::EAGAIN | libc::EMFILE | libc::ENOMEM => {
            let failure = JudgeFailure(format!("cannot start {}", executable.display()));
            return anyhow::Error::new(name_resource_limit(error)).context(failure);
        }
        libc::ENOENT if executable.exists() => "; the loader that it names is not installed",
        libc::ENOEXEC => "; it is not a program for this machine",
        _ => "",
    };
    anyhow!("cannot run {}: {error}{advice}", executable.display())
}
