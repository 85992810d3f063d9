//! What a checker or an interactor decided, from its exit status, stderr and feedback files.

use anyhow::Result;

use super::checker_dir::{CheckerDir, Feedback};
use super::convention::{Convention, Decision};
use super::judge_program::JudgeProgram;
use crate::files::Content;
use crate::model::text::{last_lines, quoted};
use crate::model::{MIB, Mistake};
use crate::run::RunResult;

pub struct Ruling {
    pub decision: Result<(), Mistake>,
    /// It gave points, with or without a number, in place of a plain verdict.
    pub has_points: bool,
    pub score: Option<f64>,
    pub message: String,
    /// The input of the next pass.
    pub next_input: Option<Content>,
}

impl Ruling {
    /// An error if the judge's program failed.
    pub fn read(judge: &JudgeProgram, run: &RunResult, dir: &CheckerDir) -> Result<Self> {
        let feedback = match judge.spec.convention {
            Convention::Kattis => dir.feedback()?,
            Convention::Testlib => Feedback::default(),
        };
        let message =
            if feedback.message.trim_ascii().is_empty() { &run.stderr } else { &feedback.message };
        let status = judge.exit_code(run)?;
        let (kind, points) = match decision(judge, run, status) {
            Decision::Accepted => (None, feedback_score(judge, &feedback)?.map(Some)),
            Decision::Points(score) => (None, Some(score)),
            Decision::Rejected(kind) => (Some(kind), None),
            Decision::Failed(why) => {
                return Err(judge.failure(&format!("exited with status {status}{why}"), message));
            }
        };
        let max_bytes = judge.spec.limits.output_bytes;
        if feedback.bytes > max_bytes {
            let cause = format!(
                "it wrote more than {} MiB of feedback (validation_output)",
                max_bytes / MIB
            );
            return Err(judge.failure(&cause, message));
        }
        let mistake = |kind| {
            let silent = || format!("rejected by the {}", judge.spec.role.title());
            Mistake {
                kind,
                message: Some(last_lines(message))
                    .filter(|text| !text.is_empty())
                    .unwrap_or_else(silent),
            }
        };
        Ok(Self {
            decision: kind.map(mistake).map_or(Ok(()), Err),
            has_points: points.is_some(),
            score: points.flatten(),
            message: String::from_utf8_lossy(message).into_owned(),
            next_input: feedback.next_input,
        })
    }

    pub fn is_acceptance(judge: &JudgeProgram, run: &RunResult) -> bool {
        let decision = judge.exit_code(run).map(|status| decision(judge, run, status));
        matches!(decision, Ok(Decision::Accepted | Decision::Points(_)))
    }

    pub fn reject_zero_points(&mut self) {
        if self.score == Some(0.0) && self.next_input.is_none() {
            let message = format!("it got 0 points\n{}", last_lines(self.message.as_bytes()));
            self.decision = Err(Mistake { kind: "score", message: message.trim_end().to_owned() });
        }
    }
}

fn decision(judge: &JudgeProgram, run: &RunResult, status: i32) -> Decision {
    let has_uncaught_error = status != 0
        && judge.program().is_ok_and(|program| program.died_of_uncaught_error(&run.stderr));
    judge.spec.convention.decision(
        status,
        &String::from_utf8_lossy(&run.stderr),
        has_uncaught_error,
    )
}

fn feedback_score(judge: &JudgeProgram, feedback: &Feedback) -> Result<Option<f64>> {
    let parse = |text: &Vec<u8>| {
        let score = str::from_utf8(text).ok().and_then(|text| text.trim().parse::<f64>().ok());
        let failure = || judge.failure(&format!("its score {} is not a number", quoted(text)), b"");
        score.filter(|score| score.is_finite()).ok_or_else(failure)
    };
    feedback.score.as_ref().map(parse).transpose()
}
