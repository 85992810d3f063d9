//! The obstacles of each family. A pattern need not be fair.

use crate::builtin::bluff::{Grid, Square};
use crate::generators::Rng;
use crate::model::Size;

pub fn open(_: &mut Rng, size: Size) -> Grid {
    Grid::from_fn(size, |_| false)
}

pub fn crowded(_: &mut Rng, size: Size) -> Grid {
    Grid::from_fn(size, |_| true)
}

pub fn scattered(rng: &mut Rng, size: Size) -> Grid {
    let density = rng.within(5..=75);
    Grid::from_fn(size, |_| rng.percent(density))
}

pub fn pillars(rng: &mut Rng, size: Size) -> Grid {
    let lone = Square::new(rng.below(size.rows), rng.below(size.columns));
    let density = rng.pick(&[0, 10, 50, 100]);
    let is_site = |at: Square| at.row % 2 == lone.row % 2 && at.column % 2 == lone.column % 2;
    Grid::from_fn(size, |at| at == lone || (is_site(at) && rng.percent(density)))
}

pub fn islands(rng: &mut Rng, size: Size) -> Grid {
    let mut grid = open(rng, size);
    for _ in 0..rng.within(1..=1 + size.area() / 25) {
        let (top, left) = (rng.below(size.rows), rng.below(size.columns));
        // Any thicker, and the middle of an island could not be probed.
        let block = rng.size(Size::new(1, 2), Size::new(2, 4));
        let block = if rng.percent(50) { block } else { Size::new(block.columns, block.rows) };
        for row in top..size.rows.min(top + block.rows) {
            for column in left..size.columns.min(left + block.columns) {
                grid.set_obstacle(Square { row, column }, true);
            }
        }
    }
    grid
}

/// Rings that are floor and wall in turn, each broken just below its top left corner.
pub fn spiral(_: &mut Rng, size: Size) -> Grid {
    Grid::from_fn(size, |at| {
        let ring = depth(at, size);
        let is_break = at == Square::new(ring + 1, ring);
        (ring % 2 == 1) != is_break
    })
}

pub fn snake(_: &mut Rng, size: Size) -> Grid {
    let bend = |row: usize| if row % 4 == 1 { size.columns - 1 } else { 0 };
    Grid::from_fn(size, |at| at.row % 2 == 1 && at.column != bend(at.row))
}

pub fn comb(rng: &mut Rng, size: Size) -> Grid {
    let spine = rng.favouring_ends(0..=size.rows - 1);
    Grid::from_fn(size, |at| at.column % 2 == 1 && at.row != spine)
}

/// Most doors come from making the grid fair. The few made here add loops.
pub fn rooms(rng: &mut Rng, size: Size) -> Grid {
    let mut pitch = |side: usize| rng.within(3..=3 + side / 6);
    let (height, width) = (pitch(size.rows), pitch(size.columns));
    Grid::from_fn(size, |at| {
        (at.row % height == height - 1 || at.column % width == width - 1) && !rng.percent(5)
    })
}

/// Noise, smoothed by letting each square follow its neighbours.
pub fn caves(rng: &mut Rng, size: Size) -> Grid {
    let noise = Grid::from_fn(size, |_| rng.percent(40));
    let smoothed = |grid: &Grid| {
        Grid::from_fn(size, |at| {
            let around = grid.neighbours(at).filter(|&next| grid.is_obstacle(next)).count();
            around + usize::from(grid.is_obstacle(at)) >= 3
        })
    };
    smoothed(&smoothed(&noise))
}

pub fn diagonals(rng: &mut Rng, size: Size) -> Grid {
    let pitch = rng.within(2..=5);
    let phase = rng.below(pitch);
    Grid::from_fn(size, |at| (at.row + at.column) % pitch == phase)
}

pub fn rim(rng: &mut Rng, size: Size) -> Grid {
    let density = rng.pick(&[30, 60, 100]);
    Grid::from_fn(size, |at| depth(at, size) == 0 && rng.percent(density))
}

/// How many squares lie between `at` and the nearest edge.
fn depth(at: Square, size: Size) -> usize {
    at.row.min(at.column).min(size.rows - 1 - at.row).min(size.columns - 1 - at.column)
}
