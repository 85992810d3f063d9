//! How far a known solution is from the time limit, on either side of it.

use std::sync::mpsc;

use anyhow::Result;

use super::context::JudgeContext;
use super::results::{CaseResult, Margin, ProgramResults};
use crate::build::Program;
use crate::model::{Interrupted, Outcome, Verdict};
use crate::problem::{Expected, Rule};

/// Warns of a solution whose verdict would change on a somewhat slower or faster machine.
pub fn check(
    context: &mut JudgeContext,
    program: &Program,
    expected: &Expected,
    results: &ProgramResults,
) -> Result<Option<Margin>> {
    let Some(slowest) = results.cases.iter().map(|result| result.outcome.usage.cpu).max() else {
        return Ok(None);
    };
    let is_cut_off = results.failures().any(|result| is_cut_off(&result.outcome));
    let mut margin = Margin { limit: program.limits.cpu, slowest, is_cut_off };
    if results.is_satisfactory() && !results.was_interrupted {
        warn_of_little_headroom(context, expected, results, margin);
        for rule in expected.rules().iter().filter(|rule| rule.is_upper_bound()) {
            margin = rerun_slow_cases(context, program, rule, results)?.unwrap_or(margin);
        }
    }
    Ok(Some(margin))
}

/// Whether the run was ended before it could show how long it takes.
fn is_cut_off(outcome: &Outcome) -> bool {
    matches!(outcome.verdict, Verdict::TimeLimit | Verdict::IdleLimit | Verdict::OutputLimit)
}

fn warn_of_little_headroom(
    context: &JudgeContext,
    expected: &Expected,
    results: &ProgramResults,
    Margin { limit, .. }: Margin,
) {
    let headroom = context.problem.timing.headroom;
    let timed = results.cases.iter().filter(|result| expected.must_be_fast_on(&result.case.name));
    if let Some(CaseResult { case, outcome, .. }) = timed.max_by_key(|it| it.outcome.usage.cpu)
        && outcome.usage.cpu.mul_f64(headroom) > limit
    {
        context.listener.warn(&format!(
            "{} takes {:.2} s on {}, too close to the time limit of {} s: \
             the package wants a margin of {headroom} × (ac_to_time_limit; legacy: time_multiplier)",
            results.name,
            outcome.usage.cpu.as_secs_f64(),
            case.name,
            limit.as_secs_f64()
        ));
    }
}

/// Runs the cases that were too slow again, with the longer limit that they must also miss.
fn rerun_slow_cases(
    context: &mut JudgeContext,
    program: &Program,
    rule: &Rule,
    results: &ProgramResults,
) -> Result<Option<Margin>> {
    let JudgeContext { problem, pool, listener, .. } = context;
    let (limit, factor) = (program.limits.cpu, problem.timing.slow_margin);
    if factor <= 1.0 {
        return Ok(None);
    }
    let with_margin = program.with_cpu(limit.mul_f64(factor));
    // A program that is idle would be so on a faster machine too.
    let is_slow = |outcome: &Outcome| is_cut_off(outcome) && outcome.verdict != Verdict::IdleLimit;
    let slow = results.failures().filter(|it| is_slow(&it.outcome) && rule.covers(&it.case.name));
    let (sender, times) = mpsc::channel();
    let still_slow = pool.find(slow, |worker, result| {
        let outcome = problem.judge(worker, &with_margin, &result.case)?;
        let _ = sender.send(outcome.usage.cpu);
        Ok(is_cut_off(&outcome).then_some(()))
    });
    let is_cut_off = match still_slow {
        Err(error) if error.is::<Interrupted>() => return Ok(None),
        found => found?.is_some(),
    };
    let Some(slowest) = times.try_iter().max() else { return Ok(None) };
    // After an early stop, a case that was not run may be slower.
    if !is_cut_off && !results.was_stopped {
        listener.warn(&format!(
            "{} is too slow by less than the margin: it ends within {factor} × the time limit",
            results.name
        ));
    }
    Ok(Some(Margin { limit, slowest, is_cut_off }))
}
