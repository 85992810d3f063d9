//! The built-in problems as pure logic: no I/O and no engine.

use std::fmt;
use std::ops::Range;

use crate::files::Undecodable;
use crate::model::{Interactor, Size, Transcript};
use crate::problem::visualizer::{Controls, PageAssets, Scene, Visualizer};

/// More cases than this would take hours to run, so `Instance::count` does not count that far.
pub const MAX_ENUMERATED: u64 = 50_000_000;

/// Why a case file is invalid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    /// Counted from 1, in the file as the user wrote it.
    pub line: usize,
    /// What was expected and what was found.
    pub message: String,
}

impl From<Undecodable> for ParseError {
    fn from(error: Undecodable) -> Self {
        Self { line: error.line, message: Undecodable::CAUSE.to_owned() }
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "line {}: {}", self.line, self.message)
    }
}

/// How a program is judged on one case.
pub enum Protocol {
    /// It reads the case, and its output is compared with the answer.
    Batch,
    Interactive(Box<dyn Interactor>),
}

/// What a program did, for `Rules::explain`.
#[derive(Clone, Copy)]
pub enum Response<'a> {
    Output(&'a [u8]),
    Transcript(&'a Transcript),
}

/// One valid case of a built-in problem. `Display` writes its canonical file.
pub trait Instance: Clone + fmt::Display + Send + Sync + 'static {
    /// What a case is called: `board`, `level`.
    const NOUN: &'static str;
    const SMALLEST: Size;
    const LARGEST: Size;

    /// Reads a case file as people save it. Fair and disputed cases pass; invalid ones do not.
    fn parse(file: &[u8]) -> Result<Self, ParseError>;

    /// Why reasonable readings of the statement disagree on this case. `None` means fair.
    fn dispute(&self) -> Option<String>;

    /// The contents of the `.ans` file.
    fn answer(&self) -> String;

    fn size(&self) -> Size;

    /// The size in words, such as `6 lanes and 31 moves`.
    fn describe(&self) -> String;

    /// A strict order on cases, compared lexicographically: less is simpler.
    fn complexity(&self) -> Vec<u64>;

    /// Valid edits of this case, those that remove the most first.
    fn smaller(self) -> impl Iterator<Item = Self> + Send;

    /// Every fair case up to `largest` once, smallest first.
    fn every(largest: Size) -> impl Iterator<Item = Self> + Send;

    /// How many cases `every` yields, or `None` if that is out of reach. Quick at any size.
    fn count(largest: Size) -> Option<u64>;
}

/// A built-in problem: its cases, and how a program is judged on them.
pub trait Rules: Send + Sync + 'static {
    type Instance: Instance;
    const PAGE: PageAssets;

    fn protocol(&self, instance: &Self::Instance, max_steps: Option<u64>) -> Protocol;

    /// Why the program was wrong, in a few lines of plain text with a drawing.
    fn explain(&self, instance: &Self::Instance, response: Response<'_>) -> String;

    /// The replay of a case. An interactive problem has none without a transcript.
    fn scene(
        &self,
        instance: Self::Instance,
        transcript: Option<&Transcript>,
    ) -> Option<Box<dyn Scene>>;

    /// A reading of the statement that matters on this case, to mention beside any failure.
    fn statement_note(&self, _: &Self::Instance) -> Option<String> {
        None
    }

    /// The keys with which a person plays this case on a terminal.
    fn controls(&self, _: Self::Instance) -> Option<Box<dyn Controls>> {
        None
    }

    /// A transcript from a file, without the errors of the statement's sample.
    fn corrected(&self, transcript: Transcript) -> Transcript {
        transcript
    }

    /// The case that a game was played on, if the judge's lines reveal all of it.
    fn infer_case(&self, _: &Transcript) -> Option<Self::Instance> {
        None
    }
}

impl<R: Rules> Visualizer for R {
    fn page_assets(&self) -> PageAssets {
        R::PAGE
    }

    fn scene(&self, input: &[u8], transcript: Option<&Transcript>) -> Option<Box<dyn Scene>> {
        Rules::scene(self, R::Instance::parse(input).ok()?, transcript)
    }

    fn controls(&self, input: &[u8]) -> Option<Box<dyn Controls>> {
        Rules::controls(self, R::Instance::parse(input).ok()?)
    }

    fn interactor(&self, input: &[u8], max_steps: Option<u64>) -> Option<Box<dyn Interactor>> {
        match self.protocol(&R::Instance::parse(input).ok()?, max_steps) {
            Protocol::Interactive(interactor) => Some(interactor),
            Protocol::Batch => None,
        }
    }

    fn statement_note(&self, input: &[u8]) -> Option<String> {
        Rules::statement_note(self, &R::Instance::parse(input).ok()?)
    }

    fn corrected(&self, transcript: Transcript) -> Transcript {
        Rules::corrected(self, transcript)
    }

    fn infer_input(&self, transcript: &Transcript) -> Option<String> {
        self.infer_case(transcript).map(|instance| instance.to_string())
    }
}

/// A reference solution that `callbluff solve` runs.
pub struct Solver {
    pub name: &'static str,
    pub about: &'static str,
    /// Solves one case on stdin and stdout. It just returns if either is closed or garbled.
    pub run: fn(),
}

/// `length`, half of it, a quarter and so on down to 1.
pub fn halvings(length: usize) -> impl Iterator<Item = usize> + Clone {
    std::iter::successors(Some(length), |&part| Some(part / 2)).take_while(|&part| part > 0)
}

/// Parts of `0..length`: the whole, then its halves, and so on down to each single number.
pub fn chunks(length: usize) -> impl Iterator<Item = Range<usize>> {
    halvings(length).flat_map(move |part| {
        (0..length).step_by(part).map(move |start| start..length.min(start + part))
    })
}
