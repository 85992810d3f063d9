//! Looking for a failure, and for a smaller one.

mod finding;
pub mod fuzz;
mod results;
pub mod saved;
pub mod shrink;
pub mod suite;

use std::sync::Arc;

use anyhow::Result;

pub use finding::Finding;
pub use results::{Expectation, Judged, ProgramResults};

use crate::engine::Worker;
use crate::model::{Case, Interrupted, JudgeFailure, Outcome, Verdict};
use crate::problems::Problem;
use crate::program::Program;

/// A program on trial for a problem.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub problem: &'a dyn Problem,
    pub program: &'a Program,
    /// Whether searches may use warm starts.
    pub may_warm: bool,
}

impl Trial<'_> {
    /// A failure on the judge's side becomes this case's verdict, so that other cases still run.
    fn judge(&self, worker: &mut Worker, case: &Case) -> Result<Outcome> {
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
        make: impl Fn(&mut Worker) -> Result<Option<Case>>,
        is_sought: impl Fn(&Outcome) -> bool,
    ) -> Result<Option<(Case, Outcome)>> {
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

    fn explained(&self, case: Arc<Case>, outcome: Outcome) -> Judged {
        let explanation = match outcome.verdict {
            Verdict::Accepted | Verdict::JudgeError => String::new(),
            _ => self.problem.explain(&case, &outcome),
        };
        Judged { case, outcome, explanation }
    }
}
