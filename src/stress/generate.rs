//! Writing fresh cases with their answers.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, bail};

use super::distinct::{DistinctCounter, repeat_warning};
use super::search::prepare;
use crate::files::{self, Content};
use crate::generators::spec::Generated;
use crate::judge::{JudgeContext, Listener, Needs};
use crate::model::JudgeFailure;
use crate::model::text::counted;
use crate::problem::{Cases, Generator, Problem, TestCase};
use crate::run::Worker;

pub const NO_GENERATOR: &str =
    "fresh cases need a generator or a spec: give --gen FILE or --spec 'TEXT'";

/// Without its answer.
pub fn one_case(context: &mut JudgeContext, seed: u64) -> Result<TestCase> {
    context.build(Needs { evaluator: false, ..Needs::ALL }, &[])?;
    let problem = &context.problem;
    let generator = problem.generator.as_deref().context(NO_GENERATOR)?;
    context.pool.run(|worker| match spec_cases(problem) {
        Some(cases) => cases.any_shape(worker, seed, 0),
        None => {
            let made = generator.generate(worker, seed, 0)?;
            completed(problem, worker, made, || generator.origin(seed, 0))
        }
    })
}

/// Writes `NAME.in` and `NAME.ans` pairs, and returns how many. Without a `count`, a spec gives
/// its whole data set and any other generator one case.
pub fn write_cases(
    context: &mut JudgeContext,
    seed: u64,
    count: Option<u64>,
    folder: &Path,
) -> Result<u64> {
    context.build(Needs { evaluator: false, ..Needs::ALL }, &[])?;
    let JudgeContext { problem, pool, listener, .. } = context;
    let generator = problem.generator.as_deref().context(NO_GENERATOR)?;
    let cases = spec_cases(problem);
    let count = count.or(cases.is_none().then_some(1));
    let progress = listener.counting("generating", count);
    let digits = count.unwrap_or(0).to_string().len().max(3);

    let planned =
        cases.into_iter().flat_map(|cases| cases.generator.data_set(seed, count.is_some()));
    let further = std::iter::repeat_with(|| None).take(count.unwrap_or(0) as usize);
    let items = (0..count.unwrap_or(u64::MAX)).zip(planned.map(Result::ok).chain(further));
    let (distinct, has_printed) = (DistinctCounter::default(), AtomicBool::new(false));
    let written = pool.map(items, |worker, (index, planned)| {
        let made = make(worker, generator, cases, planned, (seed, index))?;
        let case = completed(problem, worker, made, || generator.origin(seed, index))?;
        let name = format!("seed{seed}-{:0digits$}-{}", index + 1, case.name);
        let input_path = folder.join(format!("{name}.in"));
        distinct.add(case.input.fingerprint()?, index);
        has_printed.fetch_or(
            case.answer.as_ref().is_none_or(|answer| !answer.is_blank()),
            Ordering::Relaxed,
        );
        // The input comes last, so that whoever finds it finds its answer.
        files::check_free(&input_path, &case.input)?;
        if let Some(answer) = &case.answer {
            files::create_from(&folder.join(format!("{name}.ans")), answer)?;
        }
        progress.advance();
        files::create_from(&input_path, &case.input)?;
        Ok((input_path, problem.reference_for(&case).is_some()))
    })?;
    drop(progress);

    let count = written.len() as u64;
    if let Some(program) = generator.program() {
        repeat_warning(&program.title(), distinct.count(count), count)
            .inspect(|warning| listener.warn(warning));
    }
    if let Some(spec) = &problem.input_spec {
        warn_of_unanswered(
            *listener,
            written.iter().filter(|(_, lacks_answer)| *lacks_answer).count(),
        );
        let reread =
            written.iter().map(|(path, _)| Ok(TestCase::with_input("", Content::of_file(path)?)));
        for bound in spec.unreached_bounds(&reread.collect::<Result<Vec<_>>>()?)? {
            listener.note(&bound);
        }
    }
    if let Some(reference) = &problem.reference {
        reference.check_has_printed(has_printed.into_inner())?;
    }
    Ok(count)
}

/// The spec's cases, unless the user has a generator of their own.
pub(super) fn spec_cases(problem: &Problem) -> Option<&Cases> {
    let has_program = problem.generator.as_ref()?.program().is_some();
    problem.input_spec.as_ref().filter(|_| !has_program).map(|spec| &*spec.cases)
}

/// A planned case that a validator rejects gives way to a random one.
fn make(
    worker: &mut Worker,
    generator: &dyn Generator,
    cases: Option<&Cases>,
    planned: Option<Generated>,
    (seed, index): (u64, u64),
) -> Result<TestCase> {
    let Some(cases) = cases else { return generator.generate(worker, seed, index) };
    match planned.map(|generated| cases.filter(worker, generated)).transpose()? {
        Some(Ok(case)) => Ok(case),
        _ => cases.any_shape(worker, seed, index),
    }
}

fn completed(
    problem: &Problem,
    worker: &mut Worker,
    made: TestCase,
    origin: impl Fn() -> String,
) -> Result<TestCase> {
    let case = prepare(problem, worker, made, origin)?;
    match case.judge_error {
        Some(error) => bail!(JudgeFailure(error)),
        None => Ok(case),
    }
}

fn warn_of_unanswered(listener: &dyn Listener, count: usize) {
    if count > 0 {
        listener.warn(&format!(
            "there is no answer for {} past the reference's reach: keep to smaller cases with \
             --where, or give it more with --reference-where",
            counted(count as u64, "case")
        ));
    }
}
