//! A level built around one key hop, with every other hop safe.

use super::planner::Planner;
use super::traffic::{self, Traffic};
use crate::builtin::froggie::{Hop, Level, Position, Road};
use crate::generators::Rng;
use crate::model::Size;

/// Roads to try before the key hop is taken to be impossible at this size.
const MAX_ROADS: usize = 30;
const MAX_PROBES: usize = 400;
/// The key is the earliest or the latest of this many hops, or any of them.
const KEY_CANDIDATES: usize = 4;

#[derive(Clone, Copy)]
pub struct Recipe {
    /// Makes each lane.
    pub traffic: Traffic,
    /// Makes one lane instead: the top one, the bottom one or any.
    pub special: Option<Traffic>,
    pub length: Length,
    /// Whether a car hits her on the key hop.
    pub is_fatal: bool,
    /// Whether the key hop is head-on, which makes a safe level disputed. No other hop ever is.
    pub is_head_on: bool,
    /// What else the key hop should be. Some sizes have no such hop, and get any.
    pub key: fn(&Road, Hop) -> bool,
}

#[derive(Clone, Copy)]
pub enum Length {
    Short,
    /// More than half the moves allowed.
    Long,
    Longest,
    Any,
}

impl Recipe {
    pub const SAFE: Self = Self {
        traffic: traffic::mixed,
        special: None,
        length: Length::Any,
        is_fatal: false,
        is_head_on: false,
        key: |_, _| true,
    };
    pub const FATAL: Self = Self { is_fatal: true, ..Self::SAFE };

    pub fn level(self, rng: &mut Rng, size: Size) -> Level {
        let mut recipe = self;
        loop {
            if let Some(level) = (0..MAX_ROADS).find_map(|_| recipe.attempt(rng, size)) {
                return level;
            }
            recipe = Self { key: Self::SAFE.key, is_head_on: false, ..self };
        }
    }

    fn attempt(self, rng: &mut Rng, size: Size) -> Option<Level> {
        let length = self.length.moves(rng, size);
        let road = self.road(rng, size, length);
        let planner = Planner::new(&road, length);
        let mut keys: Vec<_> = (0..MAX_PROBES.min(8 * length * size.rows))
            .filter_map(|_| planner.random_hop(rng))
            .filter(|hop| road.hit(hop.to, hop.time).is_some() == self.is_fatal)
            .filter(|&hop| road.is_head_on(hop) == self.is_head_on && (self.key)(&road, hop))
            .take(KEY_CANDIDATES)
            .collect();
        keys.sort_by_key(|hop| hop.time);
        let key = keys[rng.favouring_ends(0..=keys.len().checked_sub(1)?)];
        let walk = planner.walk_through(rng, key);
        Some(Level { road, walk })
    }

    /// Dense traffic hardly ever lets her through, so the lanes are shifted to allow a dash
    /// at the last moment. Where she is to be hit, one lane is left to chance.
    fn road(self, rng: &mut Rng, size: Size, length: usize) -> Road {
        let lanes = (0..size.rows).map(|_| (self.traffic)(rng, size.columns)).collect();
        let mut road = Road { width: size.columns, lanes };
        let special_lane = rng.favouring_ends(0..=size.rows - 1);
        if let Some(special) = self.special {
            road.lanes[special_lane] = special(rng, size.columns);
        }
        let column = rng.favouring_ends(0..=size.columns - 1);
        for index in (0..size.rows).filter(|&index| !self.is_fatal || index != special_lane) {
            let lane = road.lanes[index];
            // After the step, the nearest car is behind her, and the next has cleared her cell.
            let gap = rng.within(1..=lane.interval - lane.speed.max(1));
            road.set_gap(Position { height: size.rows - index, column }, length - 1 - index, gap);
        }
        road
    }
}

impl Length {
    fn moves(self, rng: &mut Rng, size: Size) -> usize {
        let (min, max) = (size.rows + 1, size.area());
        match self {
            Self::Short => rng.within(min..=max.min(min + 2 + size.rows / 2)),
            Self::Long => rng.within(min.max(max / 2)..=max),
            Self::Longest => max,
            Self::Any => {
                rng.pick(&[Self::Short, Self::Short, Self::Long, Self::Longest]).moves(rng, size)
            }
        }
    }
}
