//! `callbluff interact`

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::status::Status;
use crate::builtin;
use crate::files;
use crate::formats::kattis::export::{ServedGame, serve};
use crate::model::text::counted;
use crate::model::{JudgeFailure, Outcome};
use crate::report::console;

/// Be the interactor of another harness, with the program on stdin and stdout
#[derive(clap::Args)]
#[command(
    override_usage = "\
callbluff interact [OPTIONS] <PROBLEM> <INPUT> <ANSWER> <FEEDBACK_DIR>
       callbluff interact [OPTIONS] <PROBLEM> <INPUT> <OUTPUT> [ANSWER [REPORT [-appes]]]",
    after_help = "\
Examples:
  callbluff interact bluff 1.in 1.ans feedback/    Kattis: exits 42 if accepted, 43 if wrong
  callbluff interact bluff 1.in 1.out              testlib: exits 0 if accepted, 1 if wrong

Both exit 3 if the judge's side failed."
)]
pub struct Args {
    /// bluff or bluff-dmoj
    problem: String,
    /// The board
    input: PathBuf,
    /// Kattis: the answer file, which is not read. testlib: a file to write the accepted map to
    #[arg(value_name = "ANSWER|OUTPUT")]
    second: PathBuf,
    /// Kattis: the folder for judgemessage.txt. testlib: the answer file, which is not read
    #[arg(value_name = "FEEDBACK_DIR|ANSWER")]
    third: Option<PathBuf>,
    /// testlib: a file to write the message to, as XML if -appes follows
    #[arg(allow_hyphen_values = true)]
    report: Option<PathBuf>,
    #[arg(allow_hyphen_values = true, hide = true)]
    rest: Vec<OsString>,
    /// Whose arguments and exit statuses to use [default: kattis if the third path is a folder]
    #[arg(long)]
    convention: Option<Convention>,
    /// Reject more than N forward moves
    #[arg(long, value_name = "N")]
    max_steps: Option<u64>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Convention {
    Kattis,
    Testlib,
}

pub fn run(args: &Args) -> Result<Status> {
    // To testlib, the status for bad usage means that the program's output was malformed.
    let failed = |error| JudgeFailure::new(format!("{error:#}")).into();
    match args.convention.map_or_else(|| guess(args), Ok).map_err(failed)? {
        Convention::Kattis => kattis(args).map_err(failed),
        Convention::Testlib => testlib(args).map_err(failed),
    }
}

/// testlib writes to the file that Kattis keeps its answer in, so an ambiguous call is refused.
fn guess(args: &Args) -> Result<Convention> {
    let holds_answer = args.second.extension().is_some_and(|extension| extension == "ans");
    match &args.third {
        Some(third) if third.is_dir() => Ok(Convention::Kattis),
        Some(third) if !third.exists() => bail!(
            "{} does not exist: it must be Kattis's feedback folder or testlib's answer file",
            third.display()
        ),
        _ if holds_answer && args.second.exists() => bail!(
            "{} would be overwritten: name a feedback folder after it, or say --convention testlib",
            args.second.display()
        ),
        _ => Ok(Convention::Testlib),
    }
}

fn kattis(args: &Args) -> Result<Status> {
    let folder = args.third.as_deref().context("expected INPUT ANSWER FEEDBACK_DIR")?;
    ensure!(folder.is_dir(), "the feedback folder {} is not a folder", folder.display());
    let ServedGame { outcome, explanation, .. } = play(args)?;
    let message = format!("{}\n\n{explanation}", summary(&outcome)).trim_end().to_owned() + "\n";
    files::replace(&folder.join("judgemessage.txt"), message.as_bytes())?;
    Ok(if outcome.verdict.is_accepted() { Status::KattisAccepted } else { Status::KattisWrong })
}

fn testlib(args: &Args) -> Result<Status> {
    let is_xml = match args.rest.as_slice() {
        [] => false,
        [flag] if flag.eq_ignore_ascii_case("-appes") => true,
        _ => bail!("expected INPUT OUTPUT [ANSWER [REPORT [-appes]]]"),
    };
    for written in [&args.second].into_iter().chain(&args.report) {
        let name = written.display();
        ensure!(!name.to_string().starts_with('-'), "expected a file, found {name}");
        ensure!(!is_same_file(written, &args.input), "{name} is the input, so it is left alone");
    }
    let ServedGame { case, outcome, .. } = play(args)?;
    let (message, is_accepted) = (summary(&outcome), outcome.verdict.is_accepted());
    // A checker that then compares this file with the answer comes to the same verdict.
    let map = case.answer.as_ref().filter(|_| is_accepted).map(|map| map.bytes());
    files::replace(&args.second, &map.transpose()?.unwrap_or_default())?;
    if let Some(report) = &args.report {
        let text = if is_xml { xml_report(is_accepted, &message) } else { message.clone() };
        files::replace(report, text.as_bytes())?;
    }
    console::note(&format!("{} {message}", if is_accepted { "ok" } else { "wrong answer" }));
    Ok(if is_accepted { Status::Success } else { Status::Failure })
}

fn play(args: &Args) -> Result<ServedGame> {
    serve(builtin::named(&args.problem)?, &args.input, args.max_steps)
}

fn summary(outcome: &Outcome) -> String {
    match outcome.steps.filter(|_| outcome.verdict.is_accepted()) {
        Some(steps) => format!("the map is right after {}", counted(steps.taken, "step")),
        None => outcome.message.clone(),
    }
}

fn xml_report(is_accepted: bool, message: &str) -> String {
    let outcome = if is_accepted { "accepted" } else { "wrong-answer" };
    let text = message.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    format!(
        "<?xml version=\"1.0\" encoding=\"utf-8\"?><result outcome = \"{outcome}\">{text}</result>\n"
    )
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}
