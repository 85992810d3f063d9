//! Froggie's moves, and where they take her.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    Up,
    Left,
    Right,
    Down,
}

impl Move {
    pub const ALL: [Self; 4] = [Self::Up, Self::Left, Self::Right, Self::Down];

    pub fn letter(self) -> char {
        ['U', 'L', 'R', 'D'][self as usize]
    }

    pub fn reversed(self) -> Self {
        Self::ALL[3 - self as usize]
    }

    pub fn is_sideways(self) -> bool {
        matches!(self, Self::Left | Self::Right)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// 0 is below the road, 1 the bottom lane, and anything past the top lane above the road.
    pub height: usize,
    pub column: usize,
}

impl Position {
    /// Where `direction` leads, unless that is off a side or down to the start again.
    pub fn after(self, direction: Move, width: usize) -> Option<Self> {
        let Self { height, column } = self;
        match direction {
            Move::Up => Some(Self { height: height + 1, column }),
            Move::Down => (height > 1).then(|| Self { height: height - 1, column }),
            Move::Left => Some(Self { height, column: column.checked_sub(1)? }),
            Move::Right => (column + 1 < width).then_some(Self { height, column: column + 1 }),
        }
    }
}

/// One move as it is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hop {
    /// When she lands, which is also the number of the move, counted from 1.
    pub time: usize,
    pub direction: Move,
    pub from: Position,
    pub to: Position,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Walk {
    /// Her column at time 0.
    pub start: usize,
    pub moves: Vec<Move>,
}

impl Walk {
    /// The hops up to the first that is not allowed on a road of this width.
    pub fn hops(&self, width: usize) -> impl Iterator<Item = Hop> {
        let mut position = Position { height: 0, column: self.start };
        (1..).zip(&self.moves).map_while(move |(time, &direction)| {
            let to = position.after(direction, width)?;
            Some(Hop { time, direction, from: std::mem::replace(&mut position, to), to })
        })
    }
}
