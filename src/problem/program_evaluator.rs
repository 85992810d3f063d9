//! Judging one case in one pass or several, against an answer, checkers or an interactor.

use std::borrow::Cow;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::case::TestCase;
use super::checker_dir::{CheckerDir, CheckerDirs};
use super::compare::Comparison;
use super::convention::Convention;
use super::evaluator::{AnswerUse, Evaluator, NEEDS_INTERACTOR, printed_answer};
use super::explain;
use super::judge_program::{JudgeProgram, with_case_files};
use super::ruling::Ruling;
use super::seeded::{CaseSource, number_in};
use crate::build::Program;
use crate::files::Content;
use crate::model::{JudgeFailure, Outcome, Usage, Verdict};
use crate::run::{InteractiveRun, RunResult, Worker};

/// An interactor must still be there when the contestant's wall limit ends the run.
const INTERACTOR_SLACK: Duration = Duration::from_secs(2);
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
            match self.check(worker, checker, pass, &output) {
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

    fn check(
        &self,
        worker: &mut Worker,
        checker: &JudgeProgram,
        pass: &Pass<'_>,
        output: &Content,
    ) -> Result<Ruling> {
        let arguments = pass.arguments_of(checker, || pass.dir.copy("output", output))?;
        let (stdin, rejection) = match checker.spec.convention {
            Convention::Kattis => (output, 43),
            Convention::Testlib => (&Content::EMPTY, 1),
        };
        let run = worker.batch(&*self.judge_program(checker, pass)?, &arguments, stdin)?.result;
        let has_failed_assert =
            || checker.program().is_ok_and(|it| it.failed_assertion(&run.stderr));
        self.ruling(checker, &run, pass).map_err(|error| match error.downcast_ref() {
            Some(JudgeFailure(message)) if has_failed_assert() => {
                JudgeFailure(format!("{message}\n{ASSERT_ADVICE} {rejection}.")).into()
            }
            _ => error,
        })
    }

    fn interact(
        &self,
        worker: &mut Worker,
        interactor: &JudgeProgram,
        pass: &Pass<'_>,
    ) -> Result<PassResult> {
        let mut program = self.judge_program(interactor, pass)?;
        let wall = pass.program.limits.wall + INTERACTOR_SLACK;
        if program.limits.wall < wall {
            program.to_mut().limits.wall = wall;
        }
        let mut arguments =
            pass.arguments_of(interactor, || pass.dir.copy(LOG, &Content::EMPTY))?;
        if self.case_source.is_argument() {
            let number = number_in(pass.input).with_context(|| {
                format!(
                    "{} takes a number, and the case {} is not one",
                    interactor.title(),
                    pass.case.name
                )
            })?;
            arguments = self.case_source.arguments(&interactor.spec.arguments, &number);
        } else if self.case_source == CaseSource::FileOrSeed
            && let Some(seed) = number_in(pass.input)
        {
            // The first argument then serves both an interactor that opens it and one that parses it.
            program.to_mut().working_files.push(pass.dir.folder_with(&seed, pass.input)?);
            arguments[0] = seed.into();
        }
        let run = worker.interact(
            (pass.program, &pass.case.options.program_arguments()),
            (&program, &arguments),
            &|result| Ruling::is_acceptance(interactor, result),
            self.max_exchanges,
        )?;
        let exchanges = Some(run.exchanges);
        let outcome_of =
            |run: InteractiveRun, decision| Outcome { exchanges, ..run.outcome(decision) };
        let ruling = match self.ruling(interactor, &run.interactor, pass) {
            Ok(ruling) => ruling,
            // The interactor was sound until we ended the run.
            Err(_) if run.is_deadlock() || run.interactor_was_stopped() => {
                return Ok((outcome_of(run, Ok(())), None));
            }
            Err(error) => {
                let is_excused = self.is_loose && !run.interactor_ended_first;
                let error = name_output_limit(error, &run.interactor, self.is_loose);
                return Ok((
                    after_interactor_failure(outcome_of(run, Ok(())), error, is_excused)?,
                    None,
                ));
            }
        };
        let mut outcome = outcome_of(run, ruling.decision.clone());
        let next = self.record(ruling, interactor, &mut outcome);
        if interactor.spec.convention == Convention::Testlib
            && self.checkers.is_empty()
            && !pass.dir.is_empty(LOG)
        {
            outcome
                .warnings
                .push("the interactor wrote an output file, and no --checker read it".into());
        }
        Ok((outcome, next))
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
        let mut ruling = Ruling::read(judge, run, pass.dir, pass.case.options.points)?;
        if self.max_passes.is_some() && ruling.next_input.is_some() && ruling.decision.is_err() {
            let cause = "it rejected the output and yet wrote nextpass.in";
            return Err(judge.failure(cause, ruling.message.as_bytes()));
        }
        if !self.is_scored {
            ruling.reject_zero_points();
        }
        Ok(ruling)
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

/// A quickly written interactor dies at the end-of-file that a failed program leaves it, which
/// `is_excused` in a loose one.
fn after_interactor_failure(
    mut outcome: Outcome,
    error: anyhow::Error,
    is_excused: bool,
) -> Result<Outcome> {
    let (verdict, cause) = (outcome.verdict, outcome.message.clone());
    if verdict.is_accepted() {
        return as_judge_error(outcome, error);
    }
    if is_excused && error.is::<JudgeFailure>() {
        outcome.message += &format!("\nNote: after that, {error:#}");
        return Ok(outcome);
    }
    let mut outcome = as_judge_error(outcome, error)?;
    outcome.message += &format!("\nThe program would have got {verdict}: {cause}");
    Ok(outcome)
}

fn name_output_limit(
    error: anyhow::Error,
    interactor: &RunResult,
    is_loose: bool,
) -> anyhow::Error {
    match interactor.fault() {
        Some((Verdict::OutputLimit, _)) if !is_loose => {
            JudgeFailure(format!("{error:#}\nThat limit is the package's validation_output."))
                .into()
        }
        _ => error,
    }
}
