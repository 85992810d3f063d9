//! Where the walker is, and what it has found out.

use super::{Board, Square, Walker};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Left,
    Right,
    Forward,
}

impl Command {
    /// Reads a line of a program's output, which may end in blanks.
    pub fn parse(line: &[u8]) -> Option<Self> {
        match line.trim_ascii_end() {
            b"L" => Some(Self::Left),
            b"R" => Some(Self::Right),
            b"F" => Some(Self::Forward),
            _ => None,
        }
    }

    pub fn letter(self) -> char {
        ['L', 'R', 'F'][self as usize]
    }
}

#[derive(Clone, Debug)]
pub struct Game {
    board: Board,
    walker: Walker,
    probed: Vec<bool>,
    steps: u64,
}

impl Game {
    pub fn new(board: Board) -> Self {
        let mut probed = vec![false; board.grid.size().area()];
        probed[board.grid.index(board.start.square)] = true;
        Self { walker: board.start, board, probed, steps: 0 }
    }

    /// Carries out `command`. For `Forward`, tells whether the walker moved.
    pub fn play(&mut self, command: Command) -> Option<bool> {
        match command {
            Command::Left => self.walker.heading = self.walker.heading.turned_right(3),
            Command::Right => self.walker.heading = self.walker.heading.turned_right(1),
            Command::Forward => return Some(self.step()),
        }
        None
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    pub fn walker(&self) -> Walker {
        self.walker
    }

    /// Whether the walker has stood on `square` or bumped into it.
    pub fn has_probed(&self, square: Square) -> bool {
        self.probed[self.board.grid.index(square)]
    }

    /// How many `F`s have been played.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    fn step(&mut self) -> bool {
        let grid = &self.board.grid;
        self.steps += 1;
        let Some(ahead) = grid.ahead(self.walker.square, self.walker.heading) else {
            return false;
        };
        self.probed[grid.index(ahead)] = true;
        let is_free = !grid.is_obstacle(ahead);
        if is_free {
            self.walker.square = ahead;
        }
        is_free
    }
}
