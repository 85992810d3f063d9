//! Judging one case in one pass or several, against an answer, checkers or an interactor.

mod checker;
mod interactor;

use std::borrow::Cow;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::{Result, ensure};

use super::case::TestCase;
use super::checker_dir::{CheckerDir, CheckerDirs};
use super::compare::Comparison;
use super::convention::{Convention, ends_in_rejection};
use super::evaluator::{AnswerUse, Evaluator, NEEDS_INTERACTOR, printed_answer};
use super::explain;
use super::judge_program::{JudgeProgram, with_case_files};
use super::ruling::Ruling;
use super::seeded::CaseSource;
use crate::build::Program;
use crate::files::Content;
use crate::model::{JudgeFailure, Outcome, Usage, Verdict};
use crate::run::{RunResult, Worker};

/// The file that a testlib interactor writes for its checker.
const LOG: &str = "log";
const ASSERT_ADVICE: &str = "A failed assert is an error of the judge's, and no verdict: \
    to reject an output, exit with";

#[derive(Default)]
pub struct ProgramEvaluator {
    /// With none, and no interactor, the output is compared with the answer.
    pub checkers: Vec<Arc<JudgeProgram>>,
    pub interactor: Option<Arc<JudgeProgram>>,
    /// Set for a multi-pass problem.
    pub max_passes: Option<u32>,
    /// Whether the problem adds up scores. If not, zero points are a wrong answer.
    pub is_scored: bool,
    /// The judge's programs are the user's loose files, which no format holds to a standard.
    pub is_loose: bool,
    pub case_source: CaseSource,
    pub max_exchanges: Option<u64>,
    pub dirs: CheckerDirs,
    pub has_tried_empty_output: AtomicBool,
}

/// One run of a program, and what it is judged against.
struct Pass<'a> {
    program: &'a Program,
    case: &'a TestCase,
    input: &'a Content,
    dir: &'a CheckerDir,
}

/// The outcome of a pass, and the input of the next if the judge asks for one.
type PassResult = (Outcome, Option<Content>);

impl Evaluator for ProgramEvaluator {
    fn judge(&self, worker: &mut Worker, program: &Program, case: &TestCase) -> Result<Outcome> {
        let program = &*with_case_files(program, &case.options);
        if self.answer_use() == AnswerUse::Required {
            return Comparison::with_flags(&case.options.checkers.shared)?
                .judge(worker, program, case);
        }
        self.dirs
            .with(|dir| self.all_passes(worker, &Pass { program, case, input: &case.input, dir }))
    }

    fn explain(&self, case: &TestCase, outcome: &Outcome) -> String {
        // The answer file says nothing about any one pass.
        let answer = case.answer.as_ref().filter(|_| self.max_passes.is_none());
        explain::failure(outcome, answer, self.is_loose && self.answer_use() == AnswerUse::Required)
    }

    fn answer_use(&self) -> AnswerUse {
        match (self.checkers.is_empty(), &self.interactor) {
            (true, None) => AnswerUse::Required,
            (true, Some(_)) => AnswerUse::Unused,
            (false, _) => AnswerUse::Optional,
        }
    }

    fn cap_exchanges(&mut self, max: u64) -> Result<()> {
        ensure!(self.interactor.is_some(), NEEDS_INTERACTOR);
        self.max_exchanges = Some(max);
        Ok(())
    }

    fn programs(&self) -> Vec<Arc<JudgeProgram>> {
        self.interactor.iter().chain(&self.checkers).cloned().collect()
    }

