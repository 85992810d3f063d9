//! Simpler boards that resemble a given one. Each is made fair after the edit.

use std::ops::Range;

use super::{Board, Grid, Heading, Square, Walker};
use crate::builtin::{Instance, chunks, halvings};
use crate::model::Size;
use crate::problem::visualizer::window;

pub fn smaller(board: Board) -> impl Iterator<Item = Board> + Send {
    let Size { rows, columns } = board.size();
    let obstacles = board.grid.obstacles().count();
    let cuts = chunks(rows).skip(1).map(Edit::DropRows);
    let cuts = cuts.chain(chunks(columns).skip(1).map(Edit::DropColumns));
    crops(&board)
        .into_iter()
        .chain([Edit::Clear(0..obstacles)])
        .chain(cuts)
        .chain(chunks(obstacles).skip(1).map(Edit::Clear))
        .chain([Edit::Transpose])
        .chain(starts(&board).into_iter().map(Edit::StartAs))
        .map(move |edit| edit.apply(&board))
}

enum Edit {
    Crop(Range<usize>, Range<usize>),
    DropRows(Range<usize>),
    DropColumns(Range<usize>),
    /// Clears these obstacles, counted in reading order.
    Clear(Range<usize>),
    Transpose,
    StartAs(Walker),
}

impl Edit {
    fn apply(self, board: &Board) -> Board {
        let Size { rows, columns } = board.size();
        let all = |length| (0..length).collect::<Vec<_>>();
        let without =
            |length, gap: Range<usize>| (0..gap.start).chain(gap.end..length).collect::<Vec<_>>();
        match self {
            Self::Crop(rows, columns) => {
                keeping(board, &Vec::from_iter(rows), &Vec::from_iter(columns))
            }
            Self::DropRows(gap) => keeping(board, &without(rows, gap), &all(columns)),
            Self::DropColumns(gap) => keeping(board, &all(rows), &without(columns, gap)),
            Self::Clear(cleared) => {
                let mut grid = board.grid.clone();
                for square in board.grid.obstacles().skip(cleared.start).take(cleared.len()) {
                    grid.set_obstacle(square, false);
                }
                made_fair(grid, board.start)
            }
            Self::Transpose => {
                let heading = Heading::CLOCKWISE[3 - board.start.heading as usize];
                let square = board.start.square.transposed();
                made_fair(board.grid.transposed(), Walker { square, heading })
            }
            Self::StartAs(start) => made_fair(board.grid.clone(), start),
        }
    }
}

/// Windows around the start and in two corners, the smallest first. Long thin ones come early,
/// since they are quick to play and keep a bug that needs a long side.
fn crops(board: &Board) -> Vec<Edit> {
    let size = board.size();
    let sides = |length: usize| {
        let mut sides: Vec<_> = halvings(length).filter(|&side| side * 4 > length).collect();
        sides.extend([1, 2, 3, 5].into_iter().filter(|&side| side < length));
        sides.sort_unstable();
        sides.dedup();
        sides
    };
    let mut sizes = Vec::new();
    for rows in sides(size.rows) {
        sizes.extend(sides(size.columns).into_iter().map(|columns| Size { rows, columns }));
    }
    sizes.sort_by_key(|size| size.area());
    let centres = [board.start.square, Square::new(0, 0), Square::new(size.rows, size.columns)];
    let around = |crop: Size| {
        centres.map(|Square { row, column }| {
            Edit::Crop(
                window(row, crop.rows, size.rows),
                window(column, crop.columns, size.columns),
            )
        })
    };
    sizes.into_iter().flat_map(around).collect()
}

fn starts(board: &Board) -> Vec<Walker> {
    let Walker { square, heading } = board.start;
    let earlier: Vec<_> = board.grid.free_squares().take_while(|&free| free != square).collect();
    let moved = halvings(earlier.len()).map(|back| earlier[earlier.len() - back]);
    let turned = Heading::CLOCKWISE.map(|heading| Walker { square, heading });
    moved.map(|square| Walker { square, heading }).chain(turned).collect()
}

/// The board with only these rows and columns. The start moves as little as it can.
fn keeping(board: &Board, rows: &[usize], columns: &[usize]) -> Board {
    let grid = Grid::from_fn(Size::new(rows.len(), columns.len()), |at| {
        board.grid.is_obstacle(Square::new(rows[at.row], columns[at.column]))
    });
    let nearest = |kept: &[usize], old| kept.partition_point(|&it| it < old).min(kept.len() - 1);
    let Walker { square, heading } = board.start;
    let square = Square::new(nearest(rows, square.row), nearest(columns, square.column));
    made_fair(grid, Walker { square, heading })
}

fn made_fair(mut grid: Grid, start: Walker) -> Board {
    grid.make_fair(start.square, |_| 0);
    Board { grid, start }
}
