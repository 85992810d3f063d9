//! Asking a checker, and noticing the ways in which a hastily written one misleads.

use anyhow::Result;

use super::{Pass, ProgramEvaluator};
use crate::files::Content;
use crate::model::JudgeFailure;
use crate::problem::case::TestCase;
use crate::problem::convention::Convention;
use crate::problem::judge_program::JudgeProgram;
use crate::problem::ruling::Ruling;
use crate::run::Worker;

const MESSAGE_BYTES: u64 = 64 << 10;
const ASSERT_ADVICE: &str = "A failed assert is an error of the judge's, and no verdict: \
    to reject an output, exit with";
const NEEDS_ANSWER: &str = "it compares the output with an answer, and this case has none\n\
    add an answer file, or a right solution as brute.py, brute.cpp or --reference FILE";

impl ProgramEvaluator {
    pub(super) fn check(
        &self,
        worker: &mut Worker,
        checker: &JudgeProgram,
        pass: &Pass<'_>,
        output: &Content,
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
        if !is_acceptance(&ruling) {
            // The missing answer is an empty file to it, which may be all that it objects to.
            let answered = || TestCase { answer: Some(output.clone()), ..pass.case.clone() };
            if answer.is_none() && !output.is_blank() && accepts(&answered(), output) {
                return Err(checker.failure(NEEDS_ANSWER, &[]));
            }
        } else if checker.accepts_nothing.get().is_none()
            && self.interactor.is_none()
            && answer.is_none_or(|answer| {
                !answer.is_blank() && answer.fingerprint().ok() != output.fingerprint().ok()
            })
        {
            let _ = checker.accepts_nothing.set(accepts(pass.case, &Content::EMPTY));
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
        let convention = checker.spec.convention;
        let stdin = if convention == Convention::Kattis { output } else { &Content::EMPTY };
        let batch = worker.batch(&*self.judge_program(checker, pass)?, &arguments, stdin)?;
        let (mut run, printed) = (batch.result, batch.output.head(MESSAGE_BYTES)?);
        if self.is_loose && run.stderr.trim_ascii().is_empty() {
            run.stderr.clone_from(&printed);
        }
        let has_failed_assert =
            || checker.program().is_ok_and(|it| it.failed_assertion(&run.stderr));
        let ruling =
            self.ruling(checker, &run, pass).map_err(|error| match error.downcast_ref() {
                Some(JudgeFailure(message)) if has_failed_assert() => {
                    let status = convention.rejection();
                    JudgeFailure(format!("{message}\n{ASSERT_ADVICE} {status}.")).into()
                }
                _ => error,
            })?;
        if ruling.decision.is_ok() {
            self.ensure_acceptance_is_meant(checker, [ruling.message.as_bytes(), &printed])?;
        }
        Ok(ruling)
    }
}

fn is_acceptance(ruling: &Result<Ruling>) -> bool {
    ruling.as_ref().is_ok_and(|ruling| ruling.decision.is_ok())
}
