//! A run against an interactor that is a program too.
//!
//! We relay between the two, so neither sees a broken pipe, and neither sees end-of-file before
//! the other has been reaped. When the contestant fails, end-of-file is held back further, until
//! the interactor has read all there is and asks for more. If it ends before that, it ruled on
//! what was written, and so "ended first" however the two were scheduled.

use std::time::Duration;

use anyhow::Result;

use super::child::Child;
use super::result::{KillReason, RunResult};
use super::session::Session;
use super::verdict::Exchange;
use crate::model::{Mistake, Outcome, Speaker, Transcript};

/// The interactor waits while the contestant has this much unread.
const BACKLOG_BYTES: usize = 1 << 20;
/// Answers may outweigh their questions this many times without counting as a flood.
const ANSWER_WEIGHT: u64 = 64;
/// Where `/proc` cannot show that the interactor reads, it gets end-of-file after this much sleep.
const HOLD_BACK: Duration = Duration::from_secs(2);
const LINE_BYTES: usize = 64 << 10;

pub struct InteractiveRun {
    pub contestant: RunResult,
    pub interactor: RunResult,
    /// Whether the interactor ended without having seen the end of the contestant's output.
    interactor_ended_first: bool,
    transcript: Transcript,
    half_line: Vec<u8>,
}

impl InteractiveRun {
    /// Whether it ended with both sides waiting to read.
    pub fn is_deadlock(&self) -> bool {
        self.contestant.cut == Some(KillReason::Deadlock)
    }

    /// `ruling` is the interactor's. The caller deals with an interactor that itself failed.
    pub fn outcome(self, ruling: Result<(), Mistake>) -> Outcome {
        let (written, missing) =
            if self.interactor_ended_first { (ruling, Ok(())) } else { (Ok(()), ruling) };
        let Self { contestant, transcript, half_line, .. } = self;
        let exchange =
            Exchange { transcript: &transcript, half_line: &half_line, silence_hint: None };
        let outcome = contestant.interactive_outcome(written, missing, exchange);
        Outcome { transcript: Some(transcript), ..outcome }
    }
}

/// `accepts` tells from the interactor's end whether the contestant may go on to its own.
pub fn fight(
    mut session: Session<'_, 2>,
    accepts: &dyn Fn(&RunResult) -> bool,
) -> Result<InteractiveRun> {
    let mut record = Record::default();
    let own_output_limit = session.sides[1].output_limit;
    let mut held_since = None;
    let (mut interactor_ended_first, mut interactor_was_heard) = (true, false);
    while !session.is_finished() {
        session.step(|sides, from, output| {
            record.hear(from, output);
            sides[1 - from].feed.send(output);
        })?;
        let [contestant, interactor] = &mut session.sides;
        interactor.output_limit = own_output_limit + ANSWER_WEIGHT * contestant.printed_bytes;
        interactor.is_held = contestant.is_alive()
            && interactor.is_alive()
            && contestant.feed.backlog_bytes() > BACKLOG_BYTES;

        if interactor.is_finished() && !std::mem::replace(&mut interactor_was_heard, true) {
            match interactor.facts().is_some_and(|facts| accepts(&facts)) {
                true => contestant.feed.close(),
                false => contestant.cut_short(KillReason::Dismissed)?,
            }
        }
        if contestant.is_finished() && interactor.is_alive() && interactor_ended_first {
            let has_failed = || contestant.facts().is_some_and(|facts| facts.fault().is_some());
            held_since = held_since.or_else(|| has_failed().then(|| interactor.watch.asleep()));
            if held_since.is_none_or(|since| wants_more(interactor, since)) {
                interactor.feed.close();
                interactor_ended_first = false;
            }
        }
    }
    let Record { mut transcript, half_lines: [half_line, judge_half_line] } = record;
    transcript.record(Speaker::Judge, &judge_half_line);
    transcript.record(Speaker::Program, &half_line);
    let (contestant, interactor) = (session.facts(0)?, session.facts(1)?);
    Ok(InteractiveRun { contestant, interactor, interactor_ended_first, transcript, half_line })
}

fn wants_more(interactor: &Child<'_>, asleep_before: Duration) -> bool {
    interactor.is_starved() || interactor.watch.asleep() > asleep_before + HOLD_BACK
}

#[derive(Default)]
struct Record {
    transcript: Transcript,
    half_lines: [Vec<u8>; 2],
}

impl Record {
    fn hear(&mut self, side: usize, output: &[u8]) {
        let speaker = [Speaker::Program, Speaker::Judge][side];
        let line = &mut self.half_lines[side];
        for piece in output.split_inclusive(|&byte| byte == b'\n') {
            line.extend_from_slice(&piece[..piece.len().min(LINE_BYTES - line.len())]);
            if piece.ends_with(b"\n") {
                self.transcript.record(speaker, line);
                line.clear();
            }
        }
    }
}
