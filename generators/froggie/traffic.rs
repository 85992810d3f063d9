//! Kinds of lane. Only one with a speed below its interval has gaps to stand in.

use crate::builtin::froggie::Lane;
use crate::generators::Rng;

/// Makes a lane for a road of the given width.
pub type Traffic = fn(&mut Rng, usize) -> Lane;

/// Any lane with gaps.
pub fn mixed(rng: &mut Rng, width: usize) -> Lane {
    rng.pick::<Traffic>(&[moving, moving, moving, light, light, tight, lone, parked])(rng, width)
}

pub fn moving(rng: &mut Rng, width: usize) -> Lane {
    let interval = rng.within(2..=width);
    let speed = rng.within(1..=interval - 1);
    lane(rng, interval, speed)
}

/// Slow cars far apart, which leave room to wander.
pub fn light(rng: &mut Rng, width: usize) -> Lane {
    let interval = rng.within(width.div_ceil(2).max(3)..=width);
    let speed = rng.within(0..=interval.div_ceil(4));
    lane(rng, interval, speed)
}

/// Only the cell that a car has just left is safe.
pub fn tight(rng: &mut Rng, width: usize) -> Lane {
    let interval = rng.favouring_ends(2..=width);
    lane(rng, interval, interval - 1)
}

pub fn lone(rng: &mut Rng, width: usize) -> Lane {
    let speed = rng.favouring_ends(0..=width - 1);
    lane(rng, width, speed)
}

pub fn parked(rng: &mut Rng, width: usize) -> Lane {
    let interval = rng.favouring_ends(2..=width);
    lane(rng, interval, 0)
}

/// No cell is ever safe.
pub fn impassable(rng: &mut Rng, width: usize) -> Lane {
    let interval = rng.favouring_ends(1..=width);
    let is_jammed = interval == 1 && rng.percent(40);
    let speed = if is_jammed { 0 } else { rng.favouring_ends(interval..=width) };
    lane(rng, interval, speed)
}

pub fn uniform(rng: &mut Rng, width: usize) -> Lane {
    let (interval, speed) = (rng.within(1..=width), rng.within(0..=width));
    lane(rng, interval, speed)
}

fn lane(rng: &mut Rng, interval: usize, speed: usize) -> Lane {
    Lane { offset: rng.below(interval), interval, speed }
}
