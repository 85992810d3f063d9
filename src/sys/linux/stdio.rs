//! Our own stdin and stdout, unbuffered, for when another judge runs us as its interactor.

use std::collections::VecDeque;
use std::fs::File;
use std::io;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::retry_on_intr;
use rustix::pipe::PIPE_BUF;
use rustix::stdio::{dup2_stdout, stdin, stdout};

/// Blocks until there is input. Returns 0 at its end.
pub fn read(buffer: &mut [u8]) -> io::Result<usize> {
    Ok(retry_on_intr(|| rustix::io::read(stdin(), &mut *buffer))?)
}

/// Writes from `queue` while stdout has room. With `may_wait` it waits for more room, unless
/// there is input to read. The queue is dropped if nobody reads stdout any more.
pub fn write(queue: &mut VecDeque<u8>, may_wait: bool) -> io::Result<()> {
    let timeout = (!may_wait).then(Timespec::default);
    while !queue.is_empty() {
        let mut streams = [(stdout(), PollFlags::OUT), (stdin(), PollFlags::IN)]
            .map(|(stream, event)| PollFd::from_borrowed_fd(stream, event));
        retry_on_intr(|| poll(&mut streams, timeout.as_ref()))?;
        if streams[0].revents().is_empty() {
            break;
        }
        // A pipe that is ready takes this much without blocking.
        let (front, _) = queue.as_slices();
        match retry_on_intr(|| rustix::io::write(stdout(), &front[..front.len().min(PIPE_BUF)])) {
            Ok(length) => drop(queue.drain(..length)),
            Err(_) => queue.clear(),
        }
    }
    Ok(())
}

/// The reader sees end-of-file, and later writes go nowhere.
pub fn close_stdout() -> io::Result<()> {
    Ok(dup2_stdout(File::options().write(true).open("/dev/null")?)?)
}
