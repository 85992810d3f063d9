//! The messages between the harness and whatever starts programs for it.
//!
//! The launcher and the servers in `warm/` all speak this over a `SOCK_SEQPACKET` socket.
//! A request is one byte, then extra arguments that each end in NUL, with stdin, stdout and
//! stderr attached. A reply is four native 64-bit integers: kind, value, CPU µs and peak KiB.

use std::ffi::{CStr, CString, OsString};
use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::time::Duration;

use rustix::io::retry_on_intr;
use rustix::net::{
    self, AddressFamily, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, SocketFlags, SocketType,
};

use super::signals;
use crate::sys::{Ending, Exit};

/// The longest request. The warm servers hold the same figure.
pub const REQUEST_BYTES: usize = 16 << 10;

#[derive(Clone, Copy, Debug)]
pub struct Reply {
    pub kind: i64,
    pub value: i64,
    pub cpu_us: i64,
    pub memory_kib: i64,
}

impl Reply {
    /// The program ended; the value is its wait status.
    pub const ENDED: i64 = 0;
    /// It could not be executed; the value is `errno`.
    pub const NOT_STARTED: i64 = 1;
    /// A fork server is ready; the value is its process id, and the usage is its start-up's.
    pub const SERVING: i64 = 2;
    /// A server that runs the program in its own process is ready. The usage in this and in all
    /// its later replies is the total since it started.
    pub const RESIDENT: i64 = 3;

    pub fn send(self, socket: BorrowedFd<'_>) -> io::Result<()> {
        let fields = [self.kind, self.value, self.cpu_us, self.memory_kib].map(i64::to_ne_bytes);
        send(socket, fields.as_flattened())
    }

    pub fn receive(socket: BorrowedFd<'_>) -> io::Result<Self> {
        let mut fields = [[0; 8]; 4];
        if receive(socket, fields.as_flattened_mut())? != size_of_val(&fields) {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let [kind, value, cpu_us, memory_kib] = fields.map(i64::from_ne_bytes);
        Ok(Self { kind, value, cpu_us, memory_kib })
    }

    pub fn exit(self) -> Exit {
        let status = self.value as i32;
        let ending = match libc::WIFSIGNALED(status) {
            true => signals::ending(libc::WTERMSIG(status)),
            false => Ending::Exited(libc::WEXITSTATUS(status)),
        };
        let cpu = Duration::from_micros(self.cpu_us as u64);
        Exit { ending, cpu, memory_kib: self.memory_kib as u64 }
    }
}

pub struct Request {
    pub arguments: Vec<CString>,
    pub streams: Vec<OwnedFd>,
}

pub fn socket_pair() -> io::Result<(OwnedFd, OwnedFd)> {
    Ok(net::socketpair(AddressFamily::UNIX, SocketType::SEQPACKET, SocketFlags::CLOEXEC, None)?)
}

pub fn send(socket: BorrowedFd<'_>, message: &[u8]) -> io::Result<()> {
    retry_on_intr(|| net::send(socket, message, SendFlags::NOSIGNAL))?;
    Ok(())
}

pub fn receive(socket: BorrowedFd<'_>, message: &mut [u8]) -> io::Result<usize> {
    Ok(retry_on_intr(|| net::recv(socket, &mut *message, RecvFlags::empty()))?.0)
}

pub fn send_request(
    socket: BorrowedFd<'_>,
    arguments: &[OsString],
    streams: [BorrowedFd<'_>; 3],
) -> io::Result<()> {
    let mut message = vec![0];
    for argument in arguments {
        message.extend_from_slice(argument.as_bytes());
        message.push(0);
    }
    if message.len() > REQUEST_BYTES {
        return Err(io::ErrorKind::ArgumentListTooLong.into());
    }
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
    let mut attached = SendAncillaryBuffer::new(&mut space);
    attached.push(SendAncillaryMessage::ScmRights(&streams));
    let message = [IoSlice::new(&message)];
    retry_on_intr(|| net::sendmsg(socket, &message, &mut attached, SendFlags::NOSIGNAL))?;
    Ok(())
}

/// `None` once the harness has gone.
pub fn receive_request(socket: BorrowedFd<'_>, buffer: &mut [u8]) -> io::Result<Option<Request>> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
    let mut attached = RecvAncillaryBuffer::new(&mut space);
    let flags = RecvFlags::CMSG_CLOEXEC;
    let length = net::recvmsg(socket, &mut [IoSliceMut::new(buffer)], &mut attached, flags)?.bytes;
    let Some(RecvAncillaryMessage::ScmRights(streams)) = attached.drain().next() else {
        return Ok(None);
    };
    let arguments = buffer[1..length]
        .split_inclusive(|&byte| byte == 0)
        .filter_map(|argument| CStr::from_bytes_with_nul(argument).ok().map(CStr::to_owned));
    Ok(Some(Request { arguments: arguments.collect(), streams: streams.collect() }))
}
