//! `callbluff fuzz`

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use clap::value_parser;

use super::options::{self, OptionalProblemArgs, ProblemArgs, RunArgs, ShrinkArgs};
use super::reports::{ReportArgs, with_json_errors};
use super::status::Status;
use crate::build::{Build, Submission};
use crate::builtin;
use crate::formats::folder::Purpose;
use crate::model::Size;
use crate::report::{console, json, spec_summary, terminal};
use crate::stress::Shard;
use crate::stress::fuzz::{FuzzOptions, fuzz};

/// Run fresh random cases until one fails, then shrink and explain it
#[derive(clap::Args)]
#[command(override_usage = "callbluff fuzz [OPTIONS] [PROBLEM] <PROGRAM | -- COMMAND...>")]
#[command(after_help = "\
Examples:
  callbluff fuzz a.cpp
  callbluff fuzz froggie mine.py
  callbluff fuzz bluff mine.cpp --family maze --time 60
  callbluff fuzz bluff mine.cpp --exhaustive --max-size 3x3
  callbluff fuzz custom mine.cpp --gen gen.py --reference brute.cpp
  callbluff fuzz custom mine.cpp --spec 'n; a[n] where 1 <= n <= 2e5; 1 <= a <= 1e9' --reference brute.py
  callbluff fuzz froggie mine.cpp --seed 7 --cases 100000 --shard 2/4")]
pub struct Args {
    #[command(flatten)]
    problem: OptionalProblemArgs,
    /// A source file, a folder of sources, or an executable
    #[arg(conflicts_with = "command")]
    program: Option<PathBuf>,
    /// A command to fuzz, run in the current folder
    #[arg(last = true)]
    command: Vec<OsString>,
    /// Repeat the run that had this seed [default: a new one, or 0 with --shard]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Stop after N cases
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    cases: Option<u64>,
    /// Stop after this long [default: 10, unless --cases or --exhaustive is given]
    #[arg(long, value_name = "SECONDS", value_parser = options::positive_seconds)]
    time: Option<Duration>,
    /// Use one family of cases, from `callbluff list families`
    #[arg(long, value_name = "F")]
    family: Option<String>,
    /// The largest case: rows by columns, or lanes by width
    #[arg(long, value_name = "RxC")]
    max_size: Option<Size>,
    /// Use cases on which readings of the statement disagree
    #[arg(long)]
    disputed: bool,
    /// Run every fair case up to --max-size once, smallest first
    #[arg(long, requires = "max_size", conflicts_with_all = ["family", "disputed"])]
    exhaustive: bool,
    /// Run only part K of N of the cases
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    shrinking: ShrinkArgs,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    reports: ReportArgs,
}

pub fn run(args: &Args) -> Result<Status> {
    let (problem, submissions) =
        args.problem.resolve(args.program.as_slice(), &args.command, Purpose::Fuzz)?;
    let [submission] = &submissions[..] else {
        bail!("fuzz takes one program; name the right one to compare it with in --reference")
    };
    with_json_errors(args.reports.json, &problem, || search(args, &problem, submission))
}

fn search(args: &Args, problem: &ProblemArgs, submission: &Submission) -> Result<Status> {
    let enumerate = |largest| {
        let entry = builtin::named(&problem.problem.to_string_lossy());
        let entry = entry.map_err(|_| {
            anyhow!("--exhaustive is for built-in problems: this one's cases come from --gen")
        })?;
        anyhow::Ok((largest, (entry.enumerate)(largest)?))
    };
    let exhaustive = args.max_size.filter(|_| args.exhaustive).map(enumerate).transpose()?;
    let Args { disputed, max_size, .. } = *args;
    let builtin = builtin::Options {
        disputed,
        family: args.family.clone(),
        max_size,
        grows: true,
        ..Default::default()
    };
    let mut context = problem.open(&args.run, builtin, &[])?;
    // Parts of one run must agree on the seed, and an exhaustive run should always end alike.
    let seed = args.seed.or((args.shard.is_some() || args.exhaustive).then_some(0));
    let options = FuzzOptions {
        seed: seed.unwrap_or_else(options::fresh_seed),
        cases: args.cases,
        time: args.time,
        shard: args.shard.unwrap_or(Shard::WHOLE),
        exhaustive,
        retries_saved: seed.is_none(),
        shrink: args.shrinking.options(disputed),
    };
    let mut results = fuzz(&mut context, submission, options)?;
    if results.program.counterexample.is_some()
        && let Ok(Build::Ready(program)) =
            context.problem.build(&context.builder, submission, &context.build_options)
    {
        context.diagnose(&program, &mut results.program, true);
    }
    match args.reports.json {
        true => json::print_fuzz(&context.problem.name, &results)?,
        false => {
            let result = terminal::fuzz(&results, &problem.rerun(&args.run, submission));
            console::print(&(result + &spec_summary::text(&results)))?;
        }
    }
    let programs = [results.program];
    args.reports.write_files(&context.problem, &programs)?;
    Ok(Status::of_programs(&programs))
}
