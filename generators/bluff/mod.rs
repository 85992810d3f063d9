//! Boards: a pattern of obstacles, made fair by construction, and a start on it.

mod maze;
mod patterns;
mod suite;

use super::{Family, Generated, Rng};
use crate::builtin::Instance;
use crate::builtin::bluff::{Board, Grid, Heading, Square, Walker};
use crate::model::Size;

macro_rules! family {
    ($name:literal, $share:literal, $pattern:path, $about:literal) => {
        Family {
            name: $name,
            about: $about,
            share: $share,
            make: |rng, size| board(rng, size, $pattern),
        }
    };
}

impl Generated for Board {
    const FAMILIES: &'static [Family<Self>] = &[
        family!("open", 2, patterns::open, "no obstacles"),
        family!("scattered", 6, patterns::scattered, "random obstacles at any density"),
        family!("pillars", 2, patterns::pillars, "lone obstacles that touch no other"),
        family!("islands", 1, patterns::islands, "small blocks to walk around"),
        family!("maze", 2, maze::perfect, "one way between any two squares"),
        family!("loops", 2, maze::looped, "a maze with some walls knocked through"),
        family!("spiral", 1, patterns::spiral, "one corridor that winds inwards"),
        family!("snake", 1, patterns::snake, "one corridor that runs back and forth"),
        family!("comb", 1, patterns::comb, "long dead ends off one corridor"),
        family!("rooms", 1, patterns::rooms, "open rooms joined by doors"),
        family!("caves", 1, patterns::caves, "irregular chambers and passages"),
        family!("diagonals", 1, patterns::diagonals, "walls that touch only at corners"),
        family!("rim", 1, patterns::rim, "obstacles along the edges only"),
        family!(
            "crowded",
            2,
            patterns::crowded,
            "few free squares, or just one where that is fair"
        ),
    ];

    fn suite() -> Vec<(String, Self)> {
        suite::suite()
    }

    /// A game costs time in proportion to the area, so large boards are rare. The periods are
    /// prime, to spread them over the shards of a run.
    fn growing_size(rng: &mut Rng, index: u64, largest: Size) -> Size {
        let is_turn = |period: u64| index % period == period - 1;
        let up_to = |rows: usize, columns: usize| {
            Size::new(rows.min(largest.rows), columns.min(largest.columns))
        };
        if is_turn(if index < 1000 { 127 } else { 509 }) {
            largest
        } else if is_turn(if index < 1000 { 101 } else { 401 }) {
            rng.size(Self::SMALLEST, largest)
        } else if is_turn(23) {
            let long = if rng.percent(50) { Self::LARGEST.rows } else { rng.within(1..=100) };
            let short = rng.within(1..=3);
            if index.is_multiple_of(2) { up_to(long, short) } else { up_to(short, long) }
        } else {
            let side = if is_turn(17) { 20 } else { 2 + index.min(48) as usize / 8 };
            rng.size(Self::SMALLEST, up_to(side, side))
        }
    }

    /// The largest boards are few, and an open one gives the deepest search and the longest game.
    fn share(family: &Family<Self>, size: Size) -> usize {
        if family.name == "open" && size == Self::LARGEST { 20 } else { family.share }
    }

    /// Surrounds one square with obstacles, and fills in whatever that cuts off.
    fn disputed(mut self, rng: &mut Rng) -> Option<Self> {
        let squares: Vec<_> = self.grid.squares().collect();
        let far_from = |start: Square| -> Vec<_> {
            let distance =
                |to: &Square| to.row.abs_diff(start.row) + to.column.abs_diff(start.column);
            squares.iter().copied().filter(|square| distance(square) > 1).collect()
        };
        if far_from(self.start.square).is_empty() {
            self.start.square = Square::new(0, 0);
            self.grid.set_obstacle(self.start.square, false);
        }
        let far = Some(far_from(self.start.square)).filter(|far| !far.is_empty())?;
        let enclosed = rng.pick(&far);
        for square in self.grid.neighbours(enclosed).collect::<Vec<_>>() {
            self.grid.set_obstacle(square, true);
        }
        for square in self.grid.hidden_from(self.start.square).collect::<Vec<_>>() {
            self.grid.set_obstacle(square, true);
        }
        Some(self)
    }
}

fn board(rng: &mut Rng, size: Size, pattern: fn(&mut Rng, Size) -> Grid) -> Board {
    let mut grid = if rng.percent(50) {
        pattern(rng, Size::new(size.columns, size.rows)).transposed()
    } else {
        pattern(rng, size)
    };
    if rng.percent(50) {
        grid = grid.mirrored();
    }
    if rng.percent(50) {
        grid = grid.upside_down();
    }
    let anywhere = Square::new(rng.below(size.rows), rng.below(size.columns));
    let root = grid.free_squares().next().unwrap_or(anywhere);
    grid.make_fair(root, |count| rng.below(count));
    let start = Walker { square: start(rng, &grid), heading: rng.pick(&Heading::CLOCKWISE) };
    Board { grid, start }
}

/// A corner, a dead end, a column past the number of rows, or any free square.
fn start(rng: &mut Rng, grid: &Grid) -> Square {
    let Size { rows, columns } = grid.size();
    let kind = rng.below(5);
    let is_wanted = |&at: &Square| match kind {
        0 => [0, rows - 1].contains(&at.row) && [0, columns - 1].contains(&at.column),
        1 => grid.neighbours(at).filter(|&next| !grid.is_obstacle(next)).count() == 1,
        2 => at.column >= rows,
        _ => true,
    };
    let mut squares: Vec<_> = grid.free_squares().filter(is_wanted).collect();
    if squares.is_empty() {
        squares.extend(grid.free_squares());
    }
    rng.pick(&squares)
}
