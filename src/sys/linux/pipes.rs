//! The descriptors that a program's standard streams are made of.

use std::fs::File;
use std::io::{self, Seek};
use std::os::fd::{BorrowedFd, OwnedFd};
use std::path::Path;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::fs::MemfdFlags;
use rustix::pipe::PipeFlags;

use crate::files::Content;

const MAX_MEMORY_BYTES: u64 = 1 << 20;

/// Returns the reading end, then the writing end.
pub fn pipe() -> io::Result<(OwnedFd, OwnedFd)> {
    Ok(rustix::pipe::pipe_with(PipeFlags::CLOEXEC)?)
}

/// A copy of `content` without a name. Even a read-only descriptor of the original would not do,
/// as `/dev/stdin` opens it again for writing. A large copy goes to disk, in `folder`, where a
/// sandbox lets the program open it again.
pub fn input_file(content: &Content, folder: &Path) -> io::Result<File> {
    let mut file = match content.size()? {
        ..=MAX_MEMORY_BYTES => File::from(rustix::fs::memfd_create("input", MemfdFlags::CLOEXEC)?),
        _ => tempfile::tempfile_in(folder)?,
    };
    content.copy_to(&mut file)?;
    file.rewind()?;
    Ok(file)
}

/// Waits for an event on any of `watched`. Returns false if a signal came first.
pub fn wait(watched: &mut [PollFd<'_>], timeout: Duration) -> io::Result<bool> {
    let timeout = Timespec::try_from(timeout).ok();
    match rustix::event::poll(watched, timeout.as_ref()) {
        Ok(_) => Ok(true),
        Err(rustix::io::Errno::INTR) => Ok(false),
        Err(errno) => Err(errno.into()),
    }
}

/// Whether a read would return at once, with data or at the end, within `timeout`.
pub fn is_readable(descriptor: BorrowedFd<'_>, timeout: Duration) -> io::Result<bool> {
    let mut watched = [PollFd::new(&descriptor, PollFlags::IN)];
    wait(&mut watched, timeout)?;
    Ok(!watched[0].revents().is_empty())
}

/// How many bytes wait in a pipe, seen from either end.
pub fn unread_bytes(pipe: BorrowedFd<'_>) -> u64 {
    rustix::io::ioctl_fionread(pipe).unwrap_or(0)
}
