//! All the safe ways across one road in a given number of moves.
//!
//! A set of columns is a bit mask, and a table holds one for each time and height.

use crate::builtin::froggie::{Hop, Move, Position, Road, Walk};
use crate::generators::Rng;

pub struct Planner<'a> {
    road: &'a Road,
    length: usize,
    /// Where she may land. Above the road, that is only on the last move.
    safe: Table,
    /// Where a hop against the traffic would be head-on, and so disputed.
    head_on: Table,
    /// Where she can be without having been hit.
    reached: Table,
    /// Where she can go on from, and cross without being hit.
    viable: Table,
}

/// How likely each move is where she has a choice, in the order of `Move::ALL`.
type MoveWeights = [usize; 4];

impl<'a> Planner<'a> {
    pub fn new(road: &'a Road, length: usize) -> Self {
        let empty = || Table::new(road, length);
        let (safe, head_on, reached, viable) = (empty(), empty(), empty(), empty());
        let mut planner = Self { road, length, safe, head_on, reached, viable };
        planner.mark_traffic();
        planner.mark_reached();
        planner.mark_viable();
        planner
    }

    /// A random hop onto the road, safe or not, such that all hops before and after can be safe.
    pub fn random_hop(&self, rng: &mut Rng) -> Option<Hop> {
        let lanes = self.road.lanes.len();
        let height = rng.within(1..=lanes);
        let time = height + rng.below(self.length - lanes);
        let direction = rng.pick(&Move::ALL);
        let from = origin(height, direction).filter(|&from| from <= lanes)?;
        let columns = shifted(self.reached.get(time - 1, from), direction);
        let column = random_column(rng, columns & self.viable.get(time, height))?;
        let to = Position { height, column };
        Some(Hop { time, direction, from: self.before(to, direction)?, to })
    }

    /// A random walk that makes `key`, a hop from `random_hop`, and is safe everywhere else.
    pub fn walk_through(&self, rng: &mut Rng, key: Hop) -> Walk {
        let weights: MoveWeights = std::array::from_fn(|_| rng.pick(&[1, 3, 9]));
        let mut moves = vec![key.direction];
        let mut position = key.from;
        for time in (1..key.time).rev() {
            let (direction, from) = choose(rng, weights, |direction| {
                let from = self.before(position, direction)?;
                let is_open = has(self.landings(time, position.height, direction), position);
                (is_open && has(self.reached.get(time - 1, from.height), from)).then_some(from)
            });
            moves.push(direction);
            position = from;
        }
        moves.reverse();
        let start = std::mem::replace(&mut position, key.to).column;
        for time in key.time + 1..=self.length {
            let (direction, to) = choose(rng, weights, |direction| {
                let to = position.after(direction, self.road.width)?;
                let open = self.landings(time, to.height, direction);
                has(open & self.viable.get(time, to.height), to).then_some(to)
            });
            moves.push(direction);
            position = to;
        }
        Walk { start, moves }
    }

    fn all_columns(&self) -> u32 {
        (1 << self.road.width) - 1
    }

    fn before(&self, position: Position, direction: Move) -> Option<Position> {
        let height = origin(position.height, direction)?;
        let sideways = || position.after(direction.reversed(), self.road.width);
        if direction.is_sideways() { sideways() } else { Some(Position { height, ..position }) }
    }

    /// The columns at `height` that a move in `direction` may end in at `time`.
    fn landings(&self, time: usize, height: usize, direction: Move) -> u32 {
        let against = self.road.lane_index(height).map(|index| Road::flow(index).reversed());
        let disputed = if against == Some(direction) { self.head_on.get(time, height) } else { 0 };
        self.safe.get(time, height) & !disputed
    }

