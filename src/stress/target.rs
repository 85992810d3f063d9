//! One case of a search, from generating it to its verdict, with warm starts where they hold.
//!
//! A warm start must never change a result. So a failure counts only from a cold run on the very
//! same bytes, and some of the cases are audited: run both ways, with the cold result counting.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::build::Program;
use crate::files::Content;
use crate::judge::Listener;
use crate::model::{Interrupted, Outcome, Verdict};
use crate::problem::{Generator, Problem, TestCase};
use crate::run::Worker;

/// A step that fails after so long has hung, and is not waited for a second time.
const HUNG_AFTER: Duration = Duration::from_secs(8);
/// A run this slow gains nothing from a warm start, and is not made twice to audit one.
pub const SLOW_RUN: Duration = Duration::from_millis(400);

/// The program under test, and its problem.
pub struct Target<'a> {
    pub problem: &'a Problem,
    pub program: &'a Program,
    name: &'a str,
    pub listener: &'a dyn Listener,
    /// For each `Step`, whether its programs still start warm.
    is_warm: [AtomicBool; 3],
    shown_warnings: Mutex<HashSet<String>>,
}

#[derive(Clone, Copy)]
enum Step {
    Generate,
    /// The validators and the reference.
    Prepare,
    /// The program, the checker and the interactor.
    Judge,
}

pub type Failure = (TestCase, Outcome);

impl<'a> Target<'a> {
    pub fn new(
        problem: &'a Problem,
        program: &'a Program,
        name: &'a str,
        listener: &'a dyn Listener,
        may_warm: bool,
    ) -> Self {
        // An audit of what can only start cold would just run it twice.
        let has_server = program.warm_spec().is_some() || !problem.evaluator.programs().is_empty();
        Self {
            problem,
            program,
            name,
            listener,
            shown_warnings: Mutex::default(),
            is_warm: [may_warm, may_warm, may_warm && has_server].map(AtomicBool::new),
        }
    }

    pub fn stay_cold(&self) {
        self.is_warm.iter().for_each(|is_warm| is_warm.store(false, Ordering::Relaxed));
    }

    /// Judges from cold starts. Points below the reference's count as a wrong answer.
    pub fn judge(&self, worker: &mut Worker, case: &TestCase) -> Result<Outcome> {
        let mut outcome = self.problem.judge(worker, self.program, case)?;
        self.warn_once(case, &outcome.warnings);
        let Some(score) = outcome.score.filter(|_| outcome.verdict.is_accepted()) else {
            return Ok(outcome);
        };
        let reference =
            self.problem.reference.as_ref().map(|reference| reference.solution().program());
        let best =
            reference.map(|reference| self.problem.judge(worker, reference?, case)).transpose()?;
        outcome.message = match best.and_then(|best| best.score) {
            Some(best) if self.problem.is_worse_score(score, best) => {
                format!("it got {score} points, and the reference {best}")
            }
            _ if score == 0.0 && !self.problem.minimizes_score => "it got 0 points".to_owned(),
            _ => return Ok(outcome),
        };
        Ok(Outcome { verdict: Verdict::WrongAnswer, kind: "score", ..outcome })
    }

    /// Of what casts doubt on a checker or an interactor. The summary tells of unanswered cases.
    fn warn_once(&self, case: &TestCase, warnings: &[String]) {
        for warning in warnings {
            if self.problem.reference_for(case).is_some()
                || self.problem.evaluator.programs().is_empty()
            {
                return;
            }
            let mut shown = self.shown_warnings.lock().unwrap_or_else(PoisonError::into_inner);
            if shown.insert(warning.clone()) {
                self.listener.warn(warning);
            }
        }
    }

    pub fn generate(
        &self,
        worker: &mut Worker,
        generator: &dyn Generator,
        (seed, index): (u64, u64),
        audits: bool,
    ) -> Result<TestCase> {
        let generate = |worker: &mut Worker| generator.generate(worker, seed, index);
        if !audits {
            return self.attempt(worker, Step::Generate, generate).0;
        }
        let case = generate(worker)?;
        let fingerprint = |worker: &mut Worker| Ok(generate(worker)?.input.fingerprint()?);
        let Some(warm) = self.if_warm(worker, Step::Generate, fingerprint)? else {
            return Ok(case);
        };
        let cold = case.input.fingerprint()?;
        // A generator that ignores its seed differs from run to run, and must do so warm as well.
        if warm != Some(cold)
            && (warm.is_none()
                || fingerprint(worker)? == cold
                || self.if_warm(worker, Step::Generate, fingerprint)? == Some(warm))
        {
            self.end_warm_starts(Step::Generate);
        }
        Ok(case)
    }

