//! Froggie: does a given walk get her across a road of regular traffic?

mod edits;
mod enumerate;
mod explain;
mod isolate;
mod lane;
mod level;
mod parse;
mod replay;
mod road;
#[cfg(test)]
mod tests;
mod walk;

pub use lane::Lane;
pub use level::Level;
pub use replay::Crossing;
pub use road::{Hit, Road};
pub use walk::{Hop, Move, Place, Walk};

use super::{Conduct, Protocol, Rules, Scene};
use crate::model::Transcript;

const ONE_WORD: &str = "The output is one word, safe or squish. Debug output belongs on stderr.";

#[derive(Clone, Copy, Debug)]
pub struct Froggie;

impl Rules for Froggie {
    type Instance = Level;

    fn protocol(&self, _: &Level, _: Option<u64>) -> Protocol {
        Protocol::Batch
    }

    fn explain(&self, level: &Level, conduct: Conduct<'_>) -> String {
        let story = explain::explain(level);
        match conduct {
            Conduct::Printed(output) if !is_an_answer(output) => format!("{ONE_WORD}\n{story}"),
            _ => story,
        }
    }

    fn scene(&self, level: Level, _: Option<&Transcript>) -> Option<Scene> {
        Some(Scene::Crossing(Crossing::new(level)))
    }

    fn reading(&self, _: &Level) -> Option<String> {
        None
    }
}

fn is_an_answer(output: &[u8]) -> bool {
    ["safe", "squish"].iter().any(|word| output.trim_ascii().eq_ignore_ascii_case(word.as_bytes()))
}
