//! Mazes. Cells have two even coordinates, posts two odd ones, and walls lie between.

use crate::builtin::bluff::{Grid, Square};
use crate::generators::Rng;
use crate::model::Size;

/// Kruskal's maze, in which every post has an open wall beside it and so can be probed.
pub fn perfect(rng: &mut Rng, size: Size) -> Grid {
    let grid = Grid::from_fn(size, |at| at.row % 2 == 1 || at.column % 2 == 1);
    let odd_coordinates = |at: &Square| at.row % 2 + at.column % 2;
    let posts = grid.squares().filter(|at| odd_coordinates(at) == 2);
    let mut walls: Vec<_> = grid.squares().filter(|at| odd_coordinates(at) == 1).collect();
    let mut maze = Maze { parents: (0..size.area()).collect(), grid };

    // In reading order, the cell below and right of a post is still shut, so some wall can open.
    let mut around = Vec::new();
    for post in posts {
        around.clear();
        around.extend(maze.grid.neighbours(post));
        rng.shuffle(&mut around);
        around.iter().any(|&wall| maze.open(wall));
    }
    rng.shuffle(&mut walls);
    for wall in walls {
        maze.open(wall);
    }
    maze.grid
}

pub fn looped(rng: &mut Rng, size: Size) -> Grid {
    let maze = perfect(rng, size);
    let percent_removed = rng.within(5..=30);
    Grid::from_fn(size, |at| maze.is_obstacle(at) && !rng.percent(percent_removed))
}

struct Maze {
    grid: Grid,
    /// A union-find forest of the cells that are joined.
    parents: Vec<usize>,
}

impl Maze {
    /// Opens `wall` unless that would make a loop, and tells whether it is open.
    fn open(&mut self, wall: Square) -> bool {
        let (down, right) = (wall.row % 2, wall.column % 2);
        let near = Square::new(wall.row - down, wall.column - right);
        let far = Square::new(wall.row + down, wall.column + right);
        let size = self.grid.size();
        // A wall on the edge has only one cell, and becomes a dead end.
        if far.row < size.rows && far.column < size.columns {
            let (near, far) = (self.root(near), self.root(far));
            if near == far {
                return !self.grid.is_obstacle(wall);
            }
            self.parents[near.max(far)] = near.min(far);
        }
        self.grid.set_obstacle(wall, false);
        true
    }

    fn root(&mut self, cell: Square) -> usize {
        let mut index = self.grid.index(cell);
        while self.parents[index] != index {
            self.parents[index] = self.parents[self.parents[index]];
            index = self.parents[index];
        }
        index
    }
}
