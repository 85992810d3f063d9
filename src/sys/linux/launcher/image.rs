//! A command made ready once, so that little is left to do between `fork` and `execve`.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::ffi::{CString, OsString, c_char};
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStringExt;
use std::path::Path;

use rustix::pipe::{PipeFlags, pipe_with};
use rustix::process::{self, Pid, Resource, Rlimit, Signal};
use rustix::stdio::{dup2_stderr, dup2_stdin, dup2_stdout};

use crate::sys::linux::protocol::Request;
use crate::sys::linux::rlimits::{lower_limit, mappable_stack_bytes, soft_limit};
use crate::sys::sandbox::Confinement;
use crate::sys::{Ending, LaunchSpec};

const NOT_STARTED_STATUS: i32 = 127;
/// Keeps a program that writes a file without end from filling the disk.
const FILE_BYTES: u64 = 1 << 30;

pub struct Image {
    command: Vec<CString>,
    environment: Vec<CString>,
    folder: CString,
    limits: Vec<(Resource, Rlimit)>,
    adopts_orphans: bool,
    confinement: Option<Confinement>,
    /// A child that cannot execute writes its `errno` here.
    failures: (OwnedFd, OwnedFd),
}

impl Image {
    pub fn new(spec: LaunchSpec, open_files: Option<u64>, scratch: &Path) -> io::Result<Self> {
        let mut environment: BTreeMap<OsString, OsString> = match &spec.sandbox {
            Some(sandbox) => sandbox.environment(scratch).into_iter().collect(),
            None => std::env::vars_os().collect(),
        };
        for (name, value) in spec.environment {
            match value {
                Some(value) => environment.insert(name, value),
                None => environment.remove(&name),
            };
        }
        let assignments =
            environment.into_iter().map(|(name, value)| [name, value].join("=".as_ref()));

        // A core size of 1 also stops a crash from being piped to a slow reporter.
        lower_limit(Resource::Core, 1);
        lower_limit(Resource::Fsize, FILE_BYTES);
        // If the machine runs out of memory all the same, our programs go first.
        let _ = std::fs::write("/proc/self/oom_score_adj", "1000");
        let limits = [
            (Resource::Stack, spec.stack_bytes.map(mappable_stack_bytes)),
            (Resource::Cpu, spec.cpu_seconds),
            (Resource::Nofile, open_files),
        ];

        Ok(Self {
            command: c_strings(spec.command)?,
            environment: c_strings(assignments)?,
            folder: CString::new(spec.folder.unwrap_or_else(|| scratch.into()).into_vec())?,
            limits: (limits.into_iter())
                .filter_map(|(resource, max)| Some((resource, soft_limit(resource, max?))))
                .collect(),
            adopts_orphans: spec.adopts_orphans,
            confinement: spec.sandbox.map(|sandbox| sandbox.prepare(scratch)).transpose()?,
            failures: pipe_with(PipeFlags::CLOEXEC | PipeFlags::NONBLOCK)?,
        })
    }

    /// Forks rather than vforks: a child that shared our memory would report it as its own peak.
    pub fn start(&self, request: Request) -> io::Result<Pid> {
        let arguments = pointers(self.command.iter().chain(&request.arguments));
        let environment = pointers(&self.environment);
        // SAFETY: the launcher has one thread, so the child may run any code.
        let child = unsafe { libc::fork() };
        if child == 0 {
            let Err(error) = self.execute(&request.streams, &arguments, &environment);
            let errno = error.raw_os_error().unwrap_or(libc::EPERM);
            let _ = rustix::io::write(&self.failures.1, &errno.to_ne_bytes());
            // SAFETY: ends the child without running the launcher's destructors.
            unsafe { libc::_exit(NOT_STARTED_STATUS) }
        }
        Pid::from_raw(child.max(0)).ok_or_else(io::Error::last_os_error)
    }

    /// The `errno` that kept the last child from executing, if any did.
    pub fn start_failure(&self, ending: &Ending) -> Option<i32> {
        let mut errno = [0; 4];
        (*ending == Ending::Exited(NOT_STARTED_STATUS)
            && rustix::io::read(&self.failures.0, &mut errno).is_ok())
        .then(|| i32::from_ne_bytes(errno))
    }

    fn execute(
        &self,
        streams: &[OwnedFd],
        arguments: &[*const c_char],
        environment: &[*const c_char],
    ) -> io::Result<Infallible> {
        let [stdin, stdout, stderr] = streams else {
            return Err(rustix::io::Errno::MFILE.into());
        };
        dup2_stdin(stdin)?;
        dup2_stdout(stdout)?;
        dup2_stderr(stderr)?;
        process::setpgid(None, None)?;
        process::set_parent_process_death_signal(Some(Signal::KILL))?;
        process::chdir(&self.folder)?;
        for &(resource, limit) in &self.limits {
            process::setrlimit(resource, limit)?;
        }
        if self.adopts_orphans {
            process::set_child_subreaper(Some(process::getpid()))?;
        }
        if let Some(confinement) = &self.confinement {
            confinement.enter()?;
        }
        // SAFETY: both lists end in a null pointer, and their strings outlive the call.
        unsafe {
            let mut none = std::mem::zeroed();
            libc::sigemptyset(&mut none);
            libc::sigprocmask(libc::SIG_SETMASK, &none, std::ptr::null_mut());
            libc::execve(arguments[0], arguments.as_ptr(), environment.as_ptr());
        }
        Err(io::Error::last_os_error())
    }
}

fn c_strings(strings: impl IntoIterator<Item = OsString>) -> io::Result<Vec<CString>> {
    strings.into_iter().map(|string| Ok(CString::new(string.into_vec())?)).collect()
}

fn pointers<'a>(strings: impl IntoIterator<Item = &'a CString>) -> Vec<*const c_char> {
    strings.into_iter().map(|string| string.as_ptr()).chain([std::ptr::null()]).collect()
}
