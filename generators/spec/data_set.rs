//! A data set for a spec: it covers the shapes, and reaches every bound that it can.

use std::collections::{HashSet, VecDeque};
use std::hash::{BuildHasher, RandomState};

use super::aim::Aim;
use super::sizes::{Length, Tests};
use super::{Generated, Generator, Unmet, schedule};
use crate::generators::rng::Rng;
use crate::spec::bounds::Side;
use crate::spec::measure::Role;
use crate::spec::{Coverage, Extent, Unreached};

const SMALL_SIZES: [u64; 10] = [1, 2, 3, 4, 5, 8, 12, 20, 100, 1000];
/// How many cases are tried for each bound that the shapes leave unreached.
const TRIES_PER_BOUND: usize = 8;

/// Yields different cases. Each is made when it is asked for.
pub struct DataSet<'a> {
    generator: &'a Generator,
    rng: Rng,
    /// Each aim, and whether its case is kept only if it reaches a new bound.
    aims: VecDeque<(Aim, Option<Unreached>)>,
    has_aimed_at_bounds: bool,
    coverage: Coverage<'a>,
    hasher: RandomState,
    seen: HashSet<u64>,
}

impl Generator {
    /// The small cases come first, unless the set `may_be_cut` short. Then they take turns with the
    /// extremes.
    pub fn data_set(&self, seed: u64, may_be_cut: bool) -> DataSet<'_> {
        let mut rng = Rng::new("spec data set", seed, 0);
        let ends = (0..self.spec.model.vars.len()).map(|var| (var, Side::Lower)).collect();
        let mut aims = vec![Aim { ends, ..Aim::largest() }];
        for size in SMALL_SIZES {
            let small =
                Aim { length: Some(Length::Longest), ..schedule::tiny(&self.spec, size, &mut rng) };
            aims.push(Aim { magnitude: if size % 2 == 0 { u128::MAX } else { 10 }, ..small });
        }
        for (index, extreme) in self.extremes.iter().enumerate() {
            aims.insert(
                if may_be_cut { aims.len().min(2 * index + 1) } else { aims.len() },
                extreme.clone(),
            );
        }
        DataSet {
            generator: self,
            rng,
            aims: aims.into_iter().map(|aim| (aim, None)).collect(),
            has_aimed_at_bounds: false,
            coverage: Coverage::new(&self.spec),
            hasher: RandomState::new(),
            seen: HashSet::new(),
        }
    }
}

impl DataSet<'_> {
    /// The bounds that the cases so far do not reach.
    pub fn unreached(&self) -> Vec<Unreached> {
        self.coverage.unreached()
    }

    /// Sends the names of a bound to their ends, in each combination, and then all names at random.
    fn aim_at(&mut self, bound: &Unreached) {
        let spec = &self.generator.spec;
        let named: Vec<_> = bound.vars.iter().flat_map(|&var| spec.model.inputs(var)).collect();
        for attempt in 0..TRIES_PER_BOUND {
            let side = |is_upper| if is_upper { Side::Upper } else { Side::Lower };
            let mut ends: Vec<_> = named
                .iter()
                .enumerate()
                .map(|(index, &var)| (var, side(attempt >> index.min(1) & 1 == 0)))
                .collect();
            if attempt >= TRIES_PER_BOUND / 2 {
                ends.extend(
                    (0..spec.model.vars.len()).map(|var| (var, side(self.rng.percent(50)))),
                );
            }
            let is_small = attempt < 2 && named.iter().all(|&var| spec.roles[var] == Role::Value);
            let size = if is_small { spec.smallest_size() + 5 } else { u64::MAX };
            self.aims.push_back((
                Aim { size, ends, tests: Some(Tests::One), ..Aim::largest() },
                Some(bound.clone()),
            ));
        }
    }
}

impl Iterator for DataSet<'_> {
    type Item = Result<Generated, Unmet>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if self.aims.is_empty() && !std::mem::replace(&mut self.has_aimed_at_bounds, true) {
                self.unreached().iter().for_each(|bound| self.aim_at(bound));
            }
            let (aim, bound) = self.aims.pop_front()?;
            if bound
                .as_ref()
                .is_some_and(|bound| self.unreached().iter().all(|open| open.index != bound.index))
            {
                continue;
            }
            let generated = match self.generator.aimed(aim, Extent::UNLIMITED, &mut self.rng) {
                Ok(generated) => generated,
                Err(unmet) => return Some(Err(unmet)),
            };
            let is_wanted = self.coverage.add(&generated.case) || bound.is_none();
            if is_wanted && self.seen.insert(self.hasher.hash_one(&generated.input)) {
                return Some(Ok(generated));
            }
        }
    }
}
