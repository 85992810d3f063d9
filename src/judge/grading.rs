//! Turning the results of a group's children into the group's verdict and score.

use std::ffi::OsString;

use anyhow::Result;

use crate::files::Content;
use crate::model::Verdict;
use crate::model::text::quoted;
use crate::problem::{Aggregation, Group, JudgeProgram};
use crate::run::Pool;

/// As the default grader ranks them.
const WORST_FIRST: [Verdict; 6] = [
    Verdict::RunTimeError,
    Verdict::MemoryLimit,
    Verdict::TimeLimit,
    Verdict::IdleLimit,
    Verdict::OutputLimit,
    Verdict::WrongAnswer,
];
const MAX_REPLY_BYTES: u64 = 1024;

/// The result of a case or a group, as its parent sees it.
#[derive(Clone, Copy)]
pub struct Grade {
    pub verdict: Verdict,
    pub score: Option<f64>,
    /// How much of their points the groups that require it can get. It is 1 if every case below it
    /// was accepted with all its points, and otherwise 0, unless the checker gives percentages.
    pub share: f64,
}

impl Grade {
    /// The verdict of the first child that failed, and no score.
    pub fn unscored(children: &[Self]) -> Self {
        Self {
            verdict: first_error(children),
            score: None,
            share: children.iter().map(|child| child.share).fold(1.0, f64::min),
        }
    }
}

/// `children` are those that were judged, in order. A custom grader may fail.
pub fn grade(group: &Group, children: &[Grade], pool: &mut Pool) -> Result<Grade> {
    let plain = Grade::unscored(children);
    if children.iter().any(|child| child.verdict == Verdict::JudgeError) {
        return Ok(Grade { verdict: Verdict::JudgeError, ..plain });
    }
    let scores = children.iter().filter_map(|child| child.score);
    let (verdict, score) = match &group.aggregation {
        None => return Ok(plain),
        Some(Aggregation::PassFail) => {
            (plain.verdict, group.max_score.filter(|_| plain.share == 1.0).unwrap_or(0.0))
        }
        Some(Aggregation::Sum) => (plain.verdict, rounded(scores.sum(), 9)),
        Some(Aggregation::Min) => (plain.verdict, scores.reduce(f64::min).unwrap_or(0.0)),
        Some(Aggregation::DefaultGrader(flags)) => default_grader(children, flags),
        Some(Aggregation::CustomGrader(grader, flags)) => {
            custom_grader(grader, flags, children, pool)?
        }
    };
    // Adding 0 turns -0 into 0.
    Ok(Grade { verdict, score: Some(score + 0.0), ..plain })
}

fn first_error(children: &[Grade]) -> Verdict {
    let mut verdicts = children.iter().map(|child| child.verdict);
    verdicts.find(|verdict| !verdict.is_accepted()).unwrap_or(Verdict::Accepted)
}

/// Among flags that conflict, the last wins.
fn default_grader(children: &[Grade], flags: &[String]) -> (Verdict, f64) {
    let last_of =
        |choices: &[&str]| flags.iter().map(String::as_str).rfind(|flag| choices.contains(flag));
    let children = match last_of(&["ignore_sample"]) {
        Some(_) => &children[children.len().saturating_sub(1)..],
        None => children,
    };
    let has = |verdict: &Verdict| children.iter().any(|child| child.verdict == *verdict);
    let verdict = match last_of(&["worst_error", "no_errors", "first_error", "always_accept"]) {
        _ if last_of(&["accept_if_any_accepted"]).is_some() && has(&Verdict::Accepted) => {
            Verdict::Accepted
        }
        Some("always_accept") => Verdict::Accepted,
        Some("first_error") => first_error(children),
        _ => WORST_FIRST.into_iter().find(has).unwrap_or(Verdict::Accepted),
    };
    let scores = children.iter().map(|child| child.score.unwrap_or(0.0));
    let score = match last_of(&["sum", "avg", "min", "max"]) {
        Some("avg") => scores.sum::<f64>() / children.len().max(1) as f64,
        Some("min") => scores.reduce(f64::min).unwrap_or(0.0),
        Some("max") => scores.reduce(f64::max).unwrap_or(0.0),
        _ => scores.sum(),
    };
    // problemtools' grader prints six decimals, and the parent's grader reads those.
    (verdict, rounded(score, 6))
}

fn custom_grader(
    grader: &JudgeProgram,
    flags: &[String],
    children: &[Grade],
    pool: &mut Pool,
) -> Result<(Verdict, f64)> {
    let line = |child: &Grade| {
        // A grader knows only four verdicts.
        let verdict = match child.verdict {
            Verdict::IdleLimit => Verdict::TimeLimit,
            Verdict::MemoryLimit | Verdict::OutputLimit => Verdict::RunTimeError,
            other => other,
        };
        format!("{verdict} {}\n", child.score.unwrap_or(0.0))
    };
    let input = Content::Bytes(children.iter().map(line).collect::<String>().into());
    let arguments: Vec<OsString> = flags.iter().map(Into::into).collect();
    let run = pool.run(|worker| worker.batch(grader.program()?, &arguments, &input))?;
    grader.check_success(&run.result)?;
    let reply = run.output.head(MAX_REPLY_BYTES)?;
    parse_reply(&String::from_utf8_lossy(&reply)).ok_or_else(|| {
        let cause = format!("it printed {}, not a verdict and a score", quoted(reply.trim_ascii()));
        grader.failure(&cause, &run.result.stderr)
    })
}

fn parse_reply(reply: &str) -> Option<(Verdict, f64)> {
    let [code, score] = reply.split_whitespace().collect::<Vec<_>>()[..] else { return None };
    let mut verdicts = WORST_FIRST.into_iter().chain([Verdict::Accepted]);
    let score = score.parse().ok().filter(|score: &f64| score.is_finite());
    verdicts.find(|verdict| verdict.code() == code).zip(score)
}

fn rounded(score: f64, decimals: usize) -> f64 {
    format!("{score:.decimals$}").parse().unwrap_or(score)
}
