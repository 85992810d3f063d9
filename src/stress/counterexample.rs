//! Turning a failure into one that is known to repeat, and is as small as it can be made.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::oracle::ProgramOracle;
use super::saved;
use super::shrink::{Oracle, shrink};
use super::target::{SLOW_RUN, Target};
use crate::build::Program;
use crate::judge::{CaseResult, Counterexample};
use crate::model::{Interrupted, Limits, MIB, Verdict};
use crate::problem::{AnswerUse, Problem, TestCase};
use crate::run::Pool;

const MAX_REPEATS: u32 = 8;
/// A larger input is reported as it is.
const MAX_SHRUNK_BYTES: u64 = 4 * MIB;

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

/// `shrink_and_save` without the saving.
pub fn minimize(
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
    let relaxed = with_margin(target.program, failure.outcome.verdict);
    let relaxed =
        relaxed.as_ref().map(|program| Target::new(problem, program, "", target.listener, false));
    let size = original.describe();
    pool.deadline = Some(Instant::now() + time);
    let mut oracle = ProgramOracle::new(pool, relaxed.as_ref().unwrap_or(target), &failure)?;
    shrink(original, &mut oracle, seed);
    let is_unfinished = oracle.is_spent();
    let best = oracle.finish();
    pool.deadline = None;

    let Some((case, mut outcome)) = best? else {
        return Ok(Counterexample { is_unfinished, ..Counterexample::as_found(failure) });
    };
    if relaxed.is_some() {
        // Its message must name the real limit.
        outcome = pool.run(|worker| target.judge(worker, &case)).unwrap_or(outcome);
    }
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

/// Under these limits a candidate must still fail, since one at the edge of a limit would be flaky.
fn with_margin(program: &Program, verdict: Verdict) -> Option<Program> {
    let Limits { cpu, memory_mib, .. } = program.limits;
    let (cpu, memory_mib) = match verdict {
        Verdict::TimeLimit => (cpu * 3 / 2, memory_mib),
        Verdict::MemoryLimit => (cpu, memory_mib * 5 / 4),
        _ => return None,
    };
    let mut relaxed = program.with_cpu(cpu);
    relaxed.limits.memory_mib = memory_mib;
    Some(relaxed)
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