    fn make_answer(
        &self,
        worker: &mut Worker,
        reference: &JudgeProgram,
        program: &Program,
        case: &TestCase,
    ) -> Result<Option<Content>> {
        if self.interactor.is_none() && self.max_passes.is_none() {
            return printed_answer(worker, reference, program, case).map(Some);
        }
        let program = &*with_case_files(program, &case.options);
        self.dirs.with(|dir| {
            let pass = Pass { program, case, input: &case.input, dir };
            let logger = self.interactor.as_ref().filter(|_| !self.checkers.is_empty());
            let outcome = match logger {
                Some(interactor) => self.interact(worker, interactor, &pass)?.0,
                None => self.all_passes(worker, &pass)?,
            };
            if !outcome.verdict.is_accepted() {
                let cause = format!("it got {}: {}", outcome.verdict, outcome.message);
                return Err(reference.failure(&cause, &outcome.stderr));
            }
            logger.map(|_| dir.take(LOG)).transpose()
        })
    }
}

impl ProgramEvaluator {
    fn all_passes(&self, worker: &mut Worker, first: &Pass<'_>) -> Result<Outcome> {
        let mut judges = self.interactor.iter().chain(&self.checkers);
        if judges.clone().any(|judge| judge.spec.convention == Convention::Kattis) {
            first.dir.clear_feedback()?;
        }
        let (mut outcome, mut next) = self.one_pass(worker, first)?;
        let (Some(max_passes), Some(judge)) = (self.max_passes, judges.next()) else {
            return Ok(outcome);
        };
        let mut number = 1;
        while let Some(input) = &next.filter(|_| outcome.verdict.is_accepted()) {
            if number == max_passes {
                let cause = format!("it asked for more than the limit of {max_passes} passes");
                return Err(judge.failure(&cause, outcome.judge_message.as_bytes()));
            }
            let earlier = outcome.usage;
            (outcome, next) = self.one_pass(worker, &Pass { input, ..*first })?;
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

    fn one_pass(&self, worker: &mut Worker, pass: &Pass<'_>) -> Result<PassResult> {
        let options = &pass.case.options;
        let mut file_hint = None;
        let (mut outcome, mut next, output) = match &self.interactor {
            Some(interactor) => {
                let (outcome, next) = self.interact(worker, interactor, pass)?;
                let log =
                    if self.checkers.is_empty() { Content::EMPTY } else { pass.dir.take(LOG)? };
                (outcome, next, log)
            }
            None => {
                let run = options.run(worker, pass.program, pass.input)?;
                let output = run.output.head(Outcome::OUTPUT_BYTES)?;
                file_hint = explain::file_hint(&run, &options.file_io);
                (Outcome { output, ..run.result.outcome(Ok(())) }, None, run.output)
            }
        };
        // A legacy package picks one of its validators for a group by naming it.
        let is_chosen = |checker: &&Arc<JudgeProgram>| {
            options.checkers.named.is_empty()
                || options.checkers.named_for(&checker.spec.path).is_some()
        };
        for checker in self.checkers.iter().filter(is_chosen) {
            if !outcome.verdict.is_accepted() {
                break;
            }
            match self.check(worker, checker, pass, &output, &mut outcome.warnings) {
                Ok(ruling) => {
                    if let Err(mistake) = &ruling.decision {
                        (outcome.verdict, outcome.kind) = (Verdict::WrongAnswer, mistake.kind);
                        outcome.message.clone_from(&mistake.message);
                    }
                    next = self.record(ruling, checker, &mut outcome);
                }
                Err(error) => outcome = as_judge_error(outcome, error)?,
            }
        }
        if let Some(answer) = pass
            .case
            .answer
            .as_ref()
            .filter(|_| self.interactor.is_none() && self.max_passes.is_none())
            && outcome.verdict == Verdict::WrongAnswer
        {
            outcome.difference = Comparison::lenient().difference(answer, &output)?;
        }
        Ok((explain::with_hint(outcome, file_hint), next))
    }

    /// A package's validator finds the submitted and included files in its working folder.
    fn judge_program<'a>(
        &self,
        judge: &'a JudgeProgram,
        pass: &Pass<'_>,
    ) -> Result<Cow<'a, Program>> {
        let mut program = Cow::Borrowed(judge.program()?);
        if !self.is_loose && judge.spec.convention == Convention::Kattis {
            let is_submitted = |folder: &&PathBuf| pass.case.options.files.as_ref() != Some(folder);
            let submitted = pass.program.working_files.iter().filter(is_submitted).cloned();
            // Its own files are copied last, so that a submission cannot replace them.
            program.to_mut().working_files.splice(..0, submitted);
        }
        Ok(program)
    }

