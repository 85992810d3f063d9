//! Turning a failure into one that is known to repeat, and is as small as it can be made.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::examples::Examples;
use super::inferred::shrink_inferred;
use super::oracle::ProgramOracle;
use super::saved;
use super::shrink::{Oracle, shrink};
use super::target::{Failure, SLOW_RUN, Target, is_slow};
use crate::build::Program;
use crate::judge::{CaseResult, Counterexample, Inference};
use crate::model::text::counted;
use crate::model::{Interrupted, Limits, MIB, Verdict};
use crate::problem::{AnswerUse, Problem, TestCase};
use crate::run::Pool;
use crate::spec::infer;

const MAX_REPEATS: u32 = 8;
/// A larger input is reported as it is.
const MAX_SHRUNK_BYTES: u64 = 64 * MIB;

#[derive(Clone, Default)]
pub struct ShrinkOptions {
    pub time: Duration,
    /// Where failures are saved, if not in the usual folder.
    pub out: Option<PathBuf>,
    pub may_warm: bool,
    pub allows_disputed: bool,
    /// The cases that were judged with the failing one, from which a spec may be inferred.
    pub other_cases: Vec<Arc<TestCase>>,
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
    let budget = Budget { time: options.time, seed, other_cases: &options.other_cases };
    let mut counterexample = minimize_within(pool, target, failure, budget)?;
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
    minimize_within(pool, target, failure, Budget { time, seed, other_cases: &[] })
}

/// What shrinking may use.
#[derive(Clone, Copy)]
struct Budget<'a> {
    time: Duration,
    seed: u64,
    other_cases: &'a [Arc<TestCase>],
}

fn minimize_within(
    pool: &mut Pool,
    target: &Target<'_>,
    failure: CaseResult,
    budget: Budget<'_>,
) -> Result<Counterexample> {
    if failure.outcome.verdict == Verdict::JudgeError {
        return Ok(Counterexample::as_found(failure));
    }
    let progress = target.listener.waiting(&format!("{}: shrinking", failure.outcome.verdict));
    let flaky =
        |failure| Ok(Counterexample { is_flaky: true, ..Counterexample::as_found(failure) });
    if !repeats(pool, target, &failure)? {
        return flaky(failure);
    }
    if budget.time.is_zero() || failure.case.is_seed {
        return Ok(Counterexample::as_found(failure));
    }
    let reduction = match obstacle(target.problem, &failure) {
        Some(obstacle) => Reduction { obstacle: Some(obstacle.to_owned()), ..Reduction::default() },
        None => reduce(pool, target, &failure, budget)?,
    };
    let Reduction { best, original_size, inference, obstacle, is_unfinished } = reduction;
    let shrunk =
        best.map(|(case, outcome)| CaseResult::new(target.problem, Arc::new(case), outcome));
    let is_repeatable = shrunk.as_ref().map_or(Ok(true), |shrunk| repeats(pool, target, shrunk))?;
    drop(progress);
    if let Some(obstacle) = &obstacle {
        let remedy = if shrunk.is_some() {
            "; this is the smallest one that the generator made"
        } else {
            ""
        };
        target.listener.warn(&format!("the failure is not shrunk: {obstacle}{remedy}"));
    }
    match shrunk {
        None => Ok(Counterexample { is_unfinished, ..Counterexample::as_found(failure) }),
        Some(_) if !is_repeatable => flaky(failure),
        Some(shrunk) => Ok(Counterexample {
            shrunk_from: Some((failure.case, original_size)),
            is_unvalidated: !target.problem.can_validate() && obstacle.is_none(),
            is_unfinished,
            inference,
            ..Counterexample::as_found(shrunk)
        }),
    }
}

#[derive(Default)]
struct Reduction {
    /// `None` if nothing simpler fails.
    best: Option<Failure>,
    original_size: String,
    inference: Option<Inference>,
    /// Why the original could not be edited.
    obstacle: Option<String>,
    is_unfinished: bool,
}

fn reduce(
    pool: &mut Pool,
    target: &Target<'_>,
    failure: &CaseResult,
    Budget { time, seed, other_cases }: Budget<'_>,
) -> Result<Reduction> {
    let (problem, deadline) = (target.problem, Instant::now() + time);
    let input = failure.case.input.bytes()?;
    let examples = match problem.shrinker {
        Some(_) => Examples::default(),
        None => Examples::collect(pool, target, other_cases, seed, time),
    };
    if is_slow(&failure.outcome) {
        target.stay_cold();
    }
    let relaxed = with_margin(target.program, failure.outcome.verdict);
    let relaxed =
        relaxed.as_ref().map(|program| Target::new(problem, program, "", target.listener, false));
    let mut oracle =
        ProgramOracle::new(pool, relaxed.as_ref().unwrap_or(target), failure, deadline)?;
    let mut reduction = Reduction::default();
    match problem.shrinker.as_ref().map(|shrinker| shrinker.parse(&input)) {
        Some(Some(original)) => {
            reduction.original_size = original.describe();
            let best = shrink(original, &mut oracle, seed);
            if problem.input_spec.is_some() && best.describe() == reduction.original_size {
                reduction.original_size = "a case of the same size".to_owned();
            }
        }
        Some(None) => reduction.obstacle = Some("it is not a valid input".to_owned()),
        None => {
            reduction.original_size = describe(&input);
            match shrink_inferred(&mut oracle, &failure.case, &examples, seed) {
                Ok(inference) => reduction.inference = Some(inference),
                Err(error) => reduction.obstacle = Some(format!("{error:#}")),
            }
        }
    }
    reduction.is_unfinished = oracle.is_spent();
    reduction.best = oracle.finish()?;
    if let Some((case, outcome)) = reduction.best.as_mut().filter(|_| relaxed.is_some())
        && let Ok(under_real_limit) = pool.run(|worker| target.judge(worker, case))
    {
        *outcome = under_real_limit;
    }
    Ok(reduction)
}

fn describe(input: &[u8]) -> String {
    let lines = input.split_inclusive(|&byte| byte == b'\n').count();
    let tokens = input.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty()).count();
    format!("{} and {}", counted(lines as u64, "line"), counted(tokens as u64, "token"))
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
    let (default, size) = (&problem.default_options, input.size().unwrap_or(0));
    if problem.reference.is_none() && uses_answer && !is_valid_by_construction {
        Some("a smaller case needs a new answer, so give --reference")
    } else if (&options.arguments, &options.checkers, &options.files)
        != (&default.arguments, &default.checkers, &None)
    {
        Some("it has arguments or files that a smaller case would lack")
    } else if problem.shrinker.is_none() && size > infer::MAX_BYTES as u64 {
        Some("it is larger than 16 MiB, so give --spec")
    } else {
        (size > MAX_SHRUNK_BYTES).then_some("it is larger than 64 MiB")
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
