//! Finding the cases that a package's data lacks.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::counterexample::minimize;
use super::fuzz::{FuzzOptions, search_fresh};
use super::generate::NO_GENERATOR;
use super::target::Target;
use super::{cover, saved};
use crate::build::{Build, MissingTool, Program};
use crate::files::{self, Content};
use crate::judge::filter::select_solutions;
use crate::judge::suite::{self, Plan};
use crate::judge::{CaseResult, Counterexample, JudgeContext, Needs};
use crate::model::{Interrupted, Verdict};
use crate::problem::{AnswerUse, JurySolution, TestCase, Topic};
use crate::sys::signals;

const FIRST_FAILURE: Plan =
    Plan { fail_fast: true, failure_bytes: 0, first_failure_bytes: 0, success_bytes: 0 };

pub struct HardenOptions<'a> {
    /// Parts of names, or patterns. Empty for all.
    pub submissions: &'a [String],
    pub out: &'a Path,
    /// For each submission.
    pub fuzz: FuzzOptions,
}

pub struct HardenResults {
    pub seed: u64,
    pub submissions: Vec<SubmissionResult>,
    /// The inputs that were written.
    pub written: Vec<PathBuf>,
    pub was_interrupted: bool,
}

pub struct SubmissionResult {
    pub name: String,
    /// Otherwise it is meant to be accepted.
    pub should_fail: bool,
    pub finding: Finding,
}

pub enum Finding {
    /// Why it cannot be run.
    NotRun(String),
    /// On a case that the package has.
    AlreadyFails(CaseResult),
    /// On a new case, whose `path` is where it was written.
    Fails(CaseResult),
    Passes {
        cases: u64,
    },
    /// What the judge's side said, and where its case was saved.
    JudgeError {
        message: String,
        path: Option<PathBuf>,
    },
}

impl SubmissionResult {
    pub fn is_as_expected(&self) -> bool {
        match self.finding {
            Finding::NotRun(_) => true,
            Finding::AlreadyFails(_) | Finding::Fails(_) => self.should_fail,
            Finding::Passes { .. } => !self.should_fail,
            Finding::JudgeError { .. } => false,
        }
    }
}

/// After an interruption, writes what was found so far.
pub fn harden(context: &mut JudgeContext, mut options: HardenOptions<'_>) -> Result<HardenResults> {
    let problem = &context.problem;
    ensure!(!problem.solutions.is_empty(), "{} has no submissions to test", problem.name);
    ensure!(problem.generator.is_some(), NO_GENERATOR);
    ensure!(
        problem.reference.is_some() || problem.evaluator.answer_use() != AnswerUse::Required,
        "{} has no accepted submission to make answers with: give --reference",
        problem.name
    );
    ensure!(!options.out.is_file(), "--out {}: it is not a folder", options.out.display());
    context.show_diagnostics(Topic::Solutions);
    let mut solutions = select_solutions(&problem.solutions, options.submissions)?;
    solutions.retain(|it| it.expected.is_failure() || it.expected.is_acceptance());
    // Accepted ones come last, so that each meets every case that was found for a wrong one.
    solutions.sort_by_key(|solution| !solution.expected.is_failure());
    let existing = context.problem.tests.groups(&mut context.pool)?.cases();
    let (builds, _sources) = context.build_solutions(Needs::ALL, &solutions)?;
    if !context.problem.can_validate() {
        context.listener.warn("cases are not shrunk, since no validator or spec could check them");
    }

    let (mut submissions, mut programs, mut found) = (Vec::new(), Vec::new(), Vec::new());
    for (solution, build) in solutions.iter().zip(builds) {
        let (finding, program) = match runnable(build)? {
            Ok(program) => {
                match examine(context, solution, &program, &existing, &mut found, &mut options) {
                    Err(error) if error.is::<Interrupted>() => break,
                    finding => (finding?, Some(program)),
                }
            }
            Err(reason) => (Finding::NotRun(reason), None),
        };
        let (name, should_fail) = (solution.name.clone(), solution.expected.is_failure());
        submissions.push(SubmissionResult { name, should_fail, finding });
        programs.push(program);
    }
    let written = write_fewest(context, &mut submissions, &programs, &found, options.out)?;
    let was_interrupted = signals::is_interrupted();
    Ok(HardenResults { seed: options.fuzz.seed, submissions, written, was_interrupted })
}

