//! A run against an interactor that is a program too.
//!
//! We relay between the two, so neither sees a broken pipe, and neither sees end-of-file before
//! the other has been reaped. When the contestant fails, end-of-file is held back further, until
//! the interactor has read all there is and asks for more. If it ends before that, it ruled on
//! what was written, and so "ended first" however the two were scheduled.

use std::time::Duration;

use anyhow::Result;

use super::result::RunResult;
use super::verdict::Exchange;
use crate::build::Program;
use crate::model::{Mistake, Outcome, Speaker, Transcript};
use crate::sys::supervisor::{KillReason, Output, Stream, Supervisor};

/// The interactor waits while the contestant has this much unread.
const MAX_BACKLOG_BYTES: usize = 1 << 20;
/// For each byte that the contestant prints, the interactor may print this many over its limit.
const REPLY_BYTES_PER_BYTE: u64 = 64;
/// Where `/proc` cannot show that the interactor reads, it gets end-of-file after this much time.
const GRACE: Duration = Duration::from_secs(2);
const MAX_LINE_BYTES: usize = 64 << 10;

pub struct InteractiveRun {
    pub contestant: RunResult,
    pub interactor: RunResult,
    /// Whether the interactor ended without having seen the end of the contestant's output.
    interactor_ended_first: bool,
    transcript: Transcript,
    partial_line: Vec<u8>,
}

impl InteractiveRun {
    /// Whether it ended with both sides waiting to read.
    pub fn is_deadlock(&self) -> bool {
        self.contestant.kill_reason == Some(KillReason::Deadlock)
    }

    /// `ruling` is the interactor's. The caller deals with an interactor that itself failed.
    pub fn outcome(self, ruling: Result<(), Mistake>) -> Outcome {
        let (written, missing) =
            if self.interactor_ended_first { (ruling, Ok(())) } else { (Ok(()), ruling) };
        let Self { contestant, transcript, partial_line, .. } = self;
        let exchange =
            Exchange { transcript: &transcript, partial_line: &partial_line, silence_hint: None };
        let outcome = contestant.interactive_outcome(written, missing, exchange);
        Outcome { transcript: Some(transcript), ..outcome }
    }
}

/// `accepts` tells from the interactor's end whether the contestant may go on to its own.
pub fn relay(
    mut supervisor: Supervisor<'_, 2>,
    buffer: &mut [u8],
    programs: [&Program; 2],
    accepts: &dyn Fn(&RunResult) -> bool,
) -> Result<InteractiveRun> {
    let mut recorder = Recorder::default();
    let mut failed_at = None;
    let (mut interactor_ended_first, mut has_ruled) = (true, false);
    while !supervisor.is_finished() {
        if let Some(Output { child, stream: Stream::Stdout, bytes }) = supervisor.step(buffer)? {
            recorder.record(child, bytes);
            supervisor.children[1 - child].process.stdin.send(bytes);
        }
        let [contestant, interactor] = &mut supervisor.children;
        interactor.output_limit =
            programs[1].limits.output_bytes + REPLY_BYTES_PER_BYTE * contestant.printed_bytes;
        interactor.process.is_stdout_paused = contestant.process.is_alive()
            && interactor.process.is_alive()
            && contestant.process.stdin.backlog_bytes() > MAX_BACKLOG_BYTES;

        if interactor.process.is_finished() && !std::mem::replace(&mut has_ruled, true) {
            match accepts(&RunResult::of(interactor, programs[1])?) {
                true => contestant.process.stdin.close(),
                false => contestant.kill(KillReason::Decided)?,
            }
        }
        if contestant.process.is_finished()
            && interactor.process.is_alive()
            && interactor_ended_first
        {
            let now = interactor.monitor.wall();
            if failed_at.is_none() && RunResult::of(contestant, programs[0])?.fault().is_some() {
                failed_at = Some(now);
            }
            if failed_at.is_none_or(|then| interactor.is_starved() || now > then + GRACE) {
                interactor.process.stdin.close();
                interactor_ended_first = false;
            }
        }
    }
    let Recorder { mut transcript, partial_lines: [partial_line, partial_reply] } = recorder;
    transcript.record(Speaker::Judge, &partial_reply);
    transcript.record(Speaker::Program, &partial_line);
    Ok(InteractiveRun {
        contestant: RunResult::of(&supervisor.children[0], programs[0])?,
        interactor: RunResult::of(&supervisor.children[1], programs[1])?,
        interactor_ended_first,
        transcript,
        partial_line,
    })
}

#[derive(Default)]
struct Recorder {
    transcript: Transcript,
    partial_lines: [Vec<u8>; 2],
}

impl Recorder {
    fn record(&mut self, child: usize, output: &[u8]) {
        let speaker = [Speaker::Program, Speaker::Judge][child];
        let line = &mut self.partial_lines[child];
        for piece in output.split_inclusive(|&byte| byte == b'\n') {
            line.extend_from_slice(&piece[..piece.len().min(MAX_LINE_BYTES - line.len())]);
            if piece.ends_with(b"\n") {
                self.transcript.record(speaker, line);
                line.clear();
            }
        }
    }
}
