//! What a checker or an interactor decided, from its exit status, stderr and feedback files.

use anyhow::Result;

use super::checker_dir::{CheckerDir, Feedback};
use super::convention::{Convention, Decision};
use super::judge_program::{JudgeProgram, Role};
use super::points::{CheckerScore, Points};
use crate::files::Content;
use crate::model::text::{last_lines, quoted};
use crate::model::{MIB, Mistake, Verdict};
use crate::run::RunResult;

pub struct Ruling {
    pub decision: Result<(), Mistake>,
    /// It gave points, with or without a number, in place of a plain verdict.
    pub has_points: bool,
    pub score: Option<f64>,
    pub message: String,
    /// What it wrote to `judgemessage.txt`.
    pub message_file: String,
    /// The input of the next pass.
    pub next_input: Option<Content>,
}

impl Ruling {
    /// An error if the judge's program failed.
    pub fn read(
        judge: &JudgeProgram,
        run: &RunResult,
        dir: &CheckerDir,
        points: Option<Points>,
    ) -> Result<Self> {
        let feedback = match judge.spec.convention {
            Convention::Kattis => dir.feedback()?,
            Convention::Testlib => Feedback::default(),
        };
        let messages = [&feedback.judge_message, &feedback.team_message];
        let message =
            messages.into_iter().find(|it| !it.trim_ascii().is_empty()).unwrap_or(&run.stderr);
        if let Some((Verdict::OutputLimit, cause)) = run.fault()
            && judge.spec.role == Role::OutputValidator
        {
            return Err(judge.failure(&format!("{cause} (validation_output)"), &run.stderr));
        }
        let status = judge.exit_code(run)?;
        if judge.program()?.lost_a_thread(&run.stderr) {
            return Err(judge.failure("one of its threads died of an uncaught error", &run.stderr));
        }
        let score = |is_accepted| {
            feedback_score(&feedback, points, is_accepted)
                .map_err(|cause| judge.failure(&cause, message))
        };
        let is_worthless = points.is_some_and(|points| points.accepted == 0.0);
        let is_percent = points.is_some_and(|it| it.checker_score == CheckerScore::Percent);
        let (kind, given) = match decision(judge, run, status) {
            Decision::Accepted => (None, score(true)?.map(Some)),
            Decision::Points(Some(0.0)) if points.is_some() && !is_worthless => {
                (Some("score"), Some(Some(0.0)))
            }
            Decision::Points(Some(percent)) if is_percent => {
                if !(0.0..=100.0).contains(&percent) {
                    let cause = format!("it gave {percent} points, and they must be a percentage");
                    return Err(judge.failure(&cause, message));
                }
                let score = points.map(|points| points.accepted * percent / 100.0);
                ((percent == 0.0).then_some("score"), Some(score))
            }
            Decision::Points(score) => (None, Some(score)),
            Decision::Rejected(kind) => (Some(kind), score(false)?.map(Some)),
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
            has_points: given.is_some(),
            score: given.flatten(),
            message_file: String::from_utf8_lossy(&feedback.judge_message).into_owned(),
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

/// The score that the feedback files give a case that is worth `points`, or how they break the format.
fn feedback_score(
    feedback: &Feedback,
    points: Option<Points>,
    is_accepted: bool,
) -> Result<Option<f64>, String> {
    let (file, text) = match (&feedback.score, &feedback.multiplier) {
        (None, None) => return Ok(None),
        (Some(_), Some(_)) if points.is_some() => {
            return Err("it wrote both score.txt and score_multiplier.txt".to_owned());
        }
        (Some(text), _) => ("score.txt", text),
        (None, Some(text)) => ("score_multiplier.txt", text),
    };
    let number = str::from_utf8(text).ok().and_then(|text| text.trim().parse::<f64>().ok());
    if !is_accepted {
        // Many legacy validators write a 0 when they reject, which that format does not forbid.
        let is_harmless =
            |points: Points| points.checker_score == CheckerScore::Required && number == Some(0.0);
        return match points.is_none_or(is_harmless) {
            true => Ok(None),
            false => Err(format!("it rejected the output and yet wrote {file}")),
        };
    }
    let number = number
        .filter(|number| number.is_finite())
        .ok_or_else(|| format!("its score {} is not a number", quoted(text)))?;
    let Some(Points { accepted, checker_score, .. }) = points else { return Ok(Some(number)) };
    let is_multiplier = feedback.score.is_none();
    let max = match (checker_score, is_multiplier) {
        (CheckerScore::Optional | CheckerScore::Required, false) => return Ok(Some(number)),
        (CheckerScore::Bounded, true) => 1.0,
        // The case's share may be a fraction that the validator has rounded.
        (CheckerScore::Bounded, false) => accepted + 1e-9 * accepted.max(1.0),
        (CheckerScore::Unbounded, false) => f64::INFINITY,
        _ => {
            return Err(format!(
                "it wrote {file}, which the package's scoring does not allow on this case"
            ));
        }
    };
    if !(0.0..=max).contains(&number) {
        let max = if is_multiplier || max.is_infinite() { max } else { accepted };
        return Err(format!("its {file} holds {number}, which is outside 0 to {max}"));
    }
    Ok(Some(if is_multiplier { number * accepted } else { number }))
}
