//! Her walk, step by step, until it ends or a car ends it.

use anstyle::{AnsiColor, Style};
use serde_json::{Value, json};

use super::explain::{describe_hit, row_name};
use super::{Hop, Level, Move, Position, Road};
use crate::problem::visualizer::{Picture, Scene, Tile};

const CAR: Style = AnsiColor::Blue.on_default().bold();
const GRASS: Tile = Tile::new("░░", AnsiColor::Green.on_default(), "");
const ROAD: Tile = Tile::new("· ", Style::new().dimmed(), "");
const SWEPT: Tile = Tile::new("~~", AnsiColor::Yellow.on_default().bold(), "driven over");
const FROGGIE: Tile = Tile::new("Fr", AnsiColor::Green.on_default().bold().invert(), "Froggie");
const SQUISHED: Tile = Tile::new("**", AnsiColor::Red.on_default().bold().invert(), "squished");

pub struct FroggieReplay {
    level: Level,
    /// Up to and including a fatal one.
    hops: Vec<Hop>,
}

impl FroggieReplay {
    pub fn new(level: Level) -> Self {
        let fatal = level.hits().next().map_or(usize::MAX, |(hop, _)| hop.time);
        Self { hops: level.hops().take(fatal).collect(), level }
    }

    fn hop(&self, time: usize) -> Option<Hop> {
        self.hops.get(time.checked_sub(1)?).copied()
    }

    fn position(&self, time: usize) -> Position {
        self.hop(time).map_or(Position { height: 0, column: self.level.walk.start }, |hop| hop.to)
    }

    /// Counted from the top, where one row stands for everything above the road.
    fn row(&self, position: Position) -> usize {
        (self.level.road.lanes.len() + 1).saturating_sub(position.height)
    }

    fn row_and_column(&self, time: usize) -> (usize, usize) {
        (self.row(self.position(time)), self.position(time).column)
    }

    fn positions(&self, height: usize) -> impl Iterator<Item = Position> {
        (0..self.level.road.width).map(move |column| Position { height, column })
    }

    fn is_swept(&self, position: Position, time: usize) -> bool {
        time > 0 && self.level.road.hit(position, time).is_some()
    }

    /// The car that hits her: its lane, and its columns before and after, which may be off the grid.
    fn fatal_car(&self) -> Option<Value> {
        let (road, (hop, _)) = (&self.level.road, self.level.hits().next()?);
        let (index, (lane, cell)) = road.lane_index(hop.to.height).zip(road.cell(hop.to))?;
        let from =
            hop.to.column as isize - sign(index) * lane.distance_to_hit(cell, hop.time)? as isize;
        Some(json!({"lane": index, "from": from, "to": from + sign(index) * lane.speed as isize}))
    }

    /// For each lane from the top: the column of its leftmost car, and a bit for each deadly cell.
    fn frame(&self, time: usize) -> Value {
        let road = &self.level.road;
        let heights = (1..=road.lanes.len()).rev();
        let leftmost =
            |height| self.positions(height).position(|position| road.has_car(position, time));
        let deadly = |height| -> u32 {
            let swept = self.positions(height).filter(|&position| self.is_swept(position, time));
            swept.map(|position| 1 << position.column).sum()
        };
        json!({
            "at": self.row_and_column(time),
            "move": self.action(time),
            "caption": self.caption(time),
            "cars": heights.clone().map(leftmost).collect::<Vec<_>>(),
            "swept": heights.map(deadly).collect::<Vec<_>>(),
        })
    }
}

impl Scene for FroggieReplay {
    fn last_step(&self) -> usize {
        self.hops.len()
    }

    fn action(&self, time: usize) -> String {
        self.hop(time).map(|hop| hop.direction.letter().to_string()).unwrap_or_default()
    }

    fn caption(&self, time: usize) -> String {
        let (road, position) = (&self.level.road, self.position(time));
        if let Some(hop) = self.hop(time)
            && let Some(hit) = road.hit(position, time)
        {
            return format!("squish: {}", describe_hit(road, hop, hit));
        }
        let there = format!("{}, column {}", row_name(road, position.height), position.column);
        match (time == self.last_step(), road.is_above(position)) {
            (false, _) => there,
            (true, true) => format!("safe: she ends {there}"),
            (true, false) => format!("squish: her moves end short, at {there}"),
        }
    }

    fn picture(&self, time: usize) -> Picture {
        let road = &self.level.road;
        let focus = self.row_and_column(time);
        let tile = |position: Position| match road.lane_index(position.height) {
            _ if (self.row(position), position.column) == focus => {
                match self.is_swept(position, time) {
                    true => SQUISHED,
                    false => FROGGIE,
                }
            }
            None => GRASS,
            Some(index) if road.has_car(position, time) => match Road::flow(index) {
                _ if road.lanes[index].speed == 0 => Tile::new("██", CAR, "parked car"),
                Move::Left => Tile::new("◀█", CAR, "car"),
                _ => Tile::new("█▶", CAR, "car"),
            },
            Some(_) if self.is_swept(position, time) => SWEPT,
            Some(_) => ROAD,
        };
        let heights = (0..=road.lanes.len() + 1).rev();
        Picture { rows: heights.map(|at| self.positions(at).map(tile).collect()).collect(), focus }
    }

    fn page_data(&self) -> Value {
        let road = &self.level.road;
        let lanes = road.lanes.iter().enumerate().map(|(index, lane)| {
            json!({"interval": lane.interval, "speed": lane.speed, "flow": sign(index)})
        });
        json!({
            "width": road.width,
            "lanes": lanes.collect::<Value>(),
            "frames": (0..=self.last_step()).map(|time| self.frame(time)).collect::<Value>(),
            "hit": self.fatal_car(),
        })
    }
}

/// How the columns of the cars in this lane change.
fn sign(lane_index: usize) -> isize {
    if Road::flow(lane_index) == Move::Right { 1 } else { -1 }
}
