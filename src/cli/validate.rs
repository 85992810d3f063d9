//! `callbluff validate`

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::context::{JudgeContext, case_files};
use super::options::{ProblemArgs, RunArgs};
use super::status::Status;
use crate::model::text::{one_line, printable};

use crate::files::Content;
use crate::problem::TestCase;
use crate::problem::{Problem, Purpose, Validity};
use crate::report::console::{self, BAD, DOUBTFUL, GOOD, styled};

/// Sort case files into fair, disputed and invalid
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  callbluff validate bluff board.txt
  callbluff validate froggie tests/ --strict
  callbluff validate contest/hello")]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// Case files, or folders of .in files [default: a package's own cases]
    #[arg(value_name = "FILE_OR_DIR")]
    paths: Vec<PathBuf>,
    /// Also fail disputed cases, and files that are not in the canonical form
    #[arg(long)]
    strict: bool,
}

pub fn run(args: &Args) -> Result<Status> {
    let run = RunArgs::default();
    let JudgeContext { problem, mut pool, .. } =
        JudgeContext::open(&args.problem, &run, &run.settings(Purpose::Validate))?;
    ensure!(problem.can_validate(), "there is no input validator to run: give --validator FILE");
    let (names, paths) = match args.paths.is_empty() {
        true => own_cases(&*problem)?,
        false => case_files(&args.paths).map(|paths| (paths.clone(), paths))?,
    };
    let sorted =
        pool.map(paths.iter(), |worker, path| Ok(problem.validate(worker, path, args.strict)))?;
    let mut status = Status::Success;
    for (path, validity) in names.iter().zip(sorted) {
        let (label, cause, is_fault) = match validity {
            Ok(Validity::Fair) => (styled(GOOD, "fair    "), None, false),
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

/// What each of a package's inputs is called, and where it lies.
fn own_cases(problem: &dyn Problem) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
    let locate = |case: TestCase| match case.input {
        Content::File(path) => Some((case.path.unwrap_or(case.name.into()), path)),
        _ => None,
    };
    let cases = problem.suite().context("name the files or folders to validate")?;
    cases
        .into_iter()
        .map(locate)
        .collect::<Option<_>>()
        .context("name the files or folders to validate")
}
