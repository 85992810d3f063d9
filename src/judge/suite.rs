//! Judging one program on a fixed list of cases, always from cold starts.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;

use super::{CaseResult, ProgramResults};
use crate::model::Interrupted;
use crate::problem::TestCase;
use crate::run::Pool;
use crate::stress::Target;

const OUTPUT_BYTES: usize = 16 << 10;
const SHORT_STDERR_BYTES: usize = 512;

#[derive(Clone, Copy)]
pub struct Plan {
    pub fail_fast: bool,
    /// Memory for the transcripts, output and stderr of failures.
    pub failure_bytes: usize,
    /// What the first failure may keep even so, since it is the one that gets looked at.
    pub first_failure_bytes: usize,
    /// Memory for accepted cases.
    pub success_bytes: usize,
}

/// After an interruption, gives the results so far.
pub fn judge(
    pool: &mut Pool,
    target: Target<'_>,
    cases: &[Arc<TestCase>],
    plan: Plan,
    on_judged: &(dyn Fn(&CaseResult) + Sync),
) -> Result<ProgramResults> {
    let ledger = Mutex::new(Ledger { judged: BTreeMap::new(), first_failure: usize::MAX, plan });
    let stopped = pool.find(cases.iter().enumerate(), |worker, (place, case)| {
        let judged = target.explained(Arc::clone(case), target.judge(worker, case)?);
        on_judged(&judged);
        let stops = plan.fail_fast && judged.has_failed();
        ledger.lock().unwrap_or_else(PoisonError::into_inner).enter(place, judged);
        Ok(stops.then_some(()))
    });
    let mut judged = ledger.into_inner().unwrap_or_else(PoisonError::into_inner).judged;
    let was_interrupted = match stopped {
        Ok(stop) => {
            // What ran ahead of the first failure would depend on the number of workers.
            judged.retain(|&place, _| stop.is_none_or(|(last, ())| place <= last));
            false
        }
        Err(error) if error.is::<Interrupted>() => true,
        Err(error) => return Err(error),
    };
    let cases = judged.into_values().collect();
    Ok(ProgramResults { cases, was_interrupted, ..ProgramResults::default() })
}

/// Keeps every result, but only as much of their bulk as the plan has room for.
struct Ledger {
    judged: BTreeMap<usize, CaseResult>,
    first_failure: usize,
    plan: Plan,
}

impl Ledger {
    fn enter(&mut self, place: usize, mut judged: CaseResult) {
        let has_failed = judged.has_failed();
        let outcome = &mut judged.outcome;
        outcome.output = outcome.output[..outcome.output.len().min(OUTPUT_BYTES)].to_vec();
        let transcript_bytes = outcome.transcript.as_ref().map_or(0, |own| own.as_bytes().len());
        let bulk = transcript_bytes + outcome.output.len() + outcome.stderr.len();
        let room =
            if has_failed { &mut self.plan.failure_bytes } else { &mut self.plan.success_bytes };
        let is_first = has_failed && place < self.first_failure;
        if is_first {
            self.first_failure = place;
        }
        if bulk <= *room {
            *room -= bulk;
        } else if !is_first || bulk > self.plan.first_failure_bytes {
            let kept = if has_failed { SHORT_STDERR_BYTES } else { 0 };
            outcome.stderr = outcome.stderr[outcome.stderr.len().saturating_sub(kept)..].to_vec();
            (outcome.transcript, outcome.output) = (None, Vec::new());
            outcome.is_stripped = true;
        }
        self.judged.insert(place, judged);
    }
}
