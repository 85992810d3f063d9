//! Turning a failure into one that is known to repeat, and is as small as it can be made.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::saved;
use super::shrink::{Candidate, Oracle, shrink};
use super::target::{Failure, SLOW_RUN, Target};
use crate::build::Program;
use crate::judge::{CaseResult, Counterexample};
use crate::model::{Interrupted, JudgeFailure, MIB, Outcome, Verdict};
use crate::problem::{AnswerUse, Problem, TestCase, Validity};
use crate::run::{Pool, Worker};
use crate::sys::signals;

const MAX_REPEATS: u32 = 8;
/// A larger input is reported as it is.
const MAX_SHRUNK_BYTES: u64 = 4 * MIB;
/// A candidate that breaks the constraints can make the reference run for ever.
const CANDIDATE_CPU: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct ShrinkOptions {
    pub time: Duration,
    /// Where failures are saved, if not in the usual folder.
    pub out: Option<PathBuf>,
    pub may_warm: bool,
    pub allows_disputed: bool,
}

impl ShrinkOptions {
    pub fn folder(&self, problem: &Problem) -> PathBuf {
        self.out.clone().unwrap_or_else(|| Path::new("callbluff-failures").join(&problem.name))
    }
}

/// A failure that cannot be saved is still shown. After an interruption, gives the best so far.
pub fn shrink_and_save(
    pool: &mut Pool,
    target: &Target<'_>,
    failure: CaseResult,
    options: &ShrinkOptions,
    seed: u64,
) -> Result<Counterexample> {
    let mut counterexample = minimize(pool, target, failure, options.time, seed)?;
    if let Err(error) = saved::save(&options.folder(target.problem), &mut counterexample) {
        target.listener.warn(&format!("the failure is not saved: {error:#}"));
    }
    Ok(counterexample)
}

fn minimize(
    pool: &mut Pool,
    target: &Target<'_>,
    failure: CaseResult,
    time: Duration,
    seed: u64,
) -> Result<Counterexample> {
    let problem = target.problem;
    if failure.outcome.verdict == Verdict::JudgeError {
        return Ok(Counterexample::as_found(failure));
    }
    let progress = target.listener.waiting(&format!("{}: shrinking", failure.outcome.verdict));
    let flaky =
        |failure| Ok(Counterexample { is_flaky: true, ..Counterexample::as_found(failure) });
    if !repeats(pool, target, &failure)? {
        return flaky(failure);
    }
    if time.is_zero() {
        return Ok(Counterexample::as_found(failure));
    }
    let parsed = match obstacle(problem, &failure) {
        Some(obstacle) => Err(obstacle),
        None => problem
            .shrinker
            .parse(&failure.case.input.bytes()?)
            .ok_or("its layout is not understood"),
    };
    let original = match parsed {
        Ok(original) => original,
        Err(obstacle) => {
            drop(progress);
            target.listener.warn(&format!("the failure is not shrunk: {obstacle}"));
            return Ok(Counterexample::as_found(failure));
        }
    };
    if failure.outcome.usage.wall >= SLOW_RUN {
        target.stay_cold();
    }
    let reference =
        problem.reference.as_ref().filter(|_| problem.evaluator.answer_use() != AnswerUse::Unused);
    let reference = reference.map(|reference| reference.solution().program()).transpose()?;
    let reference = reference.map(|program| program.with_cpu(CANDIDATE_CPU));
    let size = original.describe();
    pool.deadline = Some(Instant::now() + time);
    let mut oracle =
        Runs { pool, target, reference, like: &failure.outcome, best: None, error: None };
    shrink(original, &mut oracle, seed);
    let is_unfinished = oracle.is_spent();
    let Runs { best, error, .. } = oracle;
    pool.deadline = None;
    error.filter(|error| !error.is::<Interrupted>()).map_or(Ok(()), Err)?;

    let Some((case, outcome)) = best else {
        return Ok(Counterexample { is_unfinished, ..Counterexample::as_found(failure) });
    };
    let shrunk = CaseResult::new(problem, Arc::new(case), outcome);
    if !repeats(pool, target, &shrunk)? {
        return flaky(failure);
    }
    Ok(Counterexample {
        shrunk_from: Some((failure.case, size)),
        is_unvalidated: !problem.can_validate(),
        is_unfinished,
        ..Counterexample::as_found(shrunk)
    })
}

