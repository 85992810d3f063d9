//! The map that a program prints, and how it differs from the board.

use super::{Board, Grid, Square};
use crate::builtin::Instance;
use crate::model::Size;
use crate::model::text::{counted, grouped};

/// Rows of `.` and `X` of any lengths.
#[derive(Debug, Default)]
pub struct Map {
    rows: Vec<Row>,
}

#[derive(Debug)]
struct Row {
    /// No more of the row than the widest board could hold.
    start: Vec<u8>,
    length: usize,
}

impl Map {
    pub fn is_row(line: &[u8]) -> bool {
        !line.is_empty() && line.iter().all(|symbol| matches!(symbol, b'.' | b'X'))
    }

    pub fn push(&mut self, row: &[u8]) {
        let start = row[..row.len().min(Board::LARGEST.columns)].to_vec();
        self.rows.push(Row { start, length: row.len() });
    }

    /// The number of rows by the length of the longest.
    pub fn size(&self) -> Size {
        Size::new(self.rows.len(), self.rows.iter().map(|row| row.length).max().unwrap_or(0))
    }

    pub fn height(&self) -> usize {
        self.rows.len()
    }

    pub fn symbol(&self, square: Square) -> Option<u8> {
        self.rows.get(square.row)?.start.get(square.column).copied()
    }

    /// The squares that both have, and on which they disagree.
    pub fn wrong_squares(&self, grid: &Grid) -> impl Iterator<Item = Square> {
        grid.squares().filter(|&at| self.symbol(at).is_some_and(|it| it != grid.symbol(at)))
    }

    /// The index and length of the first row that is not `columns` long.
    pub fn row_of_other_length(&self, columns: usize) -> Option<(usize, usize)> {
        self.rows.iter().map(|row| row.length).enumerate().find(|&(_, length)| length != columns)
    }

    /// What is wrong with the rows so far, in one line. Missing rows alone are no error.
    pub fn first_error(&self, grid: &Grid) -> Option<String> {
        let size = grid.size();
        if let Some((row, length)) = self.row_of_other_length(size.columns) {
            return Some(if self.shows(&grid.transposed()) {
                format!("the map is transposed: it is {} and the board is {size}", self.size())
            } else {
                let length = counted(length as u64, "square");
                format!("row {} of the map has {length}, but the board is {size}", row + 1)
            });
        }
        let mut wrong = self.wrong_squares(grid);
        let first = wrong.next()?;
        let actual = if grid.is_obstacle(first) { "an obstacle" } else { "free" };
        let mut error = format!("wrong map: {first} is {actual}");
        match wrong.count() as u64 {
            0 => {}
            1 => error += ", and 1 more square is wrong",
            more => error += &format!(", and {} more squares are wrong", grouped(more)),
        }
        Some(error)
    }

    /// How the board was turned or flipped, if the map shows just that.
    pub fn distortion(&self, grid: &Grid) -> Option<&'static str> {
        [
            ("transposed", grid.transposed()),
            ("mirrored left to right", grid.mirrored()),
            ("mirrored top to bottom", grid.upside_down()),
            ("turned half round", grid.mirrored().upside_down()),
            ("turned clockwise", grid.transposed().mirrored()),
            ("turned anticlockwise", grid.transposed().upside_down()),
        ]
        .into_iter()
        .find_map(|(name, image)| (image != *grid && self.shows(&image)).then_some(name))
    }

    fn shows(&self, grid: &Grid) -> bool {
        self.height() == grid.size().rows
            && self.row_of_other_length(grid.size().columns).is_none()
            && self.wrong_squares(grid).next().is_none()
    }
}
