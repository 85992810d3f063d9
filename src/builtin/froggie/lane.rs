//! One endless lane. Its cells are counted from where the cars enter.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lane {
    pub offset: usize,
    pub interval: usize,
    pub speed: usize,
}

impl Lane {
    /// How far behind `cell` the nearest car stands at `time`: 0 if it is on the cell.
    pub fn gap(self, cell: usize, time: usize) -> usize {
        let car = (self.offset + self.speed * time) % self.interval;
        (cell + self.interval - car) % self.interval
    }

    /// The lane with its cars shifted so that `gap(cell, time)` is `gap`, modulo the interval.
    pub fn with_gap(self, cell: usize, time: usize, gap: usize) -> Self {
        let shift = self.gap(cell, time) + self.interval - gap % self.interval;
        Self { offset: (self.offset + shift) % self.interval, ..self }
    }

    /// How far the first car to hit `cell` in the step that ends at `time` drives to get there.
    pub fn distance_to_hit(self, cell: usize, time: usize) -> Option<usize> {
        match self.gap(cell, time - 1) {
            0 if self.speed == 0 => Some(0),
            0 => Some(self.interval),
            gap => Some(gap),
        }
        .filter(|&distance| distance <= self.speed)
    }
}
