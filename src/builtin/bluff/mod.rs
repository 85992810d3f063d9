//! Return to Blind Man's Bluff: map a board by turning and bumping into things.

mod board;
mod controls;
mod edits;
mod enumerate;
mod explain;
mod export;
mod game;
mod grid;
mod instance;
mod interactor;
mod map;
#[cfg(test)]
pub mod mutants;
mod parse;
mod replay;
mod solvers;
#[cfg(test)]
mod tests;
mod transcript;

pub use board::{Board, Walker};
pub use grid::{Grid, Heading, Square};

use self::controls::BluffControls;
use self::game::{Command, Game};
use self::interactor::BluffInteractor;
use self::replay::BluffReplay;
use super::{BuiltIn, Protocol, Response, Rules, problem};
use crate::model::Transcript;
use crate::problem::visualizer::{Controls, PageAssets, Scene};

pub const PEG: BuiltIn = BuiltIn {
    name: "bluff",
    title: "Return to Blind Man's Bluff",
    cpu_seconds: 2,
    memory_mib: 16,
    solvers: solvers::PEG,
    families: problem::families::<Board>,
    assets: &export::PEG,
    load: |entry, options| problem::load(Bluff::PEG, entry, options),
    enumerate: problem::enumerate::<Board>,
};

pub const DMOJ: BuiltIn = BuiltIn {
    name: "bluff-dmoj",
    title: "Return to Blind Man's Bluff, with a line A before the map",
    memory_mib: 64,
    solvers: solvers::DMOJ,
    assets: &export::DMOJ,
    load: |entry, options| problem::load(Bluff::DMOJ, entry, options),
    ..PEG
};

/// The problem as one of its two online judges states it.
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
    const PAGE: PageAssets = PageAssets {
        script: concat!(
            include_str!("page/track.js"),
            include_str!("page/layout.js"),
            include_str!("page/board.js"),
            include_str!("page/scene.js")
        ),
        style: include_str!("page/colours.css"),
        query_noun: "F command",
    };

    fn protocol(&self, board: &Board, max_steps: Option<u64>) -> Protocol {
        Protocol::Interactive(Box::new(BluffInteractor::new(*self, board.clone(), max_steps)))
    }

    fn explain(&self, board: &Board, response: Response<'_>) -> String {
        match response {
            Response::Transcript(transcript) => explain::explain(*self, board, transcript),
            Response::Output(_) => String::new(),
        }
    }

    fn scene(&self, board: Board, transcript: Option<&Transcript>) -> Option<Box<dyn Scene>> {
        Some(Box::new(BluffReplay::new(board, transcript?)))
    }

    fn controls(&self, board: Board) -> Option<Box<dyn Controls>> {
        Some(Box::new(BluffControls::new(*self, board)))
    }

    fn corrected(&self, transcript: Transcript) -> Transcript {
        transcript::without_sample_typo(transcript)
    }

    fn infer_case(&self, transcript: &Transcript) -> Option<Board> {
        transcript::infer_board(transcript)
    }

    fn statement_note(&self, board: &Board) -> Option<String> {
        let (rows, column) = (board.grid.size().rows, board.start.square.column + 1);
        (column > rows).then(|| {
            format!(
                "this board starts at c = {column} with n = {rows}: \
                 the statement's c ≤ n is read as a typo for c ≤ m"
            )
        })
    }
}
