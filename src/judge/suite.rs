//! Judging one program on a fixed list of cases, always from cold starts.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;

use super::context::JudgeContext;
use super::results::{CaseResult, ProgramResults};
use crate::build::Build;
use crate::model::Interrupted;
use crate::model::text::counted;
use crate::problem::TestCase;

const SHORT_STDERR_BYTES: usize = 512;

#[derive(Clone, Copy)]
pub struct Plan {
    pub fail_fast: bool,
    /// Memory for the transcripts, output and stderr of failures.
    pub failure_bytes: usize,
    /// What the first failure may keep even so, since it is the one that gets looked at.
    pub first_failure_bytes: usize,
    /// Memory for accepted cases.
    pub success_bytes: usize,
}

/// After an interruption, gives the results so far.
pub fn judge(
    context: &mut JudgeContext,
    name: String,
    build: &Build,
    cases: &[Arc<TestCase>],
    plan: Plan,
) -> Result<ProgramResults> {
    let program = match build {
        Build::Ready(program) => program,
        Build::CompileError(message) => {
            return Ok(ProgramResults {
                name,
                compile_error: Some(message.clone()),
                ..Default::default()
            });
        }
    };
    let JudgeContext { problem, pool, listener, .. } = context;
    let mut paths = cases.iter().filter_map(|case| case.path.as_deref());
    if let Some(path) = paths.find(|path| program.sandbox_exposes(path)) {
        listener.warn(&format!("the sandbox lets {name} read {}", path.display()));
    }
    let progress = listener.counting(&name, Some(cases.len() as u64));
    let collector = Mutex::new(Collector {
        results: BTreeMap::new(),
        failures: 0,
        first_failure: usize::MAX,
        plan,
    });
    let stopped = pool.find(cases.iter().enumerate(), |worker, (index, case)| {
        let result =
            CaseResult::new(problem, Arc::clone(case), problem.judge(worker, program, case)?);
        let (verdict, has_failed) = (result.outcome.verdict, result.has_failed());
        let mut collector = collector.lock().unwrap_or_else(PoisonError::into_inner);
        collector.add(index, result);
        if has_failed {
            progress.set_message(format!("{} failed, the latest {verdict}", collector.failures));
        }
        progress.advance();
        Ok((plan.fail_fast && has_failed).then_some(()))
    });
    drop(progress);
    let mut results = collector.into_inner().unwrap_or_else(PoisonError::into_inner).results;
    let was_interrupted = match stopped {
        Ok(stop) => {
            // What ran ahead of the first failure would depend on the number of workers.
            results.retain(|&index, _| stop.is_none_or(|(last, ())| index <= last));
            false
        }
        Err(error) if error.is::<Interrupted>() => true,
        Err(error) => return Err(error),
    };
    let mut warnings = BTreeMap::new();
    for warning in results.values().flat_map(|result| &result.outcome.warnings) {
        *warnings.entry(warning).or_insert(0) += 1;
    }
    for (warning, count) in warnings {
        listener.warn(&format!("{name}, on {}: {warning}", counted(count, "case")));
    }
    Ok(ProgramResults {
        name,
        cases: results.into_values().collect(),
        was_interrupted,
        ..Default::default()
    })
}

/// Keeps every result, but only as much of their output as the plan has room for.
struct Collector {
    results: BTreeMap<usize, CaseResult>,
    failures: u64,
    first_failure: usize,
    plan: Plan,
}

impl Collector {
    fn add(&mut self, index: usize, mut result: CaseResult) {
        let has_failed = result.has_failed();
        self.failures += u64::from(has_failed);
        let outcome = &mut result.outcome;
        let transcript_bytes =
            outcome.transcript.as_ref().map_or(0, |transcript| transcript.as_bytes().len());
        let excerpt_bytes = outcome
            .difference
            .as_ref()
            .map_or(0, |difference| difference.expected.text.len() + difference.got.text.len());
        let bytes = transcript_bytes + excerpt_bytes + outcome.output.len() + outcome.stderr.len();
        let room =
            if has_failed { &mut self.plan.failure_bytes } else { &mut self.plan.success_bytes };
        let is_first = has_failed && index < self.first_failure;
        if is_first {
            self.first_failure = index;
        }
        if bytes <= *room {
            *room -= bytes;
        } else if !is_first || bytes > self.plan.first_failure_bytes {
            let kept = if has_failed { SHORT_STDERR_BYTES } else { 0 };
            outcome.stderr = outcome.stderr[outcome.stderr.len().saturating_sub(kept)..].to_vec();
            (outcome.transcript, outcome.output, outcome.difference) = (None, Vec::new(), None);
            outcome.is_stripped = true;
        }
        self.results.insert(index, result);
    }
}
