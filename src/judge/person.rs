//! A person as the contestant of an interactive problem.
//!
//! A small proxy process is judged in the person's place, and passes its stdin and stdout through
//! a socket to ours. So whatever works for a program works here: passes, checkers, any interactor.

use std::io::{self, BufRead, Read, Write};
use std::net::Shutdown;
use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::context::JudgeContext;
use crate::build::{Build, Options, Submission};
use crate::model::{Dialogue, JudgeFailure, Limits, MIB, Outcome, Speaker};
use crate::problem::TestCase;
use crate::problem::interaction::is_decided;
use crate::sys::signals;
use crate::sys::socket::{LocalListener, LocalStream};

/// `callbluff play` with this flag and a socket's path is the proxy.
pub const PROXY_FLAG: &str = "proxy";
const BUFFER_BYTES: usize = 64 << 10;
const MAX_LINE_BYTES: u64 = MIB;
const INTERRUPT_POLL: Duration = Duration::from_millis(100);
const NO_TIME_LIMIT: Duration = Duration::from_secs(10_000_000);
/// The proxy's first byte, which tells it from the connection that ends the listening.
const GREETING: [u8; 1] = [1];

/// Shows a piece of what the interactor printed.
pub type Show = fn(&[u8]) -> Result<()>;

/// Judges the lines of our stdin on `case`, without a time limit.
pub fn judge(context: &mut JudgeContext, case: &TestCase, show: Show) -> Result<Outcome> {
    let cannot_connect = || JudgeFailure::new("cannot connect you to the interactor");
    let folder = tempfile::tempdir().with_context(cannot_connect)?;
    let socket = std::path::absolute(folder.path().join("play"))?;
    let listener = LocalListener::bind(&socket).with_context(cannot_connect)?;
    let flag = format!("--{PROXY_FLAG}").into();
    let command = vec![std::env::current_exe()?.into(), "play".into(), flag, socket.clone().into()];
    let limits = Limits {
        wall: NO_TIME_LIMIT,
        cpu: NO_TIME_LIMIT,
        memory_mib: 1024,
        ..context.problem.limits
    };
    let Build::Ready(proxy) =
        context.builder.build(&Submission::Command(command), &Options::default(), limits)?
    else {
        bail!(cannot_connect());
    };

    let (sender, receiver) = mpsc::channel();
    // It may wait for a line that never comes, so it is not joined.
    thread::spawn(move || send_stdin(&receiver));
    let replies = thread::spawn(move || show_replies(&listener, &sender, show));
    let problem = &context.problem;
    let outcome = context.pool.run(|worker| problem.judge(worker, &proxy, case))?;
    let _ = LocalStream::connect(&socket);
    let shown_bytes = replies.join().ok().with_context(cannot_connect)??;

    // The proxy ends at a rejection and at the end of our stdin, which may be before the last reply.
    if let Some(transcript) = outcome.transcript.as_ref().filter(|transcript| !transcript.is_cut())
    {
        let replies = transcript.lines().filter(|&(speaker, _)| speaker == Speaker::Judge);
        let replies: Vec<u8> = replies.flat_map(|(_, line)| [line, b"\n"].concat()).collect();
        show(replies.get(shown_bytes..).unwrap_or_default())?;
    }
    Ok(outcome)
}

/// Needs no proxy. It ends with the answer, so a player who keeps the pipe open gets the verdict.
pub fn judge_in_process(game: &mut Dialogue, show: Show) -> Result<()> {
    show(game.replies())?;
    // A read of stdin on this thread would go on waiting after Ctrl-C.
    let (sender, lines) = mpsc::sync_channel(0);
    thread::spawn(move || while sender.send(read_line()).is_ok() {});
    while !is_decided(game) {
        signals::check_interrupt()?;
        let Ok(line) = lines.recv_timeout(INTERRUPT_POLL) else { continue };
        let Some(line) = line else { break };
        ensure!(line.len() as u64 <= MAX_LINE_BYTES, "a line is too long: the limit is 1 MiB");
        show(game.receive_line(line.strip_suffix(b"\n").unwrap_or(&line)))?;
    }
    Ok(())
}

/// The next line of stdin, or its start if it is over the limit.
fn read_line() -> Option<Vec<u8>> {
    let mut line = Vec::new();
    let length = io::stdin().lock().take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut line).ok()?;
    (length > 0).then_some(line)
}

/// Serves the proxy of each pass in turn, and tells how many bytes the last one passed on.
fn show_replies(
    listener: &LocalListener,
    passes: &Sender<LocalStream>,
    show: Show,
) -> Result<usize> {
    let (mut shown_bytes, mut buffer) = (0, vec![0; BUFFER_BYTES]);
    loop {
        let (mut stream, _) = listener.accept()?;
        if stream.read_exact(&mut [0; GREETING.len()]).is_err() {
            return Ok(shown_bytes);
        }
        let _ = passes.send(stream.try_clone()?);
        shown_bytes = 0;
        while let Ok(length @ 1..) = stream.read(&mut buffer) {
            show(&buffer[..length])?;
            shown_bytes += length;
        }
    }
}

/// A line that comes after one pass has ended goes to the next.
fn send_stdin(passes: &Receiver<LocalStream>) {
    let mut line = Vec::new();
    for mut stream in passes {
        while stream.write_all(&line).is_ok() {
            line = read_line().unwrap_or_default();
            if line.is_empty() {
                let _ = stream.shutdown(Shutdown::Write);
                break;
            }
        }
    }
}

/// The proxy. It ends when the person's input or the interactor's output does.
pub fn run_proxy(socket: &Path) -> Result<()> {
    let mut to_person = LocalStream::connect(socket)?;
    to_person.write_all(&GREETING)?;
    let mut from_person = to_person.try_clone()?;
    thread::spawn(move || {
        forward(io::stdin(), &mut to_person);
        to_person.shutdown(Shutdown::Both)
    });
    forward(&mut from_person, io::stdout());
    Ok(())
}

/// `io::copy` would hold back a line without its newline, and may lock a pipe while it waits.
fn forward(mut from: impl Read, mut to: impl Write) {
    let mut buffer = vec![0; BUFFER_BYTES];
    while let Ok(length @ 1..) = from.read(&mut buffer)
        && to.write_all(&buffer[..length]).and_then(|()| to.flush()).is_ok()
    {}
}
