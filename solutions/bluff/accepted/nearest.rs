//! Blind Man's Bluff: always walks to the nearest unknown square, and tries to step on it.
//!
//! Among squares equally near it takes the one with the fewest unknown neighbours, which leaves
//! few behind to come back for.

use std::io::{self, BufRead, Write};

const UNKNOWN: u8 = b'?';
const FREE: u8 = b'.';
const OBSTACLE: u8 = b'X';

pub fn main() {
    run("");
}

/// Plays one game on stdin and stdout, and prints `before_map` ahead of the map.
pub fn run(before_map: &str) {
    play(&mut io::stdin().lock(), &mut io::stdout().lock(), before_map);
}

/// Gives `None` if the judge breaks off or makes no sense.
pub fn play(input: &mut dyn BufRead, output: &mut dyn Write, before_map: &str) -> Option<()> {
    let mut lines = input.lines().map_while(Result::ok);
    let mut number = |most| lines.next()?.trim().parse().ok().filter(|it| (1..=most).contains(it));
    let (rows, columns) = (number(100)?, number(100)?);
    let (row, column) = (number(rows)?, number(columns)?);
    let letter = lines.next()?;
    let mut heading = ["N", "E", "S", "W"].iter().position(|&it| it == letter.trim())?;

    let mut map = Map::new(rows, columns);
    let mut here = row * map.stride + column;
    map.squares[here] = FREE;
    while let Some(route) = map.route_to_unknown(here) {
        for direction in route {
            let turns = ["F\n", "R\nF\n", "R\nR\nF\n", "L\nF\n"][(direction + 4 - heading) % 4];
            output.write_all(turns.as_bytes()).and_then(|()| output.flush()).ok()?;
            heading = direction;
            let ahead = map.neighbours(here)[direction];
            if lines.next()?.trim() == "1" {
                map.squares[ahead] = FREE;
                here = ahead;
            } else {
                map.squares[ahead] = OBSTACLE;
                break;
            }
        }
    }

    let mut text = before_map.as_bytes().to_vec();
    for row in map.squares.chunks(map.stride).skip(1).take(rows) {
        text.extend(row[1..=columns].iter().map(|&it| if it == FREE { FREE } else { OBSTACLE }));
        text.push(b'\n');
    }
    output.write_all(&text).and_then(|()| output.flush()).ok()
}

/// The board inside a frame of obstacles, row after row.
struct Map {
    squares: Vec<u8>,
    stride: usize,
    /// For each square, the search that last reached it and the direction in which it did.
    reached: Vec<(usize, usize)>,
    searches: usize,
}

impl Map {
    fn new(rows: usize, columns: usize) -> Self {
        let stride = columns + 2;
        let mut squares = vec![OBSTACLE; (rows + 2) * stride];
        for row in 1..=rows {
            squares[row * stride + 1..][..columns].fill(UNKNOWN);
        }
        Self { reached: vec![(0, 0); squares.len()], squares, stride, searches: 0 }
    }

    /// North, east, south and west.
    fn neighbours(&self, square: usize) -> [usize; 4] {
        [square - self.stride, square + 1, square + self.stride, square - 1]
    }

    fn unknown_neighbours(&self, square: usize) -> usize {
        self.neighbours(square).iter().filter(|&&next| self.squares[next] == UNKNOWN).count()
    }

    /// The directions to the best of the nearest unknown squares, by breadth-first search.
    fn route_to_unknown(&mut self, start: usize) -> Option<Vec<usize>> {
        self.searches += 1;
        self.reached[start].0 = self.searches;
        let mut ring = vec![start];
        while !ring.is_empty() {
            let mut next_ring = Vec::new();
            for square in ring {
                for (direction, next) in self.neighbours(square).into_iter().enumerate() {
                    if self.squares[next] != OBSTACLE && self.reached[next].0 != self.searches {
                        self.reached[next] = (self.searches, direction);
                        next_ring.push(next);
                    }
                }
            }
            let unknown = next_ring.iter().filter(|&&square| self.squares[square] == UNKNOWN);
            if let Some(&goal) = unknown.min_by_key(|&&square| self.unknown_neighbours(square)) {
                return Some(self.route(start, goal));
            }
            ring = next_ring;
        }
        None
    }

    fn route(&self, start: usize, mut square: usize) -> Vec<usize> {
        let mut route = Vec::new();
        while square != start {
            let direction = self.reached[square].1;
            route.push(direction);
            square = self.neighbours(square)[(direction + 2) % 4];
        }
        route.reverse();
        route
    }
}
