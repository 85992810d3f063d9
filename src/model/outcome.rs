//! How one program did on one case.

use std::time::Duration;

use super::{Difference, Mistake, Steps, Transcript, Verdict};

#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory_kib: u64,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub verdict: Verdict,
    /// The points that a checker or an interactor gave, or that the case is worth.
    pub score: Option<f64>,
    /// The class of a wrong answer, and empty under other verdicts.
    pub kind: &'static str,
    /// The cause, for a person. Empty under AC.
    pub message: String,
    /// All that an external checker or interactor said, under any verdict.
    pub judge_message: String,
    /// The part of that which it wrote to `judgemessage.txt`.
    pub message_file: String,
    /// Things that did not cost the verdict but might elsewhere.
    pub warnings: Vec<String>,
    pub usage: Usage,
    pub steps: Option<Steps>,
    /// How many lines the program sent to an interactor that is a program too.
    pub exchanges: Option<u64>,
    /// The start of what a batch program printed.
    pub output: Vec<u8>,
    pub difference: Option<Difference>,
    /// What an interactive program and its judge said.
    pub transcript: Option<Transcript>,
    /// The head and tail of stderr.
    pub stderr: Vec<u8>,
    /// The output or the transcript was dropped to save memory.
    pub is_stripped: bool,
}

impl Outcome {
    /// How much of the output is kept.
    pub const OUTPUT_BYTES: u64 = 16 << 10;

    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            verdict,
            score: None,
            kind: "",
            message: message.into(),
            judge_message: String::new(),
            message_file: String::new(),
            warnings: Vec::new(),
            usage: Usage::default(),
            steps: None,
            exchanges: None,
            output: Vec::new(),
            difference: None,
            transcript: None,
            stderr: Vec::new(),
            is_stripped: false,
        }
    }
}

impl From<Result<(), Mistake>> for Outcome {
    fn from(ruling: Result<(), Mistake>) -> Self {
        match ruling {
            Ok(()) => Self::new(Verdict::Accepted, ""),
            Err(Mistake { kind, message }) => {
                Self { kind, ..Self::new(Verdict::WrongAnswer, message) }
            }
        }
    }
}
