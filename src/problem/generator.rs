//! Where fresh cases come from.

use std::ffi::OsString;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::case::TestCase;
use super::judge_program::JudgeProgram;
use crate::files::{self, Content};
use crate::run::Worker;

pub const SEED_PLACEHOLDER: &str = "{seed}";

pub trait Generator: Sync {
    /// Case `index` of the run that has this seed.
    fn generate(&self, worker: &mut Worker, seed: u64, index: u64) -> Result<TestCase>;

    /// How that case is made, for a message about it.
    fn origin(&self, _seed: u64, index: u64) -> String {
        format!("the generator, in case {},", index + 1)
    }

    /// The user's program, if that is what makes the cases.
    fn program(&self) -> Option<&Arc<JudgeProgram>> {
        None
    }
}

pub struct ProgramGenerator(pub Arc<JudgeProgram>);

impl ProgramGenerator {
    /// The seed stands where the arguments have a placeholder for it, or else last.
    fn arguments(&self, seed: u32) -> Vec<OsString> {
        let (given, seed) = (&self.0.spec.arguments, seed.to_string());
        let fill = |argument: &OsString| match argument.to_str() {
            Some(text) => text.replace(SEED_PLACEHOLDER, &seed).into(),
            None => argument.clone(),
        };
        let mut filled: Vec<OsString> = given.iter().map(fill).collect();
        if filled == *given {
            filled.push(seed.into());
        }
        filled
    }
}

impl Generator for ProgramGenerator {
    fn generate(&self, worker: &mut Worker, seed: u64, index: u64) -> Result<TestCase> {
        let (generator, argument) = (&self.0, case_seed(seed, index));
        let run = worker.batch(generator.program()?, &self.arguments(argument), &Content::EMPTY)?;
        generator.check_success(&run.result).with_context(|| self.origin(seed, index))?;
        if run.output.size()? == 0 {
            let cause =
                format!("it printed nothing for {argument}; a generator prints its case to stdout");
            return Err(generator.failure(&cause, &run.result.stderr));
        }
        // As when the saved case is read again, so that a rerun gives the program the same bytes.
        let input = files::normalize(&run.output)?.unwrap_or(run.output);
        Ok(TestCase::with_input(format!("from-{argument}"), input))
    }

    fn origin(&self, seed: u64, index: u64) -> String {
        let arguments = self.arguments(case_seed(seed, index)).join(" ".as_ref());
        format!("`{} {}`", self.0.spec.name, arguments.display())
    }

    fn program(&self) -> Option<&Arc<JudgeProgram>> {
        Some(&self.0)
    }
}

/// Fits a signed 32-bit int, and differs for any two of a run's first 2^31 cases.
pub fn case_seed(seed: u64, index: u64) -> u32 {
    const MASK: u32 = u32::MAX >> 1;
    let start = (seed.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32;
    // Neighbouring seeds give many simple generators similar first numbers.
    let mixed = start.wrapping_add(index as u32).wrapping_mul(0x2c1b_3c6d) & MASK;
    (mixed ^ (mixed >> 15)).wrapping_mul(0x297a_2d39) & MASK
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn case_seeds_are_distinct_and_fit_an_int() {
        let seeds: HashSet<u32> = (0..100_000).map(|index| case_seed(7, index)).collect();
        assert_eq!(seeds.len(), 100_000);
        assert!(seeds.iter().all(|&seed| i32::try_from(seed).is_ok()));
        assert!((0..100).all(|index| !seeds.contains(&case_seed(8, index))));
    }
}
