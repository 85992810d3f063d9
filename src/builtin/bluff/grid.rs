//! Squares, headings and a rectangle of obstacles.

use std::fmt;

use crate::model::Size;

/// Counted from 0, and shown from 1 as in the statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Square {
    pub row: usize,
    pub column: usize,
}

impl Square {
    pub const fn new(row: usize, column: usize) -> Self {
        Self { row, column }
    }

    pub fn transposed(self) -> Self {
        Self::new(self.column, self.row)
    }
}

impl fmt::Display for Square {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "row {}, column {}", self.row + 1, self.column + 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heading {
    North,
    East,
    South,
    West,
}

impl Heading {
    pub const CLOCKWISE: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    pub fn turned_right(self, times: usize) -> Self {
        Self::CLOCKWISE[(self as usize + times) % 4]
    }

    pub fn letter(self) -> char {
        ['N', 'E', 'S', 'W'][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["north", "east", "south", "west"][self as usize]
    }
}

/// `Display` writes the map.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    size: Size,
    obstacles: Vec<bool>,
}

impl Grid {
    /// Asks about the squares in reading order.
    pub fn from_fn(size: Size, mut is_obstacle: impl FnMut(Square) -> bool) -> Self {
        let mut obstacles = Vec::with_capacity(size.area());
        for row in 0..size.rows {
            obstacles.extend((0..size.columns).map(|column| is_obstacle(Square { row, column })));
        }
        Self { size, obstacles }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// The index of `square` in reading order.
    pub fn index(&self, square: Square) -> usize {
        square.row * self.size.columns + square.column
    }

    pub fn is_obstacle(&self, square: Square) -> bool {
        self.obstacles[self.index(square)]
    }

    pub fn symbol(&self, square: Square) -> u8 {
        if self.is_obstacle(square) { b'X' } else { b'.' }
    }

    pub fn set_obstacle(&mut self, square: Square, is_obstacle: bool) {
        let index = self.index(square);
        self.obstacles[index] = is_obstacle;
    }

    pub fn squares(&self) -> impl DoubleEndedIterator<Item = Square> + use<> {
        let Size { rows, columns } = self.size;
        (0..rows).flat_map(move |row| (0..columns).map(move |column| Square { row, column }))
    }

    pub fn free_squares(&self) -> impl Iterator<Item = Square> {
        self.squares().filter(|&square| !self.is_obstacle(square))
    }

    pub fn obstacles(&self) -> impl DoubleEndedIterator<Item = Square> {
        self.squares().filter(|&square| self.is_obstacle(square))
    }

    /// The next square towards `heading`, unless that is off the board.
    pub fn ahead(&self, Square { row, column }: Square, heading: Heading) -> Option<Square> {
        let next = match heading {
            Heading::North => Square::new(row.checked_sub(1)?, column),
            Heading::East => Square::new(row, column + 1),
            Heading::South => Square::new(row + 1, column),
            Heading::West => Square::new(row, column.checked_sub(1)?),
        };
        (next.row < self.size.rows && next.column < self.size.columns).then_some(next)
    }

    pub fn neighbours(&self, square: Square) -> impl Iterator<Item = Square> {
        Heading::CLOCKWISE.into_iter().filter_map(move |heading| self.ahead(square, heading))
    }

    pub fn transposed(&self) -> Self {
        let size = Size::new(self.size.columns, self.size.rows);
        Self::from_fn(size, |square| self.is_obstacle(square.transposed()))
    }

    pub fn mirrored(&self) -> Self {
        let last = self.size.columns - 1;
        Self::from_fn(self.size, |at| self.is_obstacle(Square::new(at.row, last - at.column)))
    }

    pub fn upside_down(&self) -> Self {
        let last = self.size.rows - 1;
        Self::from_fn(self.size, |at| self.is_obstacle(Square::new(last - at.row, at.column)))
    }

    /// The squares that a walker from `start` can neither stand on nor bump into.
    pub fn hidden_from(&self, start: Square) -> impl Iterator<Item = Square> {
        let mut fill = FloodFill::new(self, start);
        fill.spread(self, start);
        self.squares().filter(move |&square| !fill.seen[self.index(square)])
    }

    /// Clears `start`, and then obstacles that hide something until nothing is hidden. That makes
    /// any grid fair in linear time, and leaves a fair one alone. `pick(n)` is a number below `n`.
    pub fn make_fair(&mut self, start: Square, mut pick: impl FnMut(usize) -> usize) {
        self.set_obstacle(start, false);
        let mut fill = FloodFill::new(self, start);
        fill.spread(self, start);
        // Those that hide the most go first, which keeps dense grids dense. An obstacle is listed
        // under the most that it can hide, and moves down when that turns out to be less.
        let mut hiding: [Vec<Square>; 5] = Default::default();
        loop {
            hiding[4].append(&mut fill.bumped);
            let Some(max) = (1..=4).rfind(|&max| !hiding[max].is_empty()) else { return };
            let obstacle = hiding[max].swap_remove(pick(hiding[max].len()));
            let hidden = self.neighbours(obstacle).filter(|&at| !fill.seen[self.index(at)]).count();
            if hidden < max {
                hiding[hidden].push(obstacle);
            } else {
                self.set_obstacle(obstacle, false);
                fill.spread(self, obstacle);
            }
        }
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut map = String::with_capacity(self.size.area() + self.size.rows);
        for row in self.obstacles.chunks(self.size.columns) {
            map.extend(row.iter().map(|&is_obstacle| if is_obstacle { 'X' } else { '.' }));
            map.push('\n');
        }
        formatter.write_str(&map)
    }
}

/// A flood fill that remembers the obstacles it runs into, and can be resumed from one.
struct FloodFill {
    seen: Vec<bool>,
    bumped: Vec<Square>,
    pending: Vec<Square>,
}

impl FloodFill {
    fn new(grid: &Grid, start: Square) -> Self {
        let mut seen = vec![false; grid.size.area()];
        seen[grid.index(start)] = true;
        Self { seen, bumped: Vec::new(), pending: Vec::new() }
    }

    fn spread(&mut self, grid: &Grid, from: Square) {
        self.pending.push(from);
        while let Some(square) = self.pending.pop() {
            for next in grid.neighbours(square) {
                if !std::mem::replace(&mut self.seen[grid.index(next)], true) {
                    let list =
                        if grid.is_obstacle(next) { &mut self.bumped } else { &mut self.pending };
                    list.push(next);
                }
            }
        }
    }
}
