//! Checking that each known solution does what is expected of it.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::context::{JudgeContext, Needs};
use super::results::{Expectation, ProgramResults};
use super::suite::{self, Plan};
use crate::build::{Build, MissingTool, Program, Submission};
use crate::files;
use crate::formats::loose;
use crate::model::{Interrupted, JudgeFailure, Verdict};
use crate::problem::{JurySolution, Rule, TestCase, Topic};

/// `plan` keeps its budgets; whether a solution stops at its first failure is decided here.
pub fn verify(
    context: &mut JudgeContext,
    validates_cases: bool,
    plan: Plan,
    on_verified: impl Fn(&ProgramResults) -> Result<()>,
) -> Result<Vec<ProgramResults>> {
    ensure!(
        context.problem.name != loose::NAME || !context.problem.solutions.is_empty(),
        "`custom` has no known solutions to verify"
    );
    context.show_diagnostics(Topic::Solutions);
    let cases: Vec<Arc<TestCase>> = context.problem.tests.groups(&mut context.pool)?.cases();
    let folder =
        tempfile::tempdir().context(JudgeFailure::new("cannot make a temporary folder"))?;
    let as_submission = |solution: &JurySolution| {
        let path = folder.path().join(&solution.path);
        solution.embedded.map_or(Ok(()), |source| files::create(&path, source))?;
        Ok(Submission::File(path))
    };
    let submissions =
        context.problem.solutions.iter().map(as_submission).collect::<Result<Vec<_>>>()?;
    let needs = Needs { evaluator: true, validators: validates_cases, ..Needs::default() };
    let builds = context.build(needs, &submissions)?;
    if validates_cases {
        context.refuse_invalid(&cases)?;
    }

    let solutions = std::mem::take(&mut context.problem.solutions);
    let plan = Plan {
        fail_fast: !solutions.iter().any(|solution| solution.expected.needs_every_case()),
        ..plan
    };
    let mut programs = Vec::new();
    for (JurySolution { name, expected, .. }, build) in solutions.iter().zip(builds) {
        let build = match build {
            Err(error) if error.is::<MissingTool>() => {
                context.listener.warn(&format!("skipped {name}: {error}"));
                continue;
            }
            Err(error) if !error.is::<JudgeFailure>() && !error.is::<Interrupted>() => {
                Build::CompileError(format!("{error:#}"))
            }
            build => build?,
        };
        let mut results = suite::judge(context, name.clone(), &build, &cases, plan)?;
        let outcomes: Vec<_> = results
            .cases
            .iter()
            .map(|result| (result.case.name.as_str(), &result.outcome))
            .collect();
        results.expectation =
            results.verdict().filter(|_| !results.was_interrupted).map(|got| Expectation {
                expected: expected.to_string(),
                shortfall: expected.shortfall(got, &outcomes),
            });
        if let Build::Ready(program) = &build
            && results.expectation.is_some()
            && results.is_satisfactory()
        {
            for rule in expected.rules().iter().filter(|rule| rule.is_upper_bound()) {
                check_margin(context, program, rule, &results)?;
            }
        }
        on_verified(&results)?;
        programs.push(results);
    }
    context.problem.solutions = solutions;
    ensure!(!programs.is_empty(), "there is no solution that this machine can run");
    Ok(programs)
}

/// Warns if a solution that must be too slow would pass on a somewhat faster machine.
fn check_margin(
    context: &mut JudgeContext,
    program: &Program,
    rule: &Rule,
    results: &ProgramResults,
) -> Result<()> {
    let JudgeContext { problem, pool, listener, .. } = context;
    let margin = problem.timing.slow_margin;
    let with_margin = program.with_cpu(program.limits.cpu.mul_f64(margin));
    let is_slow = |verdict| matches!(verdict, Verdict::TimeLimit | Verdict::IdleLimit);
    let slow = results
        .failures()
        .filter(|result| is_slow(result.outcome.verdict) && rule.covers(&result.case.name));
    let still_slow = pool.find(slow, |worker, result| {
        let outcome = problem.judge(worker, &with_margin, &result.case);
        Ok(outcome.map_or(true, |outcome| is_slow(outcome.verdict)).then_some(()))
    })?;
    if still_slow.is_none() {
        let name = &results.name;
        listener.warn(&format!(
            "{name} is too slow by less than the margin: it ends within {margin} × the time limit"
        ));
    }
    Ok(())
}
