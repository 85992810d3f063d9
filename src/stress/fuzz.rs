//! Running fresh cases until one fails.

use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::{CaseResult, Target};
use crate::generators::Request;
use crate::model::{Candidates, Interrupted};
use crate::problem::TestCase;
use crate::run::{Pool, Worker};

/// Every `count`th case of a run, so that the parts are alike in size and in kind.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    /// Counted from 1.
    pub number: u64,
    pub count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { number: 1, count: 1 };

    /// How many of a run's first `cases` are in this part.
    pub fn share_of(self, cases: u64) -> u64 {
        cases.saturating_sub(self.number - 1).div_ceil(self.count)
    }

    fn of<T>(self, run: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
        run.skip(self.number as usize - 1).step_by(self.count as usize)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = |(number, count): (&str, &str)| {
            Some(Self { number: number.parse().ok()?, count: count.parse().ok()? })
        };
        (text.split_once('/').and_then(parse))
            .filter(|shard| (1..=shard.count).contains(&shard.number))
            .ok_or("expected K/N with K from 1 to N, such as 2/4")
    }
}

pub enum Supply<'a> {
    /// The request's index is that of each case in turn.
    Random(Request<'a>),
    Listed(Candidates<'a>),
}

#[derive(Clone, Copy)]
pub struct Budget {
    /// Of the whole run, before it is split into shards.
    pub cases: Option<u64>,
    pub time: Option<Duration>,
    pub shard: Shard,
}

impl Budget {
    pub const ENDLESS: Self = Self { cases: None, time: None, shard: Shard::WHOLE };
}

#[derive(Default)]
pub struct FuzzOutcome {
    /// How many cases ran, up to and including a failure.
    pub cases: u64,
    pub failure: Option<CaseResult>,
}

/// After an interruption, gives the count so far.
pub fn hunt(
    pool: &mut Pool,
    target: Target<'_>,
    supply: Supply<'_>,
    budget: Budget,
    on_passed: &(dyn Fn() + Sync),
) -> Result<FuzzOutcome> {
    match supply {
        Supply::Random(request) => {
            run(pool, target, 0..u64::MAX, budget, on_passed, |worker, &index| {
                target.problem.generate(worker, &Request { index, ..request }).map(Some)
            })
        }
        Supply::Listed(inputs) => run(pool, target, inputs, budget, on_passed, |worker, input| {
            target.problem.admit(worker, input)
        }),
    }
}

fn run<T>(
    pool: &mut Pool,
    target: Target<'_>,
    items: impl Iterator<Item = T> + Send,
    budget: Budget,
    on_passed: &(dyn Fn() + Sync),
    make: impl Fn(&mut Worker, &T) -> Result<Option<TestCase>> + Sync,
) -> Result<FuzzOutcome> {
    let started = Instant::now();
    let items = budget.shard.of(items.take(budget.cases.unwrap_or(u64::MAX) as usize));
    // The first case runs whatever the budget, so that an AC has always been earned.
    let has_time = |place: usize| place == 0 || budget.time.is_none_or(|t| started.elapsed() < t);
    let items = items.enumerate().take_while(|&(place, _)| has_time(place));
    let passed = AtomicU64::new(0);
    let found = pool.find(items, |worker, (_, item)| {
        let failure =
            target.seek(worker, |worker| make(worker, &item), |own| !own.verdict.is_accepted())?;
        if failure.is_none() {
            passed.fetch_add(1, Ordering::Relaxed);
            on_passed();
        }
        Ok(failure)
    });
    match found {
        Ok(Some((place, (case, outcome)))) => Ok(FuzzOutcome {
            cases: place as u64 + 1,
            failure: Some(target.explained(Arc::new(case), outcome)),
        }),
        Err(error) if !error.is::<Interrupted>() => Err(error),
        _ => Ok(FuzzOutcome { cases: passed.into_inner(), failure: None }),
    }
}
