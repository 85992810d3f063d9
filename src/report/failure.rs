//! One failure in full: its case, its cause, the end of stderr.

use super::console::{QUIET, styled};
use crate::judge::CaseResult;
use crate::model::text::{clipped, counted, one_line, printable};

const CASE_LINES: usize = 20;
const CASE_BYTES: u64 = 64 << 10;
const STDERR_LINES: usize = 8;
const REPORT_LINES: usize = 24;
const LINE_CHARACTERS: usize = 200;
/// What starts a report that names its cause first: a sanitizer's, or Java's.
const REPORT_MARKS: [&str; 3] = ["Exception in thread ", "Sanitizer: ", ": runtime error: "];

/// Paragraphs, each followed by an empty line.
pub fn details(result: &CaseResult) -> String {
    let CaseResult { case, outcome, explanation } = result;
    let input = printable(&case.input.head(CASE_BYTES).unwrap_or_default());
    let mut text = start_of(&input, CASE_LINES, case.input.count_lines().unwrap_or(0));
    text += "\n";
    let notes = case.notes.iter().map(|note| format!("Note: {note}."));
    // A case's own error has gone to stderr.
    let message = case.judge_error.is_none().then(|| outcome.message.clone());
    for part in message.into_iter().chain(notes).chain([explanation.clone()]) {
        if !part.is_empty() {
            text += &printable(part.trim_end().as_bytes());
            text += "\n";
        }
    }
    let stderr = printable(&outcome.stderr);
    if !stderr.trim().is_empty() {
        text += &format!("\n{}\n{}", styled(QUIET, "stderr"), stderr_extract(stderr.trim_end()));
    }
    text + "\n"
}

/// A paragraph, or nothing if the program wrote no stderr.
pub fn stderr_of_success(result: &CaseResult) -> String {
    let stderr = printable(&result.outcome.stderr);
    if stderr.trim().is_empty() {
        return String::new();
    }
    let title = format!("stderr on {}", one_line(result.case.name.as_bytes()));
    format!("{}\n{}\n", styled(QUIET, &title), indented(stderr.trim_end(), usize::MAX))
}

/// The first `max` lines, and a count of the rest.
pub fn indented(text: &str, max: usize) -> String {
    start_of(text, max, text.lines().count() as u64)
}

/// `start` begins a text of `total` lines.
fn start_of(start: &str, max: usize, total: u64) -> String {
    let line =
        |line| format!("    {}", clipped(line, LINE_CHARACTERS)).trim_end().to_owned() + "\n";
    let mut shown: String = start.lines().take(max).map(line).collect();
    let rest = total.saturating_sub(shown.lines().count() as u64);
    if rest > 0 {
        shown += &format!("    {}\n", styled(QUIET, &format!("… {}", counted(rest, "more line"))));
    }
    shown
}

/// A crash report from its start, or else the end.
fn stderr_extract(stderr: &str) -> String {
    let lines: Vec<&str> = stderr.lines().collect();
    let report = lines.iter().position(|line| REPORT_MARKS.iter().any(|mark| line.contains(mark)));
    let start = report.unwrap_or(lines.len().saturating_sub(STDERR_LINES));
    let gap = if start > 0 { "…\n" } else { "" };
    indented(&format!("{gap}{}", lines[start..].join("\n")), REPORT_LINES)
}
