//! Keeps a reference from the cases that it cannot handle. Those are judged without an answer.

use std::cmp::max_by_key;
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::cases::Cases;
use super::reach::{Knowledge, LAST_SAFE_SHIFT, Reach};
use super::{ReferenceScope, bounded_bytes};
use crate::build::Program;
use crate::files::Content;
use crate::model::{JudgeFailure, MIB, Outcome};
use crate::problem::{AnswerUse, CaseOptions, Evaluator, JudgeProgram, TestCase};
use crate::run::Worker;
use crate::spec::{Extent, Spec};

/// The CPU time that counts as quick, and as much again for each `BYTES_PER_ALLOWANCE` of input.
const ALLOWANCE: Duration = Duration::from_secs(2);
/// The same in a search, where a slow answer costs the time of many cases.
const HURRIED_ALLOWANCE: Duration = Duration::from_millis(150);
const BYTES_PER_ALLOWANCE: u64 = MIB / 4;
/// A real case may be harder than those that the reference was tried on.
const MARGIN: u32 = 3;
/// At these sizes, where a search by trial gives out, a step has two cases and not one.
const TWICE_TRIED: RangeInclusive<u64> = 8..=64;
/// How many cases are drawn for a step, if validator programs reject them.
const MAX_DRAWS: u64 = 12;
/// A reference that crashes on a case this small is broken, not past its reach.
const TINY: Extent = Extent { size: 3, magnitude: 10 };
const UNCHECKED: &str = "the case is past the reference's reach, so its output is not checked";

pub struct Answers {
    cases: Arc<Cases>,
    /// The cases that the user allows. Without it, the reach is learnt.
    allowed: Option<Spec>,
    reach: Mutex<Reach>,
    /// Held by the one worker that is trying the next step.
    learning: Mutex<()>,
    hurry: Mutex<Option<Hurry>>,
    /// How long the reference takes on the smallest case.
    start_up: OnceLock<Duration>,
    /// The least that it has taken, which a busy machine inflates less.
    least_time: Mutex<Duration>,
    first_crash: OnceLock<String>,
    furthest: Mutex<[Extent; 2]>,
}

/// How a search has the reference tried. It then gets only a moment for an answer.
#[derive(Clone, Copy)]
pub struct Hurry {
    pub may_warm: bool,
    /// From then on no more is learnt.
    pub deadline: Option<Instant>,
}

/// An evaluator that asks `answers` before it runs the reference.
struct Guarded {
    inner: Box<dyn Evaluator>,
    answers: Arc<Answers>,
}

/// The reference, and the way to get an answer from it.
struct Asking<'a> {
    evaluator: &'a dyn Evaluator,
    reference: &'a JudgeProgram,
    program: &'a Program,
}

enum Reply {
    Answer(Content),
    TooSlow,
    Crash(anyhow::Error),
}

