//! Shrinks a failure of a problem that has no spec, under one that is inferred.

use std::sync::Arc;

use anyhow::Result;

use super::examples::{Examples, size};
use super::oracle::ProgramOracle;
use super::shrink::{Candidate, Oracle, descend, shrink};
use crate::judge::{CaseResult, Inference};
use crate::problem::{Shrinkable, Shrinker, SpecShrinker, TestCase};
use crate::spec::infer::{self, Bounds, Inferred};

/// Fewer examples say too little of what the problem forbids, to doubt a case for going below them.
const MIN_EXAMPLES_FOR_DOUBT: usize = 20;
/// If every example is larger, a case like them is no easier to read than the original.
const MAX_SAFE_BYTES: u64 = 300;
/// The failure may be rare, and the time is needed for shrinking.
const MAX_SAFE_TRIES: usize = 60;

/// Leaves the simplest failure in `oracle`. Without a layout, that can only be one of `examples`.
pub fn shrink_inferred(
    oracle: &mut ProgramOracle<'_>,
    original: &TestCase,
    examples: &Examples,
    seed: u64,
) -> Result<Inference> {
    let (inferred, example_count) = infer_spec(oracle, original, examples)?;
    let can_validate = oracle.target.problem.can_validate();
    let mut inference = Inference {
        spec: inferred.summary(if can_validate { Bounds::Likely } else { Bounds::Careful }),
        invariants: inferred.invariants().map(str::to_owned).collect(),
        examples: example_count,
        doubt: None,
        safe: None,
        safe_saved_as: None,
    };
    let parse = |bounds, input: &[u8]| -> Option<Box<dyn Shrinkable>> {
        SpecShrinker::new(inferred.spec(bounds)).parse(inferred.normalize(input)?.as_bytes())
    };
    // Edits gain the most, so all of them come before the search among fresh cases, which is slow.
    if can_validate {
        let stages = [Bounds::Likely, Bounds::Wide, Bounds::LayoutOnly];
        for bounds in stages {
            if let Some(case) = parse(bounds, &best_input(oracle, original)?) {
                descend(case, oracle);
            }
        }
        let best = best_input(oracle, original)?;
        if let Some(case) = stages.into_iter().find_map(|bounds| parse(bounds, &best)) {
            shrink(case, oracle, seed);
        }
        return Ok(inference);
    }
    // Its sizes could not be lowered, so edits would gain little for their risk.
    if inferred.is_ambiguous && find_small_generated(oracle, original, examples) {
        oracle.best.take_if(|(case, _)| case.name == original.name);
        return Err(infer::Error::AmbiguousLayout.into());
    }
    let mut wants_safe = examples.cases.first().is_some_and(|first| size(first) <= MAX_SAFE_BYTES);
    for tries_fresh_cases in [false, true] {
        let Some(case) = parse(Bounds::Careful, &best_input(oracle, original)?) else { break };
        let mut checked = WithInvariants { oracle, inferred: &inferred };
        match tries_fresh_cases {
            true => drop(shrink(case, &mut checked, seed)),
            false => descend(case, &mut checked),
        }
        if example_count < MIN_EXAMPLES_FOR_DOUBT || oracle.best.is_none() {
            continue;
        }
        let violation = inferred.spec(Bounds::Seen).read(&best_input(oracle, original)?).err();
        inference.doubt = violation.map(|violation| violation.message);
        if inference.doubt.is_some() && std::mem::take(&mut wants_safe) {
            let best = oracle.best.take();
            // Only a case that nothing has edited is sure to be valid.
            if !find_small_generated(oracle, original, examples)
                && let Some(case) = parse(Bounds::Seen, &original.input.bytes()?)
            {
                descend(case, &mut WithInvariants { oracle, inferred: &inferred });
            }
            let safe = std::mem::replace(&mut oracle.best, best);
            let problem = oracle.target.problem;
            inference.safe =
                safe.map(|(case, outcome)| CaseResult::new(problem, Arc::new(case), outcome));
        }
    }
    inference.safe.take_if(|_| inference.doubt.is_none());
    Ok(inference)
}

/// Leaves in `oracle` a small failure just as the generator printed it, if there is one.
fn find_small_generated(
    oracle: &mut ProgramOracle<'_>,
    original: &TestCase,
    examples: &Examples,
) -> bool {
    let smaller = examples.cases.iter().take_while(|case| size(case) < size(original));
    let cases = smaller.take(MAX_SAFE_TRIES).chain([original]);
    let small = cases.filter(|case| size(case) <= MAX_SAFE_BYTES);
    examples.are_generated && oracle.find(small, |&case| Some(case)).is_some()
}

/// The spec, and how many inputs it is inferred from.
fn infer_spec(
    oracle: &mut ProgramOracle<'_>,
    original: &TestCase,
    examples: &Examples,
) -> Result<(Inferred, usize)> {
    let mut inputs = vec![original.input.bytes()?];
    for case in examples.cases.iter().filter(|case| case.name != original.name) {
        inputs.push(case.input.bytes()?);
    }
    let can_validate = oracle.target.problem.can_validate();
    let infer =
        |inputs: &[_]| if can_validate { infer::guess(inputs) } else { infer::infer(inputs) };
    let error = match infer(&inputs) {
        Ok(inferred) => return Ok((inferred, inputs.len())),
        Err(error) => error,
    };
    if examples.are_generated {
        let smaller = examples.cases.iter().take_while(|case| size(case) < size(original));
        oracle.find(smaller, |&case| Some(case));
    }
    // One case fits many layouts, and a generator has just shown that none of them is right.
    if inputs.len() == 1 || examples.are_generated && !can_validate {
        return Err(error.into());
    }
    Ok((infer(&[best_input(oracle, original)?.into()])?, 1))
}

fn best_input(oracle: &ProgramOracle<'_>, original: &TestCase) -> Result<Vec<u8>> {
    Ok(oracle.best.as_ref().map_or(original, |(case, _)| case).input.bytes()?.into_owned())
}

/// Passes over the candidates that break what held in every example but is not in the spec.
struct WithInvariants<'o, 'a> {
    oracle: &'o mut ProgramOracle<'a>,
    inferred: &'o Inferred,
}

impl Oracle for WithInvariants<'_, '_> {
    fn first_failing(
        &mut self,
        candidates: impl Iterator<Item = Candidate> + Send,
    ) -> Option<Candidate> {
        let keeps_invariants = |case: &&TestCase| {
            case.input.bytes().is_ok_and(|input| self.inferred.keeps_invariants(&input))
        };
        self.oracle.find(candidates, |candidate| Some(&candidate.case).filter(keeps_invariants))
    }

    fn is_spent(&self) -> bool {
        self.oracle.is_spent()
    }
}
