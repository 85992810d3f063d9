//! `callbluff gen`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::value_parser;

use super::context::JudgeContext;
use super::options::{self, ProblemArgs, RunArgs};
use super::status::Status;
use crate::files;
use crate::generators::{Extent, Request};
use crate::model::Size;
use crate::model::text::counted;
use crate::problem::{Purpose, Settings};
use crate::report::{console, progress};

/// Generate fair test cases with their answers
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  callbluff gen bluff --family maze --size 9x9 --seed 1
  callbluff gen froggie --count 50 --out tests/")]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// The same seed, family and size give the same bytes everywhere [default: a new one]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Use one family of cases, from `callbluff list families`
    #[arg(long, value_name = "F")]
    family: Option<String>,
    /// The exact size: rows by columns, or lanes by width
    #[arg(long, value_name = "RxC", conflicts_with = "max_size")]
    size: Option<Size>,
    /// Any size up to this
    #[arg(long, value_name = "RxC")]
    max_size: Option<Size>,
    /// Make cases on which readings of the statement disagree
    #[arg(long)]
    disputed: bool,
    /// How many cases to write
    #[arg(long, value_name = "N", default_value = "1", value_parser = value_parser!(u64).range(1..=1_000_000))]
    count: u64,
    /// Write NAME.in and NAME.ans pairs here, in place of printing one case
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<Status> {
    ensure!(
        args.count == 1 || args.out.is_some(),
        "--count needs --out DIR: only one case is printed"
    );
    let settings =
        Settings { disputed: args.disputed, purpose: Purpose::Generate, ..Settings::default() };
    let JudgeContext { problem, mut pool, .. } =
        JudgeContext::open(&args.problem, &RunArgs::default(), &settings)?;
    let seed = args.seed.unwrap_or_else(options::fresh_seed);
    let up_to = Extent::UpTo(args.max_size.unwrap_or_else(|| problem.largest()));
    let (family, extent) = (args.family.as_deref(), args.size.map_or(up_to, Extent::Exactly));
    let request = Request { seed, index: 0, family, extent, disputed: args.disputed };

    let Some(folder) = &args.out else {
        let case = pool.run(|worker| problem.generate(worker, &request))?;
        if args.seed.is_none() {
            console::note(&format!("seed {seed}"));
        }
        console::print_bytes(&case.input.bytes()?)?;
        return Ok(Status::Success);
    };
    let progress = progress::cases("generating", Some(args.count));
    let digits = args.count.to_string().len().max(3);
    pool.map(0..args.count, |worker, index| {
        let case = problem.generate(worker, &Request { index, ..request })?;
        let name = format!("seed{seed}-{:0digits$}-{}", index + 1, case.name);
        let (input_path, input) = (folder.join(format!("{name}.in")), case.input.bytes()?);
        // The input comes last, so that whoever finds it finds its answer.
        files::check_free(&input_path, &input)?;
        if let Some(answer) = &case.answer {
            files::create(&folder.join(format!("{name}.ans")), &answer.bytes()?)?;
        }
        progress.inc(1);
        files::create(&input_path, &input)
    })?;
    drop(progress);
    let cases = counted(args.count, "case");
    console::note(&format!("wrote {cases} to {} (seed {seed})", folder.display()));
    Ok(Status::Success)
}
