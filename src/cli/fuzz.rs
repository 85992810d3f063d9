//! `callbluff fuzz`

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use clap::value_parser;

use super::context::JudgeContext;
use super::options::{self, ProblemArgs, RunArgs, ShrinkArgs};
use super::reports::ReportArgs;
use super::status::Status;
use crate::build::Build;
use crate::generators::{Extent, Request};
use crate::judge::{CaseResult, ProgramResults};
use crate::model::text::counted;
use crate::model::{Outcome, Size, Verdict};
use crate::problem::TestCase;
use crate::problem::{Purpose, Settings};
use crate::report::{Exhaustive, FuzzResults, console, json, progress, terminal};
use crate::run::Pool;
use crate::stress::fuzz::{Budget, FuzzOutcome, Shard, Supply, hunt};
use crate::stress::{Counterexample, Target, saved};
use crate::sys::signals;

const DEFAULT_TIME: Duration = Duration::from_secs(10);

/// Run fresh random cases until one fails, then shrink and explain it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  callbluff fuzz froggie mine.py
  callbluff fuzz bluff mine.cpp --family maze --time 60
  callbluff fuzz bluff mine.cpp --exhaustive --max-size 3x3
  callbluff fuzz custom mine.cpp --gen gen.py --reference brute.cpp
  callbluff fuzz froggie mine.cpp --seed 7 --cases 100000 --shard 2/4")]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// A source file, a folder of sources, or an executable
    #[arg(required_unless_present = "command", conflicts_with = "command")]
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
    let settings = Settings { disputed: args.disputed, ..args.run.settings(Purpose::Search) };
    let mut context = JudgeContext::open(&args.problem, &args.run, &settings)?;
    let submissions = options::submissions(args.program.as_slice(), &args.command);
    let build = context.build(&submissions)?.pop().context("no program was given")??;
    // Parts of one run must agree on the seed, and an exhaustive run should always end alike.
    let fixed_seed = (args.shard.is_some() || args.exhaustive).then_some(0);
    let mut results = FuzzResults {
        program: submissions[0].name(),
        seed: args.seed.or(fixed_seed).unwrap_or_else(options::fresh_seed),
        shard: args.shard.unwrap_or(Shard::WHOLE),
        cases: 0,
        elapsed: Duration::ZERO,
        compile_error: None,
        counterexample: None,
        was_saved_before: false,
        exhaustive: None,
        was_interrupted: false,
    };
    let JudgeContext { problem, pool, .. } = &mut context;
    match build {
        Build::CompileError(words) => results.compile_error = Some(words),
        Build::Ready(program) => {
            let may_warm = !args.shrinking.cold;
            args.search(
                pool,
                Target { problem: &**problem, program: &program, may_warm },
                &mut results,
            )?;
        }
    }
    results.was_interrupted = signals::is_interrupted();

    let rerun = args.run.rerun(&args.problem, &submissions[0]);
    match args.reports.json {
        true => console::print(&json::fuzz(problem.name(), &results))?,
        false => console::print(&terminal::fuzz(&results, &rerun))?,
    }
    let programs = [as_program(results)];
    args.reports.write_files(&**problem, &programs)?;
    Ok(Status::of_programs(&programs))
}

impl Args {
    fn search(&self, pool: &mut Pool, target: Target<'_>, results: &mut FuzzResults) -> Result<()> {
        let started = Instant::now();
        let mut found = FuzzOutcome::default();
        let is_fresh_run = self.seed.is_none() && self.shard.is_none() && !self.exhaustive;
        // Without a validator, what was saved may be broken, or belong to another problem.
        if is_fresh_run && target.problem.can_validate() {
            if self.family.is_some() || self.max_size.is_some() {
                // A saved failure must not hide a mistake in these.
                pool.run(|worker| target.problem.generate(worker, &self.request(target, 0)))?;
            }
            let inputs = Box::new(saved::inputs(&self.shrinking.folder(target.problem)));
            let _progress = progress::waiting("trying the saved failures");
            let cold = Target { may_warm: false, ..target };
            found.failure =
                hunt(pool, cold, Supply::Listed(inputs), Budget::ENDLESS, &|| ())?.failure;
            results.was_saved_before = found.failure.is_some();
        }
        if found.failure.is_none() {
            found = self.hunt_fresh(pool, target, results)?;
        }
        results.cases = found.cases;
        let shrink = |failure| self.shrinking.shrink_and_save(pool, target, failure, results.seed);
        results.counterexample = found.failure.map(shrink).transpose()?;
        results.elapsed = started.elapsed();
        Ok(())
    }

    fn hunt_fresh(
        &self,
        pool: &mut Pool,
        target: Target<'_>,
        results: &mut FuzzResults,
    ) -> Result<FuzzOutcome> {
        let FuzzResults { seed, shard, .. } = *results;
        let mut cases = self.cases;
        let (label, supply) = if self.exhaustive {
            let largest = self.largest(target);
            let all = target.problem.enumerate(largest)?;
            cases = Some(all.count.min(cases.unwrap_or(u64::MAX)));
            results.exhaustive = Some(Exhaustive { largest, noun: all.noun, count: all.count });
            (format!("every {} up to {largest}", all.noun), Supply::Listed(all.inputs))
        } else {
            (format!("seed {seed}"), Supply::Random(self.request(target, seed)))
        };
        let budget =
            Budget { cases, time: self.time.or(cases.is_none().then_some(DEFAULT_TIME)), shard };
        let share = cases.map(|cases| shard.share_of(cases));
        if share == Some(0) {
            console::warn("there are fewer cases than shards, and this shard has none");
        }
        let progress = progress::cases(&label, share);
        hunt(pool, target, supply, budget, &|| progress.inc(1))
    }

    fn largest(&self, target: Target<'_>) -> Size {
        self.max_size.unwrap_or_else(|| target.problem.largest())
    }

    fn request(&self, target: Target<'_>, seed: u64) -> Request<'_> {
        let (family, extent) = (self.family.as_deref(), Extent::Growing(self.largest(target)));
        Request { seed, index: 0, family, extent, disputed: self.disputed }
    }
}

/// The run as one case, for the reports that show programs by cases.
fn as_program(results: FuzzResults) -> ProgramResults {
    let name = format!("{} from seed {}", counted(results.cases, "case"), results.seed);
    let judged = match &results.counterexample {
        Some(Counterexample { judged, .. }) => CaseResult {
            case: Arc::new(TestCase { name, ..TestCase::clone(&judged.case) }),
            ..judged.clone()
        },
        None => {
            let mut outcome = Outcome::new(Verdict::Accepted, "");
            outcome.usage.wall = results.elapsed;
            CaseResult {
                case: Arc::new(TestCase::new(name, "")),
                outcome,
                explanation: String::new(),
            }
        }
    };
    ProgramResults {
        name: results.program,
        cases: results.compile_error.is_none().then_some(judged).into_iter().collect(),
        compile_error: results.compile_error,
        counterexample: results.counterexample,
        was_interrupted: results.was_interrupted,
        ..ProgramResults::default()
    }
}
