//! Writing the answer files that the user's cases lack.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::cases::Selection;
use super::context::{JudgeContext, Needs};
use crate::files;
use crate::problem::{AnswerUse, case_names};

pub struct AnswerCounts {
    pub written: u64,
    pub kept: u64,
    /// The reference failed on these cases.
    pub failed: u64,
}

impl JudgeContext {
    pub fn write_answers(&mut self, paths: &[PathBuf], validates: bool) -> Result<AnswerCounts> {
        ensure!(
            self.problem.evaluator.answer_use() != AnswerUse::Unused,
            "{} is judged without answer files, so there are none to write",
            self.problem.name
        );
        ensure!(
            self.problem.reference.is_some(),
            "answers need a right solution\nadd brute.py or brute.cpp, or give --reference FILE"
        );
        let mut cases = self.select_cases(&Selection { paths, ..Selection::default() })?;
        let total = cases.len();
        cases.retain(|case| case.answer.is_none());
        self.build(Needs { reference: true, validators: validates, ..Needs::default() }, &[])?;
        if validates {
            self.refuse_invalid(&cases)?;
        }
        self.add_answers(&mut cases)?;
        let mut written = 0;
        for (case, answer) in cases.iter().filter_map(|case| Some((case, case.answer.as_ref()?))) {
            let input = case.path.as_ref().context("answers go beside files, not into a .prob")?;
            files::create_from(&case_names::usual_answer(input), answer)?;
            written += 1;
        }
        let kept = (total - cases.len()) as u64;
        Ok(AnswerCounts { written, kept, failed: cases.len() as u64 - written })
    }
}
