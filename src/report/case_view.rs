//! One case and what was done with it, as the views show it.

use crate::judge::{CaseResult, Recording};
use crate::model::{MIB, Outcome, Transcript};
use crate::problem::TestCase;
use crate::problem::visualizer::{Scene, Visualizer};

const NOT_KEPT: &str = "The output of this case was not kept, to save memory. \
                            Judge it alone, with --only or --case, to see it.";
const CUT: &str = "The exchange was too long to keep whole, so only its start is shown in full.";

#[derive(Clone, Copy)]
pub struct CaseView<'a> {
    pub case: &'a TestCase,
    pub transcript: Option<&'a Transcript>,
    pub explanation: &'a str,
    /// `None` if no program is known to have ended on this case.
    pub outcome: Option<&'a Outcome>,
}

impl<'a> CaseView<'a> {
    pub fn of(result: &'a CaseResult) -> Self {
        let CaseResult { case, outcome, explanation } = result;
        Self { case, transcript: outcome.transcript.as_ref(), explanation, outcome: Some(outcome) }
    }

    pub fn of_recording(recording: &'a Recording) -> Self {
        let Recording { case, transcript, outcome, explanation, .. } = recording;
        Self { case, transcript: transcript.as_ref(), explanation, outcome: outcome.as_ref() }
    }

    pub fn scene(&self, visualizer: Option<&dyn Visualizer>) -> Option<Box<dyn Scene>> {
        visualizer?.scene(&self.case.input.head(MIB).ok()?, self.transcript)
    }

    /// Why some of what happened cannot be shown.
    pub fn omission(&self) -> Option<&'static str> {
        match self.outcome.is_some_and(|outcome| outcome.is_stripped) {
            true => Some(NOT_KEPT),
            false => self.transcript.filter(|transcript| transcript.is_cut()).map(|_| CUT),
        }
    }
}
