//! Shrinks a case within its spec: every candidate is valid, and strictly simpler.

mod draft;
mod drop;
mod edits;
mod lower;
mod mend;

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

use super::Spec;
use super::case::Case;
use super::measure::Complexity;
use edits::{Edit, PASSES};

/// Where an edit stands: its pass, and its index in that pass.
type Cursor = (usize, usize);

/// A valid case that is simpler than the best so far.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub input: Vec<u8>,
    /// The shrinker as it is once this candidate is adopted.
    pub shrinker: Shrinker,
}

/// Holds the simplest failing case so far. The caller runs the candidates, in order or in batches,
/// adopts the earliest that still fails, and asks again until none does.
#[derive(Clone, Debug)]
pub struct Shrinker {
    spec: Spec,
    best: Case,
    complexity: Complexity,
    /// The edit that was adopted last. Those before it have just been tried.
    cursor: Cursor,
}

impl Shrinker {
    pub fn new(spec: &Spec, case: Case) -> Self {
        Self { spec: spec.clone(), complexity: spec.complexity(&case), best: case, cursor: (0, 0) }
    }

    pub fn best(&self) -> &Case {
        &self.best
    }

    pub fn complexity(&self) -> Complexity {
        self.complexity
    }

    #[cfg(test)]
    pub fn adopt(&mut self, candidate: Candidate) {
        *self = candidate.shrinker;
    }

    /// Each edit once, the boldest first, but starting at the one adopted last. A candidate is
    /// built only when it is asked for.
    pub fn candidates(&self) -> impl Iterator<Item = Candidate> + Send + '_ {
        let (pass, index) = self.cursor;
        let later = self
            .edits(pass)
            .skip(index)
            .chain((pass + 1..PASSES.len()).flat_map(|pass| self.edits(pass)));
        let earlier =
            (0..pass).flat_map(|pass| self.edits(pass)).chain(self.edits(pass).take(index));
        let (hasher, mut seen) = (RandomState::new(), HashSet::new());
        later
            .chain(earlier)
            .filter_map(|(cursor, edit)| {
                self.candidate(edit.apply(&self.spec, &self.best)?, cursor)
            })
            .filter(move |candidate| seen.insert(hasher.hash_one(&candidate.input)))
    }

    /// A valid case from elsewhere as a candidate, if it is simpler than the best.
    pub fn offer(&self, case: Case) -> Option<Candidate> {
        self.candidate(case, (0, 0))
    }

    fn edits(&self, pass: usize) -> impl Iterator<Item = (Cursor, Edit)> + Send + '_ {
        let edits = PASSES[pass](edits::Subject {
            spec: &self.spec,
            case: &self.best,
            values: self.complexity.values,
        });
        edits.enumerate().map(move |(index, edit)| ((pass, index), edit))
    }

    fn candidate(&self, case: Case, cursor: Cursor) -> Option<Candidate> {
        let complexity = self.spec.complexity(&case);
        let input = (complexity < self.complexity).then(|| case.render())?;
        self.spec.reads_back(&input).is_ok().then_some(Candidate {
            input,
            shrinker: Self { spec: self.spec.clone(), best: case, complexity, cursor },
        })
    }
}
