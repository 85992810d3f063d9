//! `callbluff verify`

use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::options::{ProblemArgs, RunArgs};
use super::reports::ReportArgs;
use super::status::Status;
use super::workshop::Workshop;
use crate::model::JudgeFailure;
use crate::program::{MissingTool, Submission};
use crate::report::{console, json, terminal};
use crate::search::Expectation;

/// Check that every known solution gets its expected verdict
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  callbluff verify bluff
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
    let mut workshop = Workshop::open(&args.problem, &args.run, &args.run.settings())?;
    let folder =
        tempfile::tempdir().context(JudgeFailure::new("cannot make a temporary folder"))?;
    let solutions = workshop.problem.solutions(folder.path())?;
    let cases: Vec<_> = workshop.problem.suite()?.into_iter().map(Arc::new).collect();
    let files: Vec<_> = solutions.iter().map(|own| Submission::File(own.path.clone())).collect();
    let plan = args.reports.plan(solutions.len(), true);

    let mut programs = Vec::new();
    for (solution, build) in solutions.into_iter().zip(workshop.build(&files)?) {
        let build = match build {
            Err(error) if error.is::<MissingTool>() => {
                console::warn(&format!("skipped {}: {error}", solution.name));
                continue;
            }
            build => build?,
        };
        let mut results = workshop.judge(solution.name, &build, &cases, plan)?;
        let expected = solution.expected;
        results.expectation = results.verdict().map(|got| Expectation {
            expected: expected.to_string(),
            shortfall: (got != expected).then(|| format!("expected {expected}, got {got}")),
        });
        if !args.reports.json && !results.is_satisfactory() {
            console::print(&terminal::failures(&results, None, 1))?;
        }
        programs.push(results);
    }
    ensure!(!programs.is_empty(), "there is no solution that this machine can run");
    match args.reports.json {
        true => console::print(&json::programs(workshop.problem.name(), &programs))?,
        false => console::print(&terminal::summary(&programs))?,
    }
    args.reports.write_files(&*workshop.problem, &programs)?;
    Ok(Status::of_programs(&programs))
}
