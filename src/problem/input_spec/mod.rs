//! Gives a problem its generator, validator and shrinker from an input spec.

mod answers;
mod cases;
mod reach;
mod shrinker;

use std::sync::Arc;

use anyhow::Result;

use super::{AnswerUse, Problem, TestCase, Validator, Validity};
use crate::files::{self, Content};
use crate::spec::limits::MAX_CASE_BYTES;
use crate::spec::{Coverage, Spec};
use answers::Answers;
pub use answers::Hurry;
pub use cases::Cases;
pub use shrinker::SpecShrinker;

pub struct InputSpec {
    pub spec: Spec,
    pub cases: Arc<Cases>,
    /// Set if the reference cannot be trusted with every case.
    pub answers: Option<Arc<Answers>>,
}

/// Which cases the reference may be given.
pub enum ReferenceScope {
    /// It is a solution of the whole problem.
    All,
    /// Those not much larger than it has answered quickly.
    Learnt,
    /// Those that this narrower spec accepts.
    Within(Spec),
}

impl InputSpec {
    /// The problem's other programs must be in place. A generator program is kept.
    pub fn add_to(mut problem: Problem, spec: Spec, scope: ReferenceScope) -> Problem {
        let narrower = match &scope {
            ReferenceScope::Within(narrower) => Some(narrower),
            _ => None,
        };
        let cases = Arc::new(Cases::new(&spec, narrower, &problem));
        let uses_reference =
            problem.reference.is_some() && problem.evaluator.answer_use() != AnswerUse::Unused;
        let answers = Answers::new(scope, &cases).filter(|_| uses_reference).map(Arc::new);
        if let Some(answers) = &answers {
            problem.evaluator = Arc::clone(answers).guard(problem.evaluator);
        }
        if problem.generator.as_ref().is_none_or(|generator| generator.program().is_none()) {
            problem.generator = Some(Box::new(Arc::clone(&cases)));
        }
        problem.validator = Some(Box::new(spec.clone()));
        problem.shrinker = Some(Box::new(SpecShrinker::new(&spec)));
        problem.input_spec = Some(Arc::new(Self { spec, cases, answers }));
        problem
    }

    pub fn hurry(&self, hurry: Hurry) {
        self.answers.iter().for_each(|answers| answers.hurry(hurry));
    }

    /// A sentence for each bound that none of the valid `cases` reaches.
    pub fn unreached_bounds<'a>(
        &self,
        cases: impl IntoIterator<Item = &'a TestCase>,
    ) -> Result<Vec<String>> {
        let mut coverage = Coverage::new(&self.spec);
        for case in cases {
            if let Ok(parsed) = self.spec.read(&bounded_bytes(&case.input)?) {
                coverage.add(&parsed);
            }
        }
        Ok(coverage.unreached().iter().map(ToString::to_string).collect())
    }
}

impl Validator for Spec {
    fn validate(&self, input: &Content, strict: bool) -> Result<Validity> {
        let read = match strict {
            true => self.read_strict(&bounded_bytes(input)?),
            false => self.read(&bounded_bytes(files::normalize(input)?.as_ref().unwrap_or(input))?),
        };
        Ok(read
            .map_or_else(|violation| Validity::Invalid(violation.to_string()), |_| Validity::Valid))
    }
}

/// Of an input past the limit, just enough for the spec to refuse it.
fn bounded_bytes(input: &Content) -> Result<Vec<u8>> {
    Ok(input.head(MAX_CASE_BYTES as u64 + 1)?)
}
