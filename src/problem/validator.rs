//! Telling whether an input keeps to the problem's constraints.

use anyhow::Result;

use super::case::TestCase;
use super::convention::{Convention, KATTIS_ACCEPTED};
use super::judge_program::{JudgeProgram, with_case_files};
use crate::files::Content;
use crate::model::text::last_lines;
use crate::run::Worker;

const MESSAGE_BYTES: u64 = 64 << 10;

pub enum Validity {
    Valid,
    /// Valid, but readings of the statement disagree on its answer. With the reason.
    Disputed(String),
    /// With the line and cause.
    Invalid(String),
}

pub trait Validator: Sync {
    /// `strict` also demands the canonical form.
    fn validate(&self, input: &Content, strict: bool) -> Result<Validity>;
}

/// Why `validator` rejects the case, if it does.
pub fn run(
    validator: &JudgeProgram,
    worker: &mut Worker,
    case: &TestCase,
) -> Result<Option<String>> {
    let (spec, options) = (&validator.spec, &case.options);
    let mut arguments = spec.arguments.clone();
    arguments.extend(options.validators.of(&spec.path).chain(options.program_arguments()));
    let run =
        worker.batch(&with_case_files(validator.program()?, options), &arguments, &case.input)?;
    // A failed `assert` is a common way to say no.
    if !run.result.has_aborted() {
        let status = validator.exit_code(&run.result)?;
        if status == KATTIS_ACCEPTED || (spec.convention, status) == (Convention::Testlib, 0) {
            return Ok(None);
        }
    }
    let message =
        last_lines(&[run.output.head(MESSAGE_BYTES)?, run.result.stderr.clone()].concat());
    let reason = match run.result.fault() {
        _ if !message.is_empty() => message,
        Some((_, cause)) => cause,
        None => "exited with status 0, where in Kattis's convention 42 means valid".to_owned(),
    };
    Ok(Some(format!("{}: {reason}", spec.name)))
}
