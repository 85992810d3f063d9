//! Levels whose walks are planned through the traffic.
//!
//! On a random level she dies in the first lane, and every program agrees. So most families
//! either get her across, or get her across but for one fatal hop.

mod families;
mod planner;
mod recipe;
mod suite;
mod traffic;

use super::{Family, Generated, Rng};
use crate::builtin::Instance;
use crate::builtin::froggie::Level;
use crate::model::Size;

impl Generated for Level {
    const FAMILIES: &'static [Family<Self>] = families::FAMILIES;

    fn suite() -> Vec<(String, Self)> {
        suite::suite()
    }

    /// Every level is quick to run, so only the first few need to be small.
    fn growing_size(rng: &mut Rng, index: u64, largest: Size) -> Size {
        let step = index.min(1000) as usize;
        let rows = largest.rows.min(1 + step / 6);
        let columns = largest.columns.min(Self::SMALLEST.columns + step / 3);
        match rng.below(8) {
            0 | 1 => Size { rows, columns },
            2 | 3 => rng.size(Self::SMALLEST, Size::new(rows.min(3), columns.min(6))),
            _ => Size::new(
                rng.favouring_ends(Self::SMALLEST.rows..=rows),
                rng.favouring_ends(Self::SMALLEST.columns..=columns),
            ),
        }
    }

    fn disputed(self, rng: &mut Rng) -> Option<Self> {
        Some(families::disputed(self, rng))
    }
}
