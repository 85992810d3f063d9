//! Writing fresh cases with their answers.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, bail};

use super::distinct::{DistinctCounter, repeat_warning};
use super::search::prepare;
use crate::files;
use crate::judge::{JudgeContext, Needs};
use crate::model::JudgeFailure;
use crate::problem::{Problem, TestCase};
use crate::run::Worker;

pub fn one_case(context: &mut JudgeContext, seed: u64) -> Result<TestCase> {
    context.build(Needs { evaluator: false, ..Needs::ALL }, &[])?;
    context.pool.run(|worker| case(&context.problem, worker, seed, 0))
}

/// Writes `NAME.in` and `NAME.ans` pairs.
pub fn write_cases(context: &mut JudgeContext, seed: u64, count: u64, folder: &Path) -> Result<()> {
    context.build(Needs { evaluator: false, ..Needs::ALL }, &[])?;
    let JudgeContext { problem, pool, listener, .. } = context;
    let progress = listener.counting("generating", Some(count));
    let digits = count.to_string().len().max(3);
    let (distinct, has_printed) = (DistinctCounter::default(), AtomicBool::new(false));
    pool.map(0..count, |worker, index| {
        let TestCase { name, input, answer, .. } = case(problem, worker, seed, index)?;
        let name = format!("seed{seed}-{:0digits$}-{name}", index + 1);
        let input_path = folder.join(format!("{name}.in"));
        distinct.add(input.fingerprint()?, index);
        has_printed
            .fetch_or(answer.as_ref().is_none_or(|answer| !answer.is_blank()), Ordering::Relaxed);
        // The input comes last, so that whoever finds it finds its answer.
        files::check_free(&input_path, &input)?;
        if let Some(answer) = &answer {
            files::create_from(&folder.join(format!("{name}.ans")), answer)?;
        }
        progress.advance();
        files::create_from(&input_path, &input)
    })?;
    drop(progress);
    if let Some(program) = problem.generator.as_ref().and_then(|generator| generator.program()) {
        repeat_warning(&program.title(), distinct.count(count), count)
            .inspect(|warning| listener.warn(warning));
    }
    Ok(problem.reference.iter().try_for_each(|reference| {
        reference.check_has_printed(has_printed.load(Ordering::Relaxed))
    })?)
}

fn case(problem: &Problem, worker: &mut Worker, seed: u64, index: u64) -> Result<TestCase> {
    let generator =
        problem.generator.as_ref().context("fresh cases need a generator: give --gen FILE")?;
    let made = generator.generate(worker, seed, index)?;
    let case = prepare(problem, worker, made, || generator.origin(seed, index))?;
    match case.judge_error {
        Some(error) => bail!(JudgeFailure(error)),
        None => Ok(case),
    }
}
