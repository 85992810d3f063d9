//! Generates cases from an input spec. Each is valid by construction and aims at some shape.

mod aim;
mod build;
mod column;
mod data_set;
mod edges;
mod graph;
mod letters;
mod numbers;
mod patterns;
mod repair;
mod sampling;
mod schedule;
mod sizes;
mod style;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use crate::generators::rng::Rng;
use crate::spec::{Candidate, Case, Extent, Shrinker, Spec};
use aim::Aim;
use build::Builder;
use letters::Letters;
use numbers::Numbers;
use patterns::Pattern;
use sizes::Tests;

/// How often a case is started afresh before the generator gives up on a rule.
const MAX_ATTEMPTS: u32 = 60;
/// How many cases are drawn to find the tiniest.
const TINY_DRAWS: u64 = 300;
/// A search below the best case ends after this many draws in a row that are not simpler.
const MAX_FRUITLESS_DRAWS: usize = 200;

#[derive(Clone, Debug)]
pub struct Generated {
    pub case: Case,
    pub input: Vec<u8>,
    /// Such as `n = 200000, a sorted`.
    pub shape: String,
}

/// The generator found no way to satisfy a rule.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot generate a case that meets `{rule}`")]
pub struct Unmet {
    pub rule: String,
}

pub struct Generator {
    spec: Spec,
    /// One aim for each shape that the spec can take, at the largest size.
    extremes: Vec<Aim>,
    graphs: Vec<graph::Graph>,
}

impl Generator {
    pub fn new(spec: &Spec) -> Self {
        let graphs = graph::find(spec);
        Self { spec: spec.clone(), extremes: schedule::extremes(spec, &graphs), graphs }
    }

    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    /// Case `index` of a run that starts tiny and soon tries the extremes, within `caps`. A case
    /// exceeds a cap only where the rules leave no choice. It depends on nothing but the arguments.
    pub fn case(&self, seed: u64, index: u64, caps: Extent) -> Result<Generated, Unmet> {
        let mut rng = Rng::new("spec", seed, index);
        let aim = schedule::aim(&self.spec, &self.extremes, index, caps, &mut rng);
        self.aimed(aim, caps, &mut rng)
    }

    /// How many cases a run needs to try each shape at the largest size.
    pub fn first_round(&self) -> u64 {
        schedule::first_round(&self.extremes)
    }

    /// A case that is as large as `caps` allow in both size and magnitude. Case 0 has
    /// random values near the cap, and any other a random shape.
    pub fn case_at(&self, seed: u64, index: u64, caps: Extent) -> Result<Generated, Unmet> {
        let mut aim = Aim { size: caps.size, magnitude: caps.magnitude, ..Aim::largest() };
        if index == 0 {
            (aim.numbers, aim.pattern) = (Some(Numbers::NearLargest), Some(Pattern::Random));
            (aim.letters, aim.tests) = (Some(Letters::All), Some(Tests::Few));
        }
        self.aimed(aim, caps, &mut Rng::new("spec at caps", seed, index))
    }

    /// Different cases from among the simplest of all, the simplest first.
    pub fn tiniest(&self) -> Vec<Case> {
        let draw = |index| {
            let mut rng = Rng::new("spec tiniest", 0, index);
            let aim = schedule::tiny(&self.spec, 1 + index % 3, &mut rng);
            self.aimed(aim, Extent::UNLIMITED, &mut rng).ok()
        };
        let mut seen = HashSet::new();
        let drawn =
            (0..TINY_DRAWS).map_while(draw).filter(|drawn| seen.insert(drawn.input.clone()));
        let mut cases: Vec<_> = drawn.map(|drawn| drawn.case).collect();
        cases.sort_by_cached_key(|case| self.spec.complexity(case));
        cases
    }

    /// Fresh cases with fewer values than the shrinker's best, to get out of a local minimum.
    /// They stay within `caps`, and may go on without end.
    pub fn below<'s>(
        &'s self,
        shrinker: &'s Shrinker,
        seed: u64,
        caps: Extent,
    ) -> impl Iterator<Item = Candidate> + Send + 's {
        let values = self.spec.complexity(shrinker.best()).values;
        let size = self.spec.measure(shrinker.best()).size;
        let mut seen = HashSet::new();
        let mut draws = (0..).map(move |index| {
            let mut rng = Rng::new("spec below", seed, index);
            let aim = schedule::below(size, &mut rng);
            let drawn = self.aimed(aim, caps, &mut rng).ok()?;
            let is_smaller = self.spec.complexity(&drawn.case).values < values;
            (is_smaller && seen.insert(drawn.input)).then(|| shrinker.offer(drawn.case))?
        });
        std::iter::from_fn(move || draws.by_ref().take(MAX_FRUITLESS_DRAWS).flatten().next())
    }

    fn aimed(&self, mut aim: Aim, caps: Extent, rng: &mut Rng) -> Result<Generated, Unmet> {
        let capped = sizes::capped_domains(&self.spec, caps);
        let mut failures = Vec::new();
        for attempt in 0..MAX_ATTEMPTS {
            // Propagation cannot see every way in which the caps leave no room.
            let domains: &[_] =
                if attempt < MAX_ATTEMPTS * 2 / 3 { &capped } else { &self.spec.domains };
            match Builder::new(self, &aim, domains, rng).build() {
                Ok(generated) => return Ok(generated),
                Err(rule) => failures.push(rule),
            }
            aim = aim.relaxed(&self.spec, attempt, rng);
        }
        let commonest = failures
            .iter()
            .max_by_key(|&rule| failures.iter().filter(|&other| other == rule).count());
        Err(Unmet { rule: commonest.map_or("", |&rule| self.spec.text(rule)).to_owned() })
    }
}
