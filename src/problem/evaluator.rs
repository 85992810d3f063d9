//! How a program is run on a case, and its output ruled on.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::case::TestCase;
use super::judge_program::{JudgeProgram, with_case_files};
use crate::build::Program;
use crate::files::{self, Content};
use crate::model::Outcome;
use crate::run::{FileIo, Worker};

pub const NEEDS_INTERACTOR: &str = "--max-steps is for interactive problems";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AnswerUse {
    /// Only a comparison with the answer can decide.
    Required,
    /// A checker is given it, and may do without.
    Optional,
    Unused,
}

pub trait Evaluator: Sync {
    /// Without a required answer, only the limits and the way the program ends are judged.
    fn judge(&self, worker: &mut Worker, program: &Program, case: &TestCase) -> Result<Outcome>;

    /// More about a failure than its message says, as plain text. May be empty.
    fn explain(&self, case: &TestCase, outcome: &Outcome) -> String;

    fn answer_use(&self) -> AnswerUse;

    /// Makes it a wrong answer to send the interactor more than `max` lines.
    fn cap_exchanges(&mut self, _max: u64) -> Result<()> {
        bail!(NEEDS_INTERACTOR)
    }

    /// The checkers and the interactor.
    fn programs(&self) -> Vec<Arc<JudgeProgram>> {
        Vec::new()
    }

    /// What a checker should get as the answer. `program` is `reference` under the limits wanted.
    fn make_answer(
        &self,
        worker: &mut Worker,
        reference: &JudgeProgram,
        program: &Program,
        case: &TestCase,
    ) -> Result<Option<Content>> {
        printed_answer(worker, reference, program, case).map(Some)
    }
}

pub fn printed_answer(
    worker: &mut Worker,
    reference: &JudgeProgram,
    program: &Program,
    case: &TestCase,
) -> Result<Content> {
    let arguments = [reference.spec.arguments.clone(), case.options.program_arguments()].concat();
    let program = with_case_files(program, &case.options);
    // A brute force is never submitted, so it need not trouble with the problem's files.
    let file_io = FileIo { is_optional: true, ..case.options.file_io.clone() };
    let run = worker.batch_with_files(&program, &arguments, &case.input, &file_io)?;
    reference.check_success(&run.result)?;
    // As when the saved answer is read again.
    Ok(files::normalize(&run.output)?.unwrap_or(run.output))
}
