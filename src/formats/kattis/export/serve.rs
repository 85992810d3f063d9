//! A built-in referee on two pipes, for a harness that runs the program itself.

use std::collections::VecDeque;
use std::io;
use std::os::fd::BorrowedFd;
use std::path::Path;

use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{read, retry_on_intr, write};
use rustix::pipe::PIPE_BUF;

use crate::builtin::BuiltIn;
use crate::model::{Interactor, MIB, Mistake, Outcome, Speaker, Transcript};
use crate::problem::Problem;
use crate::problem::TestCase;

pub struct Referee {
    pub problem: Problem,
    pub case: TestCase,
    interactor: Box<dyn Interactor>,
    reading: Option<String>,
    transcript: Transcript,
    half_line: Vec<u8>,
    /// Replies queue up, so a program that reads them late blocks nobody.
    unsent: VecDeque<u8>,
    /// Few harnesses count what goes into a pipe. This also bounds the memory used here.
    bytes_left: usize,
}

impl Referee {
    pub fn new(built_in: &'static BuiltIn, input: &Path, max_steps: Option<u64>) -> Result<Self> {
        let problem = built_in.load(&Default::default());
        let batch = || {
            format!("{} is not interactive: compare its output with the .ans file", built_in.name)
        };
        let visualizer =
            built_in.assets.game.as_ref().and(problem.visualizer.as_deref()).with_context(batch)?;
        let case = problem.read_case(input)?;
        let input = case.input.bytes()?;
        let interactor = visualizer.referee(&input, max_steps).with_context(batch)?;
        let reading = visualizer.reading(&input);
        let bytes_left = problem.limits.output_bytes as usize;
        let (transcript, half_line, unsent) = Default::default();
        Ok(Self { problem, case, interactor, reading, transcript, half_line, unsent, bytes_left })
    }

    /// Plays until the program's output ends or is wrong. `hang_up` ends the program's input.
    pub fn play(
        &mut self,
        from_program: BorrowedFd<'_>,
        to_program: BorrowedFd<'_>,
        hang_up: impl FnOnce() -> io::Result<()>,
    ) -> io::Result<Outcome> {
        self.say(&self.interactor.opening());
        let mut hang_up = Some(hang_up);
        let mut buffer = vec![0; 1 << 16];
        let mut ruling = loop {
            self.flush(from_program, to_program, None)?;
            if self.interactor.is_over() && self.unsent.is_empty() {
                hang_up.take().map_or(Ok(()), |hang_up| hang_up())?;
            }
            let count = retry_on_intr(|| read(from_program, &mut buffer[..]))?;
            if count == 0 {
                break self.take_line().and_then(|()| self.interactor.finished());
            } else if let Err(mistake) = self.hear(&buffer[..count]) {
                break Err(mistake);
            }
        };
        self.flush(from_program, to_program, Some(&Timespec::default()))?;
        if let (Err(mistake), Some(reading)) = (&mut ruling, &self.reading) {
            mistake.message += &format!("\nNote: {reading}.");
        }
        let transcript = Some(std::mem::take(&mut self.transcript));
        Ok(Outcome { steps: Some(self.interactor.steps()), transcript, ..ruling.into() })
    }

    fn say(&mut self, text: &[u8]) {
        self.transcript.record(Speaker::Judge, text);
        self.unsent.extend(text);
    }

    fn hear(&mut self, output: &[u8]) -> Result<(), Mistake> {
        let (allowed, excess) = output.split_at(output.len().min(self.bytes_left));
        self.bytes_left -= allowed.len();
        for piece in allowed.split_inclusive(|&byte| byte == b'\n') {
            self.half_line.extend_from_slice(piece);
            if self.half_line.pop_if(|last| *last == b'\n').is_some() {
                self.take_line()?;
            }
        }
        // A harness counts a wrong answer only if it comes before the program's crash or timeout.
        self.interactor.withheld().map_or(Ok(()), Err)?;
        if excess.is_empty() {
            return Ok(());
        }
        let limit = self.problem.limits.output_bytes / MIB;
        let message = format!("printed more than the output limit of {limit} MiB");
        Err(Mistake { kind: "output", message })
    }

    fn take_line(&mut self) -> Result<(), Mistake> {
        let (line, mut reply) = (std::mem::take(&mut self.half_line), Vec::new());
        self.transcript.record_line(Speaker::Program, &line);
        self.interactor.line(&line, &mut reply)?;
        self.say(&reply);
        Ok(())
    }

    /// Writes replies until none is left, the program has more to say, or `wait` is up.
    fn flush(
        &mut self,
        from: BorrowedFd<'_>,
        to: BorrowedFd<'_>,
        wait: Option<&Timespec>,
    ) -> io::Result<()> {
        while !self.unsent.is_empty() {
            let mut ends = [PollFd::new(&to, PollFlags::OUT), PollFd::new(&from, PollFlags::IN)];
            retry_on_intr(|| poll(&mut ends, wait))?;
            if ends[0].revents().is_empty() {
                break;
            }
            // A pipe that is ready takes this much without blocking.
            let (front, _) = self.unsent.as_slices();
            match retry_on_intr(|| write(to, &front[..front.len().min(PIPE_BUF)])) {
                Ok(count) => drop(self.unsent.drain(..count)),
                // A program that no longer listens is judged on what it wrote.
                Err(_) => self.unsent.clear(),
            }
        }
        Ok(())
    }
}
