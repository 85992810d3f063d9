//! Blind Man's Bluff: walks to a nearest unknown square, and tries to step on it.
//!
//! Steps are wasted only in coming back for squares that were left behind. So it works from the
//! edges inwards, and goes a little out of its way to finish a pocket of unknown squares.

use std::collections::VecDeque;
use std::io::{self, BufRead, Write};

const UNKNOWN: u8 = b'?';
const FREE: u8 = b'.';
const OBSTACLE: u8 = b'X';

const LONGEST_DETOUR: usize = 6;
const LARGEST_POCKET: usize = 200;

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
    /// For each square, the search that last flooded it and the size of its unknown region.
    flooded: Vec<(usize, usize)>,
    searches: usize,
}

impl Map {
    fn new(rows: usize, columns: usize) -> Self {
        let stride = columns + 2;
        let mut squares = vec![OBSTACLE; (rows + 2) * stride];
        for row in 1..=rows {
            squares[row * stride + 1..][..columns].fill(UNKNOWN);
        }
        let (reached, flooded) = (vec![(0, 0); squares.len()], vec![(0, 0); squares.len()]);
        Self { squares, stride, reached, flooded, searches: 0 }
    }

    /// North, east, south and west.
    fn neighbours(&self, square: usize) -> [usize; 4] {
        [square - self.stride, square + 1, square + self.stride, square - 1]
    }

    /// The directions to the cheapest unknown square that is nearest or almost so.
    fn route_to_unknown(&mut self, start: usize) -> Option<Vec<usize>> {
        self.searches += 1;
        self.reached[start].0 = self.searches;
        let mut goals: Vec<(usize, usize)> = Vec::new();
        let mut queue = VecDeque::from([(0, start)]);
        while let Some((distance, square)) = queue.pop_front() {
            if goals.first().is_some_and(|&(nearest, _)| distance >= nearest + LONGEST_DETOUR) {
                break;
            }
            for (direction, next) in (0..).zip(self.neighbours(square)) {
                if self.squares[next] != OBSTACLE && self.reached[next].0 != self.searches {
                    self.reached[next] = (self.searches, direction);
                    match self.squares[next] {
                        FREE => queue.push_back((distance + 1, next)),
                        _ => goals.push((distance + 1, next)),
                    }
                }
            }
        }
        let (_, goal) = goals.into_iter().min_by_key(|&(steps, goal)| self.cost(steps, goal))?;
        Some(self.route(start, goal))
    }

    /// The weights were tuned on random boards. A square costs less the harder it would be to come
    /// back to: with few ways in, near the edge, in a small pocket, or as the only way to others.
    fn cost(&mut self, steps: usize, goal: usize) -> usize {
        let (row, column) = (goal / self.stride, goal % self.stride);
        let below = self.squares.len() / self.stride - 1 - row;
        let from_edge = row.min(below).min(column).min(self.stride - 1 - column);
        let sides = self.neighbours(goal).map(|square| match self.squares[square] {
            FREE => 22,
            OBSTACLE => 6,
            _ if self.neighbours(square).iter().any(|&it| self.squares[it] == FREE) => 11,
            _ => 0,
        });
        let surroundings = 10 * self.unknown_within(1, goal) + 2 * self.unknown_within(2, goal);
        let region = match self.region_size(goal) {
            size @ ..=LARGEST_POCKET => 8 * size.ilog2() as usize,
            _ => 185,
        };
        20 * steps + 2 * from_edge + sides.iter().sum::<usize>() + surroundings + region
    }

    fn unknown_within(&self, radius: usize, square: usize) -> usize {
        let (row, column) = (square / self.stride, square % self.stride);
        let columns = column.saturating_sub(radius)..self.stride.min(column + radius + 1);
        let rows = self.squares.chunks(self.stride).take(row + radius + 1);
        let near = rows.skip(row.saturating_sub(radius)).flat_map(|row| &row[columns.clone()]);
        near.filter(|&&it| it == UNKNOWN).count()
    }

    /// The unknown squares joined to `goal`, counted until they are too many for a pocket.
    /// One search floods no square twice.
    fn region_size(&mut self, goal: usize) -> usize {
        let (search, size) = self.flooded[goal];
        if search == self.searches {
            return size;
        }
        self.flooded[goal] = (self.searches, 0);
        let mut region = vec![goal];
        let (mut done, mut size) = (0, 1);
        while size <= LARGEST_POCKET && done < region.len() {
            for next in self.neighbours(region[done]) {
                let (search, known_size) = self.flooded[next];
                if search == self.searches {
                    size = size.max(known_size);
                } else if self.squares[next] == UNKNOWN {
                    self.flooded[next] = (self.searches, 0);
                    region.push(next);
                }
            }
            size = size.max(region.len());
            done += 1;
        }
        region.into_iter().for_each(|square| self.flooded[square].1 = size);
        size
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
