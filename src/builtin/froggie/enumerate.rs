//! Every fair level up to a size, in the order of `Instance::complexity`.

use super::{Hop, Lane, Level, Move, Position, Road, Walk};
use crate::builtin::{Instance, MAX_ENUMERATED};
use crate::model::Size;

pub fn every(largest: Size) -> impl Iterator<Item = Level> + Send {
    shapes(largest)
        .flat_map(|(size, length)| {
            let walks = walks(size, length);
            roads(size).flat_map(move |road| {
                walks.clone().into_iter().map(move |walk| Level { road: road.clone(), walk })
            })
        })
        .filter(|level| level.dispute().is_none())
}

pub fn count(largest: Size) -> Option<u64> {
    let mut levels = 0;
    let mut all_walks = Vec::new();
    for (size, length) in shapes(largest) {
        let walks = walks(size, length);
        levels += walks.len() as u64 * (lanes(size.columns).len() as u64).pow(size.rows as u32);
        if levels > MAX_ENUMERATED {
            return None;
        }
        all_walks.extend(walks.into_iter().map(|walk| (size, walk)));
    }
    Some(levels - all_walks.iter().map(|(size, walk)| disputed_roads(*size, walk)).sum::<u64>())
}

/// Each size with each length of walk.
fn shapes(largest: Size) -> impl Iterator<Item = (Size, usize)> {
    let widths = Level::SMALLEST.columns..=largest.columns.min(Level::LARGEST.columns);
    (1..=largest.rows.min(Level::LARGEST.rows))
        .flat_map(move |rows| widths.clone().map(move |columns| Size { rows, columns }))
        .flat_map(|size| (1..=size.area()).map(move |length| (size, length)))
}

fn lanes(width: usize) -> Vec<Lane> {
    let mut lanes = Vec::new();
    for speed in 0..=width {
        for interval in 1..=width {
            lanes.extend((0..interval).map(|offset| Lane { offset, interval, speed }));
        }
    }
    lanes
}

/// Counts through the roads with a digit for each lane.
fn roads(size: Size) -> impl Iterator<Item = Road> {
    let choices = lanes(size.columns);
    let base = choices.len() as u128;
    (0..base.pow(size.rows as u32)).map(move |number| {
        let digit = |power: usize| choices[(number / base.pow(power as u32) % base) as usize];
        Road { width: size.columns, lanes: (0..size.rows).rev().map(digit).collect() }
    })
}

/// The walks of this length that go no further once they are above the road.
fn walks(size: Size, length: usize) -> Vec<Walk> {
    let mut walks: Vec<_> = (0..size.columns)
        .map(|start| (Walk { start, moves: Vec::new() }, Position { height: 0, column: start }))
        .collect();
    for _ in 0..length {
        let mut longer = Vec::new();
        for (walk, position) in walks.iter().filter(|(_, position)| position.height <= size.rows) {
            for direction in Move::ALL {
                let moves = walk.moves.iter().copied().chain([direction]).collect();
                let next = position.after(direction, size.columns);
                longer.extend(next.map(|next| (Walk { start: walk.start, moves }, next)));
            }
        }
        walks = longer;
    }
    walks.into_iter().map(|(walk, _)| walk).collect()
}

/// On how many roads `walk` is safe thanks to a head-on hop. Lanes are independent, so that is
/// the roads on which it is safe, less those on which it is safe without such a hop.
fn disputed_roads(size: Size, walk: &Walk) -> u64 {
    let hops: Vec<Hop> = walk.hops(size.columns).collect();
    if hops.last().is_none_or(|last| last.to.height <= size.rows) {
        return 0;
    }
    let choices = lanes(size.columns);
    let mut road = Road { width: size.columns, lanes: vec![choices[0]; size.rows] };
    let (mut safe_roads, mut fair_roads) = (1, 1);
    for height in 1..=size.rows {
        let visits = || hops.iter().filter(|hop| hop.to.height == height);
        let (mut safe, mut fair) = (0, 0);
        for &lane in &choices {
            road.lanes.fill(lane);
            if visits().all(|hop| road.hit(hop.to, hop.time).is_none()) {
                safe += 1;
                fair += u64::from(!visits().any(|&hop| road.is_head_on(hop)));
            }
        }
        safe_roads *= safe;
        fair_roads *= fair;
    }
    safe_roads - fair_roads
}
