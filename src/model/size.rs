//! The extent of a case: rows by columns, or lanes by width.

use std::fmt;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub rows: usize,
    pub columns: usize,
}

impl Size {
    pub const fn new(rows: usize, columns: usize) -> Self {
        Self { rows, columns }
    }

    pub fn area(self) -> usize {
        self.rows * self.columns
    }

    pub fn fits_in(self, other: Self) -> bool {
        self.rows <= other.rows && self.columns <= other.columns
    }
}

impl fmt::Display for Size {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}×{}", self.rows, self.columns)
    }
}

impl FromStr for Size {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.split_once(['x', 'X', '×'])
            .and_then(|(rows, columns)| Some(Self::new(rows.parse().ok()?, columns.parse().ok()?)))
            .ok_or("expected two whole numbers joined by x, such as 10x20")
    }
}