    fn mark_traffic(&mut self) {
        let (road, all) = (self.road, self.all_columns());
        for (index, lane) in road.lanes.iter().enumerate() {
            // Each step looks like the first, seen through a window that slides back along the lane.
            let cells = |test: &dyn Fn(usize) -> bool| -> u64 {
                (0..road.width + lane.interval).map(|cell| u64::from(test(cell)) << cell).sum()
            };
            let safe = cells(&|cell| lane.distance_to_hit(cell, 1).is_none());
            let cars = cells(&|cell| lane.gap(cell, 0) == 0);
            let height = road.lanes.len() - index;
            for time in 1..=self.length {
                let slide = lane.interval - lane.speed * (time - 1) % lane.interval;
                let columns = |cells: u64| match Road::flow(index) {
                    Move::Right => (cells >> slide) as u32 & all,
                    _ => {
                        ((cells >> slide) as u32).reverse_bits()
                            >> (u32::BITS as usize - road.width)
                    }
                };
                self.safe.add(time, height, columns(safe));
                self.head_on.add(time, height, columns(cars));
            }
        }
        (1..=self.length).for_each(|time| self.safe.add(time, 0, all));
        self.safe.add(self.length, road.lanes.len() + 1, all);
    }

    fn mark_reached(&mut self) {
        self.reached.add(0, 0, self.all_columns());
        for time in 1..=self.length {
            for height in 0..=self.road.lanes.len() {
                for direction in Move::ALL {
                    let Some(from) = origin(height, direction) else { continue };
                    let arriving = shifted(self.reached.get(time - 1, from), direction);
                    self.reached.add(
                        time,
                        height,
                        arriving & self.landings(time, height, direction),
                    );
                }
            }
        }
    }

    fn mark_viable(&mut self) {
        let (above, all) = (self.road.lanes.len() + 1, self.all_columns());
        self.viable.add(self.length, above, all);
        for time in (1..=self.length).rev() {
            for height in 0..=above {
                for direction in Move::ALL {
                    let from = origin(height, direction).filter(|&from| from < above);
                    let Some(from) = from else { continue };
                    let good =
                        self.viable.get(time, height) & self.landings(time, height, direction);
                    self.viable.add(time - 1, from, shifted(good, direction.reversed()) & all);
                }
            }
        }
    }
}

struct Table {
    heights: usize,
    masks: Vec<u32>,
}

impl Table {
    fn new(road: &Road, length: usize) -> Self {
        let heights = road.lanes.len() + 2;
        Self { heights, masks: vec![0; (length + 1) * heights] }
    }

    fn get(&self, time: usize, height: usize) -> u32 {
        self.masks[time * self.heights + height]
    }

    fn add(&mut self, time: usize, height: usize, columns: u32) {
        self.masks[time * self.heights + height] |= columns;
    }
}

/// The height from which a move in `direction` ends at `height`.
fn origin(height: usize, direction: Move) -> Option<usize> {
    match direction {
        Move::Up => height.checked_sub(1),
        Move::Down => (height > 0).then_some(height + 1),
        Move::Left | Move::Right => Some(height),
    }
}

fn shifted(columns: u32, direction: Move) -> u32 {
    match direction {
        Move::Left => columns >> 1,
        Move::Right => columns << 1,
        Move::Up | Move::Down => columns,
    }
}

fn has(columns: u32, position: Position) -> bool {
    columns >> position.column & 1 == 1
}

fn random_column(rng: &mut Rng, columns: u32) -> Option<usize> {
    let rank = rng.below(columns.count_ones() as usize);
    (0..u32::BITS as usize).filter(|column| columns >> column & 1 == 1).nth(rank)
}

/// One of the moves for which `position` gives a position. The tables guarantee that there is one.
fn choose(
    rng: &mut Rng,
    weights: MoveWeights,
    position: impl Fn(Move) -> Option<Position>,
) -> (Move, Position) {
    let options: Vec<_> =
        Move::ALL.into_iter().filter_map(|it| Some((it, position(it)?))).collect();
    *rng.weighted(&options, |&(direction, _)| weights[direction as usize])
}
