//! What judging has found out about a program.

use std::sync::Arc;
use std::time::Duration;

use crate::model::{Outcome, Steps, Verdict};
use crate::problem::TestCase;
use crate::stress::Counterexample;

#[derive(Clone)]
pub struct CaseResult {
    pub case: Arc<TestCase>,
    pub outcome: Outcome,
    /// Plain text, often with a drawing. Empty under AC.
    pub explanation: String,
}

impl CaseResult {
    pub fn has_failed(&self) -> bool {
        !self.outcome.verdict.is_accepted()
    }
}

/// What `verify` wanted of a program.
pub struct Expectation {
    pub expected: String,
    /// How the results fall short of it.
    pub shortfall: Option<String>,
}

#[derive(Default)]
pub struct ProgramResults {
    /// Safe to print.
    pub name: String,
    /// The compiler's words, if it refused the program.
    pub compile_error: Option<String>,
    /// In the order of the suite.
    pub cases: Vec<CaseResult>,
    pub was_interrupted: bool,
    /// Its first failure, shrunk.
    pub counterexample: Option<Counterexample>,
    pub expectation: Option<Expectation>,
}

impl ProgramResults {
    pub fn failures(&self) -> impl Iterator<Item = &CaseResult> {
        self.cases.iter().filter(|judged| judged.has_failed())
    }

    /// That of its first failing case. `None` if it was interrupted before any had failed.
    pub fn verdict(&self) -> Option<Verdict> {
        let failure = self.failures().next().map(|judged| judged.outcome.verdict);
        let compile_error = self.compile_error.as_ref().map(|_| Verdict::CompileError);
        compile_error.or(failure).or((!self.was_interrupted).then_some(Verdict::Accepted))
    }

    pub fn has_judge_error(&self) -> bool {
        self.failures().any(|judged| judged.outcome.verdict == Verdict::JudgeError)
    }

    /// Whether it did what it should: what `verify` expects, or else pass.
    pub fn is_satisfactory(&self) -> bool {
        match &self.expectation {
            Some(expectation) => expectation.shortfall.is_none(),
            None => self.verdict() == Some(Verdict::Accepted),
        }
    }

    pub fn most_cpu(&self) -> Duration {
        self.cases.iter().map(|judged| judged.outcome.usage.cpu).max().unwrap_or_default()
    }

    pub fn most_memory_kib(&self) -> u64 {
        self.cases.iter().map(|judged| judged.outcome.usage.memory_kib).max().unwrap_or_default()
    }

    /// Summed over the accepted cases.
    pub fn steps(&self) -> Option<Steps> {
        let accepted = self.cases.iter().filter(|judged| !judged.has_failed());
        let add = |a: Steps, b: Steps| Steps { taken: a.taken + b.taken, bound: a.bound + b.bound };
        accepted.filter_map(|judged| judged.outcome.steps).reduce(add)
    }
}
