//! Judging one case: in one pass or several, against an answer, checkers or an interactor.

use std::borrow::Cow;
use std::ffi::OsString;
use std::fs;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::compare::Comparison;
use super::official::{Convention, JudgeProgram, Ruling, excerpt};
use super::setup::Setup;
use super::tray::{self, CheckerDir, CheckerDirs, Feedback};
use crate::build::Program;
use crate::files::Content;
use crate::model::{JudgeFailure, Limits, MIB, Outcome, Usage};
use crate::problem::TestCase;
use crate::run::{RunResult, Worker};

/// An interactor must still be there when the contestant's wall limit ends the game.
const OUTLAST: Duration = Duration::from_secs(2);
/// The file that a testlib interactor writes for its checker.
const LOG: &str = "log";

#[derive(Default)]
pub struct Jury {
    pub checkers: Vec<JudgeProgram>,
    pub interactor: Option<JudgeProgram>,
    /// Set for a multi-pass problem.
    pub most_passes: Option<u32>,
    /// A search must tell success from failure, and points tell neither.
    pub refuses_scores: bool,
    trays: CheckerDirs,
}

/// One run of a program, and what it is judged against.
struct Pass<'a> {
    program: &'a Program,
    input: &'a Content,
    answer: Option<&'a Content>,
    setup: &'a Setup,
    tray: &'a CheckerDir,
}

impl Jury {
    pub fn outlast(&mut self, contestant: Limits) {
        if let Some(JudgeProgram { post, program }) = &mut self.interactor {
            program.limits.wall = post.limits.wall.max(contestant.wall + OUTLAST);
        }
    }

    /// Whether only a comparison with the answer can decide.
    pub fn compares(&self) -> bool {
        self.checkers.is_empty() && self.interactor.is_none()
    }

    pub fn judge(
        &self,
        worker: &mut Worker,
        program: &Program,
        case: &TestCase,
        setup: &Setup,
    ) -> Result<Outcome> {
        let program = &*furnished(program, setup);
        if self.compares() {
            let run = worker.batch(program, &arguments(setup), &case.input)?;
            let answer = case.answer.as_ref().context("the case has no answer")?.bytes()?;
            let checked = Comparison::with_flags(&setup.checkers.shared)?
                .check(&answer, &run.output.bytes()?);
            return Ok(Outcome {
                output: run.output.bytes()?.into_owned(),
                ..run.result.outcome(checked)
            });
        }
        self.trays.with(|tray| {
            let (input, answer) = (&case.input, case.answer.as_ref());
            self.all_passes(worker, &Pass { program, input, answer, setup, tray })
        })
    }

    /// What a checker should get as the answer, if `reference` is right.
    pub fn answer(
        &self,
        worker: &mut Worker,
        reference: (&JudgeProgram, &Program),
        input: &Content,
        setup: &Setup,
    ) -> Result<Option<Vec<u8>>> {
        let (official, program) = (reference.0, &*furnished(reference.1, setup));
        if self.interactor.is_none() && self.most_passes.is_none() {
            let run = worker.batch(program, &arguments(setup), input)?;
            return official
                .check_success(&run.result)
                .and_then(|()| Ok(Some(run.output.bytes()?.into_owned())));
        }
        self.trays.with(|tray| {
            let pass = Pass { program, input, answer: None, setup, tray };
            let logger = self.interactor.as_ref().filter(|_| !self.checkers.is_empty());
            let outcome = match logger {
                Some(interactor) => self.interact(worker, interactor, &pass)?.0,
                None => self.all_passes(worker, &pass)?,
            };
            if !outcome.verdict.is_accepted() {
                let cause = format!("it got {}: {}", outcome.verdict, outcome.message);
                return Err(official.failure(&cause, &outcome.stderr));
            }
            Ok(logger.map(|_| fs::read(tray.path(LOG)).unwrap_or_default()))
        })
    }

    fn all_passes(&self, worker: &mut Worker, first: &Pass<'_>) -> Result<Outcome> {
        if self.officials().any(|official| official.post.convention == Convention::Kattis) {
            first.tray.clear_feedback()?;
        }
        let (mut outcome, mut feedback) = self.one_pass(worker, first)?;
        let (Some(most), Some(official)) = (self.most_passes, self.officials().next()) else {
            return Ok(outcome);
        };
        let later_input = first.tray.path("pass.in");
        let mut number = 1;
        while let Some(next) = feedback.next_pass.filter(|_| outcome.verdict.is_accepted()) {
            if number == most {
                let cause = format!("it asked for more than the limit of {most} passes");
                return Err(official.failure(&cause, &feedback.message));
            }
            fs::rename(next, &later_input).with_context(tray::trouble)?;
            let (earlier, input) = (outcome.usage, &Content::File(later_input.clone()));
            (outcome, feedback) = self.one_pass(worker, &Pass { input, ..*first })?;
            outcome.usage = Usage {
                cpu: outcome.usage.cpu.max(earlier.cpu),
                wall: outcome.usage.wall.max(earlier.wall),
                memory_kib: outcome.usage.memory_kib.max(earlier.memory_kib),
            };
            number += 1;
        }
        if !outcome.verdict.is_accepted() {
            outcome.message = format!("pass {number}: {}", outcome.message);
        }
        Ok(outcome)
    }

