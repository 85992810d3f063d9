//! `callbluff harden`

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::value_parser;

use super::options::{self, JUDGING_FLAGS, ProblemArgs, RunArgs};
use super::reports::with_json_errors;
use super::status::Status;
use crate::builtin;
use crate::report::{self, console};
use crate::stress::fuzz::FuzzOptions;
use crate::stress::harden::{Finding, HardenOptions, SubmissionResult, harden};
use crate::stress::{Shard, ShrinkOptions};

/// Find the cases that a package lacks: those that fail its wrong submissions, or an accepted one
#[derive(clap::Args)]
#[command(mut_arg("problem", |problem| problem.value_name("PACKAGE").help("A problem package: a folder or a zip")))]
#[command(mut_args(options::hiding(JUDGING_FLAGS)))]
#[command(after_help = "\
Examples:
  callbluff harden contest/hello --spec input.spec --out new/
  callbluff harden contest/hello --gen gen.py --submission wrong_answer --time 60 --out new/")]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// Write the cases here, as NAME.in and NAME.ans
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Test only the submissions with this in their name, or that match this pattern
    #[arg(short, long = "submission", value_name = "NAME")]
    submissions: Vec<String>,
    /// Repeat the run that had this seed [default: a new one]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Give up on a submission after N cases
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    cases: Option<u64>,
    /// Give up on a submission after this long [default: 10, unless --cases is given]
    #[arg(long, value_name = "SECONDS", value_parser = options::positive_seconds)]
    time: Option<Duration>,
    /// How long to spend on shrinking each case; 0 leaves it as it is
    #[arg(long, value_name = "SECONDS", value_parser = options::seconds, default_value = "10")]
    shrink_time: Duration,
    /// Start a new process for every case of a search, never a fork of a warm one
    #[arg(long)]
    cold: bool,
    /// Print one JSON document in place of the text
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: &Args) -> Result<Status> {
    with_json_errors(args.json, &args.problem, || {
        ensure!(
            builtin::named(&args.problem.problem.to_string_lossy()).is_err(),
            "harden is for problem packages; `callbluff export` makes one of a built-in problem"
        );
        let mut context = args.problem.open(&args.run, Default::default(), &[])?;
        let fuzz = FuzzOptions {
            seed: args.seed.unwrap_or_else(options::fresh_seed),
            cases: args.cases,
            time: args.time,
            shard: Shard::WHOLE,
            exhaustive: None,
            retries_saved: false,
            shrink: ShrinkOptions {
                time: args.shrink_time,
                may_warm: !args.cold,
                ..ShrinkOptions::default()
            },
        };
        let options = HardenOptions { submissions: &args.submissions, out: &args.out, fuzz };
        let results = harden(&mut context, options)?;
        match args.json {
            true => report::harden::print_json(&context.problem.name, &results)?,
            false => console::print(&report::harden::text(&results, &args.out))?,
        }
        Ok(results.submissions.iter().map(status).max().unwrap_or(Status::Success))
    })
}

fn status(submission: &SubmissionResult) -> Status {
    match submission.finding {
        Finding::JudgeError { .. } => Status::JudgeError,
        _ if submission.is_as_expected() => Status::Success,
        _ => Status::Failure,
    }
}
