//! Plausible wrong programs that run in process, to measure the generators and the shrinker.

use std::fmt::Debug;

use super::Instance;
use crate::generators::{Extent, Generated, Request, generate};

/// A correct program with one planted mistake.
pub trait Mutant: Copy + Debug + 'static {
    type Case: Generated;
    /// The program without a mistake.
    const CORRECT: Self;
    const ALL: &'static [Self];

    /// The class of its failure on `case`, if it fails.
    fn failure(self, case: &Self::Case) -> Option<&'static str>;
}

/// Declares an enum of mistakes, with `None` for the correct program and a list of the others.
macro_rules! mistakes {
    ($(#[$about:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident,)* }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { None, $($(#[$doc])* $variant,)* }

        const MISTAKES: &[$name] = &[$($name::$variant,)*];
    };
}
pub(super) use mistakes;

const SEEDS: u64 = 20;
const BUDGET: u64 = 1000;

/// For each mutant, and then for each seed, the number of the first case on which it fails.
fn cases_to_kill<M: Mutant>(family: Option<&str>, extent: Extent) -> Vec<Vec<Option<u64>>> {
    let mut table = vec![Vec::new(); M::ALL.len()];
    for seed in 0..SEEDS {
        let mut kills = vec![None; M::ALL.len()];
        for index in 0..BUDGET {
            let request = Request { seed, index, family, extent, disputed: false };
            let (_, case) = generate::<M::Case>(&request).unwrap();
            for (mutant, kill) in M::ALL.iter().zip(&mut kills).filter(|(_, kill)| kill.is_none()) {
                *kill = mutant.failure(&case).map(|_| index + 1);
            }
            if !kills.contains(&None) {
                break;
            }
        }
        table.iter_mut().zip(kills).for_each(|(row, kill)| row.push(kill));
    }
    table
}

fn fuzzing<M: Mutant>() -> Vec<Vec<Option<u64>>> {
    cases_to_kill::<M>(None, Extent::Growing(M::Case::LARGEST))
}

pub fn assert_fuzzing_kills_all<M: Mutant>() {
    let survivors = M::ALL.iter().zip(fuzzing::<M>()).filter(|(_, kills)| kills.contains(&None));
    let survivors: Vec<_> = survivors.collect();
    assert!(survivors.is_empty(), "{survivors:?}");
}

pub fn assert_suite_kills_all<M: Mutant>() {
    let suite = M::Case::suite();
    let survives = |mutant: &M| suite.iter().all(|(_, case)| mutant.failure(case).is_none());
    assert!(survives(&M::CORRECT));
    let survivors: Vec<_> = M::ALL.iter().copied().filter(survives).collect();
    assert!(survivors.is_empty(), "{survivors:?}");
}

pub fn print_table<M: Mutant>(uniform_family: &str) {
    let summary = |mut kills: Vec<Option<u64>>| {
        kills.sort_by_key(|kill| kill.unwrap_or(u64::MAX));
        let median = kills[kills.len() / 2].map_or("–".to_owned(), |kill| kill.to_string());
        match kills.iter().filter(|kill| kill.is_none()).count() {
            0 => format!("{median} | {}", kills.last().unwrap().unwrap()),
            misses => format!("{median} | missed on {misses}"),
        }
    };
    let suite = M::Case::suite();
    let uniform = cases_to_kill::<M>(Some(uniform_family), Extent::UpTo(M::Case::LARGEST));
    println!("\n{} {}s in the suite", suite.len(), M::Case::NOUN);
    for ((mutant, aimed), uniform) in M::ALL.iter().zip(fuzzing::<M>()).zip(uniform) {
        let fails = suite.iter().filter(|(_, case)| mutant.failure(case).is_some()).count();
        println!("| `{mutant:?}` | {fails} | {} | {} |", summary(aimed), summary(uniform));
    }
}