/// Why no smaller case could stand in for this one.
fn obstacle(problem: &Problem, failure: &CaseResult) -> Option<&'static str> {
    let TestCase { input, answer, options, is_valid_by_construction, .. } = &*failure.case;
    let uses_answer = match problem.evaluator.answer_use() {
        AnswerUse::Required => failure.outcome.verdict == Verdict::WrongAnswer,
        _ => answer.as_ref().is_some_and(|answer| !answer.is_blank()),
    };
    let default = &problem.default_options;
    if problem.reference.is_none() && uses_answer && !is_valid_by_construction {
        Some("a smaller case needs a new answer, so give --reference")
    } else if (&options.arguments, &options.checkers, &options.files)
        != (&default.arguments, &default.checkers, &None)
    {
        Some("it has arguments or files that a smaller case would lack")
    } else {
        input.size().is_ok_and(|size| size > MAX_SHRUNK_BYTES).then_some("it is larger than 4 MiB")
    }
}

/// Whether more cold runs fail too. An interruption counts as yes.
fn repeats(pool: &mut Pool, target: &Target<'_>, failure: &CaseResult) -> Result<bool> {
    let affordable = SLOW_RUN.div_duration_f64(failure.outcome.usage.wall) as u32;
    let success = pool.find(0..affordable.clamp(1, MAX_REPEATS), |worker, _| {
        Ok(target.judge(worker, &failure.case)?.verdict.is_accepted().then_some(()))
    });
    match success {
        Err(error) if error.is::<Interrupted>() => Ok(true),
        success => Ok(success?.is_none()),
    }
}

/// The oracle that runs the real program.
struct Runs<'a> {
    pool: &'a mut Pool,
    target: &'a Target<'a>,
    /// Under the short limit for candidates.
    reference: Option<Program>,
    like: &'a Outcome,
    best: Option<Failure>,
    error: Option<anyhow::Error>,
}

impl Oracle for Runs<'_> {
    fn first_failing(
        &mut self,
        candidates: impl Iterator<Item = Candidate> + Send,
    ) -> Option<Candidate> {
        let Self { target, like, reference, .. } = self;
        let found = self.pool.find(candidates, |worker, candidate| {
            let prepare = |worker: &mut Worker| match admit(
                target.problem,
                reference.as_ref(),
                worker,
                candidate.case.clone(),
            ) {
                Err(error) if error.is::<JudgeFailure>() => Ok(None),
                admitted => admitted,
            };
            let failure =
                target.find_failure(worker, prepare, |outcome| outcome.fails_like(like), false)?;
            Ok(failure.map(|failure| (candidate, failure)))
        });
        let (_, (candidate, failure)) = found.map_err(|error| self.error = Some(error)).ok()??;
        self.best = Some(failure);
        Some(candidate)
    }

    fn is_spent(&self) -> bool {
        let is_late = self.pool.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        is_late || self.error.is_some() || signals::is_interrupted()
    }
}

/// The candidate with its answer, or `None` if no program should be judged on it.
fn admit(
    problem: &Problem,
    reference: Option<&Program>,
    worker: &mut Worker,
    case: TestCase,
) -> Result<Option<TestCase>> {
    let mut case = problem.with_default_options(case);
    if matches!(problem.validate(worker, &case, false)?, Validity::Invalid(_)) {
        return Ok(None);
    }
    let Some((solution, program)) = problem.reference_for(&case).zip(reference) else {
        return Ok(Some(case));
    };
    case.answer = problem.evaluator.make_answer(worker, solution.solution(), program, &case)?;
    // On an invalid input a checker may reject every program, the reference too.
    let is_in_doubt =
        problem.evaluator.answer_use() == AnswerUse::Optional && !problem.can_validate();
    let is_rejected = is_in_doubt && !problem.judge(worker, program, &case)?.verdict.is_accepted();
    Ok((!is_rejected).then_some(case))
}
