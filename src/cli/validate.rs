//! `callbluff validate`

use std::path::PathBuf;

use anyhow::Result;

use super::options::{JUDGING_FLAGS, MAKING_FLAGS, OptionalProblemArgs, RunArgs, hiding};
use super::status::Status;
use crate::judge::validate::validate;
use crate::model::text::{one_line, printable};
use crate::problem::Validity;
use crate::report::console::{self, BAD, DOUBTFUL, GOOD, styled};

/// Check case files against the spec, the validators or the rules of a built-in problem
#[derive(clap::Args)]
#[command(mut_args(hiding(JUDGING_FLAGS)), mut_args(hiding(MAKING_FLAGS)))]
#[command(after_help = "\
Examples:
  callbluff validate 1.in
  callbluff validate bluff board.txt
  callbluff validate froggie tests/ --strict
  callbluff validate custom tests/ --spec input.spec
  callbluff validate contest/hello")]
pub struct Args {
    #[command(flatten)]
    problem: OptionalProblemArgs,
    /// Case files, or folders of .in files [default: a package's own cases, or the folder's samples]
    #[arg(value_name = "FILE_OR_DIR")]
    paths: Vec<PathBuf>,
    /// Also fail disputed cases, and files that are not in the canonical form
    #[arg(long)]
    strict: bool,
}

pub fn run(args: &Args) -> Result<Status> {
    let (problem, mut paths) = args.problem.resolve_before_cases(&args.paths)?;
    let unused = [JUDGING_FLAGS, MAKING_FLAGS].concat();
    let (mut context, found) =
        problem.open_with_folder(&RunArgs::default(), Default::default(), &unused)?;
    paths.extend(found.samples);
    let mut status = Status::Success;
    // Only a built-in problem, which is one with a visualizer, tells fair cases from disputed ones.
    let valid = if context.problem.visualizer.is_some() { "fair    " } else { "valid   " };
    for (path, validity) in validate(&mut context, &paths, args.strict)? {
        let (label, cause, is_fault) = match validity {
            Ok(Validity::Valid) => (styled(GOOD, valid), None, false),
            Ok(Validity::Disputed(why)) => (styled(DOUBTFUL, "disputed"), Some(why), args.strict),
            Ok(Validity::Invalid(why)) => (styled(BAD, "invalid "), Some(why), true),
            Err(error) => {
                console::error(&format!("{error:#}"));
                status = status.max(Status::of_error(&error));
                continue;
            }
        };
        let cause = cause.map(|cause| format!(": {}", printable(cause.as_bytes())));
        let name = one_line(path.as_os_str().as_encoded_bytes());
        console::print(&format!("{label}  {name}{}\n", cause.unwrap_or_default()))?;
        status = status.max(if is_fault { Status::Failure } else { Status::Success });
    }
    Ok(status)
}
