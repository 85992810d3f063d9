//! Asking a checker, and noticing the ways in which a hastily written one misleads.

use std::sync::atomic::Ordering;

use anyhow::Result;

use super::{Pass, ProgramEvaluator};
use crate::files::Content;
use crate::problem::case::TestCase;
use crate::problem::convention::Convention;
use crate::problem::judge_program::JudgeProgram;
use crate::problem::ruling::Ruling;
use crate::run::Worker;

const MESSAGE_BYTES: u64 = 64 << 10;
const NEEDS_ANSWER: &str = "it compares the output with an answer, and this case has none\n\
    add an answer file, or a right solution as brute.py, brute.cpp or --reference FILE";

impl ProgramEvaluator {
    /// Adds to `warnings` if the ruling is in doubt.
    pub(super) fn check(
        &self,
        worker: &mut Worker,
        checker: &JudgeProgram,
        pass: &Pass<'_>,
        output: &Content,
        warnings: &mut Vec<String>,
    ) -> Result<Ruling> {
        let ruling = self.run_checker(worker, checker, pass, output);
        if !self.is_loose {
            return ruling;
        }
        let mut accepts = |case: &TestCase, output: &Content| {
            pass.dir.clear_feedback().is_ok()
                && is_acceptance(&self.run_checker(
                    worker,
                    checker,
                    &Pass { case, ..*pass },
                    output,
                ))
        };
        let answer = pass.case.answer.as_ref();
        let is_answer =
            || answer.is_some_and(|it| it.fingerprint().ok() == output.fingerprint().ok());
        let doubt = |what: &str| {
            let usage = checker.spec.convention.checker_usage();
            format!("{} {what}, so it may be at fault: {usage}", checker.title())
        };
        if is_acceptance(&ruling) {
            if self.interactor.is_none()
                && !self.has_tried_empty_output.load(Ordering::Relaxed)
                && !answer.is_some_and(Content::is_blank)
                && !is_answer()
                && !self.has_tried_empty_output.swap(true, Ordering::Relaxed)
                && accepts(pass.case, &Content::EMPTY)
            {
                warnings.push(doubt("accepts an empty output too"));
            }
        } else if ruling.is_ok() && is_answer() {
            warnings.push(doubt("rejects the answer itself"));
        } else if answer.is_none() && !output.is_blank() {
            // The missing answer is an empty file to it, which may be all that it objects to.
            if accepts(&TestCase { answer: Some(output.clone()), ..pass.case.clone() }, output) {
                return Err(checker.failure(NEEDS_ANSWER, &[]));
            }
        }
        ruling
    }

    fn run_checker(
        &self,
        worker: &mut Worker,
        checker: &JudgeProgram,
        pass: &Pass<'_>,
        output: &Content,
    ) -> Result<Ruling> {
        let arguments = pass.arguments_of(checker, || pass.dir.copy("output", output))?;
        let is_kattis = checker.spec.convention == Convention::Kattis;
        let stdin = if is_kattis { output } else { &Content::EMPTY };
        let batch = worker.batch(&*self.judge_program(checker, pass)?, &arguments, stdin)?;
        let (mut run, printed) = (batch.result, batch.output.head(MESSAGE_BYTES)?);
        if self.is_loose && run.stderr.trim_ascii().is_empty() {
            run.stderr.clone_from(&printed);
        }
        let ruling = self.ruling(checker, &run, pass)?;
        if ruling.decision.is_ok() {
            self.ensure_acceptance_is_meant(checker, [ruling.message.as_bytes(), &printed])?;
        }
        Ok(ruling)
    }
}

fn is_acceptance(ruling: &Result<Ruling>) -> bool {
    ruling.as_ref().is_ok_and(|ruling| ruling.decision.is_ok())
}
