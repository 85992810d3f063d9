//! Showing a failure without knowing the problem: the two outputs, or the end of the exchange.

use unicode_width::UnicodeWidthStr;

use crate::files::Content;
use crate::model::text::{clipped, printable};
use crate::model::{Difference, Excerpt, Outcome, Speaker, Transcript, Verdict};
use crate::run::{Batch, FileIo, RunResult};

const SHOWN_LINES: usize = 8;
const LINES_BEFORE: usize = 2;
const EXCHANGE_LINES: usize = 12;
const LINE_CHARACTERS: usize = 100;
const BYTES_BEFORE_TOKEN: usize = 40;
const TOLERANCE_ADVICE: &str = "\nThe two numbers are close. If the problem allows an error, give --tolerance 1e-6 or the like.\n";

pub fn failure(outcome: &Outcome, answer: Option<&Content>, takes_tolerance: bool) -> String {
    match (&outcome.transcript, &outcome.difference) {
        (Some(transcript), _) => exchange(transcript),
        (None, Some(difference)) if difference.is_near_miss && takes_tolerance => {
            outputs(difference) + TOLERANCE_ADVICE
        }
        (None, Some(difference)) => outputs(difference),
        (None, None) if matches!(outcome.verdict, Verdict::WrongAnswer | Verdict::JudgeError) => {
            let answer = answer.and_then(|answer| answer.head(Outcome::OUTPUT_BYTES).ok());
            let expected = answer.map(|answer| start_of("expected", &answer));
            expected.unwrap_or_default() + &start_of("got", &outcome.output)
        }
        (None, None) => String::new(),
    }
}

/// What to tell a program that may have mixed up stdout and an output file.
pub fn file_hint(run: &Batch, file_io: &FileIo) -> Option<String> {
    let is_empty = run.output.size().is_ok_and(|size| size == 0);
    is_empty.then(|| empty_output_hint(&run.result, file_io)).flatten()
}

pub fn empty_output_hint(run: &RunResult, file_io: &FileIo) -> Option<String> {
    let created = run.created_files.join(", ");
    match (&file_io.output, run.created_files.first()) {
        (Some(name), _) if run.fault().is_none() => {
            let name = name.display().to_string();
            let others = run.created_files.iter().any(|created| *created != name);
            let instead = if others { format!(", but it made {created}") } else { String::new() };
            Some(format!("It wrote nothing to {name}{instead}. Its stdout is not read."))
        }
        (None, Some(first)) => Some(format!(
            "It printed nothing, but it made {created}. Remove the freopen or open, or, if the \
             problem uses files, give --input-file NAME --output-file {first}."
        )),
        _ => file_io
            .input
            .as_ref()
            .map(|name| format!("Its input is in {}, and its stdin is empty.", name.display())),
    }
}

pub fn with_hint(mut outcome: Outcome, hint: Option<String>) -> Outcome {
    if let Some(hint) = hint.filter(|_| !outcome.verdict.is_accepted()) {
        outcome.message += &format!("\n{hint}");
    }
    outcome
}

fn outputs(Difference { expected, got, .. }: &Difference) -> String {
    let is_one_token = |side: &Excerpt| {
        !side.is_cut
            && side.text.len() < LINE_CHARACTERS
            && !side.text.trim_ascii().iter().any(u8::is_ascii_whitespace)
    };
    if is_one_token(expected) && is_one_token(got) {
        return start_of("expected", &expected.text) + &start_of("got", &got.text);
    }
    let Excerpt { line, token, .. } = if got.mark.is_empty() { expected } else { got };
    format!(
        "The first difference is at line {line}, token {token}.\n{}{}",
        around("expected", expected),
        around("got", got)
    )
}

fn exchange(transcript: &Transcript) -> String {
    let lines = transcript.last_lines(EXCHANGE_LINES + 1);
    let start = lines.len().saturating_sub(EXCHANGE_LINES);
    let mut text = match (lines.len(), start) {
        (0, _) => return String::new(),
        (_, 0) => "\nthe exchange\n".to_owned(),
        _ => "\nthe end of the exchange\n".to_owned(),
    };
    for &(speaker, line) in &lines[start..] {
        let who = if speaker == Speaker::Judge { "judge  " } else { "program" };
        text += &format!("    {who}  {}\n", shown(line));
    }
    text
}

fn start_of(title: &str, text: &[u8]) -> String {
    if text.is_empty() {
        return format!("\n{title} nothing\n");
    }
    format!("\n{title}\n{}", rows(text, SHOWN_LINES, false))
}

/// The lines around the marked token, with its own line cut so that the token shows.
fn around(title: &str, excerpt: &Excerpt) -> String {
    let Excerpt { text, mark, .. } = excerpt;
    if text.is_empty() {
        return start_of(title, text);
    }
    let line_start =
        text[..mark.start].iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    let line_end = text[mark.start..]
        .iter()
        .position(|&byte| byte == b'\n')
        .map_or(text.len(), |end| mark.start + end);
    let earlier: Vec<&[u8]> = text[..line_start]
        .split_inclusive(|&byte| byte == b'\n')
        .skip(excerpt.starts_mid_line.into())
        .collect();
    let count = earlier.len().min(if excerpt.line <= SHOWN_LINES as u64 {
        SHOWN_LINES
    } else {
        LINES_BEFORE
    });
    let mut block = match excerpt.line - count as u64 {
        1 => format!("\n{title}\n"),
        first => format!("\n{title}, from line {first}\n"),
    };
    block += &rows(&earlier[earlier.len() - count..].concat(), count, false);
    if line_start == text.len() {
        return block + "    (the end)\n";
    }
    let is_far = mark.start - line_start > LINE_CHARACTERS - BYTES_BEFORE_TOKEN;
    let (cut, start) =
        if is_far { ("…", mark.start - BYTES_BEFORE_TOKEN) } else { ("", line_start) };
    let indent = (cut.to_owned() + &shown(&text[start..mark.start])).width();
    let length =
        shown(&text[mark.start..mark.end.min(line_end)]).width().clamp(1, BYTES_BEFORE_TOKEN);
    block += &format!(
        "    {cut}{}\n    {:indent$}{}\n",
        shown(&text[start..line_end]),
        "",
        "^".repeat(length)
    );
    let later = text.get(line_end + 1..).unwrap_or_default();
    block + &rows(later, SHOWN_LINES.saturating_sub(count + 1), excerpt.is_cut && !later.is_empty())
}

/// The first `count` lines, indented, and an ellipsis if more follow.
fn rows(text: &[u8], count: usize, is_cut: bool) -> String {
    let mut lines = text.split_inclusive(|&byte| byte == b'\n');
    let row = |line: &[u8]| format!("    {}\n", shown(line.strip_suffix(b"\n").unwrap_or(line)));
    let rows: String = lines.by_ref().take(count).map(row).collect();
    rows + if is_cut || lines.next().is_some() { "    …\n" } else { "" }
}

fn shown(line: &[u8]) -> String {
    let start = &line[..line.len().min(4 * LINE_CHARACTERS + 1)];
    clipped(&printable(start).replace('\t', " "), LINE_CHARACTERS)
}
