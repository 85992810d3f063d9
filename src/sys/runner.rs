//! The harness's handle on a launcher, and on one run of its program.

use std::ffi::OsString;
use std::fs;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use super::launch_spec::LaunchSpec;
use super::process_tree::ProcessTree;
use super::protocol::{self, Exit, Reply};
use super::sample::Sample;
use super::{launcher, pipes};
use crate::files;
use crate::model::JudgeFailure;

const SERVER_START: Duration = Duration::from_secs(5);
const KILL_AGAIN: Duration = Duration::from_millis(2);

/// Runs one command, any number of times, one at a time.
pub struct Runner {
    pub(super) launcher: Child,
    pub(super) socket: OwnedFd,
    server: Option<Server>,
    process_tree: ProcessTree,
    scratch: TempDir,
    executable: OsString,
    is_broken: bool,
}

/// A warm copy of the program, which forks for each run.
struct Server {
    socket: OwnedFd,
    start_up: Exit,
}

impl Runner {
    pub fn cold(spec: &LaunchSpec) -> Result<Self> {
        let scratch = tempfile::Builder::new().prefix("callbluff-").tempdir();
        let scratch = scratch.context(JudgeFailure::new("cannot make a scratch folder"))?;
        let start = || -> io::Result<_> {
            let (socket, theirs) = protocol::socket_pair()?;
            protocol::send(socket.as_fd(), &serde_json::to_vec(spec)?)?;
            let mut command = Command::new("/proc/self/exe");
            command.arg0("callbluff").arg(launcher::ARGUMENT).arg(scratch.path());
            // In a group of its own, it survives whatever kills the harness's group.
            command.stdin(theirs).stdout(Stdio::null()).stderr(Stdio::null()).process_group(0);
            Ok((command.spawn()?, socket))
        };
        let (launcher, socket) = start().context(JudgeFailure::new("cannot start a launcher"))?;
        let process_tree = ProcessTree::below(Pid::from_child(&launcher));
        let executable = spec.command.first().cloned().unwrap_or_default();
        Ok(Self {
            launcher,
            socket,
            server: None,
            process_tree,
            scratch,
            executable,
            is_broken: false,
        })
    }

    /// Starts `spec`, which must be a fork server. Every run needs as many `arguments` as these.
    pub fn warm(spec: &LaunchSpec, arguments: &[OsString]) -> Result<Self> {
        let mut runner = Self::cold(spec)?;
        let (socket, theirs) = protocol::socket_pair()?;
        // Runtimes look at their streams once, at start-up, and must find pipes as they would cold.
        let (_, unread) = pipes::pipe()?;
        let streams = [theirs.as_fd(), unread.as_fd(), unread.as_fd()];
        protocol::send_request(runner.socket.as_fd(), arguments, streams)?;
        drop(theirs);
        ensure!(pipes::is_readable(socket.as_fd(), SERVER_START)?, "the fork server is silent");
        let greeting = Reply::receive(socket.as_fd())?;
        let pid = Pid::from_raw(greeting.value as i32).filter(|_| greeting.kind == Reply::SERVING);
        runner.process_tree = ProcessTree::below(pid.context("the fork server did not greet")?);
        runner.server = Some(Server { socket, start_up: greeting.exit() });
        Ok(runner)
    }

    /// Whether the launcher or the server has gone, so that a new runner is needed.
    pub fn is_broken(&self) -> bool {
        self.is_broken
    }

    /// The run finds copies of the files below each of `furnishings` in its scratch folder.
    pub fn start(
        &mut self,
        arguments: &[OsString],
        furnishings: &[PathBuf],
        streams: [BorrowedFd<'_>; 3],
    ) -> Result<Running<'_>> {
        let scratch = self.scratch.path();
        let furnish =
            |folder: &PathBuf| files::copy_into(folder, scratch).map_err(io::Error::other);
        let sent = empty(scratch)
            .and_then(|()| furnishings.iter().try_for_each(furnish))
            .and_then(|()| protocol::send_request(self.channel(), arguments, streams));
        self.is_broken |= sent.is_err();
        sent.context(JudgeFailure::new("cannot reach the launcher"))?;
        Ok(Running { runner: self, has_ended: false })
    }

    fn channel(&self) -> BorrowedFd<'_> {
        self.server.as_ref().map_or(&self.socket, |server| &server.socket).as_fd()
    }

    pub(super) fn receive_exit(&mut self) -> Result<Exit> {
        let reply = Reply::receive(self.channel());
        self.is_broken |= reply.is_err();
        let reply = reply.map_err(|_| JudgeFailure::new("the launcher died during a run"))?;
        if reply.kind == Reply::NOT_STARTED {
            return Err(start_error(Path::new(&self.executable), reply.value as i32));
        }
        let mut exit = reply.exit();
        // Erring high sends a run that is near a limit to be judged cold.
        if let Some(server) = &self.server {
            exit.cpu += server.start_up.cpu;
            exit.memory_kib += server.start_up.memory_kib;
        }
        Ok(exit)
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        let _ = rustix::net::shutdown(&self.socket, rustix::net::Shutdown::Both);
        // A program can have stopped it.
        if matches!(self.launcher.try_wait(), Ok(None)) {
            let _ = kill_process(Pid::from_child(&self.launcher), Signal::CONT);
        }
        let _ = self.launcher.wait();
    }
}

/// A run in progress. Dropping it ends the run.
pub struct Running<'a> {
    runner: &'a mut Runner,
    has_ended: bool,
}

impl Running<'_> {
    /// Readable once the program has ended and all its processes are gone.
    pub fn exit_signal(&self) -> BorrowedFd<'_> {
        self.runner.channel()
    }

    pub fn sample(&mut self) -> Sample {
        let sample = Sample::of(self.runner.process_tree.take());
        if sample.is_empty() {
            self.runner.process_tree.wake_root();
        }
        sample
    }

    /// Blocks unless `exit_signal` is readable.
    pub fn wait(&mut self) -> Result<Exit> {
        self.has_ended = true;
        self.runner.receive_exit()
    }

    pub fn kill(&mut self) -> Result<Exit> {
        // The first round can come before the fork.
        let mut patience = Duration::ZERO;
        while !pipes::is_readable(self.exit_signal(), patience)? {
            self.runner.process_tree.kill_all();
            self.runner.process_tree.wake_root();
            patience = KILL_AGAIN;
        }
        self.wait()
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        if !self.has_ended {
            let _ = self.kill();
        }
    }
}

/// Listing an untouched folder is much cheaper than making a new one.
fn empty(scratch: &Path) -> io::Result<()> {
    let Ok(entries) = fs::read_dir(scratch) else {
        return unlock(scratch).or_else(|_| fs::create_dir(scratch));
    };
    for entry in entries {
        let path = entry?.path();
        if fs::remove_file(&path).is_err() && fs::remove_dir_all(&path).is_err() {
            unlock(scratch)?;
            fs::remove_dir_all(&path).or_else(|_| fs::remove_file(&path))?;
        }
    }
    Ok(())
}

/// Gives back the rights that a program took from its own folders.
fn unlock(folder: &Path) -> io::Result<()> {
    fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            unlock(&entry.path())?;
        }
    }
    Ok(())
}

fn start_error(executable: &Path, errno: i32) -> anyhow::Error {
    let advice = match errno {
        libc::ENOENT if executable.exists() => "; the loader that it names is not installed",
        libc::ENOEXEC => "; it is not a program for this machine",
        _ => "",
    };
    anyhow!("cannot run {}: {}{advice}", executable.display(), io::Error::from_raw_os_error(errno))
}
