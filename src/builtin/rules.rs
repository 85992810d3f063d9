//! The built-in problems as pure logic: no I/O and no engine.

use std::fmt;
use std::ops::Range;

use crate::files::Undecodable;
use crate::model::{Interactor, Size, Transcript};
use crate::problem::visualizer::Scene;

/// More cases than this would take hours to run, so `Instance::count` gives up on them.
pub const MAX_ENUMERATED: u64 = 50_000_000;

/// Why a case file is invalid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// Counted from 1, in the file as the user wrote it.
    pub line: usize,
    /// What was expected and what was found.
    pub message: String,
}

impl From<Undecodable> for Fault {
    fn from(error: Undecodable) -> Self {
        Self { line: error.line, message: Undecodable::CAUSE.to_owned() }
    }
}

impl fmt::Display for Fault {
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
pub enum Conduct<'a> {
    Printed(&'a [u8]),
    Played(&'a Transcript),
}

/// One valid case of a built-in problem. `Display` writes its canonical file.
pub trait Instance: Clone + fmt::Display + Send + Sync + 'static {
    /// What a case is called: `board`, `level`.
    const NOUN: &'static str;
    const SMALLEST: Size;
    const LARGEST: Size;

    /// Reads a case file as people save it. Fair and disputed cases pass; invalid ones do not.
    fn parse(file: &[u8]) -> Result<Self, Fault>;

    /// Why reasonable readings of the statement disagree on this case. `None` means fair.
    fn dispute(&self) -> Option<String>;

    /// The contents of the `.ans` file.
    fn answer(&self) -> String;

    fn size(&self) -> Size;

    /// The size in words, such as `6 lanes and 31 moves`.
    fn describe(&self) -> String;

    /// A strict order on cases, compared lexicographically: less is simpler.
    fn complexity(&self) -> Vec<u64>;

    /// Valid edits of this case, the boldest first.
    fn smaller(self) -> impl Iterator<Item = Self> + Send;

    /// Every fair case up to `largest` once, smallest first.
    fn every(largest: Size) -> impl Iterator<Item = Self> + Send;

    /// How many cases `every` yields, or `None` if that is out of reach. Quick at any size.
    fn count(largest: Size) -> Option<u64>;
}

/// A built-in problem: its cases, and how a program is held to them.
pub trait Rules: Send + Sync + 'static {
    type Instance: Instance;

    fn protocol(&self, instance: &Self::Instance, max_steps: Option<u64>) -> Protocol;

    /// Why the program was wrong, in a few lines of plain text with a drawing.
    fn explain(&self, instance: &Self::Instance, conduct: Conduct<'_>) -> String;

    /// A reading of the statement that matters on this case, to mention beside any failure.
    fn reading(&self, instance: &Self::Instance) -> Option<String>;

    /// What there is to watch. A game needs its transcript.
    fn scene(&self, instance: Self::Instance, transcript: Option<&Transcript>) -> Option<Scene>;

    /// The case that a game was played on, if the judge's lines give all of it away.
    fn deduce(&self, _transcript: &Transcript) -> Option<Self::Instance> {
        None
    }
}

/// At most `most` consecutive numbers below `length`, as centred on `centre` as they can be.
pub fn window(centre: usize, most: usize, length: usize) -> Range<usize> {
    let start = centre.saturating_sub(most / 2).min(length.saturating_sub(most));
    start..length.min(start + most)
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
