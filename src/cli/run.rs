//! `callbluff run`

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::options::{FileIoArgs, RunArgs};
use super::status::Status;
use crate::build::{Build, Languages, Program, Submission};
use crate::files::{Content, Spool};
use crate::formats::companion::{self, Task};
use crate::formats::folder::{Folder, Purpose};
use crate::formats::loose;
use crate::judge::diagnose::{compiler_warnings, crash_cause};
use crate::judge::{JudgeContext, Needs};
use crate::model::Verdict;
use crate::model::text::printable;
use crate::problem::{TestCase, explain};
use crate::report::console::{self, GOOD, styled};
use crate::report::{progress, terminal};
use crate::run::{RunResult, Stream};

/// Build a program, run it once under the limits, and show what it prints
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  callbluff run a.cpp
  callbluff run a.cpp --case sample-1.in
  python3 gen.py 7 | callbluff run a.cpp --time-limit 5

The output is not checked. Time, memory and the verdict go to stderr.")]
#[command(mut_arg("max_steps", |flag| flag.hide(true)), mut_arg("jobs", |flag| flag.hide(true)))]
pub struct Args {
    /// A source file, a folder of sources, or an executable
    #[arg(required_unless_present = "command", conflicts_with = "command")]
    program: Option<PathBuf>,
    /// A command to run in the current folder
    #[arg(last = true)]
    command: Vec<OsString>,
    /// The input [default: what is typed, pasted or piped in]
    #[arg(long, value_name = "FILE")]
    case: Option<PathBuf>,
    #[command(flatten)]
    file_io: FileIoArgs,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: &Args) -> Result<Status> {
    let submission =
        args.program.clone().map_or(Submission::Command(args.command.clone()), Submission::File);
    let input = read_input(args.case.as_deref())?;
    let mut context = open(args)?;
    let build = context.build(Needs::default(), std::slice::from_ref(&submission))?.pop();
    let program = match build.context("nothing was built")?? {
        Build::Ready(program) => program,
        Build::CompileError(message) => {
            console::remark(&terminal::compile_error(&submission.name(), &message))?;
            return Ok(Status::Failure);
        }
    };
    if input.is_none() && io::stdin().is_terminal() {
        console::note("type or paste the input; Ctrl-D ends it");
    }
    let (result, has_output) = run_attached(&mut context, &program, input.as_ref())?;

    let fault = result.fault();
    let verdict =
        fault.as_ref().map_or(styled(GOOD, "OK"), |(verdict, _)| console::verdict(*verdict));
    let (time, memory) =
        (terminal::seconds(result.usage.cpu), terminal::mebibytes(result.usage.memory_kib));
    console::remark(&format!("{verdict} {}: {time} and {memory}\n", submission.name()))?;
    let file_io = &context.problem.default_options.file_io;
    let hint = explain::empty_output_hint(&result, file_io).filter(|_| !has_output);
    let lines = fault.iter().map(|(_, cause)| cause).chain(&hint);
    let mut details: String = lines.map(|line| format!("{line}\n")).collect();
    if matches!(fault, Some((Verdict::RunTimeError, _))) {
        let rerun = input.as_ref().or(result.relayed_input.as_ref()).map(|input| {
            |sanitized: &Program| {
                let options = &context.problem.default_options;
                Ok(context.pool.run(|worker| options.run(worker, sanitized, input))?.result.stderr)
            }
        });
        details += &crash_cause(&context.builder, &program, &result.stderr, rerun);
    }
    console::remark(&printable((details + &compiler_warnings(&program)).as_bytes()))?;
    Ok(if fault.is_some() { Status::Failure } else { Status::Success })
}

/// A problem with no judge, and the limits that the folder states.
fn open(args: &Args) -> Result<JudgeContext> {
    let mut options = args.run.load_options(Default::default())?;
    options.loose.file_io = args.file_io.names();
    let purpose = Purpose::Judge { needs_samples: false, needs_spec: false };
    let folder = Folder::of(args.program.as_slice(), purpose, &Languages::load()?);
    folder.complete_settings(&mut options)?.summary().inspect(|summary| console::note(summary));
    options.builtin.max_steps = None;
    JudgeContext::open(loose::NAME.as_ref(), &options, 1, &progress::Stderr)
}

/// `None` for a terminal or a pipe, which the program reads as it comes.
fn read_input(case: Option<&Path>) -> Result<Option<Content>> {
    if let Some(path) = case {
        if companion::is_saved_task(path) {
            let first = Task::read(path)?.cases().into_iter().next();
            return Ok(Some(
                first.with_context(|| format!("{} holds no tests", path.display()))?.input,
            ));
        }
        return Ok(Some(TestCase::read_input(path)?));
    }
    // A program may seek in a redirected file, or map it.
    if !Path::new("/dev/stdin").is_file() {
        return Ok(None);
    }
    let mut spool = Spool::default();
    io::copy(&mut io::stdin(), &mut spool).context("cannot read stdin")?;
    Ok(Some(spool.finish()?))
}

/// Also tells whether there was any output.
fn run_attached(
    context: &mut JudgeContext,
    program: &Program,
    input: Option<&Content>,
) -> Result<(RunResult, bool)> {
    let file_io = &context.problem.default_options.file_io;
    context.pool.run(|worker| {
        let (mut has_output, mut is_mid_line) = (false, false);
        let result = worker.attached(program, &[], input, file_io, &mut |stream, bytes| {
            if bytes.is_empty() {
                return Ok(());
            }
            has_output |= stream == Stream::Stdout;
            if stream == Stream::Stderr || io::stdout().is_terminal() {
                is_mid_line = !bytes.ends_with(b"\n");
            }
            match stream {
                Stream::Stdout => console::print_bytes(bytes).map_err(io::Error::other),
                Stream::Stderr => io::Write::write_all(&mut io::stderr(), bytes).or(Ok(())),
            }
        })?;
        console::remark(if is_mid_line { "\n" } else { "" })?;
        Ok((result, has_output))
    })
}
