//! A case as something to watch: what happens at each step, ready to be drawn.

use serde::Serialize;

use crate::builtin::bluff::{BluffReplay, Heading};
use crate::builtin::froggie::{Crossing, Move};
use crate::builtin::{Instance, Protocol, Rules};
use crate::model::{Interactor, Transcript};

/// Steps are numbered from 0, the start. It serialises to what the page draws.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Scene {
    #[serde(rename = "expedition")]
    BluffReplay(BluffReplay),
    Crossing(Crossing),
}

impl Scene {
    pub fn last_step(&self) -> usize {
        match self {
            Self::BluffReplay(expedition) => expedition.last_step(),
            Self::Crossing(crossing) => crossing.last_step(),
        }
    }

    /// The move that makes up `step`, such as `F → 1`. Empty if it has none.
    pub fn action(&self, step: usize) -> String {
        match self {
            Self::BluffReplay(expedition) => expedition.action(step),
            Self::Crossing(crossing) => crossing.action(step),
        }
    }

    /// How things stand after `step`, in one line.
    pub fn caption(&self, step: usize) -> String {
        match self {
            Self::BluffReplay(expedition) => expedition.caption(step),
            Self::Crossing(crossing) => crossing.caption(step),
        }
    }

    pub fn picture(&self, step: usize) -> Picture {
        match self {
            Self::BluffReplay(expedition) => expedition.picture(step),
            Self::Crossing(crossing) => crossing.picture(step),
        }
    }
}

pub struct Picture {
    /// From the top, all of one length.
    pub rows: Vec<Vec<Tile>>,
    /// The row and column to keep in view.
    pub focus: (usize, usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tile {
    Fog {
        hides_obstacle: bool,
    },
    Free,
    Obstacle,
    /// The obstacle that the walker has just run into.
    Bumped,
    Walker(Heading),
    /// A square of the printed map that is wrong.
    Misprinted {
        as_obstacle: bool,
    },
    Verge,
    Road,
    /// A car has just driven over it.
    Swept,
    /// With the way it drives, unless it is parked.
    Car(Option<Move>),
    Froggie,
    Squished,
}

/// What the views need of any rules, on case files in place of instances.
pub trait Visualizer: Sync {
    /// `None` if `input` is no case, or if there is nothing to see without a transcript.
    fn scene(&self, input: &[u8], transcript: Option<&Transcript>) -> Option<Scene>;

    /// `None` if `input` is no case, or the problem is not interactive.
    fn referee(&self, input: &[u8], max_steps: Option<u64>) -> Option<Box<dyn Interactor>>;

    /// A reading of the statement to mention beside any failure on this case.
    fn reading(&self, input: &[u8]) -> Option<String>;

    /// The case file, if the judge's lines give all of it away.
    fn input_behind(&self, transcript: &Transcript) -> Option<String>;
}

impl<R: Rules> Visualizer for R {
    fn scene(&self, input: &[u8], transcript: Option<&Transcript>) -> Option<Scene> {
        Rules::scene(self, R::Instance::parse(input).ok()?, transcript)
    }

    fn referee(&self, input: &[u8], max_steps: Option<u64>) -> Option<Box<dyn Interactor>> {
        match self.protocol(&R::Instance::parse(input).ok()?, max_steps) {
            Protocol::Interactive(referee) => Some(referee),
            Protocol::Batch => None,
        }
    }

    fn reading(&self, input: &[u8]) -> Option<String> {
        Rules::reading(self, &R::Instance::parse(input).ok()?)
    }

    fn input_behind(&self, transcript: &Transcript) -> Option<String> {
        self.deduce(transcript).map(|instance| instance.to_string())
    }
}
