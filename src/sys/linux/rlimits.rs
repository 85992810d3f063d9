//! The resource limits that we inherit from the user's shell.

use std::io;
use std::sync::LazyLock;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// The soft limit on open files that we started with. Reading it raises our limits.
pub(super) static INHERITED_OPEN_FILES: LazyLock<Option<u64>> = LazyLock::new(|| {
    let inherited = getrlimit(Resource::Nofile).current;
    for resource in [Resource::Nofile, Resource::Nproc] {
        let maximum = getrlimit(resource).maximum;
        let _ = setrlimit(resource, Rlimit { current: maximum, maximum });
    }
    // Only root may do this.
    let _ = setrlimit(Resource::Stack, Rlimit { maximum: None, ..getrlimit(Resource::Stack) });
    inherited
});

/// Raises our soft limits on open files and processes, since each worker needs several of both.
pub fn raise_resource_limits() {
    LazyLock::force(&INHERITED_OPEN_FILES);
}

/// The largest stack that a program can be given, if there is such a limit.
pub fn max_stack_bytes() -> Option<u64> {
    raise_resource_limits();
    getrlimit(Resource::Stack).maximum
}

/// Adds the limit that is the likely cause of a failure to start or to open something.
pub fn name_resource_limit(error: io::Error) -> io::Error {
    let (noun, flag) = match error.raw_os_error() {
        Some(libc::EMFILE) => ("open files", 'n'),
        Some(libc::EAGAIN) => ("processes", 'u'),
        _ => return error,
    };
    let advice = format!("raise it with `ulimit -{flag}`, or lower --jobs");
    io::Error::new(error.kind(), format!("the limit on {noun} was reached: {advice}"))
}

/// The hard limit stays, because contest programs often raise their own stack limit.
pub(super) fn soft_limit(resource: Resource, max: u64) -> Rlimit {
    let maximum = getrlimit(resource).maximum;
    Rlimit { current: Some(max.min(maximum.unwrap_or(u64::MAX))), maximum }
}

/// Lowers both limits, for this process and all that it starts.
pub(super) fn lower_limit(resource: Resource, max: u64) {
    let current = soft_limit(resource, max).current;
    let _ = setrlimit(resource, Rlimit { current, maximum: current });
}

/// glibc maps as much as the stack limit for each new thread, and the kernel refuses a mapping
/// that is larger than the machine's memory.
pub(super) fn mappable_stack_bytes(wanted: u64) -> u64 {
    // SAFETY: this only reads a setting.
    let pages = unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) };
    wanted.min((pages as u64).saturating_mul(rustix::param::page_size() as u64) / 2)
}
