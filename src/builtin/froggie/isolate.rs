//! The largest edit of a level: one of its hops, on a road with no other danger.

use super::{Hop, Lane, Level, Move, Position, Road, Walk};
use crate::builtin::Instance;

/// For each lane, the hop in it that is most likely to matter, in ever larger settings.
pub fn single_hops(level: &Level) -> Vec<Level> {
    let road = &level.road;
    let mut candidates: Vec<_> = level.hops().filter(|hop| road.cell(hop.to).is_some()).collect();
    candidates.reverse();
    candidates.sort_by_key(|hop| (road.hit(hop.to, hop.time).is_none(), hop.to.height));
    candidates.dedup_by_key(|hop| hop.to.height);

    let plain = Setting { time: Some(1), width: road.width, is_leftward: false };
    let leftward = Setting { is_leftward: true, ..plain };
    [
        plain,
        Setting { time: Some(2), ..plain },
        leftward,
        Setting { time: Some(2), ..leftward },
        Setting { time: None, ..plain },
        // A wider road allows as many moves with fewer lanes.
        Setting { time: None, width: Level::LARGEST.columns, ..plain },
    ]
    .into_iter()
    .flat_map(|setting| candidates.iter().filter_map(move |&hop| setting.around(road, hop)))
    .collect()
}

#[derive(Clone, Copy)]
struct Setting {
    /// When she makes the hop. `None` keeps its time, for mistakes that take long to show.
    time: Option<usize>,
    width: usize,
    /// Whether the hop's lane comes second, where the cars drive to the left.
    is_leftward: bool,
}

impl Setting {
    /// A wait and then a straight crossing, on which one lane meets her as it did on `hop`. The other lanes are
    /// harmless, and only as many as are needed to allow that many moves.
    fn around(self, old: &Road, hop: Hop) -> Option<Level> {
        let Self { width, is_leftward, .. } = self;
        let (time, index) = (self.time.unwrap_or(hop.time), usize::from(is_leftward));
        let length = time + index + 1;
        let count = length.div_ceil(width).max(index + 1);
        if count > old.lanes.len() {
            return None;
        }
        let (lane, cell) = old.cell(hop.to)?;
        let column = if is_leftward { width - 1 - cell } else { cell };
        let mut road =
            Road { width, lanes: vec![Lane { offset: 0, interval: 2, speed: 0 }; count] };
        (1..=count).for_each(|height| road.set_gap(Position { height, column }, 0, 1));
        road.lanes[index] = lane.with_gap(cell, time - 1, lane.gap(cell, hop.time - 1));

        let (aside, back) = if column == 0 { (1, Move::Left) } else { (column - 1, Move::Right) };
        let waited = length - count - 1;
        let mut moves: Vec<_> = [back, back.reversed()].into_iter().cycle().take(waited).collect();
        moves.reverse();
        moves.resize(length, Move::Up);
        let start = if waited.is_multiple_of(2) { column } else { aside };
        Some(Level { road, walk: Walk { start, moves } })
    }
}
