//! One case: a road, and a walk across it.

use std::fmt;

use super::{Hit, Hop, Lane, Road, Walk};

/// The walk has from 1 to lanes × width moves, and the road allows them all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Level {
    pub road: Road,
    pub walk: Walk,
}

impl Level {
    /// All her hops, as if no car ever stopped her.
    pub fn hops(&self) -> impl Iterator<Item = Hop> {
        self.walk.hops(self.road.width)
    }

    /// The hops that end under a car. The first squishes her.
    pub fn hits(&self) -> impl Iterator<Item = (Hop, Hit)> {
        self.hops().filter_map(|hop| Some((hop, self.road.hit(hop.to, hop.time)?)))
    }

    pub fn is_safe(&self) -> bool {
        self.hops().last().is_some_and(|last| self.road.is_above(last.to))
            && self.hits().next().is_none()
    }
}

impl fmt::Display for Level {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "{} {}", self.road.lanes.len(), self.road.width)?;
        for Lane { offset, interval, speed } in &self.road.lanes {
            writeln!(formatter, "{offset} {interval} {speed}")?;
        }
        let moves: String = self.walk.moves.iter().map(|direction| direction.letter()).collect();
        writeln!(formatter, "{} {moves}", self.walk.start)
    }
}
