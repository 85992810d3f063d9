//! `callbluff gen`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::value_parser;

use super::options::{self, OptionalProblemArgs, RunArgs};
use super::status::Status;
use crate::builtin;
use crate::formats::folder::Purpose;
use crate::model::Size;
use crate::model::text::counted;
use crate::report::console;
use crate::stress::generate;

/// Generate test cases with their answers
#[derive(clap::Args)]
#[command(mut_args(options::hiding(&["--tolerance", "--compare"])))]
#[command(after_help = "\
Examples:
  callbluff gen bluff --family maze --size 9x9 --seed 1
  callbluff gen froggie --count 50 --out tests/
  callbluff gen custom --spec input.spec --where 'n <= 1000' --reference sol.cpp --out subtask1/
  callbluff gen --case tests/ --reference brute.cpp")]
pub struct Args {
    #[command(flatten)]
    problem: OptionalProblemArgs,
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
    /// How many cases to write [default: 1, or with --spec a set that covers its shapes and bounds]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1_000_000))]
    count: Option<u64>,
    /// Write NAME.in and NAME.ans pairs here, in place of printing one case
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Make no cases, and write the answers that these lack
    #[arg(long = "case", value_name = "FILE_OR_DIR")]
    #[arg(conflicts_with_all = ["seed", "family", "size", "max_size", "disputed", "count", "out"])]
    cases: Vec<PathBuf>,
}

pub fn run(args: &Args) -> Result<Status> {
    if !args.cases.is_empty() {
        return write_answers(args);
    }
    ensure!(
        args.count.is_none_or(|count| count == 1) || args.out.is_some(),
        "--count needs --out DIR: only one case is printed"
    );
    let Args { disputed, size, max_size, .. } = *args;
    let builtin = builtin::Options {
        disputed,
        family: args.family.clone(),
        size,
        max_size,
        ..Default::default()
    };
    let problem = args.problem.without_programs(Purpose::Fuzz)?;
    let mut context = problem.open(&RunArgs::default(), builtin, &["--tolerance", "--compare"])?;
    let seed = args.seed.unwrap_or_else(options::fresh_seed);
    if let Some(folder) = &args.out {
        let count = generate::write_cases(&mut context, seed, args.count, folder)?;
        console::note(&format!(
            "wrote {} to {} (seed {seed})",
            counted(count, "case"),
            folder.display()
        ));
    } else {
        let case = generate::one_case(&mut context, seed)?;
        if args.seed.is_none() {
            console::note(&format!("seed {seed}"));
        }
        console::stream(|stdout| case.input.scan(|piece| stdout.write_all(piece)))?;
    }
    Ok(Status::Success)
}

fn write_answers(args: &Args) -> Result<Status> {
    let problem = args
        .problem
        .without_programs(Purpose::Judge { needs_samples: false, needs_spec: false })?;
    let unused = ["--gen", "--tolerance", "--compare"];
    let (mut context, found) =
        problem.open_with_folder(&RunArgs::default(), Default::default(), &unused)?;
    let answers =
        context.write_answers(&args.cases, problem.has_validator() || found.has_validator)?;
    console::note(&format!(
        "wrote {}, and kept {}",
        counted(answers.written, "answer"),
        answers.kept
    ));
    Ok(if answers.failed > 0 { Status::JudgeError } else { Status::Success })
}
