//! A spec's fresh cases, less those that a validator program rejects.

use std::sync::Arc;

use anyhow::{Result, anyhow, bail};

use crate::build::MissingTool;
use crate::generators::spec::{self, Generated, Unmet};
use crate::problem::{CaseOptions, Generator, JudgeProgram, Problem, TestCase, validator};
use crate::run::Worker;
use crate::spec::{Extent, Spec};

/// After so many rejected cases in a row, nearly none can be valid.
const MAX_REJECTED: u64 = 500;
const MAX_UNMET: u64 = 4;
/// A rejected case is drawn anew this often. After that, one of any shape takes its turn, with a
/// cap on its size that grows with each attempt.
const REDRAWS: u64 = 3;
/// From this index on, the schedule has only cases of random shapes, most of them small.
const RANDOM_INDICES: u64 = 1 << 32;
const MAX_NAME_CHARACTERS: usize = 60;

pub struct Cases {
    pub generator: spec::Generator,
    /// For the cases that the reference may be given, if the user has said which.
    narrower: Option<spec::Generator>,
    validators: Vec<Arc<JudgeProgram>>,
    options: Arc<CaseOptions>,
}

impl Cases {
    pub fn new(spec: &Spec, narrower: Option<&Spec>, problem: &Problem) -> Self {
        Self {
            generator: spec::Generator::new(spec),
            narrower: narrower.map(spec::Generator::new),
            validators: problem.validator_programs.clone(),
            options: Arc::clone(&problem.default_options),
        }
    }

    /// The case, or why a validator program rejects it.
    pub fn filter(
        &self,
        worker: &mut Worker,
        generated: Generated,
    ) -> Result<Result<TestCase, String>> {
        let case = TestCase {
            options: Arc::clone(&self.options),
            is_valid_by_construction: true,
            shape: Some(generated.shape.clone()),
            ..TestCase::new(file_name(&generated.shape), generated.input)
        };
        for program in &self.validators {
            match validator::run(program, worker, &case) {
                Ok(None) => {}
                Ok(Some(reason)) => return Ok(Err(reason)),
                // The user has been told that it is skipped.
                Err(error) if error.is::<MissingTool>() => {}
                Err(error) => return Err(error),
            }
        }
        Ok(Ok(case))
    }

    fn draw(&self, seed: u64, index: u64, caps: Extent) -> Result<Generated, Unmet> {
        // Each generator runs through its own schedule, and most cases should have an answer.
        match &self.narrower {
            Some(narrower) if index % 4 < 3 => narrower.case(seed, index - index / 4, caps),
            Some(_) => self.generator.case(seed, index / 4, caps),
            None => self.generator.case(seed, index, caps),
        }
    }

    /// How many cases a run needs to try each shape at the largest size.
    pub fn first_round(&self) -> u64 {
        self.generator.first_round() * if self.narrower.is_some() { 4 } else { 1 }
    }

    /// A case of a random size and shape, where a run would start with the tiniest.
    pub fn any_shape(&self, worker: &mut Worker, seed: u64, index: u64) -> Result<TestCase> {
        self.first_accepted(worker, seed, RANDOM_INDICES + index)
    }

    fn first_accepted(&self, worker: &mut Worker, seed: u64, index: u64) -> Result<TestCase> {
        let (mut unmet_count, mut last_reason) = (0, String::new());
        for attempt in 0..MAX_REJECTED {
            let seed = seed.wrapping_add(attempt << 40);
            let (index, size) = match attempt {
                ..REDRAWS => (index, u64::MAX),
                _ => (
                    index.wrapping_mul(MAX_REJECTED).wrapping_add(RANDOM_INDICES + attempt),
                    attempt * attempt,
                ),
            };
            match self.draw(seed, index, Extent { size, ..Extent::UNLIMITED }) {
                Ok(generated) => match self.filter(worker, generated)? {
                    Ok(case) => return Ok(case),
                    Err(reason) => last_reason = reason,
                },
                Err(unmet) if unmet_count == MAX_UNMET => return Err(explain(&unmet)),
                Err(_) => unmet_count += 1,
            }
        }
        bail!(
            "the validator rejected {MAX_REJECTED} of the spec's cases in a row, the last with: \
             {last_reason}\nadd rules to the spec, so that more of its cases are valid"
        )
    }
}

impl Generator for Arc<Cases> {
    fn generate(&self, worker: &mut Worker, seed: u64, index: u64) -> Result<TestCase> {
        self.first_accepted(worker, seed, index)
    }

    fn origin(&self, _seed: u64, index: u64) -> String {
        format!("the spec, as case {},", index + 1)
    }
}

fn explain(unmet: &Unmet) -> anyhow::Error {
    anyhow!("{unmet}\nmake the cases with --gen: the spec still validates and shrinks them")
}

/// `n = 5, a sorted` gives `n-5-a-sorted`.
fn file_name(shape: &str) -> String {
    let words = shape.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let name: String =
        words.collect::<Vec<_>>().join("-").chars().take(MAX_NAME_CHARACTERS).collect();
    name.trim_end_matches('-').to_owned()
}