/// The program, or why there is none.
fn runnable(build: Result<Build>) -> Result<Result<Program, String>> {
    match build {
        Ok(Build::Ready(program)) => Ok(Ok(*program)),
        Ok(Build::CompileError(_)) => Ok(Err("it does not compile".to_owned())),
        Err(error) if error.is::<MissingTool>() => Ok(Err(error.to_string())),
        Err(error) => Err(error),
    }
}

/// Tries the package's cases, then those `found` so far, and then fresh ones, adding to `found`.
fn examine(
    context: &mut JudgeContext,
    solution: &JurySolution,
    program: &Program,
    existing: &[Arc<TestCase>],
    found: &mut Vec<Arc<TestCase>>,
    options: &mut HardenOptions<'_>,
) -> Result<Finding> {
    let build = Build::Ready(Box::new(program.clone()));
    let results = suite::judge(context, solution.name.clone(), &build, existing, FIRST_FAILURE)?;
    ensure!(!results.was_interrupted, Interrupted);
    match results.failures().next() {
        Some(result) if result.outcome.verdict == Verdict::JudgeError => {
            let message = result.case.judge_error.as_ref().unwrap_or(&result.outcome.message);
            let (message, path) = (message.clone(), result.case.path.clone());
            return Ok(Finding::JudgeError { message, path });
        }
        Some(result) => return Ok(Finding::AlreadyFails(result.clone())),
        None => {}
    }
    // A case that is accepted may still give it fewer points than the model solution gets.
    if results.lacks_points
        && solution.expected.is_failure()
        && let Some(result) = failures(context, program, existing)?.into_iter().flatten().next()
    {
        return Ok(Finding::AlreadyFails(result));
    }
    if let Some(failure) = failures(context, program, found)?.into_iter().flatten().next() {
        return Ok(Finding::Fails(failure));
    }

    let JudgeContext { problem, pool, listener, .. } = context;
    let generator = problem.generator.as_deref().context(NO_GENERATOR)?;
    let FuzzOptions { seed, ref shrink, .. } = options.fuzz;
    let (shrink_time, may_warm) = (shrink.time, shrink.may_warm);
    let target = Target::new(problem, program, &solution.name, *listener, may_warm);
    let searched = search_fresh(pool, &target, generator, &mut options.fuzz)?;
    if let Some(error) = searched.error {
        return Ok(Finding::JudgeError { message: format!("{error:#}"), path: None });
    }
    let Some(mut failure) = searched.failure else {
        ensure!(!signals::is_interrupted(), Interrupted);
        return Ok(Finding::Passes { cases: searched.cases });
    };
    match failure.outcome.verdict {
        Verdict::JudgeError => {
            let message = failure.outcome.message.clone();
            let mut counterexample = Counterexample::as_found(failure);
            saved::save(&options.out.join("judge-errors"), &mut counterexample)?;
            return Ok(Finding::JudgeError { message, path: counterexample.saved_as });
        }
        // As test data, the further past a limit the better.
        Verdict::TimeLimit | Verdict::MemoryLimit => {}
        _ if !problem.can_validate() => {}
        _ => {
            let counterexample = minimize(pool, &target, failure, shrink_time, seed)?;
            if counterexample.is_flaky {
                listener.warn(&format!("{} does not fail its case every time", solution.name));
            }
            failure = counterexample.result;
        }
    }
    found.push(Arc::clone(&failure.case));
    Ok(Finding::Fails(failure))
}

