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

/// Leaves the simplest failure in `oracle`. Without a layout, that can only be one of `examples`.
pub fn shrink_inferred(
    oracle: &mut ProgramOracle<'_>,
    original: &TestCase,
    examples: &Examples,
    seed: u64,
) -> Result<Inference> {
    let can_validate = oracle.target.problem.can_validate();
    let mut inputs = vec![original.input.bytes()?];
    for case in examples.cases.iter().filter(|case| case.name != original.name) {
        inputs.push(case.input.bytes()?);
    }
    let mut inferred = infer::infer(&inputs);
    if inferred.is_err() && inputs.len() > 1 {
        if examples.are_generated {
            let smaller = examples.cases.iter().take_while(|case| size(case) < size(original));
            oracle.find(smaller, |&case| Some(case));
        }
        // One case fits many layouts, and the generator has just shown that none of them is right.
        if can_validate || !examples.are_generated {
            inputs = vec![best_input(oracle, original)?.into()];
            inferred = infer::infer(&inputs);
        }
    }
    let inferred = inferred?;

    let mut inference = Inference {
        spec: inferred.summary(),
        invariants: inferred.invariants().map(str::to_owned).collect(),
        examples: inputs.len(),
        doubt: None,
        safe: None,
    };
    let parse = |bounds, input: &[u8]| -> Option<Box<dyn Shrinkable>> {
        SpecShrinker::new(inferred.spec(bounds)).parse(inferred.normalize(input)?.as_bytes())
    };
    if let Some(case) = parse(Bounds::Likely, &inputs[0]) {
        match can_validate {
            true => shrink(case, oracle, seed),
            false => shrink(case, &mut WithInvariants { oracle, inferred: &inferred }, seed),
        };
    }
    if can_validate {
        for bounds in [Bounds::Wide, Bounds::LayoutOnly] {
            if let Some(case) = parse(bounds, &best_input(oracle, original)?) {
                descend(case, oracle);
            }
        }
    } else if inputs.len() >= MIN_EXAMPLES_FOR_DOUBT && oracle.best.is_some() {
        let violation = inferred.spec(Bounds::Seen).read(&best_input(oracle, original)?).err();
        inference.doubt = violation.map(|violation| violation.message);
        let is_worth_showing = inference.doubt.is_some()
            && examples.cases.first().is_some_and(|smallest| size(smallest) <= MAX_SAFE_BYTES);
        if let Some(case) = parse(Bounds::Seen, &inputs[0]).filter(|_| is_worth_showing) {
            let best = oracle.best.take();
            descend(case, &mut WithInvariants { oracle, inferred: &inferred });
            let safe = std::mem::replace(&mut oracle.best, best);
            let problem = oracle.target.problem;
            inference.safe =
                safe.map(|(case, outcome)| CaseResult::new(problem, Arc::new(case), outcome));
        }
    }
    Ok(inference)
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
