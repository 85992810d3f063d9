//! Every fair board up to a size. A set of squares is a bit mask in reading order.

use std::ops::ControlFlow;

use super::{Board, Grid, Heading, Walker};
use crate::builtin::MAX_ENUMERATED;
use crate::model::Size;

/// Only a single row or column gets anywhere near this area within `MAX_ENUMERATED` boards.
const LARGEST_AREA: usize = u128::BITS as usize - 1;

pub fn every(largest: Size) -> impl Iterator<Item = Board> + Send {
    areas(largest).flat_map(move |area| layouts(area, largest)).flat_map(|(size, obstacles)| {
        let grid =
            Grid::from_fn(size, |at| obstacles >> (at.row * size.columns + at.column) & 1 == 1);
        let starts: Vec<_> = grid
            .free_squares()
            .flat_map(|square| Heading::CLOCKWISE.map(|heading| Walker { square, heading }))
            .collect();
        starts.into_iter().map(move |start| Board { grid: grid.clone(), start })
    })
}

pub fn count(largest: Size) -> Option<u64> {
    let mut boards = 0;
    for size in areas(largest).flat_map(|area| sizes(area, largest)) {
        for_each_layout(size, &mut |free| {
            boards += 4 * u64::from(free.count_ones());
            if boards > MAX_ENUMERATED { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })
        .continue_value()?;
    }
    Some(boards)
}

fn areas(largest: Size) -> impl Iterator<Item = usize> {
    1..=largest.rows.saturating_mul(largest.columns).min(LARGEST_AREA)
}

fn sizes(area: usize, largest: Size) -> impl Iterator<Item = Size> {
    (1..=area)
        .map(move |rows| Size::new(rows, area / rows))
        .filter(move |size| size.area() == area && size.fits_in(largest))
}

/// The obstacles of every fair grid of this area, in the order of `Instance::complexity`.
fn layouts(area: usize, largest: Size) -> Vec<(Size, u128)> {
    let mut layouts = Vec::new();
    for size in sizes(area, largest) {
        let _ = for_each_layout(size, &mut |free| {
            layouts.push((size, !free & ((1_u128 << area) - 1)));
            ControlFlow::Continue(())
        });
    }
    layouts.sort_by_key(|&(size, obstacles)| (obstacles.count_ones(), size.rows, obstacles));
    layouts
}

type Visit<'a> = &'a mut dyn FnMut(u128) -> ControlFlow<()>;

/// Visits the free squares of each fair grid, by growing them from the first one.
fn for_each_layout(size: Size, visit: Visit<'_>) -> ControlFlow<()> {
    let grid = Grid::from_fn(size, |_| false);
    let neighbours: Vec<u128> = grid
        .squares()
        .map(|square| grid.neighbours(square).map(|next| 1 << grid.index(next)).sum())
        .collect();
    // The top left corner is free or has a free neighbour, so the first free square comes early.
    for first in 0..size.area().min(size.columns + 1) {
        let mut growth = Growth { neighbours: &neighbours, allowed: u128::MAX << first, visit };
        growth.with_free(first, 0, 1 << first, 0)?;
    }
    ControlFlow::Continue(())
}

struct Growth<'a> {
    neighbours: &'a [u128],
    /// The squares that may be free.
    allowed: u128,
    visit: Visit<'a>,
}

impl Growth<'_> {
    /// Frees `square`, then tries each way to settle the squares that are seen but `undecided`.
    fn with_free(
        &mut self,
        square: usize,
        free: u128,
        seen: u128,
        undecided: u128,
    ) -> ControlFlow<()> {
        let free = free | 1 << square;
        let mut undecided = undecided | (self.neighbours[square] & !seen & self.allowed);
        let seen = seen | self.neighbours[square];
        if seen.trailing_ones() as usize == self.neighbours.len() {
            (self.visit)(free)?;
        }
        while undecided != 0 {
            let next = undecided.trailing_zeros() as usize;
            undecided &= undecided - 1;
            self.with_free(next, free, seen, undecided)?;
        }
        ControlFlow::Continue(())
    }
}
