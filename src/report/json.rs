//! The `--json` documents. Scripts depend on them: fields may be added, never changed.

use std::time::Duration;

use serde_json::{Value, json};

use super::FuzzResults;
use crate::judge::{CaseResult, ProgramResults};
use crate::problem::TestCase;
use crate::stress::Counterexample;

const FORMAT: u32 = 1;

pub fn programs(problem: &str, programs: &[ProgramResults]) -> String {
    document(json!({
        "format": FORMAT,
        "problem": problem,
        "programs": programs.iter().map(program).collect::<Value>(),
        "interrupted": programs.iter().any(|program| program.was_interrupted),
    }))
}

pub fn fuzz(problem: &str, results: &FuzzResults) -> String {
    let compile_error = |words| json!({"input": "", "path": null, "message": words});
    let failure = results.counterexample.as_ref().map(counterexample);
    document(json!({
        "format": FORMAT,
        "problem": problem,
        "seed": results.seed,
        "cases": results.cases,
        "elapsed_s": seconds(results.elapsed),
        "verdict": results.verdict(),
        "failure": failure.or_else(|| results.compile_error.as_ref().map(compile_error)),
        "exhausted": results.is_proof(),
        "interrupted": results.was_interrupted,
    }))
}

fn program(results: &ProgramResults) -> Value {
    let mut program = json!({
        "program": results.name,
        "verdict": results.verdict(),
        "cases": results.cases.iter().map(case).collect::<Value>(),
    });
    if let Some(words) = &results.compile_error {
        program["message"] = json!(words);
    }
    if let Some(expectation) = &results.expectation {
        program["expected"] = json!(expectation.expected);
        program["as_expected"] = json!(expectation.shortfall.is_none());
        program["shortfall"] = json!(expectation.shortfall);
    }
    if let Some(shrunk) = &results.counterexample {
        program["failure"] = counterexample(shrunk);
    }
    program
}

fn case(judged: &CaseResult) -> Value {
    let outcome = &judged.outcome;
    let mut case = json!({
        "name": judged.case.name,
        "verdict": outcome.verdict,
        "message": outcome.message,
        "cpu_s": seconds(outcome.usage.cpu),
        "wall_s": seconds(outcome.usage.wall),
        "memory_kib": outcome.usage.memory_kib,
    });
    if let Some(steps) = outcome.steps {
        case["steps"] = json!(steps.taken);
        case["steps_bound"] = json!(steps.bound);
    }
    if judged.has_failed() {
        case["explanation"] = json!(judged.explanation);
        case["stderr"] = json!(String::from_utf8_lossy(&outcome.stderr));
    }
    let notes: Vec<&String> = judged.case.notes.iter().chain(&outcome.warnings).collect();
    if !notes.is_empty() {
        case["notes"] = json!(notes);
    }
    case
}

fn counterexample(counterexample: &Counterexample) -> Value {
    let input = |case: &TestCase| {
        String::from_utf8_lossy(&case.input.bytes().unwrap_or_default()).into_owned()
    };
    let CaseResult { case, outcome, explanation } = &counterexample.judged;
    json!({
        "input": input(case),
        "path": counterexample.saved_as.as_ref().map(|path| path.to_string_lossy()),
        "message": outcome.message,
        "explanation": explanation,
        "stderr": String::from_utf8_lossy(&outcome.stderr),
        "original": counterexample.shrunk_from.as_ref().map(|(original, _)| input(original)),
        "original_path": counterexample.original_saved_as().map(|path| path.to_string_lossy().into_owned()),
        "unvalidated": counterexample.is_unvalidated,
        "flaky": counterexample.is_flaky,
        "notes": case.notes,
    })
}

fn seconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e6
}

/// JSON escapes only the controls below a space, and a terminal obeys others too.
fn document(value: Value) -> String {
    let mut text = String::new();
    for character in value.to_string().chars() {
        match character {
            '\u{7f}'..='\u{9f}' => text += &format!("\\u{:04x}", u32::from(character)),
            _ => text.push(character),
        }
    }
    text + "\n"
}
