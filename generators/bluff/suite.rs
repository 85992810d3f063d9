//! The boards that `judge` plays by default.

use crate::builtin::Instance;
use crate::builtin::bluff::{Board, Grid, Heading, Square, Walker};
use crate::generators::{Generated, named};
use crate::model::Size;

const SEED: u64 = 2002;

/// A name, the rows, the starting row and column counted from 1, and the heading.
type Drawing = (&'static str, &'static [&'static str], (usize, usize), Heading);

const DRAWN: &[Drawing] = &[
    ("single", &["."], (1, 1), Heading::North),
    ("boxed-in", &["X.X"], (1, 2), Heading::South),
    ("boxed-in", &["X", ".", "X"], (2, 1), Heading::West),
    ("cross", &["X.X", "...", "X.X"], (2, 2), Heading::East),
    ("ring", &["...", ".X.", "..."], (3, 3), Heading::South),
    ("north", &["..X.", "X...", "..XX"], (2, 2), Heading::North),
    ("east", &["..X.", "X...", "...X"], (1, 4), Heading::East),
    ("south", &["..X.", "X...", "...X"], (3, 1), Heading::South),
    ("west", &["..X.", "X...", "...X"], (2, 4), Heading::West),
];

/// Every family is played at each of these sizes.
const SMALL: [Size; 6] = [
    Size::new(3, 4),
    Size::new(5, 3),
    Size::new(6, 6),
    Size::new(9, 9),
    Size::new(8, 17),
    Size::new(26, 13),
];

/// Every family is played at one of these sizes.
const THIN: [Size; 7] = [
    Size::new(1, 100),
    Size::new(100, 1),
    Size::new(2, 100),
    Size::new(100, 2),
    Size::new(3, 100),
    Size::new(100, 5),
    Size::new(7, 99),
];

/// Families at further sizes: the tiniest, and the largest, of which a suite can afford only a few.
const CHOSEN: &[(&str, Size)] = &[
    ("scattered", Size::new(1, 2)),
    ("crowded", Size::new(2, 1)),
    ("crowded", Size::new(2, 2)),
    ("scattered", Size::new(33, 65)),
    ("loops", Size::new(64, 40)),
    ("rooms", Size::new(99, 100)),
    ("scattered", Size::new(100, 99)),
    ("maze", Board::LARGEST),
    ("spiral", Board::LARGEST),
    ("snake", Board::LARGEST),
    ("crowded", Board::LARGEST),
    ("rim", Board::LARGEST),
    ("pillars", Board::LARGEST),
];

pub fn suite() -> Vec<(String, Board)> {
    let mut boards: Vec<_> = DRAWN
        .iter()
        .map(|&(name, rows, start, heading)| (name, drawn(rows, start, heading)))
        .collect();
    for (index, family) in Board::FAMILIES.iter().enumerate() {
        let chosen = CHOSEN.iter().filter(|(name, _)| *name == family.name).map(|&(_, size)| size);
        let sizes = SMALL.into_iter().chain([THIN[index % THIN.len()]]).chain(chosen);
        boards
            .extend((0..).zip(sizes).map(|(at, size)| (family.name, family.case(SEED, at, size))));
    }
    // With two squares, each heading must find the other one ahead, behind or to a side.
    for heading in Heading::CLOCKWISE {
        boards.push(("pair", drawn(&[".."], (1, 2), heading)));
        boards.push(("pair", drawn(&[".", "."], (1, 1), heading)));
    }
    // From a corner of an open board, a search goes as deep and as far as it ever can.
    for (size, square, heading) in [
        (Size::new(1, 100), Square::new(0, 99), Heading::North),
        (Size::new(100, 1), Square::new(99, 0), Heading::East),
        (Board::LARGEST, Square::new(0, 0), Heading::West),
        (Board::LARGEST, Square::new(99, 99), Heading::South),
    ] {
        let grid = Grid::from_fn(size, |_| false);
        boards.push(("corner", Board { grid, start: Walker { square, heading } }));
    }
    boards.sort_by_key(|(_, board)| board.size().area());
    let sample = ("sample".to_owned(), drawn(&["..", "X."], (1, 1), Heading::North));
    [sample].into_iter().chain(named(boards)).collect()
}

fn drawn(rows: &[&str], (row, column): (usize, usize), heading: Heading) -> Board {
    let size = Size::new(rows.len(), rows[0].len());
    let grid = Grid::from_fn(size, |at| rows[at.row].as_bytes()[at.column] == b'X');
    Board { grid, start: Walker { square: Square::new(row - 1, column - 1), heading } }
}
