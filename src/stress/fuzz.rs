//! One `fuzz` run: the saved failures, then fresh cases, then shrinking what fails.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::counterexample::{ShrinkOptions, shrink_and_save};
use super::distinct::{is_repetitive, repeat_warning};
use super::generate::{NO_GENERATOR, spec_cases};
use super::saved;
use super::search::{Budget, FuzzOutcome, Source, prepare, search};
use super::shard::Shard;
use super::summary::SpecSummary;
use super::target::Target;
use crate::build::{Build, Submission};
use crate::builtin::Enumeration;
use crate::judge::{CaseResult, JudgeContext, Listener, Needs, ProgramResults};
use crate::model::text::counted;
use crate::model::{Outcome, Size, Verdict};
use crate::problem::{AnswerUse, Generator, Hurry, InputSpec, Problem, TestCase, Validity};
use crate::run::{Pool, Worker};
use crate::sys::signals;

const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// A reference is taken to be silent once it has been on this many cases.
const SILENT_CASES: u64 = 40;

pub struct FuzzOptions {
    pub seed: u64,
    pub cases: Option<u64>,
    pub time: Option<Duration>,
    pub shard: Shard,
    /// Every case up to this size, in place of random ones.
    pub exhaustive: Option<(Size, Enumeration)>,
    pub retries_saved: bool,
    pub shrink: ShrinkOptions,
}

pub struct FuzzResults {
    /// With the whole run as its one case.
    pub program: ProgramResults,
    pub seed: u64,
    pub shard: Shard,
    pub cases: u64,
    pub distinct_cases: u64,
    pub elapsed: Duration,
    /// The failure is one that an earlier run had saved.
    pub was_saved_before: bool,
    pub exhaustive: Option<Exhaustive>,
    pub spec: Option<SpecSummary>,
}

pub struct Exhaustive {
    pub largest: Size,
    pub noun: &'static str,
    /// In all shards together.
    pub count: u64,
}

impl FuzzResults {
    /// `None` if it was interrupted before any case had run.
    pub fn verdict(&self) -> Option<Verdict> {
        self.program.verdict().or((self.cases > 0).then_some(Verdict::Accepted))
    }

    /// Whether every case of an exhaustive run, or of its shard, has passed.
    pub fn is_proof(&self) -> bool {
        let is_whole = |all: &Exhaustive| self.cases == self.shard.share_of(all.count);
        self.verdict() == Some(Verdict::Accepted) && self.exhaustive.as_ref().is_some_and(is_whole)
    }

    pub fn is_repetitive(&self) -> bool {
        is_repetitive(self.distinct_cases, self.cases)
    }
}

