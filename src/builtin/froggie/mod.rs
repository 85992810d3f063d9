//! Froggie: does a given walk get her across a road of regular traffic?

mod edits;
mod enumerate;
mod explain;
mod export;
mod instance;
mod isolate;
mod lane;
mod level;
#[cfg(test)]
pub mod mutants;
mod parse;
mod replay;
mod road;
mod solvers;
#[cfg(test)]
mod tests;
mod walk;

pub use lane::Lane;
pub use level::Level;
pub use road::{Hit, Road};
pub use walk::{Hop, Move, Position, Walk};

use self::replay::FroggieReplay;
use super::{BuiltIn, Protocol, Response, Rules, problem};
use crate::model::Transcript;
use crate::problem::visualizer::{PageAssets, Scene};

pub const FROGGIE: BuiltIn = BuiltIn {
    name: "froggie",
    title: "Froggie",
    cpu_seconds: 1,
    memory_mib: 1024,
    solvers: solvers::ALL,
    families: problem::families::<Level>,
    assets: &export::ASSETS,
    load: |entry, options| problem::load(Froggie, entry, options),
    enumerate: problem::enumerate::<Level>,
};

const ONE_WORD: &str = "The output is one word, safe or squish. Debug output belongs on stderr.";

#[derive(Clone, Copy, Debug)]
pub struct Froggie;

impl Rules for Froggie {
    type Instance = Level;
    const PAGE: PageAssets = PageAssets {
        script: include_str!("page/scene.js"),
        style: include_str!("page/colours.css"),
        ..PageAssets::NONE
    };

    fn protocol(&self, _: &Level, _: Option<u64>) -> Protocol {
        Protocol::Batch
    }

    fn explain(&self, level: &Level, response: Response<'_>) -> String {
        let summary = explain::explain(level);
        match response {
            Response::Output(output) if !is_an_answer(output) => format!("{ONE_WORD}\n{summary}"),
            _ => summary,
        }
    }

    fn scene(&self, level: Level, _: Option<&Transcript>) -> Option<Box<dyn Scene>> {
        Some(Box::new(FroggieReplay::new(level)))
    }
}

fn is_an_answer(output: &[u8]) -> bool {
    ["safe", "squish"].iter().any(|word| output.trim_ascii().eq_ignore_ascii_case(word.as_bytes()))
}
