//! The small process that forks programs, reaps them and leaves none behind.
//!
//! It is our own binary, executed again, for two reasons. A child's peak memory starts at its
//! parent's size, so the parent must be small. And as a subreaper that watches its socket, it
//! outlives a killed harness just long enough to kill whatever the program started.

mod image;

use std::io;
use std::os::fd::{AsFd, BorrowedFd, FromRawFd, OwnedFd};
use std::path::Path;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::{self, Pid, Signal};

use self::image::Image;
use super::process_tree::ProcessTree;
use super::protocol::{self, Reply};
use crate::sys::LaunchSpec;

/// The first argument that makes the binary a launcher. The second is its scratch folder.
pub const ARGUMENT: &str = "--internal-launcher";
const SPEC_BYTES: usize = 200 << 10;

/// Serves the harness on stdin until it has no more to ask.
pub fn serve(scratch: &Path) -> io::Result<()> {
    let served = answer_requests(rustix::stdio::stdin(), scratch);
    // The harness may have been killed, and then nobody else would.
    let _ = std::fs::remove_dir_all(scratch);
    served
}

fn answer_requests(socket: BorrowedFd<'_>, scratch: &Path) -> io::Result<()> {
    let child_events = set_up()?;
    let mut buffer = vec![0; SPEC_BYTES];
    let length = protocol::receive(socket, &mut buffer)?;
    let (spec, open_files): (LaunchSpec, _) = serde_json::from_slice(&buffer[..length])?;
    let image = Image::new(spec, open_files, scratch)?;
    while let Some(request) = protocol::receive_request(socket, &mut buffer)? {
        let mut reply = Reply { kind: Reply::ENDED, value: 0, cpu_us: 0, memory_kib: 0 };
        let program = match image.start(request) {
            Ok(program) => program,
            Err(error) => {
                let errno = error.raw_os_error().unwrap_or(libc::EAGAIN);
                Reply { kind: Reply::NOT_STARTED, value: errno.into(), ..reply }.send(socket)?;
                continue;
            }
        };
        let ended = wait_for(program, socket, child_events.as_fd(), &mut reply);
        kill_leftovers(program, &mut reply);
        if !ended? {
            break;
        }
        if let Some(errno) = image.start_failure(&reply.exit().ending) {
            (reply.kind, reply.value) = (Reply::NOT_STARTED, errno.into());
        }
        reply.send(socket)?;
    }
    Ok(())
}

/// Drops what was inherited, adopts orphans, and returns a descriptor that reports ended children.
fn set_up() -> io::Result<OwnedFd> {
    process::set_child_subreaper(Some(process::getpid()))?;
    let _ = rustix::thread::set_name(c"callbluff");
    // SAFETY: this process has one thread and owns no descriptor above 2 yet. The signal sets
    // are plain data, and `signalfd` returns a new descriptor or -1.
    unsafe {
        libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0);
        let mut signals = std::mem::zeroed();
        libc::sigfillset(&mut signals);
        libc::sigprocmask(libc::SIG_SETMASK, &signals, std::ptr::null_mut());
        // An ignored signal would stay ignored in the program.
        for signal in 1..=libc::SIGRTMAX() {
            libc::signal(signal, libc::SIG_DFL);
        }
        libc::sigemptyset(&mut signals);
        libc::sigaddset(&mut signals, libc::SIGCHLD);
        match libc::signalfd(-1, &signals, libc::SFD_CLOEXEC) {
            -1 => Err(io::Error::last_os_error()),
            descriptor => Ok(OwnedFd::from_raw_fd(descriptor)),
        }
    }
}

/// Returns whether the program ended before the harness went away.
///
/// Ended orphans stay unreaped until then, so that the harness still sees their CPU time.
fn wait_for(
    program: Pid,
    socket: BorrowedFd<'_>,
    child_events: BorrowedFd<'_>,
    reply: &mut Reply,
) -> io::Result<bool> {
    loop {
        // With no event asked for, only a hang-up is reported.
        let lifeline = PollFd::new(&socket, PollFlags::empty());
        let mut watched = [PollFd::new(&child_events, PollFlags::IN), lifeline];
        rustix::io::retry_on_intr(|| poll(&mut watched, None))?;
        if !watched[1].revents().is_empty() {
            return Ok(false);
        }
        rustix::io::read(child_events, &mut [0; size_of::<libc::signalfd_siginfo>()])?;
        if let Reaped::Child(status) = reap(program.as_raw_pid(), reply) {
            reply.value = status.into();
            return Ok(true);
        }
    }
}

fn kill_leftovers(program: Pid, reply: &mut Reply) {
    let mut group = Some(program);
    loop {
        match reap(-1, reply) {
            Reaped::NoneLeft => return,
            Reaped::Child(_) => {}
            Reaped::NoneEnded => {
                // A group is killed in one step, however fast its members fork.
                if let Some(group) = group.take() {
                    let _ = process::kill_process_group(group, Signal::KILL);
                }
                ProcessTree::below(process::getpid()).kill_all();
                std::thread::yield_now();
            }
        }
    }
}

enum Reaped {
    Child(i32),
    NoneEnded,
    NoneLeft,
}

/// Reaps a child that has ended, and adds what it used to `reply`.
fn reap(pid: libc::pid_t, reply: &mut Reply) -> Reaped {
    let mut status = 0;
    // SAFETY: `rusage` is plain data, and both pointers are valid for the call.
    let (reaped, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(pid, &mut status, libc::WNOHANG | libc::__WALL, &mut usage), usage)
    };
    match reaped {
        -1 => Reaped::NoneLeft,
        0 => Reaped::NoneEnded,
        _ => {
            for time in [usage.ru_utime, usage.ru_stime] {
                reply.cpu_us += time.tv_sec * 1_000_000 + time.tv_usec;
            }
            reply.memory_kib = reply.memory_kib.max(usage.ru_maxrss);
            Reaped::Child(status)
        }
    }
}
