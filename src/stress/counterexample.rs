//! Turning a failure into one that is known to repeat, and is as small as it can be made.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::shrink::{Oracle, shrink};
use super::{CaseResult, Target, saved};
use crate::model::{Candidates, Interrupted, MIB, Outcome, Verdict};
use crate::problem::TestCase;
use crate::run::Pool;
use crate::sys::signals;

const MAX_REPEATS: u32 = 8;
/// A slow failure is repeated fewer times, down to once.
const REPEAT_TIME: Duration = Duration::from_millis(400);
/// A larger input is reported as it is.
const SHRUNK_BYTES: u64 = 4 * MIB;

pub struct Counterexample {
    pub judged: CaseResult,
    /// The case that first failed and its size in words, if a simpler one has taken its place.
    pub shrunk_from: Option<(Arc<TestCase>, String)>,
    /// The failure did not always repeat, so `judged` is the original.
    pub is_flaky: bool,
    /// No validator has seen the shrunk case, so it may break the problem's constraints.
    pub is_unvalidated: bool,
    pub saved_as: Option<PathBuf>,
}

impl Counterexample {
    /// The original of an unvalidated case is saved beside it.
    pub fn original_saved_as(&self) -> Option<PathBuf> {
        let saved = self.saved_as.as_ref().filter(|_| self.is_unvalidated)?;
        Some(saved::beside(&saved.with_extension(""), saved::ORIGINAL_INPUT))
    }

    /// After an interruption, gives the best so far.
    pub fn of(
        pool: &mut Pool,
        target: Target<'_>,
        failure: CaseResult,
        budget: Duration,
        seed: u64,
    ) -> Result<Self> {
        let as_found = |judged, is_flaky| Self {
            judged,
            shrunk_from: None,
            is_flaky,
            is_unvalidated: false,
            saved_as: None,
        };
        if failure.outcome.verdict == Verdict::JudgeError {
            return Ok(as_found(failure, false));
        }
        if !repeats(pool, target, &failure)? {
            return Ok(as_found(failure, true));
        }
        let input = failure.case.input.head(SHRUNK_BYTES + 1)?;
        if input.len() as u64 > SHRUNK_BYTES
            || target.problem.obstacle_to_shrinking(&failure.case).is_some()
        {
            return Ok(as_found(failure, false));
        }

        // A failure that takes the whole time limit is too slow to run warm and then cold.
        let may_warm = target.may_warm && failure.outcome.usage.wall < REPEAT_TIME;
        pool.deadline = Some(Instant::now() + budget);
        let target = Target { may_warm, ..target };
        let mut oracle = Runs { pool, target, like: &failure.outcome, best: None, error: None };
        shrink(target.problem.reducer(), &mut oracle, &input, seed);
        let Runs { best, error, .. } = oracle;
        pool.deadline = None;
        error.filter(|error| !error.is::<Interrupted>()).map_or(Ok(()), Err)?;

        let Some((case, outcome)) = best else { return Ok(as_found(failure, false)) };
        let judged = target.explained(Arc::new(case), outcome);
        if !repeats(pool, target, &judged)? {
            return Ok(as_found(failure, true));
        }
        let shrunk_from = Some((failure.case, target.problem.reducer().describe(&input)));
        Ok(Self {
            shrunk_from,
            is_unvalidated: !target.problem.can_validate(),
            ..as_found(judged, false)
        })
    }
}

/// Whether more cold runs fail too. An interruption gives it the benefit of the doubt.
fn repeats(pool: &mut Pool, target: Target<'_>, failure: &CaseResult) -> Result<bool> {
    let affordable = REPEAT_TIME.div_duration_f64(failure.outcome.usage.wall) as u32;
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
    target: Target<'a>,
    like: &'a Outcome,
    best: Option<(TestCase, Outcome)>,
    error: Option<anyhow::Error>,
}

impl Oracle for Runs<'_> {
    fn first_failing(&mut self, candidates: Candidates<'_>) -> Option<Vec<u8>> {
        let (target, like) = (self.target, self.like);
        let found = self.pool.find(candidates, |worker, input| {
            let admit = |worker: &mut _| target.problem.admit(worker, &input);
            let failure = target.seek(worker, admit, |outcome| outcome.fails_like(like))?;
            Ok(failure.map(|failure| (input, failure)))
        });
        let (_, (input, failure)) = found.map_err(|error| self.error = Some(error)).ok()??;
        self.best = Some(failure);
        Some(input)
    }

    fn is_spent(&self) -> bool {
        let is_late = self.pool.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        is_late || self.error.is_some() || signals::is_interrupted()
    }
}
