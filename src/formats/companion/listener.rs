//! The HTTP server that the extension posts problems to.

use std::io::{ErrorKind, Read};
use std::net::{Ipv4Addr, Ipv6Addr, TcpListener};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use anyhow::{Context, Result, anyhow, ensure};
use tiny_http::{Method, Request, Response, Server};

use super::{MAX_BYTES, Task};
use crate::files;
use crate::model::MIB;
use crate::model::text::quoted;

const EXTENSION_SCHEMES: [&str; 3] =
    ["chrome-extension://", "moz-extension://", "safari-web-extension://"];
const LOOPBACK_HOSTS: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];
const MAX_SAMPLES: usize = 1000;
/// To drop a request, tiny_http allocates the whole length that it declared.
const MAX_DRAINED_BYTES: usize = 256 << 20;

pub struct Listener {
    pub port: u16,
    pub posts: Receiver<Post>,
}

/// A request that has been read, and awaits its reply.
pub struct Post {
    pub task: Result<Task, Refusal>,
    request: Request,
}

pub struct Refusal {
    pub status: u16,
    pub reason: String,
}

impl Listener {
    /// Binds both loopback addresses, as a browser may try either for `localhost`. Port 0 is any.
    pub fn bind(port: u16) -> Result<Self> {
        let cannot_bind =
            |port| format!("cannot listen on port {port}; choose another with --port");
        let first =
            TcpListener::bind((Ipv4Addr::LOCALHOST, port)).with_context(|| cannot_bind(port))?;
        let port = first.local_addr()?.port();
        let second = match TcpListener::bind((Ipv6Addr::LOCALHOST, port)) {
            Err(error) if error.kind() == ErrorKind::AddrInUse => {
                return Err(error).with_context(|| cannot_bind(port));
            }
            // Any other error means that this machine has no IPv6.
            bound => bound.ok(),
        };
        let (sender, posts) = mpsc::channel();
        for socket in [first].into_iter().chain(second) {
            let server = Server::from_listener(socket, None).map_err(|error| anyhow!(error))?;
            let sender = sender.clone();
            thread::Builder::new().spawn(move || serve(&server, &sender))?;
        }
        Ok(Self { port, posts })
    }
}

impl Post {
    /// The extension ignores the reply, so a failure to send it is no error.
    pub fn reply(self, status: u16, text: &str) {
        let response = Response::from_string(format!("{text}\n")).with_status_code(status);
        let length = self.request.body_length().unwrap_or_default();
        if length > MAX_DRAINED_BYTES {
            std::mem::forget(self.request.upgrade("none", response));
        } else if self.task.is_ok() {
            drop(self.request.respond(response));
        } else {
            // The rest of a refused body is read and dropped, which lasts as long as the sender likes.
            drop(thread::Builder::new().spawn(move || self.request.respond(response)));
        }
    }
}

/// Each request is read in a thread of its own, so that one that stalls holds up no other.
fn serve(server: &Server, sender: &Sender<Post>) {
    for mut request in server.incoming_requests() {
        let sender = sender.clone();
        let read = move || drop(sender.send(Post { task: read_task(&mut request), request }));
        drop(thread::Builder::new().spawn(read));
    }
}

fn read_task(request: &mut Request) -> Result<Task, Refusal> {
    let refuse = |status, reason: String| Refusal { status, reason };
    let header = |name| {
        let found = request.headers().iter().find(|header| header.field.equiv(name));
        found.map(|header| header.value.as_str().to_ascii_lowercase())
    };
    // Browsers send an origin with every post, and a page cannot choose it.
    let is_page =
        |origin: &String| !EXTENSION_SCHEMES.iter().any(|scheme| origin.starts_with(scheme));
    if let Some(origin) = header("Origin").filter(is_page) {
        return Err(refuse(
            403,
            format!("it came from the web page {}", quoted(origin.as_bytes())),
        ));
    }
    if let Some(host) = header("Host").filter(|host| !is_loopback(host)) {
        return Err(refuse(403, format!("it is addressed to {}", quoted(host.as_bytes()))));
    }
    if *request.method() != Method::Post {
        return Err(refuse(405, "it is not a POST".into()));
    }
    if !header("Content-Type").is_some_and(|kind| kind.starts_with("application/json")) {
        return Err(refuse(415, "its Content-Type is not application/json".into()));
    }
    let too_large =
        || refuse(413, format!("it is too large: the limit is {} MiB", MAX_BYTES / MIB));
    if request.body_length().is_some_and(|length| length as u64 > MAX_BYTES) {
        return Err(too_large());
    }
    let mut body = Vec::new();
    let read = request.as_reader().take(MAX_BYTES + 1).read_to_end(&mut body);
    if body.len() as u64 > MAX_BYTES {
        return Err(too_large());
    }
    let parse = || {
        let task: Task = serde_json::from_str(&files::decode(&body)?)?;
        ensure!(task.tests.len() <= MAX_SAMPLES, "it has more than {MAX_SAMPLES} samples");
        Ok(task)
    };
    let task = read.map_err(Into::into).and_then(|_| parse());
    task.map_err(|error| {
        refuse(400, format!("it is not a problem from Competitive Companion: {error}"))
    })
}

fn is_loopback(host: &str) -> bool {
    let mut rests = LOOPBACK_HOSTS.iter().filter_map(|name| host.strip_prefix(name));
    rests.any(|rest| rest.is_empty() || rest.starts_with(':'))
}
