//! What each family of levels aims at.

use super::recipe::{Length, Recipe};
use super::traffic;
use crate::builtin::Instance;
use crate::builtin::froggie::{Hit, Hop, Level, Move, Position, Road, Walk};
use crate::generators::{Family, Rng};
use crate::model::Size;

const SAFE: Recipe = Recipe::SAFE;
const FATAL: Recipe = Recipe::FATAL;

pub const FAMILIES: &[Family<Level>] = &[
    Family {
        name: "crossing",
        about: "safe: a short walk across",
        share: 3,
        make: |rng, size| Recipe { length: Length::Short, ..SAFE }.level(rng, size),
    },
    Family {
        name: "wander",
        about: "safe: a long walk in all four directions through light traffic",
        share: 3,
        make: |rng, size| {
            Recipe { traffic: traffic::light, length: Length::Long, ..SAFE }.level(rng, size)
        },
    },
    Family {
        name: "near-miss",
        about: "safe: a car misses her by one cell",
        share: 3,
        make: |rng, size| Recipe { key: is_near_miss, ..SAFE }.level(rng, size),
    },
    Family {
        name: "tight",
        about: "safe: each lane leaves one cell in each interval",
        share: 1,
        make: |rng, size| Recipe { traffic: traffic::tight, ..SAFE }.level(rng, size),
    },
    Family {
        name: "longest",
        about: "all lanes × width moves, safe or hit once near the end",
        share: 3,
        make: |rng, size| {
            let key = |road: &Road, hop: Hop| 4 * hop.time >= 3 * road.lanes.len() * road.width;
            Recipe { length: Length::Longest, key, ..either(rng) }.level(rng, size)
        },
    },
    Family {
        name: "wait",
        about: "a wait below the road and then a dash, safe or hit once",
        share: 2,
        make: wait,
    },
    Family {
        name: "edge",
        about: "a hop in an outermost column, safe or hit there",
        share: 3,
        make: |rng, size| {
            let key = |road: &Road, hop: Hop| [0, road.width - 1].contains(&hop.to.column);
            Recipe { key, ..either(rng) }.level(rng, size)
        },
    },
    Family {
        name: "lone-car",
        about: "intervals as wide as the road, safe or hit once",
        share: 1,
        make: |rng, size| Recipe { traffic: traffic::lone, ..either(rng) }.level(rng, size),
    },
    Family {
        name: "parked",
        about: "a hop in a lane of speed 0, safe or onto a car",
        share: 2,
        make: |rng, size| {
            let key = |road: &Road, hop: Hop| road.cell(hop.to).is_some_and(|it| it.0.speed == 0);
            Recipe { special: Some(traffic::parked), key, ..either(rng) }.level(rng, size)
        },
    },
    Family {
        name: "swept",
        about: "hit once, by a car that passes through her cell",
        share: 2,
        make: |rng, size| hit_by(|road, hop| is_hit(road, hop, Hit::Sweeping)).level(rng, size),
    },
    Family {
        name: "landed-on",
        about: "hit once, by a car that ends on her cell",
        share: 1,
        make: |rng, size| hit_by(|road, hop| is_hit(road, hop, Hit::Landing)).level(rng, size),
    },
    Family {
        name: "entering",
        about: "hit once, by a car from off the grid",
        share: 2,
        make: |rng, size| hit_by(|road, hop| is_hit(road, hop, Hit::Entering)).level(rng, size),
    },
    Family {
        name: "step-down",
        about: "hit once, on a move down if there are two lanes",
        share: 1,
        make: |rng, size| {
            let key = |road: &Road, hop: Hop| hop.direction == Move::Down || road.lanes.len() == 1;
            Recipe { key, ..FATAL }.level(rng, size)
        },
    },
    Family {
        name: "sidestep",
        about: "hit once, on a move left or right",
        share: 1,
        make: |rng, size| {
            Recipe { key: |_, hop| hop.direction.is_sideways(), ..FATAL }.level(rng, size)
        },
    },
    Family {
        name: "impassable",
        about: "hit once, in a lane without gaps: S ≥ I, S = W or I = 1",
        share: 2,
        make: |rng, size| Recipe { special: Some(traffic::impassable), ..FATAL }.level(rng, size),
    },
    Family {
        name: "stop-short",
        about: "never hit, but the moves end on or below the road",
        share: 2,
        make: stop_short,
    },
    Family { name: "uniform", about: "random lanes and random moves", share: 1, make: uniform },
];

