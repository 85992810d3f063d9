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
use crate::model::text::{counted, quoted};
use crate::model::{Mistake, Outcome, Speaker, Transcript};
use crate::sys::supervisor::{KillReason, Output, Stream, Supervisor};

/// The interactor waits while the contestant has this much unread.
const MAX_BACKLOG_BYTES: usize = 1 << 20;
/// For each byte that the contestant prints, the interactor may print this many over its limit.
const REPLY_BYTES_PER_BYTE: u64 = 64;
/// Once the contestant has failed, how long the interactor has to find an earlier mistake.
const GRACE: Duration = Duration::from_secs(2);
const MAX_LINE_BYTES: usize = 64 << 10;
const CLOSED_STDOUT: &str =
    "The interactor closed its stdout early, so the program saw end-of-file.";

pub struct InteractiveRun {
    pub contestant: RunResult,
    pub interactor: RunResult,
    /// How many lines the contestant printed, blank ones aside.
    pub exchanges: u64,
    is_over_cap: bool,
    interactor_closed_stdout: bool,
    /// Whether the interactor ended without having seen the end of the contestant's output.
    pub interactor_ended_first: bool,
    transcript: Transcript,
    partial_line: Vec<u8>,
    /// What the interactor printed only after the contestant was killed for waiting.
    late_reply: Vec<u8>,
}

impl InteractiveRun {
    /// Whether it ended with both sides waiting to read.
    pub fn is_deadlock(&self) -> bool {
        self.contestant.kill_reason == Some(KillReason::Deadlock)
    }

    /// Whether we killed the interactor because the contestant had failed. It then has no ruling.
    pub fn interactor_was_stopped(&self) -> bool {
        self.interactor.kill_reason == Some(KillReason::Decided)
    }

    /// `ruling` is the interactor's. The caller deals with an interactor that itself failed.
    pub fn outcome(mut self, ruling: Result<(), Mistake>) -> Outcome {
        // Many interactors send a last line when they reject, which a program need not wait for.
        self.contestant.left_input_unread &= ruling.is_ok();
        let (written, missing) =
            if self.interactor_ended_first { (ruling, Ok(())) } else { (Ok(()), ruling) };
        let written = written.and(if self.is_over_cap { Err(self.cap_mistake()) } else { Ok(()) });
        let Self { contestant, transcript, partial_line, .. } = self;
        let exchange =
            Exchange { transcript: &transcript, partial_line: &partial_line, silence_hint: None };
        let mut outcome = contestant.interactive_outcome(written, missing, exchange);
        if self.interactor_closed_stdout
            && !self.interactor_ended_first
            && !outcome.verdict.is_accepted()
        {
            outcome.message += &format!("\n{CLOSED_STDOUT}");
        }
        // An interactor's buffer is written when it ends. After its own line, it owed no other.
        let owed_a_line = !matches!(transcript.last_lines(1)[..], [(Speaker::Judge, _)]);
        if owed_a_line && !self.late_reply.trim_ascii().is_empty() {
            outcome.message += &format!(
                "\nThe interactor printed {} only after that. If it was meant to come sooner, \
                 it is the interactor that must flush.",
                quoted(self.late_reply.trim_ascii())
            );
        }
        Outcome { transcript: Some(transcript), ..outcome }
    }

    fn cap_mistake(&self) -> Mistake {
        let message =
            format!("printed more than the {} of --max-steps", counted(self.exchanges, "line"));
        Mistake { kind: "steps", message }
    }
}

