//! `callbluff judge`

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::context::{JudgeContext, case_files};
use super::options::{self, ProblemArgs, RunArgs, ShrinkArgs};
use super::reports::{ReportArgs, plan_to_show};
use super::status::Status;
use super::watch::Watched;
use crate::build::{Build, Languages, Submission};
use crate::judge::ProgramResults;
use crate::model::text::unknown_name;
use crate::problem::TestCase;
use crate::problem::{Problem, Purpose};
use crate::report::{console, json, terminal, trace};
use crate::stress::Target;

/// Judge programs on a fixed suite, or on your own cases
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  callbluff judge bluff mine.cpp
  callbluff judge froggie mine.py --case tests/ --shrink
  callbluff judge bluff submissions/* --sandbox
  callbluff judge contest/hello mine.cpp
  callbluff judge custom mine.cpp --case tests/ --checker check.cpp
  callbluff judge bluff -- java -cp classes Main")]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// Source files, folders of sources, or executables
    #[arg(value_name = "PROGRAM", required_unless_present = "command")]
    programs: Vec<PathBuf>,
    /// A command to judge, run in the current folder
    #[arg(last = true)]
    command: Vec<OsString>,
    /// Use this case, or the .in files in this folder, in place of the suite
    #[arg(long = "case", value_name = "FILE_OR_DIR")]
    cases: Vec<PathBuf>,
    /// Run only the case of this name
    #[arg(long, value_name = "NAME")]
    only: Vec<String>,
    /// Stop at each program's first failure
    #[arg(long)]
    fail_fast: bool,
    /// List every case, and show every failure in full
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
    let purpose = if args.shrink { Purpose::Search } else { Purpose::Judge };
    let mut context = JudgeContext::open(&args.problem, &args.run, &args.run.settings(purpose))?;
    let submissions = options::submissions(&args.programs, &args.command);
    let mut failed = HashSet::new();
    if !args.watch {
        let programs = judge(args, &mut context, &submissions, &failed)?;
        let any_skipped =
            if programs.len() < submissions.len() { Status::Usage } else { Status::Success };
        return Ok(Status::of_programs(&programs).max(any_skipped));
    }
    let (languages, options) = (&Languages::load()?, &args.run.build_options()?);
    Watched { submissions: &submissions, languages, options, cases: &args.cases }.repeat(|| {
        let programs = judge(args, &mut context, &submissions, &failed)?;
        // A save that does not compile says nothing about what failed before it.
        if programs.iter().all(|program| program.compile_error.is_none()) {
            failed.clear();
        }
        let failures = programs.iter().flat_map(ProgramResults::failures);
        failed.extend(failures.map(|judged| judged.case.name.clone()));
        Ok(())
    })
}

/// Judges and reports once. The cases named in `first` run before the others.
fn judge(
    args: &Args,
    context: &mut JudgeContext,
    submissions: &[Submission],
    first: &HashSet<String>,
) -> Result<Vec<ProgramResults>> {
    let mut cases = context.answered(args.cases(&*context.problem)?)?;
    cases.sort_by_key(|case| !first.contains(&case.name));
    let builds = usable_builds(context, submissions)?;
    let plan = match args.trace {
        true => plan_to_show(submissions.len(), args.fail_fast),
        false => args.reports.plan(submissions.len(), args.fail_fast),
    };

    let mut programs = Vec::new();
    for (submission, build) in &builds {
        let mut results = context.judge(submission.name(), build, &cases, plan)?;
        let first_failure = results.failures().next().filter(|_| args.shrink).cloned();
        if let (Build::Ready(program), Some(failure)) = (build, first_failure) {
            let JudgeContext { problem, pool, .. } = context;
            let target = Target { problem: &**problem, program, may_warm: !args.shrinking.cold };
            results.counterexample =
                Some(args.shrinking.shrink_and_save(pool, target, failure, 0)?);
        }
        if args.trace {
            args.print_traces(&*context.problem, &results)?;
        }
        if !args.reports.json {
            console::print(&args.details(submission, &results, submissions.len()))?;
        }
        programs.push(results);
    }
    match args.reports.json {
        true => console::print(&json::programs(context.problem.name(), &programs))?,
        false => console::print(&terminal::summary(&programs))?,
    }
    args.reports.write_files(&*context.problem, &programs)?;
    Ok(programs)
}

/// A stray file among many submissions is named and left out, so that the others are judged.
fn usable_builds<'a>(
    context: &mut JudgeContext,
    submissions: &'a [Submission],
) -> Result<Vec<(&'a Submission, Build)>> {
    let mut usable = Vec::new();
    for (submission, build) in submissions.iter().zip(context.build(submissions)?) {
        let name = submission.name();
        if matches!(submissions, [Submission::File(path)] if path.is_dir()) {
            let each = format!("{}/*", name.trim_end_matches('/'));
            console::note(&format!(
                "{name} is taken as one program; for separate ones, write {each}"
            ));
        }
        match build {
            Ok(build) => usable.push((submission, build)),
            Err(error) if submissions.len() > 1 && Status::of_error(&error) == Status::Usage => {
                console::error(&format!("{name} is not judged: {error:#}"));
            }
            Err(error) => return Err(error),
        }
    }
    ensure!(!usable.is_empty(), "none of the programs can be run");
    Ok(usable)
}

impl Args {
    fn cases(&self, problem: &dyn Problem) -> Result<Vec<Arc<TestCase>>> {
        let mut cases = if self.cases.is_empty() {
            problem.suite()?
        } else {
            let load = |path: &PathBuf| problem.load(path);
            case_files(&self.cases)?.iter().map(load).collect::<Result<_>>()?
        };
        name_apart(&mut cases);
        let names: Vec<&str> = cases.iter().map(|case| case.name.as_str()).collect();
        if let Some(name) = self.only.iter().find(|&name| !names.contains(&name.as_str())) {
            bail!(unknown_name("case", name, &names));
        }
        cases.retain(|case| self.only.is_empty() || self.only.contains(&case.name));
        for case in &cases {
            case.notes.iter().for_each(|note| console::warn(&format!("{}: {note}", case.name)));
        }
        Ok(cases.into_iter().map(Arc::new).collect())
    }

    fn print_traces(&self, problem: &dyn Problem, results: &ProgramResults) -> Result<()> {
        let print = if self.reports.json { console::remark } else { console::print };
        let trace = |judged| trace::of_case(&results.name, judged, problem.visualizer(), print);
        results.cases.iter().try_for_each(trace)
    }

    fn details(
        &self,
        submission: &Submission,
        results: &ProgramResults,
        programs: usize,
    ) -> String {
        let rerun = self.run.rerun(&self.problem, submission);
        if self.verbose {
            terminal::every_case(results) + &terminal::failures(results, Some(&rerun), usize::MAX)
        } else {
            terminal::failures(results, Some(&rerun), if programs == 1 { 3 } else { 1 })
        }
    }
}

/// Files of one name in different folders are named by their paths.
fn name_apart(cases: &mut [TestCase]) {
    let mut uses: HashMap<String, usize> = HashMap::new();
    cases.iter().for_each(|case| *uses.entry(case.name.clone()).or_default() += 1);
    for case in cases.iter_mut().filter(|case| uses[&case.name] > 1) {
        if let Some(path) = &case.path {
            case.name = path.with_extension("").display().to_string();
        }
    }
}