    /// Judges the case that `prepare` gives, and returns it if its outcome `is_sought`.
    pub fn find_failure(
        &self,
        worker: &mut Worker,
        prepare: impl Fn(&mut Worker) -> Result<Option<TestCase>>,
        is_sought: impl Fn(&Outcome) -> bool,
        audits: bool,
    ) -> Result<Option<Failure>> {
        if audits {
            let Some(case) = prepare(worker)? else { return Ok(None) };
            let outcome = self.judge(worker, &case)?;
            self.audit(worker, prepare, &case, &outcome)?;
            return Ok(is_sought(&outcome).then_some((case, outcome)));
        }
        let started = Instant::now();
        let (case, was_prepared_warm) = self.attempt(worker, Step::Prepare, &prepare);
        let Some(case) = case? else { return Ok(None) };
        let has_hung = case.judge_error.is_some() && started.elapsed() > HUNG_AFTER;
        let (outcome, was_judged_warm) =
            self.attempt(worker, Step::Judge, |worker| self.judge(worker, &case));
        let outcome = outcome?;
        if !is_sought(&outcome) {
            return Ok(None);
        } else if has_hung || !(was_prepared_warm || was_judged_warm) {
            return Ok(Some((case, outcome)));
        }

        let cold_case = prepare(worker)?;
        let is_prepared_alike = is_alike(cold_case.as_ref(), &case);
        if !is_prepared_alike {
            self.end_warm_starts(Step::Prepare);
        }
        let Some(cold_case) = cold_case else { return Ok(None) };
        let cold = self.judge(worker, &cold_case)?;
        if is_sought(&cold) {
            return Ok(Some((cold_case, cold)));
        } else if !is_prepared_alike {
            return Ok(None);
        }
        // If it now passes warm as well, the start was not the cause: the program is flaky.
        // A broken limit proves nothing, because warm figures err high.
        let passes = |worker: &mut Worker| Ok(!is_sought(&self.judge(worker, &case)?));
        if matches!(outcome.verdict, Verdict::WrongAnswer | Verdict::RunTimeError)
            && self.if_warm(worker, Step::Judge, passes)? == Some(Some(true))
        {
            return Ok(Some((case, outcome)));
        }
        self.end_warm_starts(Step::Judge);
        Ok(None)
    }

    /// Repeats warm what gave `case` and `outcome` cold.
    fn audit(
        &self,
        worker: &mut Worker,
        prepare: impl Fn(&mut Worker) -> Result<Option<TestCase>>,
        case: &TestCase,
        outcome: &Outcome,
    ) -> Result<()> {
        if case.judge_error.is_some() {
            return Ok(());
        }
        if self
            .if_warm(worker, Step::Prepare, prepare)?
            .is_some_and(|warm| !is_alike(warm.flatten().as_ref(), case))
        {
            self.end_warm_starts(Step::Prepare);
        }
        let verdict = |worker: &mut Worker| Ok(self.judge(worker, case)?.verdict);
        if (outcome.verdict.is_accepted() || !is_slow(outcome))
            && self
                .if_warm(worker, Step::Judge, verdict)?
                .is_some_and(|warm| warm != Some(outcome.verdict))
        {
            self.end_warm_starts(Step::Judge);
        }
        Ok(())
    }

    /// Works warm if the step still may, and tells whether any program did start warm. What ends
    /// in an error warm, such as a fork server that has quit, is done again cold.
    fn attempt<T>(
        &self,
        worker: &mut Worker,
        step: Step,
        work: impl Fn(&mut Worker) -> Result<T>,
    ) -> (Result<T>, bool) {
        if !self.is_warm[step as usize].load(Ordering::Relaxed) {
            return (work(worker), false);
        }
        let started = Instant::now();
        match worker.warmly(&work) {
            (Err(error), true) if !error.is::<Interrupted>() && started.elapsed() < HUNG_AFTER => {
                let cold = work(worker);
                if cold.is_ok() {
                    self.end_warm_starts(step);
                }
                (cold, false)
            }
            attempt => attempt,
        }
    }

    /// The warm result, which is `Some(None)` after an error. `None` if nothing started warm.
    fn if_warm<T>(
        &self,
        worker: &mut Worker,
        step: Step,
        work: impl Fn(&mut Worker) -> Result<T>,
    ) -> Result<Option<Option<T>>> {
        if !self.is_warm[step as usize].load(Ordering::Relaxed) {
            return Ok(None);
        }
        match worker.warmly(work) {
            (Err(error), _) if error.is::<Interrupted>() => Err(error),
            (result, true) => Ok(Some(result.ok())),
            (_, false) => Ok(None),
        }
    }

    fn end_warm_starts(&self, step: Step) {
        if !self.is_warm[step as usize].swap(false, Ordering::Relaxed) {
            return;
        }
        let Problem { generator, reference, validator_programs, .. } = self.problem;
        let programs: Vec<_> = match step {
            Step::Generate => {
                generator.iter().filter_map(|generator| generator.program()).collect()
            }
            Step::Prepare => validator_programs
                .iter()
                .chain(reference.iter().map(|reference| reference.solution()))
                .collect(),
            Step::Judge => Vec::new(),
        };
        let names: Vec<String> = programs.iter().map(|program| program.title()).collect();
        let names = if names.is_empty() { self.name.to_owned() } else { names.join(" or ") };
        self.listener.note(&format!(
            "{names} gave another result after a warm start, so it starts cold from now on; that costs only speed"
        ));
    }
}

/// Wall time grows with the machine's load, so it counts only where the program may have waited.
pub fn is_slow(failure: &Outcome) -> bool {
    match failure.verdict {
        Verdict::WrongAnswer | Verdict::RunTimeError => failure.usage.cpu >= SLOW_RUN,
        _ => failure.usage.wall >= SLOW_RUN,
    }
}

fn is_alike(one: Option<&TestCase>, other: &TestCase) -> bool {
    let summary = |case: &TestCase| {
        (
            case.judge_error.is_some(),
            case.answer.as_ref().map(Content::fingerprint).and_then(Result::ok),
        )
    };
    one.map(summary) == Some(summary(other))
}
