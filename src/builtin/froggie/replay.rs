//! Her walk, step by step, until it ends or a car ends it.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::explain::{accident, whereabouts};
use super::{Hop, Level, Move, Place, Road};
use crate::problem::visualizer::{Picture, Tile};

pub struct Crossing {
    level: Level,
    /// Up to and including a fatal one.
    hops: Vec<Hop>,
}

impl Crossing {
    pub fn new(level: Level) -> Self {
        let fatal = level.hits().next().map_or(usize::MAX, |(hop, _)| hop.time);
        Self { hops: level.hops().take(fatal).collect(), level }
    }

    pub fn last_step(&self) -> usize {
        self.hops.len()
    }

    pub fn action(&self, time: usize) -> String {
        self.hop(time).map(|hop| hop.direction.letter().to_string()).unwrap_or_default()
    }

    pub fn caption(&self, time: usize) -> String {
        let (road, place) = (&self.level.road, self.place(time));
        if let Some(hop) = self.hop(time)
            && let Some(hit) = road.hit(place, time)
        {
            return format!("squish: {}", accident(road, hop, hit));
        }
        let there = format!("{}, column {}", whereabouts(road, place.height), place.column);
        match (time == self.last_step(), road.is_above(place)) {
            (false, _) => there,
            (true, true) => format!("safe: she ends {there}"),
            (true, false) => format!("squish: her moves end short, at {there}"),
        }
    }

    pub fn picture(&self, time: usize) -> Picture {
        let road = &self.level.road;
        let focus = self.spot(time);
        let tile = |place: Place| match road.lane_index(place.height) {
            _ if (self.row(place), place.column) == focus => match self.is_swept(place, time) {
                true => Tile::Squished,
                false => Tile::Froggie,
            },
            None => Tile::Verge,
            Some(index) if road.has_car(place, time) => {
                Tile::Car((road.lanes[index].speed > 0).then(|| Road::flow(index)))
            }
            Some(_) if self.is_swept(place, time) => Tile::Swept,
            Some(_) => Tile::Road,
        };
        let heights = (0..=road.lanes.len() + 1).rev();
        Picture { rows: heights.map(|at| self.places(at).map(tile).collect()).collect(), focus }
    }

    fn hop(&self, time: usize) -> Option<Hop> {
        self.hops.get(time.checked_sub(1)?).copied()
    }

    fn place(&self, time: usize) -> Place {
        self.hop(time).map_or(Place { height: 0, column: self.level.walk.start }, |hop| hop.to)
    }

    /// Counted from the top, where one row stands for everything above the road.
    fn row(&self, place: Place) -> usize {
        (self.level.road.lanes.len() + 1).saturating_sub(place.height)
    }

    fn spot(&self, time: usize) -> (usize, usize) {
        (self.row(self.place(time)), self.place(time).column)
    }

    fn places(&self, height: usize) -> impl Iterator<Item = Place> {
        (0..self.level.road.width).map(move |column| Place { height, column })
    }

    fn is_swept(&self, place: Place, time: usize) -> bool {
        time > 0 && self.level.road.hit(place, time).is_some()
    }

    /// For each lane from the top: the column of its leftmost car, and a bit for each deadly cell.
    fn frame(&self, time: usize) -> Value {
        let road = &self.level.road;
        let heights = (1..=road.lanes.len()).rev();
        let leftmost = |height| self.places(height).position(|place| road.has_car(place, time));
        let deadly = |height| -> u32 {
            let swept = self.places(height).filter(|&place| self.is_swept(place, time));
            swept.map(|place| 1 << place.column).sum()
        };
        json!({
            "at": self.spot(time),
            "move": self.action(time),
            "caption": self.caption(time),
            "cars": heights.clone().map(leftmost).collect::<Vec<_>>(),
            "swept": heights.map(deadly).collect::<Vec<_>>(),
        })
    }
}

impl Serialize for Crossing {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let road = &self.level.road;
        let lanes = road.lanes.iter().enumerate().map(|(index, lane)| {
            let flow = if Road::flow(index) == Move::Right { 1 } else { -1 };
            json!({"interval": lane.interval, "speed": lane.speed, "flow": flow})
        });
        json!({
            "width": road.width,
            "lanes": lanes.collect::<Value>(),
            "frames": (0..=self.last_step()).map(|time| self.frame(time)).collect::<Value>(),
            "isHit": self.level.hits().next().is_some(),
        })
        .serialize(serializer)
    }
}
