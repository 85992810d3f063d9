//! Levels whose walks are planned through the traffic.
//!
//! On a random level she dies in the first lane, and every program agrees. So most families
//! either get her across, or get her across but for one fatal hop.

mod families;
mod planner;
mod recipe;
mod suite;
mod traffic;

use super::{Dice, Family, Generated};
use crate::model::Size;
use crate::rules::Instance;
use crate::rules::froggie::Level;

impl Generated for Level {
    const FAMILIES: &'static [Family<Self>] = families::FAMILIES;

    fn suite() -> Vec<(String, Self)> {
        suite::suite()
    }

    /// Every level is quick to run, so only the first few need to be small.
    fn growing_size(dice: &mut Dice, index: u64, largest: Size) -> Size {
        let step = index.min(1000) as usize;
        let rows = largest.rows.min(1 + step / 6);
        let columns = largest.columns.min(Self::SMALLEST.columns + step / 3);
        match dice.below(8) {
            0 | 1 => Size { rows, columns },
            2 | 3 => dice.size(Self::SMALLEST, Size::new(rows.min(3), columns.min(6))),
            _ => Size::new(
                dice.favouring_ends(Self::SMALLEST.rows..=rows),
                dice.favouring_ends(Self::SMALLEST.columns..=columns),
            ),
        }
    }

    fn disputed(self, dice: &mut Dice) -> Option<Self> {
        Some(families::disputed(self, dice))
    }
}
