//! A spec's shrinker, in the form that the shrink loop takes.

use std::sync::{Arc, OnceLock};

use crate::generators::spec::Generator;
use crate::model::text::counted;
use crate::problem::{Candidates, Shrinkable, Shrinker, TestCase};
use crate::spec::{self, Candidate, Case, Extent, Spec};

#[derive(Clone)]
pub struct SpecShrinker(Arc<Shared>);

struct Shared {
    generator: Generator,
    tiniest: OnceLock<Vec<Case>>,
}

struct Parsed {
    source: SpecShrinker,
    candidate: Candidate,
}

impl SpecShrinker {
    pub fn new(spec: &Spec) -> Self {
        Self(Arc::new(Shared { generator: Generator::new(spec), tiniest: OnceLock::new() }))
    }

    fn wrap(&self, candidate: Candidate) -> Box<dyn Shrinkable> {
        Box::new(Parsed { source: self.clone(), candidate })
    }
}

impl Shrinker for SpecShrinker {
    fn parse(&self, input: &[u8]) -> Option<Box<dyn Shrinkable>> {
        let spec = self.0.generator.spec();
        let shrinker = spec::Shrinker::new(spec, spec.read(input).ok()?);
        Some(self.wrap(Candidate { input: input.to_vec(), shrinker }))
    }
}

impl Parsed {
    fn wrap_all<'a>(
        &'a self,
        candidates: impl Iterator<Item = Candidate> + Send + 'a,
    ) -> Candidates<'a> {
        Box::new(candidates.map(|candidate| self.source.wrap(candidate)))
    }
}

impl Shrinkable for Parsed {
    fn to_case(&self) -> TestCase {
        let case = TestCase::new("shrunk", self.candidate.input.clone());
        TestCase { is_valid_by_construction: true, ..case }
    }

    fn complexity(&self) -> Vec<u64> {
        self.candidate.shrinker.complexity().to_words()
    }

    fn smaller(&self) -> Candidates<'_> {
        self.wrap_all(self.candidate.shrinker.candidates())
    }

    fn tiniest(&self) -> Candidates<'_> {
        let Shared { generator, tiniest } = &*self.source.0;
        let cases = tiniest.get_or_init(|| generator.tiniest()).iter();
        self.wrap_all(cases.map_while(|case| self.candidate.shrinker.offer(case.clone())))
    }

    fn random_below(&self, seed: u64) -> Candidates<'_> {
        self.wrap_all(self.source.0.generator.below(
            &self.candidate.shrinker,
            seed,
            Extent::UNLIMITED,
        ))
    }

    fn describe(&self) -> String {
        let shrinker = &self.candidate.shrinker;
        match self.source.0.generator.spec().describe(shrinker.best()) {
            sizes if sizes.is_empty() => counted(shrinker.complexity().values as u64, "value"),
            sizes => sizes,
        }
    }
}
