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
pub mod solvers;
#[cfg(test)]
mod tests;

pub use export_assets::ExportAssets;
pub use rules::{Conduct, Fault, Instance, Protocol, Rules, window};
use rules::{MAX_ENUMERATED, chunks, halvings};

pub use self::problem::{Enumeration, Options};
use crate::builtin::bluff::{Bluff, Board};
use crate::builtin::froggie::{Froggie, Level};
use crate::builtin::solvers::Solver;
use crate::generators::Generated;
use crate::model::Size;
use crate::model::text::unknown_name;
use crate::problem::Problem;
use crate::problem::visualizer::Scene;
use anyhow::{Result, anyhow};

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

pub static BUILT_IN: [BuiltIn; 3] = [
    BuiltIn {
        name: "bluff",
        title: "Return to Blind Man's Bluff",
        cpu_seconds: 2,
        memory_mib: 16,
        solvers: solvers::BLUFF,
        families: families::<Board>,
        assets: &ExportAssets::BLUFF,
        load: |entry, options| problem::load(Bluff::PEG, entry, options),
        enumerate: problem::enumerate::<Board>,
    },
    BuiltIn {
        name: "bluff-dmoj",
        title: "Return to Blind Man's Bluff, with a line A before the map",
        cpu_seconds: 2,
        memory_mib: 64,
        solvers: solvers::BLUFF_DMOJ,
        families: families::<Board>,
        assets: &ExportAssets::BLUFF_DMOJ,
        load: |entry, options| problem::load(Bluff::DMOJ, entry, options),
        enumerate: problem::enumerate::<Board>,
    },
    BuiltIn {
        name: "froggie",
        title: "Froggie",
        cpu_seconds: 1,
        memory_mib: 1024,
        solvers: solvers::FROGGIE,
        families: families::<Level>,
        assets: &ExportAssets::FROGGIE,
        load: |entry, options| problem::load(Froggie, entry, options),
        enumerate: problem::enumerate::<Level>,
    },
];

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

fn families<I: Generated>() -> Vec<(&'static str, &'static str)> {
    I::FAMILIES.iter().map(|family| (family.name, family.about)).collect()
}
