//! The problems that callbluff knows by name.

pub mod bluff;
mod export_assets;
pub mod froggie;
#[cfg(test)]
pub mod mutants;
mod problem;
mod reader;
mod rules;
pub mod shrinker;
#[cfg(test)]
mod tests;

use anyhow::{Result, anyhow};

pub use self::export_assets::{ExportAssets, InteractiveAssets};
pub use self::problem::{Enumeration, Options};
pub use self::rules::{Instance, ParseError, Protocol, Response, Rules, Solver};
use self::rules::{MAX_ENUMERATED, chunks, halvings};
use crate::model::Size;
use crate::model::text::unknown_name;
use crate::problem::Problem;

pub struct BuiltIn {
    pub name: &'static str,
    pub title: &'static str,
    pub cpu_seconds: u64,
    pub memory_mib: u64,
    /// The first is the default.
    pub solvers: &'static [Solver],
    /// The name of each family, and what it is about.
    pub families: fn() -> Vec<(&'static str, &'static str)>,
    pub assets: &'static ExportAssets,
    load: fn(&Self, &Options) -> Problem,
    /// Every fair case up to a size.
    pub enumerate: fn(Size) -> Result<Enumeration>,
}

pub static BUILT_IN: [BuiltIn; 3] = [bluff::PEG, bluff::DMOJ, froggie::FROGGIE];

impl BuiltIn {
    pub fn load(&self, options: &Options) -> Problem {
        (self.load)(self, options)
    }
}

pub fn named(name: &str) -> Result<&'static BuiltIn> {
    let names = BUILT_IN.each_ref().map(|problem| problem.name);
    BUILT_IN
        .iter()
        .find(|problem| problem.name == name)
        .ok_or_else(|| anyhow!(unknown_name("problem", name, &names)))
}
