//! One case on the page: its line in the list, and the texts that go with it.

use serde::Serialize;

use crate::files::Content;
use crate::model::text::{clipped, counted, one_line, printable};
use crate::model::{Outcome, Speaker, Transcript, Verdict};
use crate::report::case_view::CaseView;
use crate::stress::Counterexample;

const MESSAGE_CHARACTERS: usize = 1000;
const FAILED_BYTES: usize = 16 << 10;
const ACCEPTED_BYTES: usize = 2 << 10;
/// Of an exchange without a picture, this many lines are shown from either end.
const TRANSCRIPT_LINES: usize = 1000;
const LINE_CHARACTERS: usize = 200;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry<'a> {
    #[serde(skip)]
    pub case_view: CaseView<'a>,
    name: String,
    verdict: Option<Verdict>,
    /// Seconds of CPU time and KiB of memory.
    usage: Option<(f64, u64)>,
    /// Taken, and the bound.
    steps: Option<(u64, u64)>,
    #[serde(skip_serializing_if = "String::is_empty")]
    message: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_shrunk: bool,
    /// Its places on the shelf. `None` if the page had no room.
    pub parts: Option<Vec<usize>>,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Part {
    Scene { data: serde_json::Value },
    Text { title: &'static str, text: String },
    Gap { text: &'static str },
}

impl<'a> Entry<'a> {
    pub fn new(case_view: CaseView<'a>) -> Self {
        let CaseView { case, outcome, .. } = case_view;
        let message = outcome.map(|own| printable(own.message.as_bytes())).unwrap_or_default();
        let usage = outcome.map(|own| own.usage).filter(|usage| usage.memory_kib > 0);
        let notes = case.notes.iter().chain(outcome.into_iter().flat_map(|own| &own.warnings));
        Self {
            case_view,
            name: one_line(case.name.as_bytes()),
            verdict: outcome.map(|own| own.verdict),
            usage: usage.map(|own| (own.cpu.as_millis() as f64 / 1e3, own.memory_kib)),
            steps: outcome.and_then(|own| own.steps).map(|own| (own.taken, own.bound)),
            message: clipped(&message, MESSAGE_CHARACTERS),
            notes: notes.map(|note| printable(note.as_bytes())).collect(),
            is_shrunk: false,
            parts: None,
        }
    }

    pub fn shrunk(original: &Self, counterexample: &'a Counterexample) -> Self {
        let name = format!("{}, shrunk", original.name);
        let mut entry =
            Self { name, is_shrunk: true, ..Self::new(CaseView::of(&counterexample.judged)) };
        entry.tell_of(counterexample);
        entry
    }

    pub fn tell_of(&mut self, counterexample: &Counterexample) {
        let Counterexample { shrunk_from, is_flaky, saved_as, .. } = counterexample;
        let path = saved_as.as_ref().map(|path| one_line(path.as_os_str().as_encoded_bytes()));
        self.notes.extend(shrunk_from.as_ref().map(|(_, size)| format!("shrunk from {size}")));
        let doubt = "unvalidated: the shrunk case may break the constraints";
        self.notes.extend(counterexample.is_unvalidated.then(|| doubt.to_owned()));
        self.notes.extend(is_flaky.then(|| "flaky: it does not fail every time".to_owned()));
        self.notes.extend(path.map(|path| format!("saved as {path}")));
    }

    pub fn is_accepted(&self) -> bool {
        self.verdict.is_some_and(Verdict::is_accepted)
    }

    /// Everything but the scene. A game's scene shows its case and its transcript by itself.
    pub fn texts(&self, has_scene: bool) -> Vec<Part> {
        let CaseView { case, transcript, explanation, outcome } = self.case_view;
        let most = if self.is_accepted() { ACCEPTED_BYTES } else { FAILED_BYTES };
        let start = |content: &Content| match content.head(most as u64 + 1) {
            Ok(bytes) => start_of(&bytes, most),
            Err(error) => printable(error.to_string().as_bytes()),
        };
        let mut texts = vec![("Explanation", printable(explanation.as_bytes()))];
        if !(has_scene && transcript.is_some() && self.is_accepted()) {
            texts.push(("Input", start(&case.input)));
        }
        match transcript {
            Some(transcript) if !has_scene => texts.push(("Transcript", exchange(transcript))),
            Some(_) => {}
            None => {
                texts.extend(case.answer.as_ref().map(|answer| ("Expected", start(answer))));
                texts.extend(outcome.map(|own| ("Output", self.output(own, most))));
            }
        }
        texts.extend(outcome.map(|own| ("Stderr", start_of(&own.stderr, 2 * most))));
        let texts = texts.into_iter().filter(|(_, text)| !text.is_empty());
        let gap = self.case_view.omission().map(|text| Part::Gap { text });
        gap.into_iter().chain(texts.map(|(title, text)| Part::Text { title, text })).collect()
    }

    fn output(&self, outcome: &Outcome, most: usize) -> String {
        match outcome.output.is_empty() && !outcome.is_stripped && !self.is_accepted() {
            true => "(nothing)".to_owned(),
            false => start_of(&outcome.output, most - 1),
        }
    }
}

fn start_of(bytes: &[u8], most: usize) -> String {
    let more = if bytes.len() > most { "\n… (cut here)" } else { "" };
    printable(&bytes[..bytes.len().min(most)]) + more
}

fn exchange(transcript: &Transcript) -> String {
    let row = |(speaker, line): (Speaker, &[u8])| {
        let name = if speaker == Speaker::Judge { "judge" } else { "program" };
        format!("{name:<8} {}\n", clipped(&one_line(line), LINE_CHARACTERS))
    };
    let mut text: String = transcript.lines().take(TRANSCRIPT_LINES).map(row).collect();
    let rest = transcript.lines().skip(TRANSCRIPT_LINES).count();
    if transcript.is_cut() {
        text += "…\n";
    } else if rest > TRANSCRIPT_LINES {
        text += &format!("… {} left out\n", counted((rest - TRANSCRIPT_LINES) as u64, "line"));
    }
    let ending = if transcript.is_cut() { TRANSCRIPT_LINES } else { rest.min(TRANSCRIPT_LINES) };
    text.extend(transcript.last_lines(ending).into_iter().map(row));
    text
}
