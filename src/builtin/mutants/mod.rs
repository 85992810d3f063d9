//! Plausible wrong programs that run in process, to measure the generators and the shrinker.

pub mod bluff;
pub mod froggie;
mod power;

use std::fmt::Debug;

use crate::generators::Generated;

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
use mistakes;
