//! Running one program on chosen cases of a list, and keeping the results in bounded memory.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;

use super::results::CaseResult;
use crate::build::Program;
use crate::files::Content;
use crate::model::{Outcome, Progress, Verdict};
use crate::problem::{CaseOptions, CheckerScore, Problem, TestCase};
use crate::run::Pool;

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

/// Whether nothing more is to be run after this result.
pub type StopTest<'a> = &'a (dyn Fn(&CaseResult) -> bool + Sync);

pub struct CaseRunner<'a> {
    pub problem: &'a Problem,
    pub pool: &'a mut Pool,
    pub program: &'a Program,
    pub cases: &'a [Arc<TestCase>],
    pub progress: Box<dyn Progress>,
    pub should_stop: StopTest<'a>,
    pub has_stopped: bool,
    pub collector: Collector,
}

impl CaseRunner<'_> {
    /// Gives the start of `indices` that was judged: all, or up to a result that ends the run.
    pub fn run<'i>(&mut self, indices: &'i [usize], stops_at_failure: bool) -> Result<&'i [usize]> {
        if self.has_stopped {
            return Ok(&[]);
        }
        let Self { problem, program, cases, should_stop, .. } = *self;
        let is_new = |index: &usize| !self.collector.results.contains_key(index);
        let are_new: Vec<bool> = indices.iter().map(is_new).collect();
        let (progress, collector) = (&self.progress, Mutex::new(&mut self.collector));
        let lock = || collector.lock().unwrap_or_else(PoisonError::into_inner);
        let end = self.pool.find(indices.iter(), |worker, &index| {
            if let Some(result) = lock().results.get(&index) {
                return Ok((stops_at_failure && result.has_failed()).then_some(false));
            }
            let case = &cases[index];
            let key = reuse_key(case);
            let known = key.as_ref().and_then(|key| lock().reusable(key, case));
            let result = match known {
                Some(result) => result,
                None => {
                    let outcome = require_score(case, problem.judge(worker, program, case)?);
                    CaseResult::new(problem, Arc::clone(case), outcome)
                }
            };
            let (verdict, stops) = (result.outcome.verdict, should_stop(&result));
            let mut collector = lock();
            collector.add(index, result, key);
            if !verdict.is_accepted() {
                let failures = collector.failures;
                progress.set_message(format!("{failures} failed, the latest {verdict}"));
            }
            progress.advance();
            Ok((stops || (stops_at_failure && !verdict.is_accepted())).then_some(stops))
        })?;
        let Some((last, has_stopped)) = end else { return Ok(indices) };
        self.has_stopped = has_stopped;
        // What ran ahead would depend on the number of workers.
        for (index, _) in indices.iter().zip(are_new).skip(last + 1).filter(|&(_, is_new)| is_new) {
            self.collector.results.remove(index);
        }
        Ok(&indices[..=last])
    }

    pub fn result(&self, index: usize) -> Option<&CaseResult> {
        self.collector.results.get(&index)
    }

    pub fn set_score(&mut self, index: usize, score: impl FnOnce(&Outcome) -> Option<f64>) {
        if let Some(result) = self.collector.results.get_mut(&index) {
            result.outcome.score = score(&result.outcome);
        }
    }
}

/// Subtasks share cases through links, and the formats let a judge run such a case only once.
fn reuse_key(case: &TestCase) -> Option<String> {
    let points = case.options.points?;
    let real = |content: &Content| content.path()?.canonicalize().ok();
    let answer = match &case.answer {
        Some(answer) => Some(real(answer)?),
        None => None,
    };
    let bound = (points.checker_score == CheckerScore::Bounded).then_some(points.accepted);
    let options =
        CaseOptions { points: None, validators: Default::default(), ..(*case.options).clone() };
    let is_plain = !points.checker_score.is_testlib() && case.judge_error.is_none();
    is_plain.then_some(format!(
        "{:?}",
        (real(&case.input)?, answer, options, points.checker_score, bound)
    ))
}

fn require_score(case: &TestCase, outcome: Outcome) -> Outcome {
    let is_required = case.options.points.is_some_and(|points| {
        matches!(points.checker_score, CheckerScore::Required | CheckerScore::Unbounded)
    });
    if !is_required || !outcome.verdict.is_accepted() || outcome.score.is_some() {
        return outcome;
    }
    let message =
        "the output validator accepted the output without the score.txt that this case needs";
    Outcome { verdict: Verdict::JudgeError, message: message.to_owned(), ..outcome }
}

/// Keeps every result, but only as much of their output as the plan has room for.
pub struct Collector {
    pub results: BTreeMap<usize, CaseResult>,
    /// By `reuse_key`, the first such case and the score that its checker gave.
    originals: HashMap<String, (usize, Option<f64>)>,
    failures: u64,
    first_failure: usize,
    plan: Plan,
}

impl Collector {
    pub fn new(plan: Plan) -> Self {
        let (results, originals) = Default::default();
        Self { results, originals, failures: 0, first_failure: usize::MAX, plan }
    }

    fn reusable(&self, key: &str, case: &Arc<TestCase>) -> Option<CaseResult> {
        let &(index, score) = self.originals.get(key)?;
        let mut result = CaseResult { case: Arc::clone(case), ..self.results.get(&index)?.clone() };
        result.outcome.score = score;
        Some(result)
    }

    fn add(&mut self, index: usize, mut result: CaseResult, reuse_key: Option<String>) {
        self.originals.extend(reuse_key.map(|key| (key, (index, result.outcome.score))));
        let has_failed = result.has_failed();
        self.failures += u64::from(has_failed);
        let outcome = &mut result.outcome;
        let transcript_bytes =
            outcome.transcript.as_ref().map_or(0, |transcript| transcript.as_bytes().len());
        let excerpt_bytes = outcome
            .difference
            .as_ref()
            .map_or(0, |difference| difference.expected.text.len() + difference.got.text.len());
        let bytes = transcript_bytes + excerpt_bytes + outcome.output.len() + outcome.stderr.len();
        let room =
            if has_failed { &mut self.plan.failure_bytes } else { &mut self.plan.success_bytes };
        let is_first = has_failed && index < self.first_failure;
        if is_first {
            self.first_failure = index;
        }
        if bytes <= *room {
            *room -= bytes;
        } else if !is_first || bytes > self.plan.first_failure_bytes {
            let kept = if has_failed { SHORT_STDERR_BYTES } else { 0 };
            outcome.stderr = outcome.stderr[outcome.stderr.len().saturating_sub(kept)..].to_vec();
            (outcome.transcript, outcome.output, outcome.difference) = (None, Vec::new(), None);
            outcome.is_stripped = true;
        }
        self.results.insert(index, result);
    }
}
