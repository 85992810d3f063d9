//! Passing our own stdin on to a program. It cannot be given the terminal itself, as it is not in
//! the foreground process group.

use std::io::{self, Read, Write};
use std::sync::mpsc::{self, Receiver, TryRecvError};

use crate::files::{Content, Spool};
use crate::sys::Process;
use crate::sys::supervisor::READ_BYTES;

/// How many reads of our stdin may wait for the program.
const QUEUED_READS: usize = 16;
const MAX_KEPT_BYTES: usize = 64 << 20;

pub struct StdinRelay {
    reads: Receiver<Vec<u8>>,
    /// A copy of what was passed on, until that grows too large or cannot be written.
    kept: Option<Spool>,
    relayed_bytes: usize,
}

impl StdinRelay {
    pub fn start() -> io::Result<Self> {
        let (sender, reads) = mpsc::sync_channel(QUEUED_READS);
        std::thread::Builder::new().spawn(move || {
            let mut buffer = vec![0; READ_BYTES];
            loop {
                match io::stdin().read(&mut buffer) {
                    Ok(length @ 1..) if sender.send(buffer[..length].to_vec()).is_ok() => {}
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                    _ => return,
                }
            }
        })?;
        Ok(Self { reads, kept: Some(Spool::default()), relayed_bytes: 0 })
    }

    /// Sends what has been read, as far as the program has room for it.
    pub fn forward(&mut self, process: &mut Process<'_>) {
        while process.stdin.backlog_bytes() == 0 && !process.stdin.was_refused() {
            let bytes = match self.reads.try_recv() {
                Ok(bytes) => bytes,
                Err(TryRecvError::Disconnected) => return process.stdin.close(),
                Err(TryRecvError::Empty) => return,
            };
            process.stdin.send(&bytes);
            self.relayed_bytes += bytes.len();
            self.kept.take_if(|kept| {
                self.relayed_bytes > MAX_KEPT_BYTES || kept.write_all(&bytes).is_err()
            });
        }
    }

    pub fn into_relayed(self) -> Option<Content> {
        self.kept?.finish().ok()
    }
}
