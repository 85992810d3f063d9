//! `callbluff verify`

use std::path::Path;

use anyhow::{Result, ensure};

use super::options::{JUDGING_FLAGS, MAKING_FLAGS, ProblemArgs, RunArgs, hiding};
use super::reports::{ReportArgs, with_json_errors};
use super::status::Status;
use crate::formats::folder;
use crate::judge::ProgramResults;
use crate::judge::verify::{Options, verify};
use crate::report::{self, console};

/// Check that every known solution gets its expected verdict
#[derive(clap::Args)]
#[command(mut_arg("problem", |problem| problem.required(false).default_value(".").help(
    "bluff, bluff-dmoj, froggie, or a problem package (a folder or a zip)"
)))]
#[command(mut_args(hiding(JUDGING_FLAGS)), mut_args(hiding(MAKING_FLAGS)))]
#[command(after_help = "\
Examples:
  callbluff verify bluff
  callbluff verify contest/hello.zip
  callbluff verify contest/hello --submission wrong_answer --group large --table
  callbluff verify froggie --junit results.xml")]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// Run only the solutions with this in their name, or that match this pattern
    #[arg(short, long = "submission", value_name = "NAME")]
    submissions: Vec<String>,
    /// Run only this group or case, or those that match this pattern
    #[arg(short, long = "group", alias = "only", value_name = "NAME")]
    groups: Vec<String>,
    /// Stop at the first result that is not as expected
    #[arg(long)]
    fail_fast: bool,
    /// Stop each solution as soon as it has failed in the way that it must
    #[arg(long)]
    lazy: bool,
    /// Print the verdict of every solution on every case
    #[arg(long, conflicts_with = "json")]
    table: bool,
    /// Derive the time limit again, even if nothing has changed
    #[arg(long)]
    retime: bool,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    reports: ReportArgs,
}

pub fn run(args: &Args) -> Result<Status> {
    with_json_errors(args.reports.json, &args.problem, || {
        let here = Path::new(".");
        ensure!(
            args.problem.problem != here || folder::may_be_package(here),
            "this folder is not a problem package: name one, or use `callbluff judge`"
        );
        let mut context = args.problem.open(&args.run, Default::default(), MAKING_FLAGS)?;
        if args.retime && context.problem.timing.is_stated {
            console::warn("--retime has no effect, since the time limit is given");
        }
        context.problem.timing.ignores_cache = args.retime;
        let options = Options {
            submissions: &args.submissions,
            groups: &args.groups,
            fail_fast: args.fail_fast,
            lazy: args.lazy,
            validates_cases: args.problem.has_validator(),
            plan: args.reports.plan(context.problem.solutions.len(), false),
        };
        let mut judge_errors = Default::default();
        let show = |results: &ProgramResults| match args.reports.json {
            true => Ok(()),
            false => console::print(&report::verify::shortfall(results, &mut judge_errors)),
        };
        let (mut programs, cases) = verify(&mut context, &options, show)?;
        if args.table {
            console::print(&report::verify::by_case(&programs, &cases))?;
        }
        args.reports.finish(&context.problem, &programs)?;
        // A solution that this machine cannot run is no fault of the problem.
        programs.retain(|results| results.not_run.is_none());
        Ok(Status::of_programs(&programs))
    })
}
