//! A run against an in-process interactor.

use anyhow::Result;

use super::result::KillReason;
use super::session::Session;
use super::verdict::Exchange;
use crate::model::{Interactor, Mistake, Outcome, Speaker, Transcript};

const RAN_AHEAD: &str = "it printed on before reading a reply, which may block on another judge";

pub fn play(mut session: Session<'_, 1>, interactor: &mut dyn Interactor) -> Result<Outcome> {
    let opening = interactor.opening();
    let mut game = Game {
        interactor,
        transcript: Transcript::default(),
        half_line: Vec::new(),
        replies: Vec::new(),
        written: Ok(()),
        ran_ahead: false,
    };
    game.transcript.record(Speaker::Judge, &opening);
    session.sides[0].feed.send(&opening);
    while !session.is_finished() {
        session.step(|[side], _, output| {
            game.hear(output);
            side.feed.send(&game.replies);
        })?;
        if game.written.is_err() {
            session.sides[0].cut_short(KillReason::Dismissed)?;
        } else if game.interactor.is_over() {
            session.sides[0].feed.close();
        }
    }

    let facts = session.facts(0)?;
    // A program that was killed may have left half a line that it meant well by.
    if facts.fault().is_none() && !game.half_line.is_empty() {
        game.hear(b"\n");
    }
    let Game { interactor, transcript, half_line, written, ran_ahead, .. } = game;
    let written = written.and(interactor.withheld().map_or(Ok(()), Err));
    let silence_hint = interactor.silence_hint();
    let exchange = Exchange { transcript: &transcript, half_line: &half_line, silence_hint };
    let mut outcome = facts.interactive_outcome(written, interactor.finished(), exchange);
    outcome.warnings.extend(ran_ahead.then(|| RAN_AHEAD.to_owned()));
    Ok(Outcome { steps: Some(interactor.steps()), transcript: Some(transcript), ..outcome })
}

struct Game<'a> {
    interactor: &'a mut dyn Interactor,
    transcript: Transcript,
    half_line: Vec<u8>,
    /// The answers to the latest output.
    replies: Vec<u8>,
    written: Result<(), Mistake>,
    ran_ahead: bool,
}

impl Game<'_> {
    fn hear(&mut self, output: &[u8]) {
        self.replies.clear();
        for piece in output.split_inclusive(|&byte| byte == b'\n') {
            if self.written.is_err() {
                return;
            }
            match piece.strip_suffix(b"\n") {
                None => self.half_line.extend_from_slice(piece),
                Some(line) if self.half_line.is_empty() => self.take_line(line),
                Some(end) => {
                    let mut line = std::mem::take(&mut self.half_line);
                    line.extend_from_slice(end);
                    self.take_line(&line);
                }
            }
        }
    }

    fn take_line(&mut self, line: &[u8]) {
        let unsent = self.replies.len();
        self.ran_ahead |= unsent > 0 && !line.trim_ascii().is_empty();
        self.transcript.record_line(Speaker::Program, line);
        self.written = self.interactor.line(line, &mut self.replies);
        self.transcript.record(Speaker::Judge, &self.replies[unsent..]);
    }
}