impl Asking<'_> {
    /// A problem with several passes keeps no answer, and an empty one marks the case as in reach.
    fn ask(&self, worker: &mut Worker, program: &Program, case: &TestCase) -> Result<Content> {
        let answer = self.evaluator.make_answer(worker, self.reference, program, case)?;
        Ok(answer.unwrap_or(Content::EMPTY))
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Answers {
    pub fn new(scope: ReferenceScope, cases: &Arc<Cases>) -> Option<Self> {
        let allowed = match scope {
            ReferenceScope::All => return None,
            ReferenceScope::Learnt => None,
            ReferenceScope::Within(allowed) => Some(allowed),
        };
        let spec = cases.generator.spec();
        Some(Self {
            cases: Arc::clone(cases),
            allowed,
            reach: Mutex::new(Reach::new(spec.smallest_size(), spec.largest())),
            learning: Mutex::default(),
            hurry: Mutex::default(),
            start_up: OnceLock::new(),
            least_time: Mutex::new(Duration::MAX),
            first_crash: OnceLock::new(),
            furthest: Mutex::default(),
        })
    }

    pub fn guard(self: Arc<Self>, inner: Box<dyn Evaluator>) -> Box<dyn Evaluator> {
        Box::new(Guarded { inner, answers: self })
    }

    pub fn hurry(&self, hurry: Hurry) {
        *locked(&self.hurry) = Some(hurry);
    }

    /// The answered case of the greatest size, and that of the greatest magnitude.
    pub fn furthest(&self) -> [Extent; 2] {
        *locked(&self.furthest)
    }

    /// How the reference first failed other than by being slow, if it did.
    pub fn first_crash(&self) -> Option<&str> {
        self.first_crash.get().map(String::as_str)
    }

    fn answer(
        &self,
        worker: &mut Worker,
        asking: &Asking<'_>,
        case: &TestCase,
    ) -> Result<Option<Content>> {
        let input = bounded_bytes(&case.input)?;
        let spec = self.allowed.as_ref().unwrap_or(self.cases.generator.spec());
        let Ok(parsed) = spec.read(&input) else { return Ok(None) };
        let extent = spec.measure(&parsed);
        let answer = match self.allowed {
            Some(_) => asking.ask(worker, asking.program, case)?,
            None if !self.learn(worker, asking, extent)? => return Ok(None),
            None => {
                let reply = self.ask(worker, asking, case, self.allowance(case, MARGIN)?)?;
                let Some(answer) = self.settle(reply, case, extent)? else {
                    locked(&self.reach).record(extent, false);
                    return Ok(None);
                };
                answer
            }
        };
        let [by_size, by_magnitude] = &mut *locked(&self.furthest);
        *by_size = max_by_key(*by_size, extent, |extent| (extent.size, extent.magnitude));
        *by_magnitude = max_by_key(*by_magnitude, extent, |extent| (extent.magnitude, extent.size));
        Ok(Some(answer))
    }

    /// Whether `extent` is within reach, after any steps that it takes to find out.
    fn learn(&self, worker: &mut Worker, asking: &Asking<'_>, extent: Extent) -> Result<bool> {
        let mut turn = None;
        let deadline = locked(&self.hurry).and_then(|hurry| hurry.deadline);
        loop {
            let known = locked(&self.reach).of(extent);
            match known {
                Knowledge::Within => return Ok(true),
                Knowledge::Past => return Ok(false),
                Knowledge::Try(_) if deadline.is_some_and(|end| Instant::now() >= end) => {
                    return Ok(false);
                }
                // The worker that had the turn may have learnt more meanwhile.
                Knowledge::Try(_) if turn.is_none() => turn = Some(locked(&self.learning)),
                Knowledge::Try(step) => {
                    let is_quick = self.is_quick_at(worker, asking, step)?;
                    locked(&self.reach).record(step, is_quick);
                    turn = None;
                }
            }
        }
    }

    fn is_quick_at(&self, worker: &mut Worker, asking: &Asking<'_>, step: Extent) -> Result<bool> {
        let mut wanted = if TWICE_TRIED.contains(&step.size) { 2 } else { 1 };
        for index in 0..MAX_DRAWS {
            let Ok(generated) = self.cases.generator.case_at(step.size, index, step) else { break };
            let Ok(case) = self.cases.filter(worker, generated)? else { continue };
            if !self.answers_quickly(worker, asking, &case, step)? {
                return Ok(false);
            }
            wanted -= 1;
            if wanted == 0 {
                break;
            }
        }
        Ok(true)
    }

    /// The answer is not used, so a warm start needs no audit. Only a crash is repeated cold.
    fn answers_quickly(
        &self,
        worker: &mut Worker,
        asking: &Asking<'_>,
        case: &TestCase,
        step: Extent,
    ) -> Result<bool> {
        // A bare loop to `1 << 30` takes under a second, and must never count as quick.
        let is_last_safe = step.size == LAST_SAFE_SHIFT
            || step.magnitude == LAST_SAFE_SHIFT.into() && step.size <= TINY.size;
        let cpu = match is_last_safe {
            true => locked(&self.least_time).saturating_mul(2).saturating_add(HURRIED_ALLOWANCE),
            false => self.allowance(case, 1)?,
        };
        let ask = |worker: &mut Worker| self.ask(worker, asking, case, cpu);
        let may_warm = locked(&self.hurry).is_some_and(|hurry| hurry.may_warm);
        let reply = match may_warm.then(|| worker.warmly(ask)) {
            None | Some((Ok(Reply::Crash(_)), true)) => ask(worker)?,
            Some((reply, _)) => reply?,
        };
        Ok(self.settle(reply, case, step)?.is_some())
    }

    /// `margin` times the CPU time that counts as quick.
    fn allowance(&self, case: &TestCase, margin: u32) -> Result<Duration> {
        let allowance = locked(&self.hurry).map_or(ALLOWANCE, |_| HURRIED_ALLOWANCE);
        let for_input = allowance.mul_f64(case.input.size()? as f64 / BYTES_PER_ALLOWANCE as f64);
        let quick = |&start_up: &Duration| (allowance + for_input) * margin + start_up * 2;
        Ok(self.start_up.get().map_or(Duration::MAX, quick))
    }

    fn ask(
        &self,
        worker: &mut Worker,
        asking: &Asking<'_>,
        case: &TestCase,
        cpu: Duration,
    ) -> Result<Reply> {
        let cpu = cpu.min(asking.program.limits.cpu);
        let started = Instant::now();
        match asking.ask(worker, &asking.program.with_cpu(cpu), case) {
            Ok(answer) => {
                self.start_up.get_or_init(|| started.elapsed());
                let least_time = &mut *locked(&self.least_time);
                *least_time = started.elapsed().min(*least_time);
                Ok(Reply::Answer(answer))
            }
            Err(error) if !error.is::<JudgeFailure>() => Err(error),
            Err(_) if started.elapsed() >= cpu && self.start_up.get().is_some() => {
                Ok(Reply::TooSlow)
            }
            Err(error) => Ok(Reply::Crash(error)),
        }
    }

    /// The answer, unless the case is past the reference's reach.
    fn settle(&self, reply: Reply, case: &TestCase, extent: Extent) -> Result<Option<Content>> {
        match reply {
            Reply::Answer(answer) => Ok(Some(answer)),
            Reply::TooSlow => Ok(None),
            Reply::Crash(error) if self.start_up.get().is_none() || extent.fits_in(TINY) => {
                Err(error)
            }
            Reply::Crash(error) => {
                let on = case.shape.as_ref().map_or(String::new(), |shape| format!("on {shape}, "));
                self.first_crash.get_or_init(|| format!("{on}{error:#}"));
                Ok(None)
            }
        }
    }
}

impl Evaluator for Guarded {
    fn judge(&self, worker: &mut Worker, program: &Program, case: &TestCase) -> Result<Outcome> {
        if case.answer.is_some() {
            return self.inner.judge(worker, program, case);
        }
        // A checker would take the missing answer for an empty one. Naming only a checker that
        // does not exist leaves them all out.
        let mut options = CaseOptions::clone(&case.options);
        options.checkers.named = [(String::new(), Vec::new())].into();
        let unchecked = TestCase { options: Arc::new(options), ..case.clone() };
        let mut outcome = self.inner.judge(worker, program, &unchecked)?;
        if outcome.verdict.is_accepted() {
            outcome.warnings.push(UNCHECKED.to_owned());
        }
        Ok(outcome)
    }

    fn explain(&self, case: &TestCase, outcome: &Outcome) -> String {
        self.inner.explain(case, outcome)
    }

    fn answer_use(&self) -> AnswerUse {
        self.inner.answer_use()
    }

    fn cap_exchanges(&mut self, max: u64) -> Result<()> {
        self.inner.cap_exchanges(max)
    }

    fn programs(&self) -> Vec<Arc<JudgeProgram>> {
        self.inner.programs()
    }

    fn make_answer(
        &self,
        worker: &mut Worker,
        reference: &JudgeProgram,
        program: &Program,
        case: &TestCase,
    ) -> Result<Option<Content>> {
        let asking = Asking { evaluator: &*self.inner, reference, program };
        self.answers.answer(worker, &asking, case)
    }
}
