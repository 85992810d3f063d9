//! What `harden` prints.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::console::{BAD, DOUBTFUL, GOOD, styled, verdict};
use super::{failure, json, table};
use crate::judge::CaseResult;
use crate::model::Verdict;
use crate::model::text::{counted, one_line, printable};
use crate::stress::harden::{Finding, HardenResults, SubmissionResult};

/// What is wrong in full, then a row for each submission.
pub fn text(results: &HardenResults, folder: &Path) -> String {
    let mut text: String = results.submissions.iter().filter_map(details).collect();
    text += &table::render(&results.submissions.iter().map(row).collect::<Vec<_>>(), &[]);
    let written = match results.written.len() as u64 {
        0 => "no case".to_owned(),
        count => format!("{} to {}", counted(count, "case"), shown(folder)),
    };
    let end = if results.was_interrupted { ", until interrupted" } else { "" };
    text + &format!("wrote {written} (seed {}){end}\n", results.seed)
}

pub fn print_json(problem: &str, results: &HardenResults) -> Result<()> {
    json::print(&json!({
        "format": json::FORMAT,
        "problem": problem,
        "seed": results.seed,
        "programs": results.submissions.iter().map(program).collect::<Value>(),
        "written": results.written.iter().map(|path| path.to_string_lossy()).collect::<Value>(),
        "interrupted": results.was_interrupted,
    }))
}

fn details(submission: &SubmissionResult) -> Option<String> {
    let name = &submission.name;
    match &submission.finding {
        Finding::Fails(result) if !submission.should_fail => Some(format!(
            "{name} should be accepted, and gets {}\n\n{}",
            verdict_on_case(result),
            failure::details(result)
        )),
        Finding::JudgeError { message, .. } => {
            Some(format!("the judge failed beside {name}: {}\n\n", printable(message.as_bytes())))
        }
        _ => None,
    }
}

fn row(submission: &SubmissionResult) -> Vec<String> {
    let style = match submission.finding {
        Finding::NotRun(_) => DOUBTFUL,
        _ if submission.is_as_expected() => GOOD,
        _ => BAD,
    };
    let detail = match &submission.finding {
        Finding::NotRun(reason) => one_line(reason.as_bytes()),
        Finding::AlreadyFails(result) | Finding::Fails(result) => verdict_on_case(result),
        Finding::Passes { cases } => counted(*cases, "new case"),
        Finding::JudgeError { path, .. } => path.as_deref().map(shown).unwrap_or_default(),
    };
    vec![submission.name.clone(), styled(style, status(submission)), detail]
}

fn program(submission: &SubmissionResult) -> Value {
    let mut fields = json!({
        "program": submission.name,
        "result": status(submission),
        "as_expected": submission.is_as_expected(),
    });
    let as_json = |path: &Option<_>| json!(path.as_deref().map(Path::to_string_lossy));
    match &submission.finding {
        Finding::NotRun(reason) => fields["message"] = json!(reason),
        Finding::AlreadyFails(result) | Finding::Fails(result) => {
            fields["verdict"] = json!(result.outcome.verdict);
            fields["message"] = json!(result.outcome.message);
            fields["path"] = as_json(&result.case.path);
        }
        Finding::Passes { cases } => {
            fields["verdict"] = json!(Verdict::Accepted);
            fields["cases"] = json!(cases);
        }
        Finding::JudgeError { message, path } => {
            fields["verdict"] = json!(Verdict::JudgeError);
            fields["message"] = json!(message);
            fields["path"] = as_json(path);
        }
    }
    fields
}

fn status(submission: &SubmissionResult) -> &'static str {
    match (&submission.finding, submission.should_fail) {
        (Finding::NotRun(_), _) => "not run",
        (Finding::AlreadyFails(_), _) => "already fails",
        (Finding::Fails(_), true) => "killed",
        (Finding::Fails(_), false) => "fails",
        (Finding::Passes { .. }, true) => "survives",
        (Finding::Passes { .. }, false) => "passes",
        (Finding::JudgeError { .. }, _) => "judge error",
    }
}

fn verdict_on_case(CaseResult { case, outcome, .. }: &CaseResult) -> String {
    let name = case.path.as_deref().map_or_else(|| one_line(case.name.as_bytes()), shown);
    format!("{} on {name}", verdict(outcome.verdict))
}

fn shown(path: &Path) -> String {
    one_line(path.as_os_str().as_encoded_bytes())
}
