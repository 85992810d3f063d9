//! A problem whose judge is made of other people's programs: a package, or loose files.

pub mod compare;
mod explain;
mod jury;
mod official;
mod setup;
mod staff;
mod supply;
mod tray;

use std::path::Path;

use anyhow::{Context, Result, bail};

pub use official::{Convention, JudgeProgramSpec};
pub use setup::{Arguments, Setup};
pub use staff::{LooseFiles, open};

use self::compare::Comparison;
use self::jury::Jury;
use self::official::JudgeProgram;
use super::text::TextReducer;
use super::{Diagnostic, Enumeration, Problem, Solution, Validity};
use crate::build::{Build, Builder, Options, Program, Submission};
use crate::files::Content;
use crate::formats::kattis::Package;
use crate::generators::Request;
use crate::model::{Limits, Outcome, Reducer, Size, Verdict};
use crate::problem::TestCase;
use crate::run::Worker;

/// Only the programs that the command needs are here.
struct External {
    package: Option<Package>,
    limits: Limits,
    jury: Jury,
    generator: Option<JudgeProgram>,
    reference: Option<JudgeProgram>,
    /// The reference with little time, since a broken candidate can make it run for ever.
    hasty_reference: Option<Program>,
    validators: Vec<JudgeProgram>,
    /// For the cases that are not a package's own.
    usual: Setup,
    reducer: TextReducer,
    remarks: Vec<Diagnostic>,
}

impl External {
    fn setup_of(&self, input: &Content) -> &Setup {
        self.package.as_ref().and_then(|package| package.setup_of(input)).unwrap_or(&self.usual)
    }

    fn own_case(&self, path: &Path) -> Option<TestCase> {
        self.package.as_ref()?.case_at(path)
    }
}

impl Problem for External {
    fn name(&self) -> &str {
        self.package.as_ref().map_or(super::CUSTOM, |package| &package.name)
    }

    fn limits(&self) -> Limits {
        self.limits
    }

    fn slow_margin(&self) -> f64 {
        self.package.as_ref().map_or(1.0, |package| package.manifest.slow_margin)
    }

    fn remarks(&self) -> &[Diagnostic] {
        &self.remarks
    }

    fn suite(&self) -> Result<Vec<TestCase>> {
        self.package
            .as_ref()
            .context("`custom` has no cases of its own: give --case FILE_OR_DIR")?
            .suite()
    }

    fn load(&self, path: &Path) -> Result<TestCase> {
        self.own_case(path).map_or_else(|| self.load_loose(path), Ok)
    }

    fn missing_answer(&self, worker: &mut Worker, case: &TestCase) -> Result<Option<Content>> {
        if case.answer.is_some() || (self.jury.checkers.is_empty() && !self.jury.compares()) {
            return Ok(None);
        }
        self.answer_by(worker, None, &case.input).with_context(|| format!("on {}", case.name))
    }

    fn validate(&self, worker: &mut Worker, path: &Path, strict: bool) -> Result<Validity> {
        let input = match self.own_case(path) {
            Some(case) => case.input,
            None => match supply::tidied(path)? {
                Content::Bytes(_) if strict && path.is_file() => {
                    return Ok(Validity::Invalid(
                        "not canonical: not plain UTF-8 with Unix line ends".into(),
                    ));
                }
                input => input,
            },
        };
        Ok(self
            .objection(worker, &input, self.setup_of(&input))?
            .map_or(Validity::Fair, Validity::Invalid))
    }

    fn generate(&self, worker: &mut Worker, request: &Request<'_>) -> Result<TestCase> {
        self.generated(worker, request)
    }

    fn enumerate(&self, _: Size) -> Result<Enumeration<'_>> {
        bail!("--exhaustive is for built-in problems: this one's cases come from --gen")
    }

    fn largest(&self) -> Size {
        supply::ANY_SIZE
    }

    fn admit(&self, worker: &mut Worker, input: &[u8]) -> Result<Option<TestCase>> {
        self.admitted(worker, input)
    }

    fn can_validate(&self) -> bool {
        !self.validators.is_empty()
    }

    fn obstacle_to_shrinking(&self, case: &TestCase) -> Option<&'static str> {
        let has_answer =
            case.answer.as_ref().is_some_and(|own| own.head(1).is_ok_and(|own| !own.is_empty()));
        let (own, usual) = (self.setup_of(&case.input), &self.usual);
        if self.reference.is_none() && (has_answer || self.jury.compares()) {
            Some("a smaller case needs a new answer, so give --reference")
        } else if (&own.program, &own.checkers, &own.files)
            != (&usual.program, &usual.checkers, &None)
        {
            Some("it has arguments or files that a smaller case would lack")
        } else {
            None
        }
    }

    fn reducer(&self) -> &dyn Reducer {
        &self.reducer
    }

    fn build(
        &self,
        builder: &Builder,
        submission: &Submission,
        options: &Options,
    ) -> Result<Build> {
        match (&self.package, submission) {
            (Some(package), Submission::File(path)) => {
                package.build(builder, path, options, self.limits)
            }
            _ => builder.build(submission, options, self.limits),
        }
    }

    fn judge(&self, worker: &mut Worker, program: &Program, case: &TestCase) -> Result<Outcome> {
        self.jury.judge(worker, program, case, self.setup_of(&case.input))
    }

    fn explain(&self, case: &TestCase, outcome: &Outcome) -> String {
        if let Some(transcript) = &outcome.transcript {
            return explain::exchange(transcript);
        }
        if outcome.verdict != Verdict::WrongAnswer {
            return String::new();
        }
        // The answer file says nothing about any one pass.
        let answer = case.answer.as_ref().filter(|_| self.jury.most_passes.is_none());
        let answer = answer.and_then(|answer| answer.bytes().ok());
        let flags = &self.setup_of(&case.input).checkers.shared;
        let comparison = Comparison::with_flags(flags).ok().filter(|_| self.jury.compares());
        explain::outputs(answer.as_deref(), &outcome.output, comparison)
    }

    fn solutions(&self, _: &Path) -> Result<Vec<Solution>> {
        Ok(self.package.as_ref().context("`custom` has no known solutions to verify")?.solutions())
    }
}
