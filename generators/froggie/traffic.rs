//! Kinds of lane. Only one with a speed below its interval has gaps to stand in.

use crate::generators::Dice;
use crate::rules::froggie::Lane;

/// Makes a lane for a road of the given width.
pub type Traffic = fn(&mut Dice, usize) -> Lane;

/// Any lane with gaps.
pub fn mixed(dice: &mut Dice, width: usize) -> Lane {
    dice.pick::<Traffic>(&[moving, moving, moving, light, light, tight, lone, parked])(dice, width)
}

pub fn moving(dice: &mut Dice, width: usize) -> Lane {
    let interval = dice.within(2..=width);
    let speed = dice.within(1..=interval - 1);
    lane(dice, interval, speed)
}

/// Slow cars far apart, which leave room to wander.
pub fn light(dice: &mut Dice, width: usize) -> Lane {
    let interval = dice.within(width.div_ceil(2).max(3)..=width);
    let speed = dice.within(0..=interval.div_ceil(4));
    lane(dice, interval, speed)
}

/// Only the cell that a car has just left is safe.
pub fn tight(dice: &mut Dice, width: usize) -> Lane {
    let interval = dice.favouring_ends(2..=width);
    lane(dice, interval, interval - 1)
}

pub fn lone(dice: &mut Dice, width: usize) -> Lane {
    let speed = dice.favouring_ends(0..=width - 1);
    lane(dice, width, speed)
}

pub fn parked(dice: &mut Dice, width: usize) -> Lane {
    let interval = dice.favouring_ends(2..=width);
    lane(dice, interval, 0)
}

/// No cell is ever safe.
pub fn impassable(dice: &mut Dice, width: usize) -> Lane {
    let interval = dice.favouring_ends(1..=width);
    let is_jammed = interval == 1 && dice.percent(40);
    let speed = if is_jammed { 0 } else { dice.favouring_ends(interval..=width) };
    lane(dice, interval, speed)
}

pub fn uniform(dice: &mut Dice, width: usize) -> Lane {
    let (interval, speed) = (dice.within(1..=width), dice.within(0..=width));
    lane(dice, interval, speed)
}

fn lane(dice: &mut Dice, interval: usize, speed: usize) -> Lane {
    Lane { offset: dice.below(interval), interval, speed }
}
