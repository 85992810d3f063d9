//! What a case shows under its verdict: a replay, a transcript, and panes of text.

use serde::Serialize;

use crate::files::Content;
use crate::model::text::{counted, grouped, one_line, printable};
use crate::model::{Excerpt, Outcome, Speaker, Transcript, Verdict};
use crate::problem::visualizer::Visualizer;
use crate::report::case_view::CaseView;

/// Less than is kept of an output, so that it is known whether the output goes on.
pub const MAX_TEXT_BYTES: usize = 16_000;
const ABRIDGED: &str = "The page has room for only part of this transcript. \
                        Judge the case alone, with --only or --case, to see all of it.";

/// How much of a case goes on the page.
#[derive(Clone, Copy)]
pub struct Budget {
    pub text_bytes: usize,
    pub transcript_bytes: usize,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Part {
    Scene {
        data: serde_json::Value,
    },
    /// A line starts with `j` for the judge, `p` for the program, or `-` where some are left out.
    Transcript {
        text: String,
    },
    Text(Text),
    Notice {
        text: &'static str,
    },
}

/// `TextPart` in texts.js.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Text {
    title: &'static str,
    text: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    note: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    first_line: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    marked: Option<(String, String)>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_cause: bool,
}

pub fn of(
    case_view: CaseView<'_>,
    visualizer: Option<&dyn Visualizer>,
    budget: Budget,
) -> Vec<Part> {
    let CaseView { case, transcript, explanation, outcome } = case_view;
    let scene = case_view.scene(visualizer);
    let has_failed = outcome.is_some_and(|outcome| !outcome.verdict.is_accepted());
    let mut parts: Vec<_> =
        scene.iter().map(|scene| Part::Scene { data: scene.page_data() }).collect();
    parts.extend(case_view.omission().map(|text| Part::Notice { text }));
    if let Some(transcript) = transcript.filter(|_| scene.is_none()) {
        parts.extend(transcript_parts(transcript, budget.transcript_bytes));
    }

    let file = |title, content| Text::of_file(title, content, budget.text_bytes);
    let mut texts = Vec::new();
    // The replay of a game shows its case.
    if has_failed || scene.is_none() || transcript.is_none() {
        texts.push(file("Input", &case.input));
    }
    if transcript.is_none() {
        let difference = outcome.and_then(|outcome| outcome.difference.as_ref());
        let sides = difference.map(|it| [("Expected", &it.expected), ("Output", &it.got)]);
        let excerpts = sides.iter().flatten().map(|(title, side)| Text::of_excerpt(title, side));
        texts.extend(excerpts.map(|text| Text { is_cause: scene.is_none(), ..text }));
        let is_from_start = |side: &Excerpt| side.first_line == 1 && !side.starts_mid_line;
        if !sides.is_some_and(|sides| sides.iter().all(|(_, side)| is_from_start(side))) {
            let expected = case.answer.as_ref().map(|answer| file("Expected", answer));
            let output = outcome.map(|outcome| Text::of_output(outcome, budget.text_bytes));
            texts.extend(expected.into_iter().chain(output));
        }
    }
    texts.push(Text::plain("Explanation", explanation.trim_matches('\n').as_bytes()));
    if let Some(outcome) = outcome {
        if !outcome.message.contains(outcome.judge_message.trim()) {
            texts.push(Text::start(
                "The judge's message",
                outcome.judge_message.as_bytes(),
                budget.text_bytes,
            ));
        }
        texts.push(Text::of_stderr(outcome, budget.text_bytes));
    }
    texts.retain(|text| !text.text.is_empty() || text.marked.is_some());
    parts.extend(texts.into_iter().map(Part::Text));
    parts
}

impl Text {
    fn plain(title: &'static str, bytes: &[u8]) -> Self {
        Self { title, text: printable(bytes), ..Self::default() }
    }

    fn start(title: &'static str, bytes: &[u8], max_bytes: usize) -> Self {
        let mut text = Self::plain(title, &bytes[..character_start(bytes, max_bytes)]);
        if bytes.len() > max_bytes {
            text.note = format!("the first {}", counted(max_bytes as u64, "byte"));
        }
        text
    }

    fn of_file(title: &'static str, content: &Content, max_bytes: usize) -> Self {
        match content.head(max_bytes as u64 + 1) {
            Ok(bytes) => Self { first_line: Some(1), ..Self::start(title, &bytes, max_bytes) },
            Err(error) => Self::plain(title, error.to_string().as_bytes()),
        }
    }

