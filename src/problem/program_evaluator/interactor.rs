//! One game against an interactor, and whose fault it is when that fails.

use std::time::Duration;

use anyhow::{Context, Result};

use super::{LOG, Pass, PassResult, ProgramEvaluator, as_judge_error};
use crate::files::Content;
use crate::model::{JudgeFailure, Outcome, Speaker, Verdict};
use crate::problem::convention::Convention;
use crate::problem::judge_program::JudgeProgram;
use crate::problem::ruling::Ruling;
use crate::problem::seeded::{CaseSource, number_in};
use crate::run::{InteractiveRun, RunResult, Worker};

/// An interactor must still be there when the contestant's wall limit ends the run.
const INTERACTOR_SLACK: Duration = Duration::from_secs(2);

impl ProgramEvaluator {
    pub(super) fn interact(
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
        if outcome.verdict.is_accepted() {
            let last_line = outcome.transcript.iter().flat_map(|it| it.last_lines(1)).next();
            let reply = last_line.filter(|(speaker, _)| *speaker == Speaker::Judge);
            let said = [outcome.judge_message.as_bytes(), reply.map_or(&[][..], |(_, line)| line)];
            if let Err(error) = self.ensure_acceptance_is_meant(interactor, said) {
                return Ok((as_judge_error(outcome, error)?, None));
            }
        }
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
