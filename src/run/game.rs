//! A run against an in-process interactor.

use anyhow::Result;

use super::result::RunResult;
use super::verdict::Exchange;
use crate::build::Program;
use crate::model::{Dialogue, Interactor, Outcome};
use crate::sys::supervisor::{KillReason, Output, Stream, Supervisor};

const RAN_AHEAD: &str = "it printed on before reading a reply, which may block on another judge";

pub fn play(
    mut supervisor: Supervisor<'_, 1>,
    buffer: &mut [u8],
    program: &Program,
    interactor: &mut dyn Interactor,
) -> Result<Outcome> {
    let mut dialogue = Dialogue::new(interactor);
    supervisor.children[0].process.stdin.send(dialogue.replies());
    while !supervisor.is_finished() {
        let step = supervisor.step(buffer)?;
        let [child] = &mut supervisor.children;
        if let Some(Output { stream: Stream::Stdout, bytes, .. }) = step {
            child.process.stdin.send(dialogue.receive(bytes));
        }
        if dialogue.is_rejected() {
            child.kill(KillReason::Decided)?;
        } else if dialogue.interactor().is_over() {
            child.process.stdin.close();
        }
    }

    let result = RunResult::of(&supervisor.children[0], program)?;
    // A program that was killed may have been in the middle of a right line.
    if result.fault().is_none() {
        dialogue.end_output();
    }
    let exchange = Exchange {
        transcript: dialogue.transcript(),
        partial_line: dialogue.partial_line(),
        silence_hint: dialogue.interactor().silence_hint(),
    };
    let mut outcome =
        result.interactive_outcome(dialogue.ruling_so_far(), dialogue.ruling(), exchange);
    outcome.warnings.extend(dialogue.ran_ahead().then(|| RAN_AHEAD.to_owned()));
    outcome.steps = Some(dialogue.interactor().steps());
    outcome.transcript = Some(dialogue.into_transcript());
    Ok(outcome)
}
