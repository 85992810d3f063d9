//! The shrink loop: making a failing case as simple as it can be.

use std::collections::HashSet;

use crate::problem::{Candidates, Shrinkable, TestCase};

/// Tiniest inputs to try before any edit: few, since the program may be slow.
const FIRST_TINIEST: usize = 36;
/// Tiniest inputs to try once edits are stuck.
const MAX_TINIEST: usize = 1400;
const RANDOM_PER_ROUND: usize = 400;
const MAX_RANDOM_ROUNDS: u64 = 6;

pub struct Candidate {
    pub case: TestCase,
    parsed: Box<dyn Shrinkable>,
    fingerprint: u64,
}

/// Runs the program under test.
pub trait Oracle {
    /// The earliest of `candidates` that fails as the original did.
    fn first_failing(
        &mut self,
        candidates: impl Iterator<Item = Candidate> + Send,
    ) -> Option<Candidate>;

    /// Whether the time is up, or the user has asked to stop.
    fn is_spent(&self) -> bool;
}

/// The simplest case found that fails as `original` does. The cheapest gains are tried first,
/// because the oracle may be spent at any time.
pub fn shrink(
    original: Box<dyn Shrinkable>,
    oracle: &mut impl Oracle,
    seed: u64,
) -> Box<dyn Shrinkable> {
    let mut search = Search { oracle, best: original, passed: HashSet::new() };
    search.try_tiniest(FIRST_TINIEST);
    search.descend();
    if search.try_tiniest(MAX_TINIEST) {
        search.descend();
    }
    for round in 0..MAX_RANDOM_ROUNDS {
        let seed = seed.wrapping_add(round);
        if !search.improve(|best| Box::new(best.random_below(seed).take(RANDOM_PER_ROUND))) {
            break;
        }
        search.descend();
    }
    search.best
}

/// Like `shrink`, but only by edits.
pub fn descend(original: Box<dyn Shrinkable>, oracle: &mut impl Oracle) {
    Search { oracle, best: original, passed: HashSet::new() }.descend();
}

struct Search<'a, O> {
    oracle: &'a mut O,
    best: Box<dyn Shrinkable>,
    /// The fingerprints of the candidates that did not fail.
    passed: HashSet<u64>,
}

impl<O: Oracle> Search<'_, O> {
    fn try_tiniest(&mut self, count: usize) -> bool {
        self.improve(|best| Box::new(best.tiniest().take(count)))
    }

    /// Applies edits until none fails.
    fn descend(&mut self) {
        while self.improve(|best| best.smaller()) {}
    }

    /// Adopts the first candidate that is simpler than the best and fails too.
    fn improve(&mut self, propose: impl FnOnce(&dyn Shrinkable) -> Candidates<'_>) -> bool {
        if self.oracle.is_spent() {
            return false;
        }
        let (bound, passed) = (self.best.complexity(), &mut self.passed);
        let mut offered = Vec::new();
        let simpler = propose(&*self.best).filter(|parsed| parsed.complexity() < bound);
        let fresh = simpler.filter_map(|parsed| {
            let case = parsed.to_case();
            let fingerprint =
                case.input.fingerprint().ok().filter(|&fingerprint| passed.insert(fingerprint))?;
            offered.push(fingerprint);
            Some(Candidate { case, parsed, fingerprint })
        });
        let Some(failing) = self.oracle.first_failing(fresh) else { return false };

        // A parallel oracle reads ahead, and what it read past the failure is still undecided.
        // Forgetting those also makes the result the same for any number of workers.
        for fingerprint in offered.iter().skip_while(|&&offered| offered != failing.fingerprint) {
            self.passed.remove(fingerprint);
        }
        self.best = failing.parsed;
        true
    }
}

#[cfg(test)]
mod tests;
