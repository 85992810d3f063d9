//! A problem as data, whatever form it came in, and the programs on its judge's side.

mod case;
pub mod case_names;
mod checker_dir;
pub mod compare;
mod convention;
mod evaluator;
pub mod explain;
mod generator;
mod group;
mod input_spec;
pub mod interaction;
mod judge_program;
mod points;
mod program_evaluator;
mod reference;
mod ruling;
pub mod seeded;
mod shrinker;
mod solution;
mod validator;
pub mod visualizer;

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

pub use case::{Arguments, CaseOptions, TestCase};
pub use convention::Convention;
pub use evaluator::{AnswerUse, Evaluator};
pub use generator::{Generator, ProgramGenerator};
pub use group::{Aggregation, Group, Node, TestData};
pub use input_spec::{Cases, Hurry, InputSpec, ReferenceScope, SpecShrinker};
pub use judge_program::{JudgeProgram, JudgeProgramSpec, Role};
pub use points::{CheckerScore, Points};
pub use program_evaluator::ProgramEvaluator;
pub use reference::Reference;
pub use shrinker::{Candidates, Shrinkable, Shrinker};
pub use solution::{Expected, JurySolution, Rule, ScoreRule};
pub use validator::{Validator, Validity};

use self::visualizer::Visualizer;
use crate::build::{Build, Builder, Options, Program, Submission};
use crate::files::Content;
use crate::model::{JudgeFailure, Limits, Outcome, Verdict};
use crate::run::Worker;

pub struct Problem {
    pub name: String,
    pub limits: Limits,
    pub timing: Timing,
    /// Whether a lower score is the better one.
    pub minimizes_score: bool,
    pub tests: Box<dyn TestData>,
    /// For generated and shrunk cases, and the user's own files.
    pub default_options: Arc<CaseOptions>,
    pub evaluator: Box<dyn Evaluator>,
    pub solutions: Vec<JurySolution>,
    /// Makes the answers that cases lack.
    pub reference: Option<Reference>,
    pub generator: Option<Box<dyn Generator>>,
    /// Runs in process, before the `validator_programs`.
    pub validator: Option<Box<dyn Validator>>,
    pub validator_programs: Vec<Arc<JudgeProgram>>,
    pub input_spec: Option<Arc<InputSpec>>,
    /// Without one, a failure is shrunk under an inferred spec.
    pub shrinker: Option<Box<dyn Shrinker>>,
    pub visualizer: Option<Box<dyn Visualizer>>,
    pub submission_builder: Option<Arc<dyn SubmissionBuilder>>,
    pub diagnostics: Vec<Diagnostic>,
}

/// How the time limit relates to the known solutions.
#[derive(Clone, Copy)]
pub struct Timing {
    /// Otherwise the limit is provisional, and is to be derived from the solutions.
    pub is_stated: bool,
    /// From the slowest accepted run to the time limit.
    pub headroom: f64,
    /// From the time limit to a run that is meant to be too slow.
    pub slow_margin: f64,
    /// A derived limit is a multiple of this many seconds.
    pub resolution: f64,
    /// A limit that was derived before is not to be used.
    pub ignores_cache: bool,
}

/// For a problem that adds files or constants to the programs that are submitted.
pub trait SubmissionBuilder: Send + Sync {
    fn build(&self, path: &Path, options: &Options, limits: Limits) -> Result<Build>;
}

/// A warning from a loader, for the commands that use the part of the problem it is about.
pub struct Diagnostic {
    pub topic: Topic,
    pub message: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    General,
    Solutions,
    Validators,
}

impl Problem {
    /// One without any of the optional parts.
    pub fn new(
        name: &str,
        limits: Limits,
        tests: impl TestData + 'static,
        evaluator: impl Evaluator + 'static,
    ) -> Self {
        Self {
            name: name.to_owned(),
            limits,
            timing: Timing {
                is_stated: true,
                headroom: 1.0,
                slow_margin: 1.0,
                resolution: 1.0,
                ignores_cache: false,
            },
            minimizes_score: false,
            tests: Box::new(tests),
            default_options: Arc::default(),
            evaluator: Box::new(evaluator),
            solutions: Vec::new(),
            reference: None,
            generator: None,
            validator: None,
            validator_programs: Vec::new(),
            input_spec: None,
            shrinker: None,
            visualizer: None,
            submission_builder: None,
            diagnostics: Vec::new(),
        }
    }

    pub fn build(
        &self,
        builder: &Builder,
        submission: &Submission,
        options: &Options,
    ) -> Result<Build> {
        match (&self.submission_builder, submission) {
            (Some(custom), Submission::File(path)) => custom.build(path, options, self.limits),
            _ => builder.build(submission, options, self.limits),
        }
    }

    /// Reads one of the user's case files.
    pub fn read_case(&self, path: &Path) -> Result<TestCase> {
        match self.tests.case_at(path)? {
            Some(case) => Ok(case),
            None => Ok(self.with_default_options(TestCase::read(path)?)),
        }
    }

    pub fn with_default_options(&self, case: TestCase) -> TestCase {
        TestCase { options: Arc::clone(&self.default_options), ..case }
    }

    /// Allows for the rounding of a checker that prints its points.
    pub fn is_worse_score(&self, score: f64, other: f64) -> bool {
        let loss = if self.minimizes_score { score - other } else { other - score };
        loss > 1e-6 * other.abs().max(1.0)
    }

    pub fn can_validate(&self) -> bool {
        self.validator.is_some() || !self.validator_programs.is_empty()
    }

    /// `strict` also demands the canonical form.
    pub fn validate(&self, worker: &mut Worker, case: &TestCase, strict: bool) -> Result<Validity> {
        let validity = match self.validator.as_ref().filter(|_| !case.is_valid_by_construction) {
            Some(validator) => validator.validate(&case.input, strict)?,
            None => Validity::Valid,
        };
        if !matches!(validity, Validity::Invalid(_)) {
            for program in &self.validator_programs {
                if let Some(reason) = validator::run(program, worker, case)? {
                    return Ok(Validity::Invalid(reason));
                }
            }
        }
        Ok(validity)
    }

    /// The reference's answer, if the case needs one and there is a reference.
    pub fn make_answer(&self, worker: &mut Worker, case: &TestCase) -> Result<Option<Content>> {
        let Some(reference) = self.reference_for(case).map(Reference::solution) else {
            return Ok(None);
        };
        self.evaluator.make_answer(worker, reference, reference.program()?, case)
    }

    /// A failure on the judge's side becomes this case's verdict, so that other cases still run.
    pub fn judge(
        &self,
        worker: &mut Worker,
        program: &Program,
        case: &TestCase,
    ) -> Result<Outcome> {
        if let Some(error) = &case.judge_error {
            return Ok(Outcome::new(Verdict::JudgeError, error));
        }
        match self.evaluator.judge(worker, program, case) {
            Err(error) if error.is::<JudgeFailure>() => {
                Ok(Outcome::new(Verdict::JudgeError, format!("{error:#}")))
            }
            judged => judged,
        }
    }

    /// The reference, if `case` lacks an answer that judging would use.
    pub fn reference_for(&self, case: &TestCase) -> Option<&Reference> {
        let is_needed = case.answer.is_none() && self.evaluator.answer_use() != AnswerUse::Unused;
        self.reference.as_ref().filter(|_| is_needed)
    }
}
