//! The `--json` documents. Scripts depend on them: fields may be added, never changed.

use std::fmt;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use serde::{Serialize, Serializer};
use serde_json::ser::Formatter;
use serde_json::{Value, json};

use super::console;
use crate::files::Content;
use crate::judge::{CaseResult, Counterexample, GroupResult, ProgramResults};
use crate::model::Verdict;
use crate::stress::fuzz::FuzzResults;

pub(super) const FORMAT: u32 = 1;
static EMPTY: Content = Content::EMPTY;

/// An object whose `failure` is streamed, since it holds cases of any size.
#[derive(Serialize)]
struct WithFailure<F> {
    #[serde(flatten)]
    fields: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    failure: Option<F>,
}

#[derive(Serialize)]
struct Failure<'a> {
    input: Text<'a>,
    original: Option<Text<'a>>,
    #[serde(flatten)]
    fields: Value,
}

struct Text<'a>(&'a Content);

pub fn print_programs(problem: &str, programs: &[ProgramResults]) -> Result<()> {
    #[derive(Serialize)]
    struct Document<'a> {
        format: u32,
        problem: &'a str,
        programs: Vec<WithFailure<Failure<'a>>>,
        interrupted: bool,
    }
    let interrupted = programs.iter().any(|program| program.was_interrupted);
    // Scripts may count on the first entries being the programs that were run.
    let mut programs: Vec<_> = programs.iter().collect();
    programs.sort_by_key(|program| program.not_run.is_some());
    print(&Document {
        format: FORMAT,
        problem,
        programs: programs.into_iter().map(program).collect(),
        interrupted,
    })
}

pub fn print_fuzz(problem: &str, results: &FuzzResults) -> Result<()> {
    let program = &results.program;
    let fields = json!({
        "format": FORMAT,
        "problem": problem,
        "seed": results.seed,
        "cases": results.cases,
        "distinct_cases": results.distinct_cases,
        "elapsed_s": seconds(results.elapsed),
        "verdict": results.verdict(),
        "exhausted": results.is_proof(),
        "spec": super::spec_summary::json(results),
        "interrupted": program.was_interrupted,
    });
    let judge_error = program.failures().next().map(|result| &result.outcome.message);
    let without_case = program.compile_error.as_ref().or(judge_error).map(|message| Failure {
        input: Text(&EMPTY),
        original: None,
        fields: json!({"path": null, "message": message}),
    });
    print(&WithFailure {
        fields,
        failure: Some(program.counterexample.as_ref().map(failure).or(without_case)),
    })
}

/// For a failure on the judge's side that came before any result. It fits both documents.
pub fn print_judge_error(problem: &str, message: &str) -> Result<()> {
    print(&json!({
        "format": FORMAT,
        "problem": problem,
        "verdict": Verdict::JudgeError,
        "programs": [],
        "cases": 0,
        "interrupted": false,
        "failure": {"input": "", "path": null, "message": message},
    }))
}

fn program(results: &ProgramResults) -> WithFailure<Failure<'_>> {
    let mut fields = json!({
        "program": results.name,
        "verdict": results.verdict(),
        "cases": results.cases.iter().map(case).collect::<Value>(),
    });
    if let Some(message) = results
        .compile_error
        .as_ref()
        .or(results.not_run.as_ref())
        .or(results.grading_error.as_ref())
    {
        fields["message"] = json!(message);
    }
    if let Some(score) = results.score {
        fields["score"] = json!(score);
    }
    if let Some(full_score) = results.full_score {
        fields["full_score"] = json!(full_score);
    }
    if !results.groups.is_empty() {
        fields["groups"] = results.groups.iter().map(group).collect();
    }
    if let Some(toolchain) = &results.toolchain {
        fields["toolchain"] = json!(toolchain);
    }
    if let Some(expectation) = &results.expectation {
        fields["expected"] = json!(expectation.expected);
        fields["as_expected"] = json!(expectation.shortfall.is_none());
        fields["shortfall"] = json!(expectation.shortfall);
        if let Some(margin) = expectation.margin {
            fields["time_limit_s"] = json!(seconds(margin.limit));
            fields["time_margin"] = json!(margin.factor());
        }
    }
    WithFailure { fields, failure: results.counterexample.as_ref().map(failure) }
}

