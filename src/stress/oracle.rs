//! Runs the real program on the candidates of the shrink loop.

use std::cell::Cell;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::kind::FailureKind;
use super::shrink::{Candidate, Oracle};
use super::target::{Failure, Target};
use crate::build::Program;
use crate::judge::CaseResult;
use crate::model::{Interrupted, JudgeFailure, MIB, Outcome, Verdict};
use crate::problem::{AnswerUse, TestCase, Validity};
use crate::run::{Pool, Worker};
use crate::sys::signals;

/// A candidate that breaks the constraints can make the reference run for ever. It gets this much,
/// and as much again for each MiB of the failing input.
const REFERENCE_CPU: Duration = Duration::from_secs(1);
/// A larger input that breaks a limit probably does so by its size, so only halving it is tried.
const MAX_FINELY_SHRUNK_BYTES: u64 = 4 << 10;
const MAX_COARSE_CANDIDATES: usize = 64;
/// If a half passes but takes this part of the time limit, the time does come from the size.
const SLOW_PART: u32 = 8;

pub struct ProgramOracle<'a> {
    pool: &'a mut Pool,
    pub target: &'a Target<'a>,
    reference: Option<Program>,
    kind: FailureKind,
    breaks_limit: bool,
    /// Nothing much smaller can break the time limit.
    needs_its_size: bool,
    best_bytes: u64,
    /// The last candidate that failed.
    pub best: Option<Failure>,
    error: Option<anyhow::Error>,
}

impl<'a> ProgramOracle<'a> {
    /// The pool has `deadline` until `finish`.
    pub fn new(
        pool: &'a mut Pool,
        target: &'a Target<'a>,
        failure: &CaseResult,
        deadline: Instant,
    ) -> Result<Self> {
        let (problem, best_bytes) = (target.problem, failure.case.input.size()?);
        let is_answer_used = problem.evaluator.answer_use() != AnswerUse::Unused;
        let reference = problem.reference.as_ref().filter(|_| is_answer_used);
        let reference = reference.map(|reference| reference.solution().program()).transpose()?;
        let cpu = REFERENCE_CPU.mul_f64(1.0 + (best_bytes / MIB) as f64);
        pool.deadline = Some(deadline);
        Ok(Self {
            pool,
            target,
            reference: reference.map(|program| program.with_cpu(cpu)),
            kind: FailureKind::of(&failure.case, &failure.outcome),
            breaks_limit: matches!(
                failure.outcome.verdict,
                Verdict::TimeLimit | Verdict::MemoryLimit
            ),
            needs_its_size: false,
            best_bytes,
            best: None,
            error: None,
        })
    }

    /// The earliest of `items` whose case, if it has one, fails as the original did.
    pub fn find<T: Send>(
        &mut self,
        items: impl Iterator<Item = T> + Send,
        case_of: impl Fn(&T) -> Option<&TestCase> + Sync,
    ) -> Option<T> {
        let is_coarse = self.breaks_limit && self.best_bytes > MAX_FINELY_SHRUNK_BYTES;
        let (max_count, max_bytes) = match is_coarse {
            true if self.needs_its_size => return None,
            true => (MAX_COARSE_CANDIDATES, self.best_bytes * 2 / 3),
            false => (usize::MAX, u64::MAX),
        };
        let is_timed = is_coarse && self.kind.verdict == Verdict::TimeLimit;
        let (target, kind, reference) = (self.target, &self.kind, self.reference.as_ref());
        let work = |worker: &mut Worker, item: T| {
            let is_small = |case: &&TestCase| case.input.size().is_ok_and(|size| size <= max_bytes);
            let Some(case) = case_of(&item).filter(is_small) else { return Ok(None) };
            let prepare = |worker: &mut Worker| match admit(target, reference, worker, case) {
                Err(error) if error.is::<JudgeFailure>() => Ok(None),
                admitted => admitted,
            };
            let is_slow = Cell::new(false);
            let has_verdict = |outcome: &Outcome| {
                let is_long = outcome.usage.cpu > target.program.limits.cpu / SLOW_PART;
                is_slow.set(is_timed && is_long && outcome.verdict.is_accepted());
                kind.has_verdict_of(outcome)
            };
            let failure = target.find_failure(worker, prepare, has_verdict, false)?;
            let alike =
                failure.filter(|(case, outcome)| kind.is_like(&FailureKind::of(case, outcome)));
            Ok((alike.is_some() || is_slow.get()).then(|| alike.map(|failure| (item, failure))))
        };
        let found = self.pool.find(items.take(max_count), work);
        let (_, failed) = found.map_err(|error| self.error = Some(error)).ok()??;
        self.needs_its_size = failed.is_none();
        let (item, failure) = failed?;
        self.best_bytes = failure.0.input.size().unwrap_or(self.best_bytes);
        self.best = Some(failure);
        Some(item)
    }

    /// The simplest failure that was found. Running out of time is no error.
    pub fn finish(self) -> Result<Option<Failure>> {
        self.pool.deadline = None;
        self.error.filter(|error| !error.is::<Interrupted>()).map_or(Ok(self.best), Err)
    }
}

impl Oracle for ProgramOracle<'_> {
    fn first_failing(
        &mut self,
        candidates: impl Iterator<Item = Candidate> + Send,
    ) -> Option<Candidate> {
        self.find(candidates, |candidate| Some(&candidate.case))
    }

    fn is_spent(&self) -> bool {
        let is_late = self.pool.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        is_late || self.error.is_some() || signals::is_interrupted()
    }
}

/// The candidate with its answer, or `None` if no program should be judged on it.
fn admit(
    target: &Target<'_>,
    reference: Option<&Program>,
    worker: &mut Worker,
    case: &TestCase,
) -> Result<Option<TestCase>> {
    let problem = target.problem;
    let mut case = problem.with_default_options(case.clone());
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
