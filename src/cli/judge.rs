//! `callbluff judge`

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;

use super::options::{OptionalProblemArgs, ProblemArgs, RunArgs, ShrinkArgs};
use super::reports::{ReportArgs, plan_to_show, with_json_errors};
use super::status::Status;
use super::watch::Watched;
use crate::build::{Build, Languages, Submission};
use crate::formats::folder::Purpose;
use crate::judge::{JudgeContext, Needs, ProgramResults, Selection, case_files, suite};
use crate::problem::{Hurry, Problem};
use crate::report::rerun::Rerun;
use crate::report::{console, terminal, trace};
use crate::stress::{Target, is_saved_failure, shrink_and_save};

/// Judge programs on the folder's samples, a problem's suite, or cases that you name
#[derive(clap::Args)]
#[command(override_usage = "callbluff judge [OPTIONS] [PROBLEM] <PROGRAM... | -- COMMAND...>")]
#[command(after_help = "\
Examples:
  callbluff judge a.cpp
  callbluff judge bluff mine.cpp
  callbluff judge froggie mine.py --case tests/ --shrink
  callbluff judge bluff submissions/* --sandbox
  callbluff judge contest/hello mine.cpp
  callbluff judge custom mine.cpp --case tests/ --checker check.cpp
  callbluff judge bluff -- java -cp classes Main")]
pub struct Args {
    #[command(flatten)]
    problem: OptionalProblemArgs,
    /// Source files, folders of sources, or executables
    #[arg(value_name = "PROGRAM")]
    programs: Vec<PathBuf>,
    /// A command to judge, run in the current folder
    #[arg(last = true)]
    command: Vec<OsString>,
    /// Use this case, or the cases in this folder, in place of the samples or the suite
    #[arg(long = "case", value_name = "FILE_OR_DIR")]
    cases: Vec<PathBuf>,
    /// Run only the case of this name
    #[arg(long, value_name = "NAME")]
    only: Vec<String>,
    /// Stop at each program's first failure
    #[arg(long)]
    fail_fast: bool,
    /// List every case with its stderr, and show every failure in full
    #[arg(short, long)]
    verbose: bool,
    /// Print every line of each exchange, with the position after it (to stderr under --json)
    #[arg(long)]
    trace: bool,
    /// Judge again whenever a program or a case is saved, the last failures first
    #[arg(long)]
    watch: bool,
    /// Shrink each program's first failure, and save it
    #[arg(long)]
    shrink: bool,
    #[command(flatten)]
    shrinking: ShrinkArgs,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    reports: ReportArgs,
}

pub fn run(args: &Args) -> Result<Status> {
    if !args.shrink {
        args.shrinking.warn_if_given();
    }
    let needs_spec = args.shrink || args.has_saved_failures();
    let purpose = Purpose::Judge { needs_samples: args.cases.is_empty(), needs_spec };
    let (problem, submissions) = args.problem.resolve(&args.programs, &args.command, purpose)?;
    let mut failed = HashSet::new();
    if !args.watch {
        return with_json_errors(args.reports.json, &problem, || {
            let programs = judge(args, &problem, &submissions, &failed)?;
            let any_skipped = programs.iter().any(|program| program.not_run.is_some());
            let skipped = if any_skipped { Status::Usage } else { Status::Success };
            Ok(Status::of_programs(&programs).max(skipped))
        });
    }
    let (languages, options) = (&Languages::load()?, &args.run.build_options()?);
    let (problem, cases) = (&problem, &args.cases);
    Watched { problem, submissions: &submissions, languages, options, cases }.repeat(|| {
        let programs = judge(args, problem, &submissions, &failed)?;
        // A save that does not compile says nothing about what failed before it.
        if programs.iter().all(|program| program.compile_error.is_none()) {
            failed.clear();
        }
        let failures = programs.iter().flat_map(ProgramResults::failures);
        failed.extend(failures.map(|result| result.case.name.clone()));
        Ok(())
    })
}

/// Loads the problem, judges and reports once. The cases named in `first` run before the others.
fn judge(
    args: &Args,
    problem: &ProblemArgs,
    submissions: &[Submission],
    first: &HashSet<String>,
) -> Result<Vec<ProgramResults>> {
    let (mut context, found) =
        problem.open_with_folder(&args.run, Default::default(), &["--gen"])?;
    let validates = problem.has_validator() || found.has_validator;
    let selection = Selection {
        paths: &args.cases,
        samples: &found.samples,
        only: &args.only,
        are_saved_failures: args.has_saved_failures(),
    };
    if let Some(spec) = context.problem.input_spec.as_ref().filter(|_| selection.are_saved_failures)
    {
        // The reference is to get no further than it did in the search.
        spec.hurry(Hurry { may_warm: false, deadline: None });
    }
    let mut cases = context.select_cases(&selection)?;
    cases.sort_by_key(|case| !first.contains(&case.name));
    let needs = Needs {
        evaluator: true,
        reference: args.shrink || cases.iter().any(|case| case.answer.is_none()),
        validators: args.shrink || validates,
        generator: false,
    };
    let builds = builds(&mut context, needs, submissions)?;
    if validates {
        context.refuse_invalid(&cases)?;
    }
    context.add_answers(&mut cases)?;
    let plan = match args.trace || args.verbose {
        true => plan_to_show(submissions.len(), args.fail_fast),
        false => args.reports.plan(submissions.len(), args.fail_fast),
    };
    let mut programs = Vec::new();
    for (submission, build) in submissions.iter().zip(&builds) {
        let build = match build {
            Ok(build) => build,
            Err(reason) => {
                let (name, not_run) = (submission.name(), Some(reason.clone()));
                programs.push(ProgramResults { name, not_run, ..Default::default() });
                continue;
            }
        };
        let mut results = suite::judge(&mut context, submission.name(), build, &cases, plan)?;
        let first_failure = results.failures().next().filter(|_| args.shrink).cloned();
        if let (Build::Ready(program), Some(failure)) = (build, first_failure) {
            let mut options = args.shrinking.options(false);
            options.other_cases.clone_from(&cases);
            let target = Target::new(
                &context.problem,
                program,
                &results.name,
                context.listener,
                options.may_warm,
            );
            results.counterexample =
                Some(shrink_and_save(&mut context.pool, &target, failure, &options, 0)?);
        }
        if let Build::Ready(program) = build {
            context.diagnose(program, &mut results, submissions.len() == 1 || args.verbose);
        }
        if args.trace {
            args.print_traces(&context.problem, &results)?;
        }
        if !args.reports.json {
            let rerun = Rerun { cases: args.cases.clone(), ..problem.rerun(&args.run, submission) };
            console::print(&args.details(&rerun, &results, submissions.len()))?;
        }
        programs.push(results);
    }
    args.reports.finish(&context.problem, &programs)?;
    Ok(programs)
}

/// A stray file among many submissions gets a reason in place of a build, so that the others are judged.
fn builds(
    context: &mut JudgeContext,
    needs: Needs,
    submissions: &[Submission],
) -> Result<Vec<Result<Build, String>>> {
    let mut builds = Vec::new();
    for (submission, build) in submissions.iter().zip(context.build(needs, submissions)?) {
        let name = submission.name();
        if matches!(submissions, [Submission::File(path)] if path.is_dir()) {
            let each = format!("{}/*", name.trim_end_matches('/'));
            console::note(&format!(
                "{name} is taken as one program; for separate ones, write {each}"
            ));
        } else if submissions.len() == 1 && name.to_lowercase().ends_with(".zip") {
            console::note(&format!("{name} is taken as one program; for separate ones, unpack it"));
        }
        match build {
            Ok(build) => builds.push(Ok(build)),
            Err(error) if submissions.len() > 1 && Status::of_error(&error) == Status::Usage => {
                console::error(&format!("{name} is not judged: {error:#}"));
                builds.push(Err(format!("{error:#}")));
            }
            Err(error) => return Err(error),
        }
    }
    Ok(builds)
}

impl Args {
    fn has_saved_failures(&self) -> bool {
        let inputs = case_files(&self.cases).unwrap_or_default();
        !inputs.is_empty() && inputs.iter().all(|input| is_saved_failure(input))
    }

    fn print_traces(&self, problem: &Problem, results: &ProgramResults) -> Result<()> {
        let print = if self.reports.json { console::remark } else { console::print };
        let trace =
            |result| trace::of_case(&results.name, result, problem.visualizer.as_deref(), print);
        results.cases.iter().try_for_each(trace)
    }

    fn details(&self, rerun: &Rerun, results: &ProgramResults, programs: usize) -> String {
        if self.verbose {
            terminal::every_case(results) + &terminal::failures(results, Some(rerun), usize::MAX)
        } else {
            terminal::failures(results, Some(rerun), if programs == 1 { 3 } else { 1 })
        }
    }
}
