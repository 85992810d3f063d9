//! A board as a case: its answer, whether it is fair, and how simple it is.

use super::{Board, edits, enumerate, parse};
use crate::builtin::{Instance, ParseError};
use crate::model::Size;
use crate::model::text::counted;

impl Instance for Board {
    const NOUN: &'static str = "board";
    const SMALLEST: Size = Size::new(1, 1);
    const LARGEST: Size = Size::new(100, 100);

    fn parse(file: &[u8]) -> Result<Self, ParseError> {
        parse::board(file)
    }

    fn dispute(&self) -> Option<String> {
        let hidden = self.grid.hidden_from(self.start.square).next()?;
        Some(format!("the obstacle at {hidden} has no free neighbour, so it cannot be probed"))
    }

    fn answer(&self) -> String {
        self.grid.to_string()
    }

    fn size(&self) -> Size {
        self.grid.size()
    }

    fn describe(&self) -> String {
        let obstacles = counted(self.grid.obstacles().count() as u64, "obstacle");
        format!("{} with {obstacles}", self.size())
    }

    fn complexity(&self) -> Vec<u64> {
        let Self { grid, start } = self;
        [grid.size().area(), grid.obstacles().count(), grid.size().rows]
            .into_iter()
            .chain(grid.obstacles().rev().map(|square| grid.index(square)))
            .chain([grid.index(start.square), start.heading as usize])
            .map(|number| number as u64)
            .collect()
    }

    fn smaller(self) -> impl Iterator<Item = Self> + Send {
        edits::smaller(self)
    }

    fn every(largest: Size) -> impl Iterator<Item = Self> + Send {
        enumerate::every(largest)
    }

    fn count(largest: Size) -> Option<u64> {
        enumerate::count(largest)
    }
}
