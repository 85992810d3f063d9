//! Inputs of the same problem as a failing one, from which to infer a spec.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::target::Target;
use crate::problem::TestCase;
use crate::run::Pool;

const MAX_EXAMPLES: u64 = 300;
/// For all the examples together, beside the failing input.
const MAX_BYTES: u64 = 4 << 20;
/// Past both of these, more examples would cost more time than they are worth.
const ENOUGH_EXAMPLES: usize = 40;
const ENOUGH_BYTES: u64 = 512 << 10;

#[derive(Default)]
pub struct Examples {
    /// The smallest first.
    pub cases: Vec<TestCase>,
    pub are_generated: bool,
}

impl Examples {
    /// `others` if there are any, and otherwise what the generator prints in a third of `time`.
    pub fn collect(
        pool: &mut Pool,
        target: &Target<'_>,
        others: &[Arc<TestCase>],
        seed: u64,
        time: Duration,
    ) -> Self {
        let are_generated = others.is_empty() && target.problem.generator.is_some();
        let mut cases = match are_generated {
            true => generate(pool, target, seed, time / 3),
            false => others.iter().map(|case| TestCase::clone(case)).collect(),
        };
        if !are_generated {
            cases.sort_by_cached_key(size);
        }
        cases.truncate(useful_count(&cases));
        cases.sort_by_cached_key(size);
        Self { cases, are_generated }
    }
}

pub fn size(case: &TestCase) -> u64 {
    case.input.size().unwrap_or(u64::MAX)
}

/// How many of `cases`, from the first on, to infer from.
fn useful_count<'c>(cases: impl IntoIterator<Item = &'c TestCase>) -> usize {
    let mut total = 0_u64;
    let is_useful = |&(index, case): &(usize, &TestCase)| {
        total = total.saturating_add(size(case));
        total <= if index < ENOUGH_EXAMPLES { MAX_BYTES } else { ENOUGH_BYTES }
    };
    cases.into_iter().enumerate().take_while(is_useful).count()
}

fn generate(pool: &mut Pool, target: &Target<'_>, seed: u64, time: Duration) -> Vec<TestCase> {
    let Some(generator) = target.problem.generator.as_deref() else { return Vec::new() };
    let cases = Mutex::new(BTreeMap::new());
    let deadline = pool.deadline.replace(Instant::now() + time);
    // Whatever ends this early, the cases so far will do, and the failure must still be reported.
    let _ = pool.find(0..MAX_EXAMPLES, |worker, index| {
        let case = target.generate(worker, generator, (seed, index), false)?;
        let mut cases = cases.lock().unwrap_or_else(PoisonError::into_inner);
        cases.insert(index, case);
        Ok((useful_count(cases.values()) < cases.len()).then_some(()))
    });
    pool.deadline = deadline;
    // Only an unbroken run from the first case is the same for any number of workers.
    let cases = cases.into_inner().unwrap_or_else(PoisonError::into_inner).into_iter();
    let run = cases.zip(0..).take_while(|((index, _), expected)| index == expected);
    run.map(|((_, case), _)| case).collect()
}
