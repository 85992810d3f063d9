//! `callbluff verify`

use anyhow::Result;

use super::options::{ProblemArgs, RunArgs};
use super::reports::ReportArgs;
use super::status::Status;
use crate::judge::ProgramResults;
use crate::judge::verify::verify;
use crate::model::text::one_line;
use crate::report::{console, terminal};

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
    args.reports.with_json_errors(&args.problem, || {
        let mut context =
            args.problem.open(&args.run, Default::default(), &["--gen", "--reference"])?;
        let plan = args.reports.plan(context.problem.solutions.len(), false);
        let show = |results: &ProgramResults| {
            if args.reports.json { Ok(()) } else { print_shortfall(results) }
        };
        let programs = verify(&mut context, args.problem.has_validator(), plan, show)?;
        args.reports.finish(&context.problem, &programs)?;
        Ok(Status::of_programs(&programs))
    })
}

fn print_shortfall(results: &ProgramResults) -> Result<()> {
    let Some(shortfall) =
        results.expectation.as_ref().and_then(|expectation| expectation.shortfall.as_ref())
    else {
        return Ok(());
    };
    let failure = terminal::failures(results, None, 1);
    console::print(&format!("{}: {}\n\n{failure}", results.name, one_line(shortfall.as_bytes())))
}
