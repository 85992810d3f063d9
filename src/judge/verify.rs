//! Checking that each known solution does what is expected of it.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::context::{JudgeContext, Needs};
use super::expectation::{self, Coverage};
use super::filter::{select_cases, select_solutions};
use super::margin;
use super::results::{CaseResult, ProgramResults};
use super::suite::{self, Plan};
use crate::build::{Build, MissingTool};
use crate::formats::loose;
use crate::model::text::clipped;
use crate::model::{Interrupted, JudgeFailure, Verdict};
use crate::problem::{Expected, JurySolution, Rule, TestCase, Topic};

const LISTED_DUPLICATES: usize = 10;

pub struct Options<'a> {
    /// Parts of names, or patterns. Empty for all.
    pub submissions: &'a [String],
    /// Names of groups or cases, or patterns. Empty for all.
    pub groups: &'a [String],
    /// Stop at the first result that is not as expected.
    pub fail_fast: bool,
    /// Stop each solution once it has got the failure that it must get.
    pub lazy: bool,
    pub validates_cases: bool,
    /// Only its memory budgets are used.
    pub plan: Plan,
}

/// Also gives the cases that were selected.
pub fn verify(
    context: &mut JudgeContext,
    options: &Options<'_>,
    mut on_verified: impl FnMut(&ProgramResults) -> Result<()>,
) -> Result<(Vec<ProgramResults>, Vec<Arc<TestCase>>)> {
    ensure!(
        context.problem.name != loose::NAME || !context.problem.solutions.is_empty(),
        "`custom` has no known solutions to verify"
    );
    context.show_diagnostics(Topic::Solutions);
    let root = context.problem.tests.groups(&mut context.pool)?;
    let all = root.cases();
    let selected = select_cases(&root, options.groups)?;
    let solutions = select_solutions(&context.problem.solutions, options.submissions)?;
    warn_of_duplicates(context, &selected)?;
    if let Some(spec) = &context.problem.input_spec {
        let bounds = spec.unreached_bounds(selected.iter().map(AsRef::as_ref))?;
        bounds.iter().for_each(|bound| context.listener.warn(bound));
    }

    let needs = Needs { evaluator: true, validators: options.validates_cases, ..Needs::default() };
    let (builds, _sources) = context.build_solutions(needs, &solutions)?;
    if options.validates_cases {
        context.refuse_invalid(&selected)?;
    }

    let coverage = Coverage { all: &all, selected: &selected };
    let mut programs = Vec::new();
    for (solution, build) in solutions.iter().zip(builds) {
        let results = verify_one(context, solution, build, &coverage, options)?;
        on_verified(&results)?;
        let is_unexpected = results.not_run.is_none() && !results.is_satisfactory();
        let is_last = results.was_interrupted || (options.fail_fast && is_unexpected);
        programs.push(results);
        if is_last {
            break;
        }
    }
    let was_run = |results: &ProgramResults| results.not_run.is_none();
    ensure!(programs.iter().any(was_run), "there is no solution that this machine can run");
    let accepted = solutions.iter().zip(&programs).filter(|(it, _)| it.expected.is_acceptance());
    if accepted.map(|(_, results)| was_run(results)).max() == Some(false) {
        context.listener.warn("no accepted solution could be run, so the answers are not checked");
    }
    Ok((programs, selected))
}

fn verify_one(
    context: &mut JudgeContext,
    JurySolution { name, expected, .. }: &JurySolution,
    build: Result<Build>,
    coverage: &Coverage<'_>,
    options: &Options<'_>,
) -> Result<ProgramResults> {
    let build = match build {
        Err(error) if error.is::<MissingTool>() => {
            context.listener.warn(&format!("skipped {name}: {error}"));
            let not_run = Some(error.to_string());
            return Ok(ProgramResults { name: name.clone(), not_run, ..Default::default() });
        }
        Err(error) if !error.is::<JudgeFailure>() && !error.is::<Interrupted>() => {
            Build::CompileError(format!("{error:#}"))
        }
        build => build?,
    };
    let skips_nothing = expected.rules().iter().any(|rule| rule.needs_every_case);
    let should_stop = |result: &CaseResult| should_stop(expected, result, options);
    let mut results = suite::judge_until(
        context,
        name.clone(),
        &build,
        coverage.selected,
        options.plan,
        skips_nothing,
        &should_stop,
    )?;
    results.expectation = expectation::check(expected, &results, coverage);
    if let Build::Ready(program) = &build {
        let margin = margin::check(context, program, expected, &results)?;
        results.expectation.iter_mut().for_each(|expectation| expectation.margin = margin);
    }
    let is_short = results.lacks_points && expected.is_acceptance() && results.is_satisfactory();
    if let Some((score, full)) = results.score.zip(results.full_score).filter(|_| is_short) {
        context.listener.warn(&format!("{name} scores {score}, and not the full score of {full}"));
    }
    Ok(results)
}

fn should_stop(expected: &Expected, result: &CaseResult, options: &Options<'_>) -> bool {
    let Expected::Rules(rules) = expected else { return result.has_failed() };
    let (name, verdict) = (&result.case.name, result.outcome.verdict);
    let breaks = |rule: &Rule| rule.covers(name) && !rule.permits(verdict) && !rule.is_met_by_grade;
    let settles = |rule: &Rule| {
        let is_met = rule.required.is_empty() || (rule.covers(name) && rule.is_required(verdict));
        is_met && rule.message.is_none() && rule.score.is_none()
    };
    (options.fail_fast && (verdict == Verdict::JudgeError || rules.iter().any(breaks)))
        || (options.lazy && result.has_failed() && rules.iter().all(settles))
}

fn warn_of_duplicates(context: &mut JudgeContext, cases: &[Arc<TestCase>]) -> Result<()> {
    let keys = context.pool.map(cases.iter(), |_, case| {
        // Subtasks share cases on purpose.
        let group = case.options.points.map(|_| Path::new(&case.name).parent());
        let TestCase { input, options, .. } = &**case;
        Ok((input.fingerprint()?, input.size()?, &options.arguments, &options.files, group))
    })?;
    let mut alike: BTreeMap<_, Vec<&str>> = BTreeMap::new();

    for (key, case) in keys.into_iter().zip(cases) {
        alike.entry(key).or_default().push(&case.name);
    }
    let mut duplicates: Vec<_> = alike.into_values().filter(|names| names.len() > 1).collect();
    duplicates.sort();
    for names in duplicates.iter().take(LISTED_DUPLICATES) {
        context.listener.warn(&format!("duplicate inputs: {}", clipped(&names.join(", "), 300)));
    }
    if let more @ 1.. = duplicates.len().saturating_sub(LISTED_DUPLICATES) {
        context.listener.warn(&format!("duplicate inputs: {more} more sets"));
    }
    Ok(())
}
