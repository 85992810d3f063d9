//! A program's row in the table.

use super::entry::queries;
use crate::judge::ProgramResults;
use crate::model::Verdict;
use crate::model::text::{clipped, grouped, one_line};
use crate::report::scores::out_of;
use crate::report::terminal::{mebibytes, seconds};

const MAX_FAILURE_CHARACTERS: usize = 300;

pub struct Row {
    pub name: String,
    pub verdict: &'static str,
    /// What `verify` has to say.
    pub expectation: String,
    pub is_satisfactory: bool,
    /// The first failing case and its message, or why no case was run.
    pub failure: String,
    /// The score, the passed cases, time, memory and queries.
    pub figures: [Figure; 5],
}

/// A cell that is sorted by its value.
pub struct Figure {
    pub class: &'static str,
    pub value: Option<f64>,
    pub text: String,
}

impl Row {
    pub fn new(program: &ProgramResults) -> Self {
        let expectation =
            program.expectation.as_ref().map(|expectation| match &expectation.shortfall {
                Some(shortfall) => one_line(shortfall.as_bytes()),
                None => "as expected".to_owned(),
            });
        let interruption = program.was_interrupted.then(|| "interrupted".to_owned());
        Self {
            name: program.name.clone(),
            verdict: match program.not_run {
                Some(_) => "not run",
                None => program.verdict().map_or("", Verdict::code),
            },
            expectation: interruption.or(expectation).unwrap_or_default(),
            is_satisfactory: program.is_satisfactory(),
            failure: clipped(&one_line(failure(program).as_bytes()), MAX_FAILURE_CHARACTERS),
            figures: figures(program),
        }
    }
}

fn failure(program: &ProgramResults) -> String {
    if let Some(reason) = program.not_run.as_ref().or(program.grading_error.as_ref()) {
        return reason.clone();
    }
    if let Some(output) = &program.compile_error {
        let error = output.lines().find(|line| line.to_lowercase().contains("error"));
        return error.unwrap_or("it does not compile").trim().to_owned();
    }
    let Some(first) = program.breaking_case().or(program.failures().next()) else {
        return String::new();
    };
    let reason = format!(
        "{}: {}",
        first.case.name,
        first.outcome.message.lines().next().unwrap_or_default()
    );
    // The frames of a traceback are indented, and the line that names the error is not.
    let stderr = String::from_utf8_lossy(&first.outcome.stderr);
    let is_error = |line: &&str| {
        line.starts_with(|first: char| !first.is_whitespace()) && !line.starts_with("note:")
    };
    match stderr.lines().rfind(is_error).filter(|_| first.outcome.verdict == Verdict::RunTimeError)
    {
        Some(error) => format!("{reason}: {error}"),
        None => reason,
    }
}

fn figures(program: &ProgramResults) -> [Figure; 5] {
    let has_run = program.cases.iter().any(|result| result.outcome.usage.memory_kib > 0);
    let measured = |value: f64, text: String| has_run.then_some((value, text));
    let (all, cpu, memory) = (program.cases.len(), program.max_cpu(), program.peak_memory_kib());
    let passed = all - program.failures().count();
    let counts = program.cases.iter().filter_map(|result| queries(&result.outcome));
    let queries = counts.map(|(count, _)| count).reduce(|a, b| a + b);
    [
        ("score", program.score.map(|value| (value, out_of(Some(value), program.full_score)))),
        ("", measured(passed as f64, format!("{passed}/{all}"))),
        ("", measured(cpu.as_secs_f64(), seconds(cpu))),
        ("", measured(memory as f64, mebibytes(memory))),
        ("queries", queries.map(|queries| (queries as f64, grouped(queries)))),
    ]
    .map(|(class, figure)| {
        let (value, text) = figure.unzip();
        Figure { class, value, text: text.unwrap_or_default() }
    })
}
