//! Drives an in-process interactor: the program's output goes in, and replies come out.

use std::ops::DerefMut;

use super::{Interactor, Mistake, Outcome, Speaker, Transcript};

/// `I` is a box or a mutable reference.
pub struct Dialogue<I = Box<dyn Interactor>> {
    interactor: I,
    transcript: Transcript,
    /// Output that no newline has ended yet.
    partial_line: Vec<u8>,
    replies: Vec<u8>,
    mistake: Option<Mistake>,
    ran_ahead: bool,
}

impl<I: DerefMut<Target: Interactor>> Dialogue<I> {
    pub fn new(interactor: I) -> Self {
        let replies = interactor.opening();
        let mut transcript = Transcript::default();
        transcript.record(Speaker::Judge, &replies);
        let partial_line = Vec::new();
        Self { interactor, transcript, partial_line, replies, mistake: None, ran_ahead: false }
    }

    /// What the program is to read next: the opening, and later the replies to the last output.
    pub fn replies(&self) -> &[u8] {
        &self.replies
    }

    /// Takes any piece of the program's output. Whatever follows a mistake is ignored.
    pub fn receive(&mut self, output: &[u8]) -> &[u8] {
        self.replies.clear();
        for piece in output.split_inclusive(|&byte| byte == b'\n') {
            if self.mistake.is_some() {
                break;
            }
            self.partial_line.extend_from_slice(piece);
            if self.partial_line.pop_if(|last| *last == b'\n').is_some() {
                self.judge_line();
            }
        }
        &self.replies
    }

    /// Takes one whole line, without its newline.
    pub fn receive_line(&mut self, line: &[u8]) -> &[u8] {
        self.receive(&[line, b"\n"].concat())
    }

    /// The output has ended, so a last line needs no newline.
    pub fn end_output(&mut self) -> &[u8] {
        self.receive(if self.partial_line.is_empty() { b"" } else { b"\n" })
    }

    fn judge_line(&mut self) {
        let (line, earlier) = (&self.partial_line, self.replies.len());
        self.ran_ahead |= earlier > 0 && !line.trim_ascii().is_empty();
        self.transcript.record_line(Speaker::Program, line);
        self.mistake = self.interactor.line(line, &mut self.replies).err();
        self.transcript.record(Speaker::Judge, &self.replies[earlier..]);
        self.partial_line.clear();
    }

    pub fn interactor(&self) -> &I::Target {
        &self.interactor
    }

    pub fn transcript(&self) -> &Transcript {
        &self.transcript
    }

    pub fn into_transcript(self) -> Transcript {
        self.transcript
    }

    pub fn partial_line(&self) -> &[u8] {
        &self.partial_line
    }

    /// Whether the program ever printed a line before it could have read the previous reply.
    pub fn ran_ahead(&self) -> bool {
        self.ran_ahead
    }

    /// Whether the interactor has rejected a line, and so takes no more.
    pub fn is_rejected(&self) -> bool {
        self.mistake.is_some()
    }

    /// The ruling on the lines so far, leaving aside what is still missing.
    pub fn ruling_so_far(&self) -> Result<(), Mistake> {
        self.mistake.clone().or_else(|| self.interactor.withheld()).map_or(Ok(()), Err)
    }

    /// The ruling if the program says nothing more.
    pub fn ruling(&self) -> Result<(), Mistake> {
        self.mistake.clone().map_or_else(|| self.interactor.finished(), Err)
    }

    /// `ruling`, with the steps and the transcript.
    pub fn outcome(&self) -> Outcome {
        let (steps, transcript) = (Some(self.interactor.steps()), Some(self.transcript.clone()));
        Outcome { steps, transcript, ..self.ruling().into() }
    }
}
