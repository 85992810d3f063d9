//! Return to Blind Man's Bluff: map a board by turning and bumping into things.

mod board;
mod deduce;
mod edits;
mod enumerate;
mod explain;
mod game;
mod grid;
mod map;
mod parse;
mod referee;
mod replay;
#[cfg(test)]
mod tests;

pub use board::Board;
pub use game::{Command, Game, Walker};
pub use grid::{Grid, Heading, Square};
pub use replay::BluffReplay;

use super::{Conduct, Protocol, Rules, Scene};
use crate::model::Transcript;
use referee::Referee;

/// The problem as one of its two hosts poses it.
#[derive(Clone, Copy, Debug)]
pub struct Bluff {
    /// Whether a line `A` comes before the map.
    announces_map: bool,
}

impl Bluff {
    pub const PEG: Self = Self { announces_map: false };
    pub const DMOJ: Self = Self { announces_map: true };
}

impl Rules for Bluff {
    type Instance = Board;

    fn protocol(&self, board: &Board, max_steps: Option<u64>) -> Protocol {
        Protocol::Interactive(Box::new(Referee::new(*self, board.clone(), max_steps)))
    }

    fn explain(&self, board: &Board, conduct: Conduct<'_>) -> String {
        match conduct {
            Conduct::Played(transcript) => explain::explain(*self, board, transcript),
            Conduct::Printed(_) => String::new(),
        }
    }

    fn scene(&self, board: Board, transcript: Option<&Transcript>) -> Option<Scene> {
        Some(Scene::BluffReplay(BluffReplay::new(*self, board, transcript?)))
    }

    fn deduce(&self, transcript: &Transcript) -> Option<Board> {
        deduce::board(transcript)
    }

    fn reading(&self, board: &Board) -> Option<String> {
        let (rows, column) = (board.grid.size().rows, board.start.square.column + 1);
        (column > rows).then(|| {
            format!(
                "this board starts at c = {column} with n = {rows}: \
                 the statement's c ≤ n is read as a typo for c ≤ m"
            )
        })
    }
}