pub fn fuzz(
    context: &mut JudgeContext,
    submission: &Submission,
    mut options: FuzzOptions,
) -> Result<FuzzResults> {
    ensure!(context.problem.generator.is_some(), NO_GENERATOR);
    let build = context
        .build(Needs::ALL, std::slice::from_ref(submission))?
        .pop()
        .context("nothing was built")??;
    let JudgeContext { problem, pool, listener, .. } = context;
    let generator = problem.generator.as_deref().context(NO_GENERATOR)?;
    if (generator.program().is_some() || problem.input_spec.is_some())
        && problem.reference.is_none()
        && problem.evaluator.answer_use() == AnswerUse::Required
    {
        listener.warn("outputs are not checked, only crashes and limits: give --reference, --checker or --interactor");
    }
    let name = submission.name();
    let exhaustive = options.exhaustive.as_ref().map(|(largest, all)| Exhaustive {
        largest: *largest,
        noun: all.noun,
        count: all.count,
    });
    let mut results = FuzzResults {
        program: ProgramResults { name: name.clone(), ..Default::default() },
        seed: options.seed,
        shard: options.shard,
        cases: 0,
        distinct_cases: 0,
        elapsed: Duration::ZERO,
        was_saved_before: false,
        exhaustive,
        spec: None,
    };
    let program = match build {
        Build::Ready(program) => program,
        Build::CompileError(message) => {
            results.program.compile_error = Some(message);
            return Ok(results);
        }
    };

    let started = Instant::now();
    let target = Target::new(problem, &program, &name, *listener, options.shrink.may_warm);
    hurry(problem, &options, None);
    let mut found = FuzzOutcome {
        failure: retry_saved(pool, &target, generator, &options)?,
        ..Default::default()
    };
    results.was_saved_before = found.failure.is_some();
    if !results.was_saved_before {
        found = search_fresh(pool, &target, generator, &mut options)?;
    }
    (results.cases, results.distinct_cases) = (found.cases, found.distinct_cases);
    if let Some(program) =
        generator.program().filter(|_| found.failure.is_none() && found.error.is_none())
    {
        repeat_warning(&program.title(), found.distinct_cases, found.cases)
            .inspect(|warning| listener.warn(warning));
    }
    if let Some(cases) = spec_cases(problem)
        && let needed = options.shard.share_of(cases.first_round())
        && found.cases < needed.min(options.cases.map_or(needed, |all| options.shard.share_of(all)))
        && found.failure.is_none()
        && found.error.is_none()
        && !signals::is_interrupted()
    {
        listener.warn(&format!(
            "the time ran out after {}, and it takes {needed} to try every shape at the largest \
             size: give more --time",
            counted(found.cases, "case")
        ));
    }
    results.spec = problem.input_spec.as_ref().map(|spec| summarize(spec, &found, *listener));
    let shrink = |failure| shrink_and_save(pool, &target, failure, &options.shrink, options.seed);
    results.program.counterexample = found.failure.map(shrink).transpose()?;
    results.program.was_interrupted = signals::is_interrupted();
    results.elapsed = started.elapsed();
    results.program.cases.push(as_one_case(&results, found.error));
    results.program.cases[0].case.judge_error.iter().for_each(|error| listener.error(error));
    Ok(results)
}

fn retry_saved(
    pool: &mut Pool,
    target: &Target<'_>,
    generator: &dyn Generator,
    options: &FuzzOptions,
) -> Result<Option<CaseResult>> {
    let problem = target.problem;
    let folder = options.shrink.folder(problem);
    let paths = if options.retries_saved { saved::inputs(&folder) } else { Vec::new() };
    if paths.is_empty() {
        return Ok(None);
    }
    // What was saved may be invalid, or belong to another problem.
    if !problem.can_validate() {
        target.listener.note(&format!(
            "with no spec or validator, saved failures are not tried: judge them with --case {}",
            folder.display()
        ));
        return Ok(None);
    }
    if generator.program().is_none() {
        // A saved failure must not hide a mistake in the flags that choose the cases.
        pool.run(|worker| generator.generate(worker, 0, 0))?;
    }
    let allows_disputed = options.shrink.allows_disputed;
    let _progress = target.listener.waiting("trying the saved failures");
    let found = pool.find(paths.iter(), |worker, path| {
        let Ok(saved) = problem.read_case(path) else { return Ok(None) };
        // The answer that was saved may have come from an earlier reference.
        let answer = saved.answer.clone().filter(|_| saved.is_valid_by_construction);
        let saved = TestCase { answer, path: None, ..saved };
        let unchecked = TestCase { is_valid_by_construction: false, ..saved.clone() };
        if !allows_disputed
            && matches!(problem.validate(worker, &unchecked, false), Ok(Validity::Disputed(_)))
        {
            return Ok(None);
        }
        let case = prepare(problem, worker, saved, String::new)?;
        let outcome = target.judge(worker, &case)?;
        let has_failed = !outcome.verdict.is_accepted() && case.judge_error.is_none();
        Ok(has_failed.then(|| CaseResult::new(problem, Arc::new(case), outcome)))
    });
    match found {
        Err(_) if signals::is_interrupted() => Ok(None),
        found => Ok(found?.map(|(_, failure)| failure)),
    }
}

