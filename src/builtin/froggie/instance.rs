//! A level as a case: its answer, whether it is fair, and how simple it is.

use super::{Hop, Level, edits, enumerate, parse};
use crate::builtin::{Instance, ParseError};
use crate::model::Size;
use crate::model::text::counted;

impl Instance for Level {
    const NOUN: &'static str = "level";
    const SMALLEST: Size = Size::new(1, 3);
    const LARGEST: Size = Size::new(10, 20);

    fn parse(file: &[u8]) -> Result<Self, ParseError> {
        parse::level(file)
    }

    fn dispute(&self) -> Option<String> {
        if let Some(Hop { time, .. }) = self.hops().find(|hop| self.road.is_above(hop.from)) {
            return Some(format!(
                "move {time} comes after she has left the top lane; the reference plays every move"
            ));
        }
        let Hop { time, .. } = self.hops().find(|&hop| self.road.is_head_on(hop))?;
        self.is_safe().then(|| {
            format!(
                "on move {time} she hops against the traffic into the cell that a car just left; \
                 the reference lets her pass"
            )
        })
    }

    fn answer(&self) -> String {
        if self.is_safe() { "safe\n" } else { "squish\n" }.to_owned()
    }

    fn size(&self) -> Size {
        Size::new(self.road.lanes.len(), self.road.width)
    }

    fn describe(&self) -> String {
        let lanes = counted(self.road.lanes.len() as u64, "lane");
        format!("{lanes} and {}", counted(self.walk.moves.len() as u64, "move"))
    }

    fn complexity(&self) -> Vec<u64> {
        let Self { road, walk } = self;
        [road.lanes.len(), road.width, walk.moves.len()]
            .into_iter()
            .chain(road.lanes.iter().flat_map(|lane| [lane.speed, lane.interval, lane.offset]))
            .chain([walk.start])
            .chain(walk.moves.iter().map(|&direction| direction as usize))
            .map(|number| number as u64)
            .collect()
    }

    fn smaller(self) -> impl Iterator<Item = Self> + Send {
        edits::smaller(self)
    }

    fn every(largest: Size) -> impl Iterator<Item = Self> + Send {
        enumerate::every(largest)
    }

    fn count(largest: Size) -> Option<u64> {
        enumerate::count(largest)
    }
}