fn group(group: &GroupResult) -> Value {
    json!({
        "name": group.name,
        "verdict": group.verdict,
        "score": group.score,
        "full_score": group.full_score,
        "skipped": group.is_skipped,
    })
}

fn case(result: &CaseResult) -> Value {
    let outcome = &result.outcome;
    let mut case = json!({
        "name": result.case.name,
        "verdict": outcome.verdict,
        "message": outcome.message,
        "cpu_s": seconds(outcome.usage.cpu),
        "wall_s": seconds(outcome.usage.wall),
        "memory_kib": outcome.usage.memory_kib,
    });
    if let Some(score) = outcome.score {
        case["score"] = json!(score);
    }
    if let Some(steps) = outcome.steps {
        case["steps"] = json!(steps.taken);
        case["steps_bound"] = json!(steps.bound);
    }
    if let Some(exchanges) = outcome.exchanges {
        case["exchanges"] = json!(exchanges);
    }
    if !outcome.judge_message.is_empty() {
        case["judge_message"] = json!(outcome.judge_message);
    }
    if result.has_failed() {
        case["explanation"] = json!(result.explanation);
        case["stderr"] = json!(String::from_utf8_lossy(&outcome.stderr));
    }
    let notes: Vec<&String> = result.case.notes.iter().chain(&outcome.warnings).collect();
    if !notes.is_empty() {
        case["notes"] = json!(notes);
    }
    case
}

fn failure(counterexample: &Counterexample) -> Failure<'_> {
    let CaseResult { case, outcome, explanation } = &counterexample.result;
    let path =
        |path: &Option<PathBuf>| path.as_ref().map(|path| path.to_string_lossy().into_owned());
    Failure {
        input: Text(&case.input),
        original: counterexample.shrunk_from.as_ref().map(|(original, _)| Text(&original.input)),
        fields: json!({
            "path": path(&counterexample.saved_as),
            "message": outcome.message,
            "explanation": explanation,
            "stderr": String::from_utf8_lossy(&outcome.stderr),
            "original_path": path(&counterexample.original_saved_as),
            "unvalidated": counterexample.is_unvalidated,
            "inferred": counterexample.inference.as_ref().map(super::inference::json),
            "unfinished": counterexample.is_unfinished,
            "flaky": counterexample.is_flaky,
            "notes": case.notes,
        }),
    }
}

fn seconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e6
}

pub(super) fn print(document: &impl Serialize) -> Result<()> {
    console::stream(|stdout| {
        document
            .serialize(&mut serde_json::Serializer::with_formatter(&mut *stdout, TerminalSafe))?;
        writeln!(stdout)
    })
}

impl Serialize for Text<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl fmt::Display for Text<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A piece can end inside a character, which the decoder carries over.
        let mut decoder = encoding_rs::UTF_8.new_decoder_without_bom_handling();
        let mut written = Ok(());
        let _ = self.0.scan(|piece| {
            let mut text = String::with_capacity(3 * piece.len() + 8);
            let _ = decoder.decode_to_string(piece, &mut text, false);
            written = formatter.write_str(&text);
            written.map_err(io::Error::other)
        });
        written
    }
}

/// JSON escapes only the controls below a space, and a terminal obeys others too.
struct TerminalSafe;

impl Formatter for TerminalSafe {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        writer: &mut W,
        fragment: &str,
    ) -> io::Result<()> {
        let mut rest = fragment;
        while let Some((at, control)) =
            rest.char_indices().find(|(_, character)| character.is_control())
        {
            write!(writer, "{}\\u{:04x}", &rest[..at], u32::from(control))?;
            rest = &rest[at + control.len_utf8()..];
        }
        writer.write_all(rest.as_bytes())
    }
}
