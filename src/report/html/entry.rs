//! One case on the page: its row in the list, and its heading.

use serde::Serialize;

use crate::judge::Counterexample;
use crate::model::text::{clipped, one_line, printable};
use crate::model::{Outcome, Verdict};
use crate::report::case_view::CaseView;
use crate::report::scores::out_of;

const MAX_MESSAGE_CHARACTERS: usize = 1000;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry<'a> {
    #[serde(skip)]
    pub case_view: CaseView<'a>,
    name: String,
    verdict: Option<Verdict>,
    /// Seconds of CPU time and KiB of memory.
    usage: Option<(f64, u64)>,
    queries: Option<(u64, u64)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    message: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_shrunk: bool,
    /// Its indices in the blob table. `None` if the page had no room.
    pub parts: Option<Vec<usize>>,
}

impl<'a> Entry<'a> {
    pub fn new(case_view: CaseView<'a>) -> Self {
        let CaseView { case, outcome, .. } = case_view;
        let message =
            outcome.map(|outcome| printable(outcome.message.as_bytes())).unwrap_or_default();
        let usage = outcome.map(|outcome| outcome.usage).filter(|usage| usage.memory_kib > 0);
        let notes =
            case.notes.iter().chain(outcome.into_iter().flat_map(|outcome| &outcome.warnings));
        Self {
            case_view,
            name: one_line(case.name.as_bytes()),
            verdict: outcome.map(|outcome| outcome.verdict),
            usage: usage.map(|usage| (usage.cpu.as_millis() as f64 / 1e3, usage.memory_kib)),
            queries: outcome.and_then(queries),
            score: outcome.and_then(|outcome| outcome.score).map(|value| out_of(Some(value), None)),
            message: clipped(&message, MAX_MESSAGE_CHARACTERS),
            notes: notes.map(|note| printable(note.as_bytes())).collect(),
            is_shrunk: false,
            parts: None,
        }
    }

    pub fn shrunk(original: &Self, counterexample: &'a Counterexample) -> Self {
        let name = format!("{}, shrunk", original.name);
        let mut entry =
            Self { name, is_shrunk: true, ..Self::new(CaseView::of(&counterexample.result)) };
        entry.add_notes(counterexample);
        entry
    }

    pub fn add_notes(&mut self, counterexample: &Counterexample) {
        let Counterexample { shrunk_from, is_flaky, saved_as, .. } = counterexample;
        let path = saved_as.as_ref().map(|path| one_line(path.as_os_str().as_encoded_bytes()));
        self.notes.extend(shrunk_from.as_ref().map(|(_, size)| format!("shrunk from {size}")));
        let caveat = "unvalidated: the shrunk case may break the constraints";
        self.notes.extend(counterexample.is_unvalidated.then(|| caveat.to_owned()));
        let doubt =
            counterexample.inference.as_ref().and_then(|inference| inference.doubt.as_ref());
        self.notes.extend(doubt.map(|doubt| format!("no example goes as low: {doubt}")));
        let stopped = "shrinking was stopped, so a smaller case may fail too";
        self.notes.extend(counterexample.is_unfinished.then(|| stopped.to_owned()));
        self.notes.extend(is_flaky.then(|| "flaky: it does not fail every time".to_owned()));
        self.notes.extend(path.map(|path| format!("saved as {path}")));
    }

    pub fn is_accepted(&self) -> bool {
        self.verdict.is_some_and(Verdict::is_accepted)
    }
}

/// What `--max-steps` limits, and its lower bound or 0.
pub fn queries(outcome: &Outcome) -> Option<(u64, u64)> {
    let steps = outcome.steps.map(|steps| (steps.taken, steps.bound));
    steps.or(outcome.exchanges.map(|exchanges| (exchanges, 0)))
}