/// `accepts` tells from the interactor's end whether the contestant may go on to its own.
pub fn relay(
    mut supervisor: Supervisor<'_, 2>,
    buffer: &mut [u8],
    programs: [&Program; 2],
    accepts: &dyn Fn(&RunResult) -> bool,
    max_exchanges: Option<u64>,
) -> Result<InteractiveRun> {
    let mut recorder = Recorder { max_exchanges, ..Recorder::default() };
    let (mut failed_at, mut late_reply) = (None, Vec::new());
    let (mut interactor_ended_first, mut has_ruled) = (true, false);
    let mut interactor_closed_stdout = false;
    while !supervisor.is_finished() {
        if let Some(Output { child, stream: Stream::Stdout, bytes }) = supervisor.step(buffer)? {
            if child == 1 && was_waiting(supervisor.children[0].kill_reason) {
                late_reply.extend(bytes.iter().take(MAX_LINE_BYTES - late_reply.len()));
            } else {
                let bytes = recorder.record(child, bytes);
                supervisor.children[1 - child].process.stdin.send(bytes);
            }
        }
        let [contestant, interactor] = &mut supervisor.children;
        interactor.output_limit =
            programs[1].limits.output_bytes + REPLY_BYTES_PER_BYTE * contestant.printed_bytes;
        interactor.process.is_stdout_paused = contestant.process.is_alive()
            && interactor.process.is_alive()
            && contestant.process.stdin.backlog_bytes() > MAX_BACKLOG_BYTES;
        if recorder.is_over_cap {
            contestant.kill(KillReason::Decided)?;
        }
        if interactor.closed_stdout
            && contestant.process.is_alive()
            && interactor.process.is_alive()
        {
            interactor_closed_stdout = true;
            contestant.process.stdin.close();
        }

        if interactor.process.is_finished() && !std::mem::replace(&mut has_ruled, true) {
            match accepts(&RunResult::of(interactor, programs[1])?) {
                true => contestant.process.stdin.close(),
                false => contestant.kill(KillReason::Decided)?,
            }
        }
        if !contestant.process.is_finished() || !interactor.process.is_alive() {
            continue;
        }
        let now = interactor.monitor.wall();
        if failed_at.is_none() && interactor_ended_first {
            let has_failed = RunResult::of(contestant, programs[0])?.fault().is_some();
            failed_at = (has_failed || recorder.is_over_cap).then_some(now);
        }
        let wants_more = failed_at.is_none() || interactor.is_starved();
        if failed_at.is_some_and(|then| now > then + GRACE) || (wants_more && recorder.is_over_cap)
        {
            interactor.kill(KillReason::Decided)?;
        } else if wants_more {
            interactor.process.stdin.close();
            interactor_ended_first = false;
        }
    }
    let Recorder {
        mut transcript,
        partial_lines: [partial_line, partial_reply],
        exchanges,
        is_over_cap,
        ..
    } = recorder;
    transcript.record(Speaker::Judge, &partial_reply);
    transcript.record(Speaker::Program, &partial_line);
    Ok(InteractiveRun {
        contestant: RunResult::of(&supervisor.children[0], programs[0])?,
        interactor: RunResult::of(&supervisor.children[1], programs[1])?,
        exchanges,
        is_over_cap,
        interactor_closed_stdout,
        interactor_ended_first,
        transcript,
        partial_line,
        late_reply,
    })
}

fn was_waiting(reason: Option<KillReason>) -> bool {
    matches!(reason, Some(KillReason::Deadlock | KillReason::Wall { was_reading: true }))
}

#[derive(Default)]
struct Recorder {
    transcript: Transcript,
    partial_lines: [Vec<u8>; 2],
    exchanges: u64,
    max_exchanges: Option<u64>,
    is_over_cap: bool,
}

impl Recorder {
    /// Returns the part of `output` that is within the cap on exchanges.
    fn record<'a>(&mut self, child: usize, output: &'a [u8]) -> &'a [u8] {
        let speaker = [Speaker::Program, Speaker::Judge][child];
        let (line, mut length) = (&mut self.partial_lines[child], 0);
        let is_blank = |text: &[u8]| text.trim_ascii_start().is_empty();
        for piece in output.split_inclusive(|&byte| byte == b'\n') {
            if speaker == Speaker::Program && is_blank(line) && !is_blank(piece) {
                self.is_over_cap = self.max_exchanges == Some(self.exchanges);
                self.exchanges += u64::from(!self.is_over_cap);
            }
            if speaker == Speaker::Program && self.is_over_cap {
                break;
            }
            length += piece.len();
            line.extend_from_slice(&piece[..piece.len().min(MAX_LINE_BYTES - line.len())]);
            if piece.ends_with(b"\n") {
                self.transcript.record(speaker, line);
                line.clear();
            }
        }
        &output[..length]
    }
}
