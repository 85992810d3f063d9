//! Random values from intervals of up to 128 bits.

use crate::generators::rng::Rng;
use crate::spec::interval::Interval;

/// A number from 0 to `max`.
pub fn up_to(rng: &mut Rng, max: u128) -> u128 {
    if max < 1 << 48 {
        return rng.below(max as usize + 1) as u128;
    }
    loop {
        let bits = (0..3).fold(0u128, |bits, _| bits << 48 | rng.below(1 << 48) as u128);
        let drawn = bits & (u128::MAX >> max.leading_zeros());
        if drawn <= max {
            return drawn;
        }
    }
}

pub fn uniform(rng: &mut Rng, interval: Interval) -> i128 {
    interval.lo.saturating_add_unsigned(up_to(rng, interval.width()))
}

/// A number from 0 to `max`, with each number of bits as likely as any other.
pub fn any_scale(rng: &mut Rng, max: u128) -> u128 {
    let bits = rng.below(129 - max.leading_zeros() as usize) as u32;
    let least = (1u128 << bits.saturating_sub(1)) * u128::from(bits > 0);
    least + up_to(rng, (max - least).min(least.saturating_sub(1)))
}

/// One of `choices`, each of which has its weight beside it.
pub fn choose<T: Copy>(rng: &mut Rng, choices: &[(T, usize)]) -> T {
    rng.weighted(choices, |choice| choice.1).0
}
