//! The traffic: where the cars are, and which cells they make deadly.

use super::{Hop, Lane, Move, Position};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Road {
    pub width: usize,
    /// From top to bottom, as in the input.
    pub lanes: Vec<Lane>,
}

/// How a car hits her.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hit {
    Parked,
    /// The car was off the grid before the step.
    Entering,
    /// The car ends the step on her cell.
    Landing,
    /// The car passes through her cell.
    Sweeping,
}

impl Road {
    /// The index in `lanes` of the lane at `height`, if there is one.
    pub fn lane_index(&self, height: usize) -> Option<usize> {
        self.lanes.len().checked_sub(height).filter(|_| height > 0)
    }

    /// The way the cars drive in `lanes[index]`.
    pub fn flow(index: usize) -> Move {
        if index.is_multiple_of(2) { Move::Right } else { Move::Left }
    }

    /// The lane at `position`, and the cell as that lane counts them.
    pub fn cell(&self, position: Position) -> Option<(Lane, usize)> {
        let index = self.lane_index(position.height)?;
        let is_rightward = Self::flow(index) == Move::Right;
        let cell = if is_rightward { position.column } else { self.width - 1 - position.column };
        Some((self.lanes[index], cell))
    }

    pub fn is_above(&self, position: Position) -> bool {
        position.height > self.lanes.len()
    }

    /// How far behind `position` the nearest car stands at `time`.
    pub fn gap(&self, position: Position, time: usize) -> Option<usize> {
        self.cell(position).map(|(lane, cell)| lane.gap(cell, time))
    }

    /// Shifts the cars of the lane at `position`, if there is one, so that `gap` gives this value.
    pub fn set_gap(&mut self, position: Position, time: usize, gap: usize) {
        if let Some((index, (lane, cell))) =
            self.lane_index(position.height).zip(self.cell(position))
        {
            self.lanes[index] = lane.with_gap(cell, time, gap);
        }
    }

    pub fn has_car(&self, position: Position, time: usize) -> bool {
        self.gap(position, time) == Some(0)
    }

    /// What happens at `position` in the step that ends at `time`, which is at least 1.
    pub fn hit(&self, position: Position, time: usize) -> Option<Hit> {
        let (lane, cell) = self.cell(position)?;
        Some(match lane.distance_to_hit(cell, time)? {
            0 => Hit::Parked,
            distance if distance > cell => Hit::Entering,
            distance if distance == lane.speed => Hit::Landing,
            _ => Hit::Sweeping,
        })
    }

    /// Whether she hops against the traffic into the cell that a moving car leaves.
    pub fn is_head_on(&self, hop: Hop) -> bool {
        self.lane_index(hop.to.height).is_some_and(|index| {
            hop.direction == Self::flow(index).reversed()
                && self.lanes[index].speed > 0
                && self.has_car(hop.to, hop.time - 1)
        })
    }
}
