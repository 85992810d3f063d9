//! Holding a known solution's results against what is expected of it.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::results::{Expectation, ProgramResults};
use crate::model::Verdict;
use crate::model::text::quoted;
use crate::problem::{Expected, Rule, ScoreRule, TestCase};

/// How results break a rule.
struct Breach {
    /// What the rule wanted, in a few words.
    wanted: String,
    message: String,
    /// The index of the result that broke it, if one did.
    case: Option<usize>,
}

/// The cases of the problem, and those of them that the user chose to run.
pub struct Coverage<'a> {
    pub all: &'a [Arc<TestCase>],
    pub selected: &'a [Arc<TestCase>],
}

/// `None` if the solution was interrupted.
pub fn check(
    expected: &Expected,
    results: &ProgramResults,
    coverage: &Coverage<'_>,
) -> Option<Expectation> {
    let verdict = results.verdict().filter(|_| !results.was_interrupted)?;
    let breach = |message, case| Some(Breach { wanted: expected.to_string(), message, case });
    let failed_judge =
        results.cases.iter().position(|it| it.outcome.verdict == Verdict::JudgeError);
    let is_partial = coverage.selected.len() < coverage.all.len();
    let breach = match expected {
        Expected::Verdict(wanted) if *wanted == verdict => None,
        Expected::Verdict(_) if is_partial && verdict.is_accepted() => None,
        Expected::Rules(rules) if verdict != Verdict::CompileError => {
            match (failed_judge, &results.grading_error) {
                (Some(index), _) => breach(
                    format!("the judge failed on {}", results.cases[index].case.name),
                    Some(index),
                ),
                (None, Some(error)) => breach(format!("the judge failed on {error}"), None),
                (None, None) => rules.iter().find_map(|rule| breach_of(rule, results, coverage)),
            }
        }
        _ => {
            let first_failure = results.cases.iter().position(|result| result.has_failed());
            breach(format!("expected {expected}, got {verdict}"), first_failure)
        }
    };
    Some(Expectation {
        expected: expected.to_string(),
        broken_rule: breach.as_ref().map(|breach| breach.wanted.clone()),
        breaking_case: breach.as_ref().and_then(|breach| breach.case),
        shortfall: breach.map(|breach| breach.message),
        margin: None,
    })
}

fn breach_of(rule: &Rule, results: &ProgramResults, coverage: &Coverage<'_>) -> Option<Breach> {
    let is_met_overall = rule.is_met_by_grade
        && results.graded_verdict.is_some_and(|verdict| rule.is_required(verdict));
    let of_cases =
        || forbidden_verdict(rule, results).or_else(|| missing_result(rule, results, coverage));
    (!is_met_overall)
        .then(of_cases)
        .flatten()
        .or_else(|| wrong_score(rule.score.as_ref()?, results))
}

fn forbidden_verdict(rule: &Rule, results: &ProgramResults) -> Option<Breach> {
    let index = (results.cases.iter()).position(|result| {
        rule.covers(&result.case.name) && !rule.permits(result.outcome.verdict)
    })?;
    let (name, verdict) = (&results.cases[index].case.name, results.cases[index].outcome.verdict);
    let permitted = Rule::either(&rule.permitted);
    Some(Breach {
        wanted: rule.summary()?,
        message: format!("got {verdict} on {name}, where it may only get {permitted}"),
        case: Some(index),
    })
}

fn missing_result(
    rule: &Rule,
    results: &ProgramResults,
    coverage: &Coverage<'_>,
) -> Option<Breach> {
    let scope = rule.scope_text();
    let breach = |wanted, message| Some(Breach { wanted, message, case: None });
    let covered =
        |cases: &[Arc<TestCase>]| cases.iter().filter(|case| rule.covers(&case.name)).count();
    let covered_results = || results.cases.iter().filter(|result| rule.covers(&result.case.name));
    let names: HashSet<&str> = covered_results().map(|result| &*result.case.name).collect();
    let skipped = coverage
        .selected
        .iter()
        .find(|case| rule.covers(&case.name) && !names.contains(&*case.name));
    let skipped = skipped.filter(|_| !results.was_stopped);
    if let Some(case) = skipped.filter(|_| rule.permitted == [Verdict::Accepted]) {
        let message = format!("must get AC on {}, which an earlier failure skips", case.name);
        return breach(rule.summary()?, message);
    }
    // What it must get may lie among the cases that were left out. A skipped group counts as failed.
    let is_all_skipped = skipped.is_some() && names.is_empty();
    let is_cut_short = results.was_stopped && names.len() < covered(coverage.all);
    if covered(coverage.selected) < covered(coverage.all) || is_cut_short || is_all_skipped {
        return None;
    }
    if !rule.required.is_empty()
        && !covered_results().any(|result| rule.is_required(result.outcome.verdict))
    {
        let required = Rule::either(&rule.required);
        return breach(
            format!("{required}{scope}"),
            format!("must get {required}{scope}, and never did"),
        );
    }
    let message = rule.message.as_ref()?;
    if covered_results().any(|result| result.outcome.message_file.contains(message)) {
        return None;
    }
    let message = quoted(message.as_bytes());
    breach(format!("the message {message}"), format!("no judge message{scope} holds {message}"))
}

fn wrong_score(rule: &ScoreRule, results: &ProgramResults) -> Option<Breach> {
    let breach = |message| Some(Breach { wanted: rule.to_string(), message, case: None });
    let outside = |range: &RangeInclusive<f64>, score: f64| {
        let slack = 1e-6 * score.abs().max(1.0);
        score < range.start() - slack || score > range.end() + slack
    };
    match rule {
        ScoreRule::Total(range) => {
            let score = results.score.filter(|&score| outside(range, score))?;
            breach(format!("must get {rule}, and scored {score}"))
        }
        ScoreRule::Group(name, range) => {
            let group = results.groups.iter().find(|group| group.name == *name)?;
            let score = group.score.filter(|&score| outside(range, score))?;
            breach(format!("must get {rule}, and scored {score}"))
        }
        ScoreRule::Partial { needs_accepted } => {
            let (score, verdict) = results.score.zip(results.graded_verdict)?;
            if !verdict.is_accepted() && (*needs_accepted || score == 0.0) {
                return breach(format!("must be accepted with {rule}, and got {verdict}"));
            }
            results.full_score.filter(|_| !results.lacks_points)?;
            breach(format!("must get {rule}, and got the full score of {score}"))
        }
    }
}
