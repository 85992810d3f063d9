//! A program's stdin, which the judge can always write to without blocking.

use std::collections::VecDeque;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::io::Errno;

use super::pipes;

/// The default was never open, and is for a program that reads a file.
#[derive(Default)]
pub struct StdinWriter {
    pipe: Option<OwnedFd>,
    pub(super) inode: u64,
    backlog: VecDeque<u8>,
    /// Set by every write, for the supervisor to clear.
    pub(in crate::sys) was_written: bool,
    is_closing: bool,
    /// The program closed its end while there was something to send.
    was_refused: bool,
}

impl StdinWriter {
    /// Returns the program's end too.
    pub(super) fn open() -> io::Result<(Self, OwnedFd)> {
        let (theirs, pipe) = pipes::pipe()?;
        rustix::fs::fcntl_setfl(&pipe, rustix::fs::OFlags::NONBLOCK)?;
        let inode = rustix::fs::fstat(&pipe)?.st_ino;
        Ok((Self { pipe: Some(pipe), inode, ..Self::default() }, theirs))
    }

    pub fn send(&mut self, bytes: &[u8]) {
        if self.pipe.is_some() && !bytes.is_empty() {
            let was_waiting = !self.backlog.is_empty();
            self.backlog.extend(bytes);
            if !was_waiting {
                self.flush();
            }
        }
    }

    /// The program sees end-of-file after all that was sent.
    pub fn close(&mut self) {
        self.is_closing = true;
        if self.backlog.is_empty() {
            self.pipe = None;
        }
    }

    /// Writes what the pipe has room for.
    pub(super) fn flush(&mut self) {
        while let Some(pipe) = self.pipe.as_ref().filter(|_| !self.backlog.is_empty()) {
            match rustix::io::write(pipe, self.backlog.as_slices().0) {
                Ok(written) => {
                    self.backlog.drain(..written);
                    self.was_written = true;
                }
                Err(Errno::AGAIN | Errno::INTR) => return,
                Err(_) => *self = Self { was_refused: true, ..Self::default() },
            }
        }
        if self.is_closing {
            self.pipe = None;
        }
    }

    /// The pipe, if something waits for room in it.
    pub(super) fn congested(&self) -> Option<BorrowedFd<'_>> {
        self.pipe.as_ref().filter(|_| !self.backlog.is_empty()).map(AsFd::as_fd)
    }

    pub fn backlog_bytes(&self) -> usize {
        self.backlog.len()
    }

    pub fn was_refused(&self) -> bool {
        self.was_refused
    }

    pub fn has_unread(&self) -> bool {
        let in_pipe = |pipe: &OwnedFd| pipes::unread_bytes(pipe.as_fd()) > 0;
        !self.backlog.is_empty() || self.pipe.as_ref().is_some_and(in_pipe)
    }

    /// Whether a read would block.
    pub fn is_empty(&self) -> bool {
        self.pipe.is_some() && !self.has_unread()
    }
}
