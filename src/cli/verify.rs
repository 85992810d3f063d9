//! `callbluff verify`

use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::context::JudgeContext;
use super::options::{ProblemArgs, RunArgs};
use super::reports::ReportArgs;
use super::status::Status;
use crate::build::{Build, MissingTool, Program, Submission};
use crate::judge::{Expectation, ProgramResults};
use crate::model::text::one_line;
use crate::model::{Interrupted, JudgeFailure, Verdict};
use crate::problem::{Purpose, Rule};
use crate::report::{console, json, terminal};

/// Check that every known solution gets its expected verdict
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  callbluff verify bluff
  callbluff verify contest/hello.zip
  callbluff verify froggie --junit results.xml")]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    reports: ReportArgs,
}

pub fn run(args: &Args) -> Result<Status> {
    let mut context =
        JudgeContext::open(&args.problem, &args.run, &args.run.settings(Purpose::Verify))?;
    let folder =
        tempfile::tempdir().context(JudgeFailure::new("cannot make a temporary folder"))?;
    let solutions = context.problem.solutions(folder.path())?;
    let cases: Vec<_> = context.problem.suite()?.into_iter().map(Arc::new).collect();
    let files: Vec<_> = solutions.iter().map(|own| Submission::File(own.path.clone())).collect();
    let needs_every_case = solutions.iter().any(|own| own.expected.needs_every_case());
    let plan = args.reports.plan(solutions.len(), !needs_every_case);

    let mut programs = Vec::new();
    for (solution, build) in solutions.into_iter().zip(context.build(&files)?) {
        let build = match build {
            Err(error) if error.is::<MissingTool>() => {
                console::warn(&format!("skipped {}: {error}", solution.name));
                continue;
            }
            Err(error) if !error.is::<JudgeFailure>() && !error.is::<Interrupted>() => {
                Build::CompileError(format!("{error:#}"))
            }
            build => build?,
        };
        let mut results = context.judge(solution.name, &build, &cases, plan)?;
        let expected = solution.expected;
        let outcomes: Vec<_> =
            results.cases.iter().map(|own| (own.case.name.as_str(), &own.outcome)).collect();
        results.expectation =
            results.verdict().filter(|_| !results.was_interrupted).map(|got| Expectation {
                expected: expected.to_string(),
                shortfall: expected.shortfall(got, &outcomes),
            });
        let shortfall = results.expectation.as_ref().and_then(|own| own.shortfall.as_ref());
        match (shortfall, &build) {
            (Some(shortfall), _) if !args.reports.json => {
                let (name, shortfall) = (&results.name, one_line(shortfall.as_bytes()));
                console::print(&format!("{name}: {shortfall}\n\n"))?;
                console::print(&terminal::failures(&results, None, 1))?;
            }
            (None, Build::Ready(program)) if !results.was_interrupted => {
                for rule in expected.rules().iter().filter(|rule| rule.is_upper_bound()) {
                    check_margin(&mut context, program, rule, &results)?;
                }
            }
            _ => {}
        }
        programs.push(results);
    }
    ensure!(!programs.is_empty(), "there is no solution that this machine can run");
    match args.reports.json {
        true => console::print(&json::programs(context.problem.name(), &programs))?,
        false => console::print(&terminal::summary(&programs))?,
    }
    args.reports.write_files(&*context.problem, &programs)?;
    Ok(Status::of_programs(&programs))
}

/// Warns if a solution that must be too slow would pass on a somewhat faster machine.
fn check_margin(
    context: &mut JudgeContext,
    program: &Program,
    rule: &Rule,
    results: &ProgramResults,
) -> Result<()> {
    let JudgeContext { problem, pool, .. } = context;
    let margin = problem.slow_margin();
    let patient = program.with_cpu(program.limits.cpu.mul_f64(margin));
    let is_slow = |verdict| matches!(verdict, Verdict::TimeLimit | Verdict::IdleLimit);
    let slow = results
        .failures()
        .filter(|own| is_slow(own.outcome.verdict) && rule.covers(&own.case.name));
    let still_slow = pool.find(slow, |worker, judged| {
        let outcome = problem.judge(worker, &patient, &judged.case);
        Ok(outcome.map_or(true, |outcome| is_slow(outcome.verdict)).then_some(()))
    })?;
    if still_slow.is_none() {
        let name = &results.name;
        console::warn(&format!(
            "{name} is too slow by less than the margin: it ends within {margin} × the time limit"
        ));
    }
    Ok(())
}