/// For each case, how the program fails it, if it does.
fn failures(
    context: &mut JudgeContext,
    program: &Program,
    cases: &[Arc<TestCase>],
) -> Result<Vec<Option<CaseResult>>> {
    let JudgeContext { problem, pool, listener, .. } = context;
    let target = Target::new(problem, program, "", *listener, false);
    pool.map(cases.iter(), |worker, case| {
        let outcome = target.judge(worker, case)?;
        let has_failed = !matches!(outcome.verdict, Verdict::Accepted | Verdict::JudgeError);
        Ok(has_failed.then(|| CaseResult::new(problem, Arc::clone(case), outcome)))
    })
}

/// Writes as few of `found` as still fail every submission that failed one, and points each
/// finding at one of those.
fn write_fewest(
    context: &mut JudgeContext,
    submissions: &mut [SubmissionResult],
    programs: &[Option<Program>],
    found: &[Arc<TestCase>],
    folder: &Path,
) -> Result<Vec<PathBuf>> {
    let progress = context.listener.waiting("choosing the fewest cases");
    let mut rows = Vec::new();
    for (submission, program) in submissions.iter_mut().zip(programs) {
        let (Finding::Fails(known), Some(program)) = (&submission.finding, program) else {
            continue;
        };
        let known_index = found.iter().position(|case| Arc::ptr_eq(case, &known.case));
        let known_index = known_index.context("a failing case was lost")?;
        // The earlier cases were tried when the submission was examined.
        let mut row = vec![None; known_index];
        row.push(Some(known.clone()));
        match failures(context, program, &found[known_index + 1..]) {
            Err(error) if error.is::<Interrupted>() => {}
            later => row.extend(later?),
        }
        rows.push((submission, row));
    }
    drop(progress);

    let failed_cases =
        |row: &[Option<CaseResult>]| (0..row.len()).filter(|&index| row[index].is_some()).collect();
    let cases_of: Vec<Vec<usize>> = rows.iter().map(|(_, row)| failed_cases(row)).collect();
    let mut written = Vec::new();
    for index in cover::smallest(&cases_of) {
        let fails_it = |row: &[Option<CaseResult>]| row.get(index).is_some_and(Option::is_some);
        let (failed, others): (Vec<_>, _) = rows.into_iter().partition(|(_, row)| fails_it(row));
        rows = others;
        let name = failed.first().map_or("", |(submission, _)| &submission.name);
        let path = write(folder, name, &found[index])?;
        if context.problem.reference_for(&found[index]).is_some() {
            let path = path.display();
            context.listener.warn(&format!("{path} has no answer: the reference cannot reach it"));
        }
        let case =
            Arc::new(TestCase { path: Some(path.clone()), ..TestCase::clone(&found[index]) });
        for (submission, mut row) in failed {
            if let Some(failure) = row.swap_remove(index) {
                submission.finding = Finding::Fails(CaseResult { case: case.clone(), ..failure });
            }
        }
        written.push(path);
    }
    Ok(written)
}

/// Names the case after the submission, in characters that every package format allows.
fn write(folder: &Path, submission: &str, case: &TestCase) -> Result<PathBuf> {
    let stem = Path::new(submission).file_stem().unwrap_or_default().to_string_lossy();
    let stem = stem.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
    let parts = [("ans", case.answer.as_ref()), ("in", Some(&case.input))];
    let parts: Vec<(&str, &Content)> =
        parts.into_iter().filter_map(|(extension, part)| Some((extension, part?))).collect();
    let path = |number: u32, extension: &str| match number {
        1 => folder.join(format!("kills-{stem}.{extension}")),
        _ => folder.join(format!("kills-{stem}-{number}.{extension}")),
    };
    let is_free = |&number: &u32| {
        parts
            .iter()
            .all(|(extension, part)| files::check_free(&path(number, extension), part).is_ok())
    };
    let number = (1..).find(is_free).context("every name for it is taken")?;
    for (extension, part) in &parts {
        files::create_from(&path(number, extension), part)?;
    }
    Ok(path(number, "in"))
}
