//! Froggie: does a given walk get her across a road of regular traffic?

mod crossing;
mod edits;
mod enumerate;
mod explain;
mod isolate;
mod lane;
mod level;
mod parse;
mod road;
#[cfg(test)]
mod tests;
mod walk;

pub use crossing::Crossing;
pub use lane::Lane;
pub use level::Level;
pub use road::{Hit, Road};
pub use walk::{Hop, Move, Place, Walk};

use super::{Conduct, Protocol, Rules, Scene};
use crate::model::Transcript;

#[derive(Clone, Copy, Debug)]
pub struct Froggie;

impl Rules for Froggie {
    type Instance = Level;

    fn protocol(&self, _: &Level, _: Option<u64>) -> Protocol {
        Protocol::Batch
    }

    fn explain(&self, level: &Level, _: Conduct<'_>) -> String {
        explain::explain(level)
    }

    fn scene(&self, level: Level, _: Option<&Transcript>) -> Option<Scene> {
        Some(Scene::Crossing(Crossing::new(level)))
    }

    fn reading(&self, _: &Level) -> Option<String> {
        None
    }
}
