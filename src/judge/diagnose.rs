//! What the compiler and the sanitizers can tell about a failure. No verdict changes.

use anyhow::Result;

use super::context::JudgeContext;
use super::results::{CaseResult, ProgramResults};
use crate::build::{Builder, Crash, Program};
use crate::model::Verdict;
use crate::problem::AnswerUse;

/// As many as are shown in full.
const MAX_RERUNS: usize = 3;
const SANITIZER_SLOWDOWN: u32 = 5;

impl JudgeContext {
    /// Adds to the explanations. `may_rerun` allows a second build, which takes seconds.
    pub fn diagnose(&mut self, program: &Program, results: &mut ProgramResults, may_rerun: bool) {
        let shrunk = results.counterexample.iter_mut().map(|shrunk| &mut shrunk.result);
        let is_at_fault = |result: &&mut CaseResult| {
            result.has_failed() && result.outcome.verdict != Verdict::JudgeError
        };
        let mut reruns = if may_rerun { MAX_RERUNS } else { 0 };
        let shrunk = shrunk.filter(is_at_fault).map(|result| (true, result));
        let others = results.cases.iter_mut().filter(is_at_fault).enumerate();
        for (is_first, result) in shrunk.chain(others.map(|(index, result)| (index == 0, result))) {
            // With no judge to wait for, a program idles once it has overwritten a lock in libc.
            let is_stuck = result.outcome.verdict == Verdict::IdleLimit
                && result.outcome.transcript.is_none()
                && self.problem.evaluator.answer_use() != AnswerUse::Unused;
            if result.outcome.verdict == Verdict::RunTimeError || is_stuck {
                let rerun = |sanitized: &Program| {
                    let case = &result.case;
                    // One that truly sleeps is not waited for any longer than before.
                    let cpu = if is_stuck { program } else { sanitized }.limits.cpu;
                    let sanitized = &sanitized.with_cpu(cpu);
                    Ok(self.pool.run(|worker| self.problem.judge(worker, sanitized, case))?.stderr)
                };
                let _progress = self.listener.waiting("looking for the line that crashed");
                let rerun = (reruns > 0).then_some(rerun);
                let cause = crash_cause(&self.builder, program, &result.outcome.stderr, rerun);
                result.explanation.insert_str(0, &cause);
                reruns = reruns.saturating_sub(1);
            }
            if is_first {
                result.explanation += &compiler_warnings(program);
            }
        }
    }
}

/// A paragraph on the failed check and the user's line, or nothing. If `stderr` does not tell them,
/// `rerun` is given the program with sanitizers, and returns its stderr.
pub fn crash_cause(
    builder: &Builder,
    program: &Program,
    stderr: &[u8],
    rerun: Option<impl FnOnce(&Program) -> Result<Vec<u8>>>,
) -> String {
    let reported = Crash::parse(stderr);
    let Some(rerun) =
        rerun.filter(|_| reported.as_ref().is_none_or(|crash| crash.location.is_none()))
    else {
        return reported.map(|crash| format!("\n{crash}\n")).unwrap_or_default();
    };
    let sanitized_stderr = || {
        let cpu = program.limits.cpu * SANITIZER_SLOWDOWN;
        builder.sanitized(program)?.map(|sanitized| rerun(&sanitized.with_cpu(cpu))).transpose()
    };
    // The verdict stands, so a rerun that fails or is interrupted costs only this paragraph.
    let found = sanitized_stderr().ok().flatten().and_then(|stderr| Crash::parse(&stderr));
    match (found, reported) {
        (Some(crash), _) => format!("\nrun again under the sanitizers\n    {crash}\n"),
        (None, Some(crash)) => format!("\n{crash}\n"),
        (None, None) => String::new(),
    }
}

/// A paragraph, or nothing.
pub fn compiler_warnings(program: &Program) -> String {
    let lines: String = program.warnings().iter().map(|line| format!("    {line}\n")).collect();
    if lines.is_empty() { lines } else { format!("\nthe compiler warned\n{lines}") }
}
