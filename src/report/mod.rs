//! Showing results: on a terminal, and as documents for other programs.

pub mod case_view;
pub mod console;
mod failure;
pub mod html;
pub mod json;
pub mod junit;
pub mod picture;
pub mod progress;
pub mod rerun;
pub mod table;
pub mod terminal;
pub mod text_replay;
pub mod trace;

use std::time::Duration;

use crate::model::{Size, Verdict};
use crate::stress::Counterexample;
use crate::stress::fuzz::Shard;

/// What one `fuzz` run came to.
pub struct FuzzResults {
    pub program: String,
    pub seed: u64,
    pub shard: Shard,
    pub cases: u64,
    pub elapsed: Duration,
    /// The compiler's words, if it refused the program.
    pub compile_error: Option<String>,
    pub counterexample: Option<Counterexample>,
    /// The failure is one that an earlier run had saved.
    pub was_saved_before: bool,
    pub exhaustive: Option<Exhaustive>,
    pub was_interrupted: bool,
}

pub struct Exhaustive {
    pub largest: Size,
    pub noun: &'static str,
    /// In all shards together.
    pub count: u64,
}

impl FuzzResults {
    pub fn verdict(&self) -> Verdict {
        match (&self.compile_error, &self.counterexample) {
            (Some(_), _) => Verdict::CompileError,
            (None, Some(counterexample)) => counterexample.judged.outcome.verdict,
            (None, None) => Verdict::Accepted,
        }
    }

    /// Whether every case of an exhaustive run, or of its shard, has passed.
    pub fn is_proof(&self) -> bool {
        let is_whole = |all: &Exhaustive| self.cases == self.shard.share_of(all.count);
        self.verdict().is_accepted() && self.exhaustive.as_ref().is_some_and(is_whole)
    }
}
