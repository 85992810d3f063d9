//! Looking for a failure, and for a smaller one.

mod counterexample;
pub mod fuzz;
pub mod saved;
pub mod shrink;

use std::sync::Arc;

use anyhow::Result;

use crate::judge::CaseResult;
pub use counterexample::Counterexample;

use crate::build::Program;
use crate::model::{Interrupted, JudgeFailure, Outcome, Verdict};
use crate::problem::Problem;
use crate::problem::TestCase;
use crate::run::Worker;

/// A program on trial for a problem.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub problem: &'a dyn Problem,
    pub program: &'a Program,
    /// Whether searches may use warm starts.
    pub may_warm: bool,
}

impl Target<'_> {
    /// A failure on the judge's side becomes this case's verdict, so that other cases still run.
    pub fn judge(&self, worker: &mut Worker, case: &TestCase) -> Result<Outcome> {
        match self.problem.judge(worker, self.program, case) {
            Err(error) if error.is::<JudgeFailure>() => {
                Ok(Outcome::new(Verdict::JudgeError, format!("{error:#}")))
            }
            judged => judged,
        }
    }

    /// Judges the case that `make` gives, and returns it if its outcome `is_sought`.
    /// A warm run is believed only when it finds nothing.
    fn seek(
        &self,
        worker: &mut Worker,
        make: impl Fn(&mut Worker) -> Result<Option<TestCase>>,
        is_sought: impl Fn(&Outcome) -> bool,
    ) -> Result<Option<(TestCase, Outcome)>> {
        let attempt = |worker: &mut Worker| -> Result<_> {
            let Some(case) = make(worker)? else { return Ok(None) };
            let outcome = self.judge(worker, &case)?;
            Ok(is_sought(&outcome).then_some((case, outcome)))
        };
        if !self.may_warm {
            return attempt(worker);
        }
        let warm = match worker.warmly(attempt) {
            (result @ Ok(None), _) | (result, false) => return result,
            (Err(error), _) if error.is::<Interrupted>() => return Err(error),
            (result, true) => result.ok().flatten(),
        };
        if let Some(cold) = attempt(worker)? {
            return Ok(Some(cold));
        }
        // If it now passes warm as well, the start was not the cause: the program is flaky.
        // A broken limit proves nothing, because warm figures err high.
        let flaky = warm.filter(|(_, outcome)| {
            matches!(outcome.verdict, Verdict::WrongAnswer | Verdict::RunTimeError)
                && matches!(worker.warmly(attempt), (Ok(None), true))
        });
        if flaky.is_none() {
            worker.stay_cold();
        }
        Ok(flaky)
    }

    pub fn explained(&self, case: Arc<TestCase>, outcome: Outcome) -> CaseResult {
        let explanation = match outcome.verdict {
            Verdict::Accepted | Verdict::JudgeError => String::new(),
            _ => self.problem.explain(&case, &outcome),
        };
        CaseResult { case, outcome, explanation }
    }
}