/// Runs fresh cases until one fails or the budget ends.
pub fn search_fresh(
    pool: &mut Pool,
    target: &Target<'_>,
    generator: &dyn Generator,
    options: &mut FuzzOptions,
) -> Result<FuzzOutcome> {
    let FuzzOptions { seed, mut cases, time, shard, .. } = *options;
    let mut label = format!("seed {seed}");
    if let Some((largest, all)) = &options.exhaustive {
        cases = Some(all.count.min(cases.unwrap_or(u64::MAX)));
        label = format!("every {} up to {largest}", all.noun);
    }
    let budget = Budget { cases, time: time.or(cases.is_none().then_some(DEFAULT_TIME)), shard };
    let share = cases.map(|cases| shard.share_of(cases));
    if share == Some(0) {
        target.listener.warn("there are fewer cases than shards, and this shard has none");
    }
    let progress = target.listener.counting(&label, share);
    if let Some((_, all)) = options.exhaustive.take() {
        let make = |_: &mut Worker, case: &TestCase, _| Ok(case.clone());
        let source = Source { items: all.cases, make, origin: |_: &TestCase| label.clone() };
        return search(pool, target, source, budget, &*progress);
    }
    let make = |worker: &mut Worker, &index: &u64, audits| {
        target.generate(worker, generator, (seed, index), audits)
    };
    let source =
        Source { items: 0..u64::MAX, make, origin: |&index: &u64| generator.origin(seed, index) };
    hurry(target.problem, options, budget.time);
    let mut found = search(pool, target, source, budget, &*progress)?;
    hurry(target.problem, options, None);
    if let Some(reference) =
        target.problem.reference.as_ref().filter(|_| found.has_only_blank_answers)
    {
        // A few blank answers can be right.
        let printed = pool.find(0..SILENT_CASES, |worker, index| {
            let case =
                target.problem.with_default_options(generator.generate(worker, seed, index)?);
            Ok(target.problem.make_answer(worker, &case)?.filter(|answer| !answer.is_blank()))
        });
        if let Err(error) = reference.check_has_printed(!matches!(printed, Ok(None))) {
            (found.failure, found.error) = (None, Some(error.into()));
        }
    }
    Ok(found)
}

fn hurry(problem: &Problem, options: &FuzzOptions, time: Option<Duration>) {
    let deadline = time.and_then(|time| Instant::now().checked_add(time));
    let hurry = Hurry { may_warm: options.shrink.may_warm, deadline };
    problem.input_spec.iter().for_each(|spec| spec.hurry(hurry));
}

fn summarize(spec: &InputSpec, found: &FuzzOutcome, listener: &dyn Listener) -> SpecSummary {
    if let Some(crash) = spec.answers.as_ref().and_then(|answers| answers.first_crash()) {
        listener.warn(&format!("cases as large as this one were not compared: {crash}"));
    }
    SpecSummary {
        passed: found.passed.clone(),
        furthest_answered: spec.answers.as_ref().map(|answers| answers.furthest()),
        largest: spec.spec.largest(),
        failed_shape: found.failure.as_ref().and_then(|failure| failure.case.shape.clone()),
    }
}

/// For the reports that show programs by cases.
fn as_one_case(results: &FuzzResults, error: Option<anyhow::Error>) -> CaseResult {
    let name = format!("{} from seed {}", counted(results.cases, "case"), results.seed);
    if let Some(counterexample) = &results.program.counterexample {
        let failure = &counterexample.result;
        return CaseResult {
            case: Arc::new(TestCase { name, ..TestCase::clone(&failure.case) }),
            ..failure.clone()
        };
    }
    let judge_error = error.map(|error| format!("{error:#}"));
    let mut outcome = match &judge_error {
        Some(error) => Outcome::new(Verdict::JudgeError, error),
        None => Outcome::new(Verdict::Accepted, ""),
    };
    outcome.usage.wall = results.elapsed;
    CaseResult {
        case: Arc::new(TestCase { judge_error, ..TestCase::new(name, "") }),
        outcome,
        explanation: String::new(),
    }
}
