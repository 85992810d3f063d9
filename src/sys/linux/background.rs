//! Work that goes on after the command has ended.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

const LOWEST_PRIORITY: i32 = 19;

/// Starts callbluff again with these arguments, at the lowest priority, and does not wait for it.
pub fn start(arguments: &[&str]) -> io::Result<()> {
    let mut command = Command::new("/proc/self/exe");
    command.arg0("callbluff").args(arguments).process_group(0);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    // SAFETY: both are plain system calls, which are safe after a fork.
    unsafe {
        command.pre_exec(|| {
            // An inherited pipe would keep whoever reads our output waiting.
            libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC);
            libc::nice(LOWEST_PRIORITY);
            Ok(())
        });
    }
    let mut child = command.spawn()?;
    // Under `--watch` we outlive it, and it must not stay a zombie.
    std::thread::Builder::new().spawn(move || child.wait()).map(drop)
}
