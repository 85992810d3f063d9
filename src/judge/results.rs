//! What judging has found out about a program.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::model::{Outcome, Steps, Verdict};
use crate::problem::{Problem, TestCase};

#[derive(Clone)]
pub struct CaseResult {
    pub case: Arc<TestCase>,
    pub outcome: Outcome,
    /// Plain text, often with a drawing. Empty under AC.
    pub explanation: String,
}

impl CaseResult {
    pub fn new(problem: &Problem, case: Arc<TestCase>, outcome: Outcome) -> Self {
        let needs_none = outcome.verdict.is_accepted() || case.judge_error.is_some();
        let explanation =
            if needs_none { String::new() } else { problem.evaluator.explain(&case, &outcome) };
        Self { case, outcome, explanation }
    }

    pub fn has_failed(&self) -> bool {
        !self.outcome.verdict.is_accepted()
    }
}

/// The results of a group's cases, added up.
pub struct GroupResult {
    pub name: String,
    pub verdict: Verdict,
    pub score: Option<f64>,
    /// The best score that it can get, if there is one.
    pub full_score: Option<f64>,
    /// None of its cases was run, because of the failure elsewhere that `verdict` gives.
    pub is_skipped: bool,
}

/// A failure that was run again, and made as small as it could be.
pub struct Counterexample {
    pub result: CaseResult,
    /// The case that first failed and its size, if a simpler one has replaced it.
    pub shrunk_from: Option<(Arc<TestCase>, String)>,
    /// The failure did not always repeat, so `result` is the original.
    pub is_flaky: bool,
    /// No validator has seen the shrunk case, so it may break the problem's constraints.
    pub is_unvalidated: bool,
    /// Shrinking was stopped, so a smaller case may fail too.
    pub is_unfinished: bool,
    pub saved_as: Option<PathBuf>,
    /// The original of an unvalidated case is saved beside it.
    pub original_saved_as: Option<PathBuf>,
    pub inference: Option<Inference>,
}

/// The inferred spec under which a failure was shrunk.
pub struct Inference {
    pub spec: String,
    /// What else held in every example, in words.
    pub invariants: Vec<String>,
    pub examples: usize,
    /// Where the shrunk case goes below what the examples have.
    pub doubt: Option<String>,
    /// A small failure that does not.
    pub safe: Option<CaseResult>,
    pub safe_saved_as: Option<PathBuf>,
}

impl Counterexample {
    pub fn as_found(result: CaseResult) -> Self {
        Self {
            result,
            shrunk_from: None,
            is_flaky: false,
            is_unvalidated: false,
            is_unfinished: false,
            saved_as: None,
            original_saved_as: None,
            inference: None,
        }
    }
}

/// What `verify` wanted of a program.
pub struct Expectation {
    pub expected: String,
    /// How the results fall short of it.
    pub shortfall: Option<String>,
    /// What the broken rule wanted, in a few words.
    pub broken_rule: Option<String>,
    /// The index of the result that broke it, if one did.
    pub breaking_case: Option<usize>,
    pub margin: Option<Margin>,
}

/// A program's slowest run, beside the time limit.
#[derive(Clone, Copy)]
pub struct Margin {
    pub limit: Duration,
    pub slowest: Duration,
    /// A run was ended at a limit, so it would have taken longer.
    pub is_cut_off: bool,
}

impl Margin {
    /// How many times the slowest run fits into the limit.
    pub fn factor(self) -> f64 {
        self.limit.div_duration_f64(self.slowest.max(Duration::from_millis(1)))
    }
}

#[derive(Default)]
pub struct ProgramResults {
    /// Safe to print.
    pub name: String,
    /// Why it could not be run at all, such as a missing toolchain.
    pub not_run: Option<String>,
    /// The compiler's output, if the program did not compile.
    pub compile_error: Option<String>,
    /// In the order of the suite.
    pub cases: Vec<CaseResult>,
    /// The total, in a scored problem.
    pub score: Option<f64>,
    /// The best total, if there is one and every case was selected.
    pub full_score: Option<f64>,
    /// In a scored problem, each group before those inside it.
    pub groups: Vec<GroupResult>,
    /// The verdict that the problem's graders gave the whole. It can be AC though a case failed.
    pub graded_verdict: Option<Verdict>,
    /// It has less than the full score, in total or else in a group that was selected.
    pub lacks_points: bool,
    /// How a grader failed, or a score left its range. It starts with the group's name.
    pub grading_error: Option<String>,
    /// What ran it, where the problem's format chooses that, such as `PyPy 3`.
    pub toolchain: Option<String>,
    /// The later cases were left out on purpose, as after `--fail-fast`.
    pub was_stopped: bool,
    pub was_interrupted: bool,
    /// Its first failure, shrunk.
    pub counterexample: Option<Counterexample>,
    pub expectation: Option<Expectation>,
}

impl ProgramResults {
    pub fn failures(&self) -> impl Iterator<Item = &CaseResult> {
        self.cases.iter().filter(|result| result.has_failed())
    }

    /// That of its first failing case. `None` if it was not run, or interrupted before any failure.
    pub fn verdict(&self) -> Option<Verdict> {
        let failure = self.failures().next().map(|result| result.outcome.verdict);
        let compile_error = self.compile_error.as_ref().map(|_| Verdict::CompileError);
        let grading_error = self.grading_error.as_ref().map(|_| Verdict::JudgeError);
        let has_finished = !self.was_interrupted && self.not_run.is_none();
        compile_error.or(grading_error).or(failure).or(has_finished.then_some(Verdict::Accepted))
    }

    pub fn has_judge_error(&self) -> bool {
        self.grading_error.is_some()
            || self.failures().any(|result| result.outcome.verdict == Verdict::JudgeError)
    }

    /// The result that is not what `verify` expects.
    pub fn breaking_case(&self) -> Option<&CaseResult> {
        self.cases.get(self.expectation.as_ref()?.breaking_case?)
    }

    /// Whether it did what it should: what `verify` expects, or else pass with the full score.
    pub fn is_satisfactory(&self) -> bool {
        match &self.expectation {
            Some(expectation) => expectation.shortfall.is_none(),
            None => self.verdict() == Some(Verdict::Accepted) && !self.lacks_points,
        }
    }

    pub fn max_cpu(&self) -> Duration {
        self.cases.iter().map(|result| result.outcome.usage.cpu).max().unwrap_or_default()
    }

    pub fn peak_memory_kib(&self) -> u64 {
        self.cases.iter().map(|result| result.outcome.usage.memory_kib).max().unwrap_or_default()
    }

    /// Summed over the accepted cases.
    pub fn steps(&self) -> Option<Steps> {
        let accepted = self.cases.iter().filter(|result| !result.has_failed());
        let add = |a: Steps, b: Steps| Steps { taken: a.taken + b.taken, bound: a.bound + b.bound };
        accepted.filter_map(|result| result.outcome.steps).reduce(add)
    }
}
