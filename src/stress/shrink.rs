//! Making a failing input as simple as it can be.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::model::{Candidates, Reducer};

/// Tiniest inputs to try before any edit: few, since the program may be slow.
const FIRST_TINIEST: usize = 36;
/// Tiniest inputs to try once edits are stuck.
const MAX_TINIEST: usize = 1400;
const RANDOM_PER_ROUND: usize = 400;
const MAX_RANDOM_ROUNDS: u64 = 6;

/// Runs the program under test.
pub trait Oracle {
    /// The earliest of `candidates` that fails as the original did.
    fn first_failing(&mut self, candidates: Candidates<'_>) -> Option<Vec<u8>>;

    /// Whether the time is up, or the user has asked to stop.
    fn is_spent(&self) -> bool;
}

/// The simplest input found that fails as `original` does. The cheapest gains are tried first,
/// because the oracle may be spent at any time.
pub fn shrink(
    reducer: &dyn Reducer,
    oracle: &mut dyn Oracle,
    original: &[u8],
    seed: u64,
) -> Vec<u8> {
    let mut search = Search { reducer, oracle, best: original.to_vec(), passed: HashSet::new() };
    search.try_tiniest(FIRST_TINIEST);
    search.descend();
    if search.try_tiniest(MAX_TINIEST) {
        search.descend();
    }
    for round in 0..MAX_RANDOM_ROUNDS {
        let random = reducer.random_below(&search.best, seed.wrapping_add(round));
        if !search.improve(random.take(RANDOM_PER_ROUND)) {
            break;
        }
        search.descend();
    }
    search.best
}

struct Search<'a> {
    reducer: &'a dyn Reducer,
    oracle: &'a mut dyn Oracle,
    best: Vec<u8>,
    /// The fingerprints of the candidates that did not fail.
    passed: HashSet<u64>,
}

impl Search<'_> {
    fn try_tiniest(&mut self, most: usize) -> bool {
        self.improve(self.reducer.tiniest().take(most))
    }

    /// Applies edits until none fails.
    fn descend(&mut self) {
        while self.improve(self.reducer.smaller(&self.best)) {}
    }

    /// Adopts the first of `candidates` that is simpler than the best and fails too.
    fn improve(&mut self, candidates: impl Iterator<Item = Vec<u8>> + Send) -> bool {
        if self.oracle.is_spent() {
            return false;
        }
        let (reducer, passed) = (self.reducer, &mut self.passed);
        let bound = reducer.complexity(&self.best);
        let mut offered = Vec::new();
        let fresh = candidates.filter(|candidate| {
            let print = fingerprint(candidate);
            let is_fresh = !passed.contains(&print) && reducer.complexity(candidate) < bound;
            if is_fresh {
                passed.insert(print);
                offered.push(print);
            }
            is_fresh
        });
        let Some(failing) = self.oracle.first_failing(Box::new(fresh)) else { return false };

        // A parallel oracle reads ahead, and what it read past the failure is still undecided.
        // Forgetting those also makes the result the same for any number of workers.
        let winner = fingerprint(&failing);
        for print in offered.iter().skip_while(|&&print| print != winner) {
            self.passed.remove(print);
        }
        self.best = failing;
        true
    }
}

fn fingerprint(input: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    input.hash(&mut hasher);
    hasher.finish()
}

#[cfg(test)]
mod tests;
