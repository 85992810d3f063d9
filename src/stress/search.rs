//! Running cases until one fails.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::distinct::DistinctCounter;
use super::shard::Shard;
use super::summary::{Summary, Tally};
use super::target::Target;
use crate::judge::{CaseResult, Progress};
use crate::model::text::last_lines;
use crate::model::{Interrupted, JudgeFailure, Outcome, Usage};
use crate::problem::{Problem, TestCase, Validity};
use crate::run::{Pool, Worker};

/// These first cases are audited, and then one in `AUDIT_EVERY`.
const AUDITED_FIRST: u64 = 4;
const AUDIT_EVERY: u64 = 256;
const SHOWN_BYTES: u64 = 400;

#[derive(Clone, Copy)]
pub struct Budget {
    /// Of the whole run, before it is split into shards.
    pub cases: Option<u64>,
    pub time: Option<Duration>,
    pub shard: Shard,
}

#[derive(Default)]
pub struct FuzzOutcome {
    /// How many cases ran, up to and including a failure.
    pub cases: u64,
    pub distinct_cases: u64,
    /// Whether answers were made and every one was blank.
    pub has_only_blank_answers: bool,
    pub passed: Summary,
    pub failure: Option<CaseResult>,
    /// The judge's side failed before it had a case to show.
    pub error: Option<anyhow::Error>,
}

/// What a search runs through. `make` is told whether to audit its warm starts.
pub struct Source<I, M, O> {
    pub items: I,
    pub make: M,
    /// How an item's case was made, for a message about it.
    pub origin: O,
}

/// After an interruption, gives the count so far.
pub fn search<T>(
    pool: &mut Pool,
    target: &Target<'_>,
    source: Source<
        impl Iterator<Item = T> + Send,
        impl Fn(&mut Worker, &T, bool) -> Result<TestCase> + Sync,
        impl Fn(&T) -> String + Sync,
    >,
    budget: Budget,
    progress: &dyn Progress,
) -> Result<FuzzOutcome> {
    let Source { items, make, origin } = source;
    let started = Instant::now();
    let items = budget.shard.of(items.take(budget.cases.unwrap_or(u64::MAX) as usize));
    // The first case runs whatever the budget, so that AC never stands for no case at all.
    let has_time =
        |position| position == 0 || budget.time.is_none_or(|time| started.elapsed() < time);
    let items = (0_u64..).zip(items).take_while(|&(position, _)| has_time(position));
    let (passed, distinct) = (AtomicU64::new(0), DistinctCounter::default());
    let (has_blank, has_text) = (AtomicBool::new(false), AtomicBool::new(false));
    let tally = Tally::default();
    let found = pool.find(items, |worker, (position, item)| {
        let audits =
            position < AUDITED_FIRST || position.is_power_of_two() || position % AUDIT_EVERY == 0;
        let made = make(worker, &item, audits)?;
        distinct.add(made.input.fingerprint()?, position);
        let (has_answer, usage) = (Cell::new(false), Cell::new(Usage::default()));
        let prepare = |worker: &mut Worker| {
            let case = prepare(target.problem, worker, made.clone(), || origin(&item))?;
            has_answer.set(case.answer.is_some());
            if let Some(answer) = case.answer.as_ref().filter(|_| !has_text.load(Ordering::Relaxed))
            {
                if answer.is_blank() { &has_blank } else { &has_text }
                    .store(true, Ordering::Relaxed);
            }
            Ok(Some(case))
        };
        let has_failed = |outcome: &Outcome| {
            usage.set(outcome.usage);
            !outcome.verdict.is_accepted()
        };
        let failure = target.find_failure(worker, prepare, has_failed, audits)?;
        if failure.is_none() {
            passed.fetch_add(1, Ordering::Relaxed);
            tally.add(made.shape.as_deref(), has_answer.get(), usage.get());
            progress.advance();
        }
        Ok(failure)
    });
    let mut outcome = FuzzOutcome {
        cases: passed.into_inner(),
        passed: tally.finish(),
        ..FuzzOutcome::default()
    };
    match found {
        Ok(Some((position, (case, failed)))) => {
            outcome.cases = position as u64 + 1;
            outcome.passed.answered_cases += u64::from(case.answer.is_some());
            outcome.failure = Some(CaseResult::new(target.problem, Arc::new(case), failed));
        }
        Err(error) if error.is::<JudgeFailure>() => outcome.error = Some(error),
        Err(error) if !error.is::<Interrupted>() => return Err(error),
        _ => {}
    }
    outcome.distinct_cases = distinct.count(outcome.cases);
    outcome.has_only_blank_answers = has_blank.into_inner() && !has_text.into_inner();
    Ok(outcome)
}

/// Validates a fresh case and makes its answer. If the judge's side fails, the case says so.
pub fn prepare(
    problem: &Problem,
    worker: &mut Worker,
    case: TestCase,
    origin: impl Fn() -> String,
) -> Result<TestCase> {
    let mut case = problem.with_default_options(case);
    let mut complete = || {
        if let Validity::Invalid(reason) = problem.validate(worker, &case, false)? {
            let start = last_lines(&case.input.head(SHOWN_BYTES)?);
            anyhow::bail!(JudgeFailure(format!(
                "{} printed an invalid case: {reason}\nthe case starts\n{start}",
                origin()
            )));
        }
        problem
            .make_answer(worker, &case)
            .with_context(|| format!("on the case that {} prints", origin()))
    };
    match complete() {
        Err(error) if error.is::<JudgeFailure>() => case.judge_error = Some(format!("{error:#}")),
        answer => case.answer = answer?.or(case.answer),
    }
    Ok(case)
}
