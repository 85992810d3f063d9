//! Showing a failure without knowing the problem: the two outputs, or the end of the exchange.

use super::compare::Comparison;
use crate::model::text::{clipped, printable};
use crate::model::{Speaker, Transcript};

const SHOWN_LINES: usize = 8;
const LINES_BEFORE: usize = 2;
const EXCHANGE_LINES: usize = 12;
const LINE_CHARACTERS: usize = 100;

/// `comparison` is given if it is what rejected the output, and so knows where to look.
pub fn outputs(answer: Option<&[u8]>, output: &[u8], comparison: Option<Comparison>) -> String {
    let difference =
        answer.zip(comparison).and_then(|(answer, own)| own.difference(answer, output));
    let (answer_line, output_line) =
        difference.map_or((0, 0), |own| (own.answer_line, own.output_line));
    let expected = answer.map(|answer| block("expected", answer, answer_line));
    expected.unwrap_or_default() + &block("got", output, output_line)
}

pub fn exchange(transcript: &Transcript) -> String {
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

fn block(title: &str, text: &[u8], line: usize) -> String {
    let start = if line < SHOWN_LINES { 0 } else { line - LINES_BEFORE };
    let mut block = match start {
        _ if text.is_empty() => format!("\n{title} nothing\n"),
        0 => format!("\n{title}\n"),
        _ => format!("\n{title}, from line {}\n", start + 1),
    };
    let mut lines = text.split_inclusive(|&byte| byte == b'\n').skip(start);
    for line in lines.by_ref().take(SHOWN_LINES) {
        block += &format!("    {}\n", shown(line.strip_suffix(b"\n").unwrap_or(line)));
    }
    block + lines.next().map_or("", |_| "    …\n")
}

fn shown(line: &[u8]) -> String {
    clipped(&printable(&line[..line.len().min(4 * LINE_CHARACTERS + 1)]), LINE_CHARACTERS)
}
