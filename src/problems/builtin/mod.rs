//! The problems that callbluff knows by name.

mod posed;

use self::posed::Posed;
use super::export::Kit;
use super::{Problem, Settings};
use crate::generators::Generated;
use crate::rules::bluff::{Bluff, Board};
use crate::rules::froggie::{Froggie, Level};
use crate::rules::solvers::{self, Solver};

pub struct BuiltIn {
    pub name: &'static str,
    pub title: &'static str,
    pub cpu_seconds: u64,
    pub memory_mib: u64,
    /// The first is the default.
    pub solvers: &'static [Solver],
    /// The name of each family, and what it is about.
    pub families: fn() -> Vec<(&'static str, &'static str)>,
    pub(super) kit: &'static Kit,
    pub(super) open: fn(&'static Self, &Settings) -> Box<dyn Problem>,
}

pub static BUILT_IN: [BuiltIn; 3] = [
    BuiltIn {
        name: "bluff",
        title: "Return to Blind Man's Bluff",
        cpu_seconds: 2,
        memory_mib: 16,
        solvers: solvers::BLUFF,
        families: families::<Board>,
        kit: &Kit::BLUFF,
        open: |entry, settings| Posed::boxed(Bluff::PEG, entry, settings),
    },
    BuiltIn {
        name: "bluff-dmoj",
        title: "Return to Blind Man's Bluff, with a line A before the map",
        cpu_seconds: 2,
        memory_mib: 64,
        solvers: solvers::BLUFF_DMOJ,
        families: families::<Board>,
        kit: &Kit::BLUFF_DMOJ,
        open: |entry, settings| Posed::boxed(Bluff::DMOJ, entry, settings),
    },
    BuiltIn {
        name: "froggie",
        title: "Froggie",
        cpu_seconds: 1,
        memory_mib: 1024,
        solvers: solvers::FROGGIE,
        families: families::<Level>,
        kit: &Kit::FROGGIE,
        open: |entry, settings| Posed::boxed(Froggie, entry, settings),
    },
];

fn families<I: Generated>() -> Vec<(&'static str, &'static str)> {
    I::FAMILIES.iter().map(|family| (family.name, family.about)).collect()
}