fn either(rng: &mut Rng) -> Recipe {
    if rng.percent(50) { SAFE } else { FATAL }
}

fn hit_by(key: fn(&Road, Hop) -> bool) -> Recipe {
    Recipe { special: Some(traffic::moving), key, ..FATAL }
}

fn is_hit(road: &Road, hop: Hop, hit: Hit) -> bool {
    road.hit(hop.to, hop.time) == Some(hit)
}

fn is_near_miss(road: &Road, hop: Hop) -> bool {
    [Move::Left, Move::Right]
        .into_iter()
        .filter_map(|direction| hop.to.after(direction, road.width))
        .any(|beside| road.hit(beside, hop.time).is_some())
}

/// Puts a wait before a short walk, and winds the traffic back by as long.
fn wait(rng: &mut Rng, size: Size) -> Level {
    let Level { mut road, mut walk } =
        Recipe { length: Length::Short, ..either(rng) }.level(rng, size);
    let spare = size.area() - walk.moves.len();
    let waited = rng.favouring_ends(spare.min(1)..=spare);
    for lane in &mut road.lanes {
        *lane = lane.with_gap(0, waited, lane.gap(0, 0));
    }
    let mut position = Position { height: 0, column: walk.start };
    for _ in 0..waited {
        let (direction, earlier) = random_move(rng, position, size, &[Move::Left, Move::Right]);
        walk.moves.insert(0, direction.reversed());
        position = earlier;
    }
    Level { road, walk: Walk { start: position.column, ..walk } }
}

fn stop_short(rng: &mut Rng, size: Size) -> Level {
    let mut level = SAFE.level(rng, size);
    let kept = rng.favouring_ends(1..=level.walk.moves.len() - 1);
    level.walk.moves.truncate(kept);
    level
}

fn uniform(rng: &mut Rng, size: Size) -> Level {
    loop {
        let lanes = (0..size.rows).map(|_| traffic::uniform(rng, size.columns)).collect();
        let road = Road { width: size.columns, lanes };
        let mut walk = Walk { start: rng.below(size.columns), moves: Vec::new() };
        let mut position = Position { height: 0, column: walk.start };
        let length = rng.within(1..=size.area());
        while walk.moves.len() < length && !road.is_above(position) {
            let (direction, next) = random_move(rng, position, size, &Move::ALL);
            walk.moves.push(direction);
            position = next;
        }
        let level = Level { road, walk };
        if level.dispute().is_none() {
            return level;
        }
    }
}

/// Either a safe crossing with a head-on hop, or `level` with moves that go on above the road.
pub fn disputed(mut level: Level, rng: &mut Rng) -> Level {
    let size = level.size();
    if rng.percent(50) {
        level = Recipe { is_head_on: true, ..SAFE }.level(rng, size);
        if level.dispute().is_some() {
            return level;
        }
    }
    // Keeps as much of the walk as leaves room to run off the top and move again.
    let to_go = |position: Position| size.rows + 1 - position.height;
    let last = level.hops().take_while(|hop| hop.time + to_go(hop.to) < size.area()).last();
    let start = Position { height: 0, column: level.walk.start };
    let (kept, position) = last.map_or((0, start), |hop| (hop.time, hop.to));
    let moves = &mut level.walk.moves;
    moves.truncate(kept);
    moves.resize(kept + to_go(position), Move::Up);
    let mut position = Position { height: size.rows + 1, ..position };
    for _ in 0..rng.within(1..=(size.area() - moves.len()).min(4)) {
        let (direction, next) = random_move(rng, position, size, &Move::ALL);
        moves.push(direction);
        position = next;
    }
    level
}

/// One of `moves` that is allowed from `position`, and where it leads.
fn random_move(rng: &mut Rng, position: Position, size: Size, moves: &[Move]) -> (Move, Position) {
    let allowed = moves.iter().filter_map(|&it| Some((it, position.after(it, size.columns)?)));
    rng.pick(&allowed.collect::<Vec<_>>())
}