    fn of_excerpt(title: &'static str, excerpt: &Excerpt) -> Self {
        let Excerpt { text, mark, line, token, .. } = excerpt;
        let ellipsis = |is_cut| if is_cut { "…" } else { "" };
        let start = character_start(text, mark.start);
        let after = printable(&text[mark.end..]) + ellipsis(excerpt.is_cut);
        Self {
            title,
            text: ellipsis(excerpt.starts_mid_line).to_owned() + &printable(&text[..start]),
            note: match (*line, *token) {
                (1, 1) => String::new(),
                (line, token) => format!("line {}, token {}", grouped(line), grouped(token)),
            },
            first_line: Some(excerpt.first_line),
            marked: Some((printable(&text[start..mark.end]), after)),
            is_cause: false,
        }
    }

    fn of_output(outcome: &Outcome, max_bytes: usize) -> Self {
        if outcome.output.is_empty() && !outcome.is_stripped && !outcome.verdict.is_accepted() {
            return Self::plain("Output", b"(nothing)");
        }
        Self { first_line: Some(1), ..Self::start("Output", &outcome.output, max_bytes) }
    }

    /// A failure keeps all that was recorded. Otherwise the end is kept, where a traceback is.
    fn of_stderr(outcome: &Outcome, max_bytes: usize) -> Self {
        let stderr = &outcome.stderr;
        let excess =
            if outcome.verdict.is_accepted() { stderr.len().saturating_sub(max_bytes) } else { 0 };
        let mut text = Self::plain("Stderr", &stderr[character_start(stderr, excess)..]);
        if excess > 0 {
            text.note = format!("the last {}", counted(max_bytes as u64, "byte"));
        }
        text.is_cause = matches!(outcome.verdict, Verdict::RunTimeError | Verdict::MemoryLimit);
        text
    }
}

/// `index`, moved back to the start of the UTF-8 character that it is in, or to the end of `bytes`.
fn character_start(bytes: &[u8], index: usize) -> usize {
    let is_start = |&at: &usize| bytes.get(at).is_none_or(|byte| byte & 0xc0 != 0x80);
    (index.saturating_sub(3)..=index).rfind(is_start).unwrap_or(index).min(bytes.len())
}

/// The whole transcript if it fits in `max_bytes`, and otherwise its two ends.
fn transcript_parts(transcript: &Transcript, max_bytes: usize) -> Vec<Part> {
    let row = |(speaker, line): (Speaker, &[u8]), max_bytes: usize| {
        let mark = if speaker == Speaker::Judge { 'j' } else { 'p' };
        let more = if line.len() > max_bytes { "…" } else { "" };
        format!("{mark}{}{more}\n", one_line(&line[..character_start(line, max_bytes)]))
    };
    let whole_row = |line: (Speaker, &[u8])| row(line, line.1.len());
    if transcript.as_bytes().len() <= max_bytes {
        let mut text: String = transcript.lines().map(whole_row).collect();
        if transcript.is_cut() {
            text += "-lines that were not kept\n";
            text.extend(transcript.last_lines(usize::MAX).into_iter().map(whole_row));
        }
        return vec![Part::Transcript { text }];
    }

    let fitting = |lines: &mut dyn Iterator<Item = (Speaker, &[u8])>| -> Vec<String> {
        let mut room = max_bytes / 2;
        let rows = lines.map(|line| row(line, max_bytes / 8));
        rows.map_while(|row| room.checked_sub(row.len()).inspect(|&left| room = left).map(|_| row))
            .collect()
    };
    let head = fitting(&mut transcript.lines());
    let rest = transcript.lines().count() - head.len();
    let last_lines =
        transcript.last_lines(if transcript.is_cut() { max_bytes } else { rest.min(max_bytes) });
    let tail = fitting(&mut last_lines.into_iter().rev());
    let mut text = head.concat();
    if transcript.is_cut() {
        text += "-lines left out\n";
    } else if rest > tail.len() {
        text += &format!("-{} left out\n", counted((rest - tail.len()) as u64, "line"));
    }
    text.extend(tail.into_iter().rev());
    vec![Part::Transcript { text }, Part::Notice { text: ABRIDGED }]
}
