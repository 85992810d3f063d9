//! Counting how many of a run's cases differ, in bounded memory.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::model::text::{counted, grouped};

/// Up to this many the count is exact. Past it, it is estimated to about 0.5%.
const MAX_KEPT: usize = 100_000;
/// A generator seeded by the clock makes about one new case a second.
const FEW: u64 = 100;

#[derive(Default)]
pub struct DistinctCounter(Mutex<Sample>);

/// The fingerprints that end in `zeros` zero bits, each with the position where it first came.
#[derive(Default)]
struct Sample {
    zeros: u32,
    first_seen: HashMap<u64, u64>,
}

impl DistinctCounter {
    pub fn add(&self, fingerprint: u64, position: u64) {
        let mut sample = self.sample();
        if fingerprint.trailing_zeros() >= sample.zeros {
            let first = sample.first_seen.entry(fingerprint).or_insert(position);
            *first = position.min(*first);
        }
        while sample.first_seen.len() > MAX_KEPT {
            sample.zeros += 1;
            let zeros = sample.zeros;
            // After `retain`, the table would double when it next fills up.
            let is_kept = |(fingerprint, _): &(u64, u64)| fingerprint.trailing_zeros() >= zeros;
            let kept: Vec<_> = sample.first_seen.drain().filter(is_kept).collect();
            sample.first_seen.extend(kept);
        }
    }

    /// Among the first `cases`, since workers run ahead of the case that ends a run.
    pub fn count(&self, cases: u64) -> u64 {
        let sample = self.sample();
        let kept = sample.first_seen.values().filter(|&&position| position < cases).count();
        cases.min((kept as u64) << sample.zeros)
    }

    fn sample(&self) -> MutexGuard<'_, Sample> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub fn is_repetitive(distinct: u64, cases: u64) -> bool {
    2 * distinct <= cases && cases > 1
}

/// Why the user's generator may have made so few different cases, if it did.
pub fn repeat_warning(generator: &str, distinct: u64, cases: u64) -> Option<String> {
    let cause = match distinct < FEW {
        true => {
            "It probably ignores the seed that it gets as its last argument, and uses a \
            constant or the clock: seed with srand(atoi(argv[1])) or random.seed(sys.argv[1]). \
            Or else its ranges are very small"
        }
        false => "Its ranges are too small for more: widen them",
    };
    let distinct_cases = counted(distinct, "distinct case");
    is_repetitive(distinct, cases)
        .then(|| format!("{generator} made only {distinct_cases} in {}. {cause}", grouped(cases)))
}

#[cfg(test)]
mod tests {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

    use super::*;

    fn count(cases: u64, period: u64) -> u64 {
        let (counter, hasher) =
            (DistinctCounter::default(), BuildHasherDefault::<DefaultHasher>::default());
        (0..cases).for_each(|position| counter.add(hasher.hash_one(position % period), position));
        assert!(counter.sample().first_seen.capacity() <= MAX_KEPT * 5 / 4);
        counter.count(cases)
    }

    #[test]
    fn the_count_is_exact_while_it_is_small_and_close_after_that() {
        assert_eq!(count(10_000, 77), 77);
        assert!(count(1_000_000, 900_000).abs_diff(900_000) < 18_000);
    }
}
