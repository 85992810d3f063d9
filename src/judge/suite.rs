//! Judging one program on a fixed list of cases, always from cold starts.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;

pub use super::case_runner::Plan;
use super::case_runner::{CaseRunner, Collector, StopTest};
use super::context::JudgeContext;
use super::results::{CaseResult, ProgramResults};
use super::scoring::Scorer;
use crate::build::Build;
use crate::model::Interrupted;
use crate::model::text::counted;
use crate::problem::TestCase;

/// After an interruption, gives the results so far.
pub fn judge(
    context: &mut JudgeContext,
    name: String,
    build: &Build,
    cases: &[Arc<TestCase>],
    plan: Plan,
) -> Result<ProgramResults> {
    let should_stop = |result: &CaseResult| plan.fail_fast && result.has_failed();
    // The first failure is the first in the order of `cases`, which may not be that of the groups.
    judge_until(context, name, build, cases, plan, plan.fail_fast, &should_stop)
}

/// A program that is stopped gets no score. With `skips_nothing`, every case is run before scoring.
pub fn judge_until(
    context: &mut JudgeContext,
    name: String,
    build: &Build,
    cases: &[Arc<TestCase>],
    plan: Plan,
    skips_nothing: bool,
    should_stop: StopTest<'_>,
) -> Result<ProgramResults> {
    let JudgeContext { problem, pool, listener, .. } = context;
    let is_scored = cases.iter().any(|case| case.options.points.is_some());
    let mut results = ProgramResults { name: name.clone(), ..Default::default() };
    let program = match build {
        Build::Ready(program) => program,
        Build::CompileError(message) => {
            let score = (is_scored && !problem.minimizes_score).then_some(0.0);
            return Ok(ProgramResults { compile_error: Some(message.clone()), score, ..results });
        }
    };
    let mut paths = cases.iter().filter_map(|case| case.path.as_deref());
    if let Some(path) = paths.find(|path| program.sandbox_exposes(path)) {
        listener.warn(&format!("the sandbox lets {name} read {}", path.display()));
    }
    results.toolchain = program.toolchain().filter(|_| problem.submission_builder.is_some());
    let root = is_scored.then(|| problem.tests.groups(pool)).transpose()?;
    let mut runner = CaseRunner {
        problem,
        pool,
        program,
        cases,
        progress: listener.counting(&name, Some(cases.len() as u64)),
        should_stop,
        has_stopped: false,
        collector: Collector::new(plan),
    };
    let mut run = || {
        if root.is_none() || skips_nothing {
            runner.run(&Vec::from_iter(0..cases.len()), false)?;
        }
        let Some(root) = &root else { return Ok(()) };
        Scorer::new(problem, root, &mut runner).judge(&mut results)
    };
    match run() {
        Err(error) if error.is::<Interrupted>() => results.was_interrupted = true,
        ended => ended?,
    }
    let CaseRunner { collector, has_stopped, progress, .. } = runner;
    drop(progress);
    results.cases = collector.results.into_values().collect();
    results.was_stopped = has_stopped;
    if !is_scored && results.cases.len() == cases.len() {
        results.score = sum_of_points(&results.cases);
    }
    results.grading_error.iter().for_each(|error| listener.error(&format!("{name}, on {error}")));
    let mut warnings = BTreeMap::new();
    for warning in results.cases.iter().flat_map(|result| &result.outcome.warnings) {
        *warnings.entry(warning).or_insert(0) += 1;
    }
    for (warning, count) in warnings {
        listener.warn(&format!("{name}, on {}: {warning}", counted(count, "case")));
    }
    Ok(results)
}

/// Cases that state no points have a total if the checker gave every accepted case points.
fn sum_of_points(cases: &[CaseResult]) -> Option<f64> {
    cases.iter().find(|result| result.outcome.score.is_some())?;
    let points =
        |result: &CaseResult| if result.has_failed() { Some(0.0) } else { result.outcome.score };
    cases.iter().map(points).sum()
}