    fn ruling(&self, judge: &JudgeProgram, run: &RunResult, pass: &Pass<'_>) -> Result<Ruling> {
        let has_failed_assert = || judge.program().is_ok_and(|it| it.failed_assertion(&run.stderr));
        let advise = |error: anyhow::Error| match error.downcast_ref() {
            Some(JudgeFailure(message)) if has_failed_assert() => {
                let status = judge.spec.convention.rejection();
                JudgeFailure(format!("{message}\n{ASSERT_ADVICE} {status}.")).into()
            }
            _ => error,
        };
        let mut ruling =
            Ruling::read(judge, run, pass.dir, pass.case.options.points).map_err(advise)?;
        if self.max_passes.is_some() && ruling.next_input.is_some() && ruling.decision.is_err() {
            let cause = "it rejected the output and yet wrote nextpass.in";
            return Err(judge.failure(cause, ruling.message.as_bytes()));
        }
        if !self.is_scored {
            ruling.reject_zero_points();
        }
        Ok(ruling)
    }

    /// A quickly written checker or interactor prints its verdict, and exits with 0 either way.
    fn ensure_acceptance_is_meant(&self, judge: &JudgeProgram, said: [&[u8]; 2]) -> Result<()> {
        match said.into_iter().find(|text| self.is_loose && ends_in_rejection(text)) {
            Some(text) => {
                let cause = format!(
                    "it printed a rejection, yet its exit status means AC; to reject, exit with {}",
                    judge.spec.convention.rejection()
                );
                Err(judge.failure(&cause, text))
            }
            None => Ok(()),
        }
    }

    /// Keeps what `judge` said, and gives the input of the next pass.
    fn record(
        &self,
        ruling: Ruling,
        judge: &JudgeProgram,
        outcome: &mut Outcome,
    ) -> Option<Content> {
        if ruling.has_points && !self.is_scored && outcome.verdict.is_accepted() {
            let role = judge.spec.role.title();
            outcome
                .warnings
                .push(format!("the {role} gave points, and any above zero count as AC"));
        }
        outcome.score = ruling.score.or(outcome.score);
        outcome.judge_message += &ruling.message;
        outcome.message_file += &ruling.message_file;
        ruling.next_input
    }
}

impl Pass<'_> {
    /// Only testlib's convention has an `output` file.
    fn arguments_of(
        &self,
        judge: &JudgeProgram,
        output: impl FnOnce() -> Result<OsString>,
    ) -> Result<Vec<OsString>> {
        let input = self.dir.copy("input", self.input)?;
        let answer =
            self.dir.copy("answer", self.case.answer.as_ref().unwrap_or(&Content::EMPTY))?;
        let files = match judge.spec.convention {
            Convention::Kattis => [input, answer, self.dir.feedback_folder().into()],
            Convention::Testlib => [input, output()?, answer],
        };
        let flags = judge
            .spec
            .arguments
            .iter()
            .cloned()
            .chain(self.case.options.checkers.of(&judge.spec.path));
        Ok(files.into_iter().chain(flags).collect())
    }
}

/// Keeps the program's output and stderr, which often show what the judge's side tripped over.
fn as_judge_error(outcome: Outcome, error: anyhow::Error) -> Result<Outcome> {
    match error.is::<JudgeFailure>() {
        true => {
            Ok(Outcome { verdict: Verdict::JudgeError, message: format!("{error:#}"), ..outcome })
        }
        false => Err(error),
    }
}