    fn one_pass(&self, worker: &mut Worker, pass: &Pass<'_>) -> Result<(Outcome, Feedback)> {
        let (mut outcome, mut feedback, output) = match &self.interactor {
            Some(interactor) => {
                let (outcome, feedback) = self.interact(worker, interactor, pass)?;
                (outcome, feedback, Content::File(pass.tray.path(LOG)))
            }
            None => {
                let run = worker.batch(pass.program, &arguments(pass.setup), pass.input)?;
                (
                    run.result.outcome(Ok(())),
                    Feedback::default(),
                    Content::Bytes(run.output.bytes()?.into_owned()),
                )
            }
        };
        // A legacy package picks one of its validators for a group by naming it.
        let chosen = &pass.setup.checkers;
        let is_chosen =
            |own: &&JudgeProgram| chosen.named.is_empty() || chosen.own(&own.post.path).is_some();
        for checker in self.checkers.iter().filter(is_chosen) {
            if !outcome.verdict.is_accepted() {
                break;
            }
            let facts = check(worker, checker, pass, &output)?;
            let ruling;
            (ruling, feedback) = self.hear(checker, &facts, pass.tray)?;
            let ruled = Outcome::from(ruling.decision.clone());
            (outcome.verdict, outcome.kind, outcome.message) =
                (ruled.verdict, ruled.kind, ruled.message);
            note(&mut outcome, checker, ruling);
        }
        if let Content::Bytes(output) = output {
            outcome.output = output;
        }
        Ok((outcome, feedback))
    }

    fn interact(
        &self,
        worker: &mut Worker,
        interactor: &JudgeProgram,
        pass: &Pass<'_>,
    ) -> Result<(Outcome, Feedback)> {
        let log = pass.tray.path(LOG);
        let is_testlib = interactor.post.convention == Convention::Testlib;
        if is_testlib {
            pass.tray.write(LOG, b"")?;
        }
        let duel = worker.interact(
            (pass.program, &arguments(pass.setup)),
            (&interactor.program, &pass.arguments_of(interactor, || Ok(log.clone().into()))?),
            &|facts| interactor.accepts(facts),
        )?;
        let (ruling, feedback) = match self.hear(interactor, &duel.interactor, pass.tray) {
            // The interactor was sound until we ended the game.
            Err(_) if duel.is_deadlock() => return Ok((duel.outcome(Ok(())), Feedback::default())),
            Err(error) => {
                let Some((verdict, cause)) = duel.contestant.fault() else { return Err(error) };
                bail!(JudgeFailure(format!(
                    "{error:#}\nThe program would have got {verdict}: {cause}"
                )));
            }
            heard => heard?,
        };
        let mut outcome = duel.outcome(ruling.decision.clone());
        note(&mut outcome, interactor, ruling);
        if is_testlib && self.checkers.is_empty() && log.metadata().is_ok_and(|own| own.len() > 0) {
            outcome
                .warnings
                .push("the interactor wrote an output file, and no --checker read it".into());
        }
        Ok((outcome, feedback))
    }

    fn hear(
        &self,
        official: &JudgeProgram,
        facts: &RunResult,
        tray: &CheckerDir,
    ) -> Result<(Ruling, Feedback)> {
        let feedback = match official.post.convention {
            Convention::Kattis => tray.feedback()?,
            Convention::Testlib => Feedback::default(),
        };
        let ruling = official.ruling(facts, &feedback.message)?;
        let most_bytes = official.program.limits.output_bytes;
        let cause = if feedback.bytes > most_bytes {
            format!("it wrote more than {} MiB of feedback", most_bytes / MIB)
        } else if self.most_passes.is_some()
            && feedback.next_pass.is_some()
            && ruling.decision.is_err()
        {
            "it rejected the output and yet wrote nextpass.in".to_owned()
        } else if ruling.is_score && self.refuses_scores {
            "it gave points, and a search needs a plain yes or no".to_owned()
        } else {
            return Ok((ruling, feedback));
        };
        bail!(official.failure(&cause, ruling.words.as_bytes()))
    }

    fn officials(&self) -> impl Iterator<Item = &JudgeProgram> {
        self.interactor.iter().chain(&self.checkers)
    }
}

impl Pass<'_> {
    /// Only testlib's convention has an `output` file.
    fn arguments_of(
        &self,
        official: &JudgeProgram,
        output: impl FnOnce() -> Result<OsString>,
    ) -> Result<Vec<OsString>> {
        let input = self.tray.offer("input", Some(self.input))?;
        let answer = self.tray.offer("answer", self.answer)?;
        let files = match official.post.convention {
            Convention::Kattis => [input, answer, self.tray.feedback_folder().into()],
            Convention::Testlib => [input, output()?, answer],
        };
        Ok(files.into_iter().chain(self.setup.checkers.of(&official.post.path)).collect())
    }
}

fn check(
    worker: &mut Worker,
    checker: &JudgeProgram,
    pass: &Pass<'_>,
    output: &Content,
) -> Result<RunResult> {
    let arguments = pass.arguments_of(checker, || pass.tray.offer("output", Some(output)))?;
    let stdin = match checker.post.convention {
        Convention::Kattis => output,
        Convention::Testlib => &Content::Bytes(Vec::new()),
    };
    Ok(worker.batch(&checker.program, &arguments, stdin)?.result)
}

fn note(outcome: &mut Outcome, official: &JudgeProgram, ruling: Ruling) {
    if ruling.is_score {
        let (role, words) = (official.post.role, excerpt(ruling.words.as_bytes()));
        outcome
            .warnings
            .push(format!("scores are not implemented, so the {role}'s `{words}` counts as AC"));
    }
    outcome.judge_message += &ruling.words;
}

pub fn furnished<'a>(program: &'a Program, setup: &Setup) -> Cow<'a, Program> {
    let mut program = Cow::Borrowed(program);
    if let Some(files) = &setup.files {
        program.to_mut().working_files.push(files.clone());
    }
    program
}

fn arguments(setup: &Setup) -> Vec<OsString> {
    setup.program.iter().map(Into::into).collect()
}
