//! One case: a grid, and where the walker starts on it.

use std::fmt;

use super::{Grid, Heading, Square};
use crate::model::Size;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Walker {
    pub square: Square,
    pub heading: Heading,
}

impl fmt::Display for Walker {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}, facing {}", self.square, self.heading.name())
    }
}

/// The walker starts on a free square, from which it can reach all the others.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    pub grid: Grid,
    pub start: Walker,
}

impl Board {
    /// The five lines that a program is told.
    pub fn header(&self) -> String {
        let Size { rows, columns } = self.grid.size();
        let Walker { square, heading } = self.start;
        let (row, column) = (square.row + 1, square.column + 1);
        format!("{rows}\n{columns}\n{row}\n{column}\n{}\n", heading.letter())
    }
}

impl fmt::Display for Board {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", self.header(), self.grid)
    }
}
