//! How far a reference gets, learnt one small step at a time in size and in magnitude.
//!
//! A brute force is slow long before it is silently wrong (`1 << n` takes minutes at n = 30, and
//! overflows only at 31), provided that nobody jumps the gap. So the steps are short where an
//! exponential search gives out.

use crate::spec::Extent;

/// Past this, `1 << n` overflows an `int`. It is a step in both size and magnitude.
pub const LAST_SAFE_SHIFT: u64 = 30;
/// No exponential search gets this far. A step from here on is long, and costs as much as the case
/// that asks for it, so the case itself is the last step.
const LONG_STEPS_FROM: u64 = 64;

/// What is known of a reference at some extent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Knowledge {
    /// It has quickly answered a case that is not much smaller.
    Within,
    /// It has failed on a case no larger.
    Past,
    /// To find out, it has to be tried at this extent first.
    Try(Extent),
}

pub struct Reach {
    largest: Extent,
    quick: Vec<Extent>,
    failed: Vec<Extent>,
    first: Extent,
}

fn next_size(size: u64) -> u64 {
    size.saturating_add(match size {
        0..10 => 1,
        10..LAST_SAFE_SHIFT => 2 - size % 2,
        LAST_SAFE_SHIFT..LONG_STEPS_FROM => size / 4,
        _ => size.saturating_mul(3),
    })
}

/// Few steps, since each may cost a slow start. A search over `1 << value` gives out by 30.
fn next_magnitude(magnitude: u128) -> u128 {
    let rung = [10, 16, LAST_SAFE_SHIFT.into(), 1000].into_iter().find(|&rung| rung > magnitude);
    rung.unwrap_or(magnitude.saturating_mul(1000))
}

impl Reach {
    pub fn new(smallest_size: u64, largest: Extent) -> Self {
        let first = Extent {
            size: smallest_size.max(1).min(largest.size),
            magnitude: largest.magnitude.min(2),
        };
        Self { largest, quick: Vec::new(), failed: Vec::new(), first }
    }

    pub fn of(&self, extent: Extent) -> Knowledge {
        if self.is_past(extent) {
            return Knowledge::Past;
        }
        let stretched = |&quick: &Extent| match quick.size {
            ..LONG_STEPS_FROM => quick,
            size => Extent { size: next_size(size), ..quick },
        };
        if self.quick.iter().map(stretched).any(|reached| extent.fits_in(reached)) {
            return Knowledge::Within;
        }
        // Magnitude goes first, while the cases are still small and cheap.
        let below = |quick: &Extent| Extent {
            size: quick.size.min(extent.size.max(self.first.size)),
            magnitude: quick.magnitude.min(self.rung_of(extent.magnitude)),
        };
        let start = self.quick.iter().map(below).max_by_key(|start| (start.magnitude, start.size));
        let next = match start {
            None => self.first,
            Some(start) if start.magnitude < extent.magnitude => {
                Extent { magnitude: self.magnitude_after(start.magnitude), ..start }
            }
            Some(start) => Extent {
                size: next_size(start.size).min(self.largest.size.max(extent.size)),
                ..start
            },
        };
        if self.is_past(next) { Knowledge::Past } else { Knowledge::Try(next) }
    }

    pub fn record(&mut self, extent: Extent, was_quick: bool) {
        if was_quick {
            self.quick.retain(|quick| !quick.fits_in(extent));
            self.quick.push(extent);
        } else {
            self.failed.push(extent);
        }
    }

    fn is_past(&self, extent: Extent) -> bool {
        self.failed.iter().any(|failed| failed.fits_in(extent))
    }

    fn magnitude_after(&self, magnitude: u128) -> u128 {
        next_magnitude(magnitude).min(self.largest.magnitude).max(magnitude.saturating_add(1))
    }

    /// The first step that is at least `magnitude`, so that like cases share what is learnt.
    fn rung_of(&self, magnitude: u128) -> u128 {
        let mut rungs = std::iter::successors(Some(self.first.magnitude), |&rung| {
            Some(self.magnitude_after(rung))
        });
        rungs.find(|&rung| rung >= magnitude).unwrap_or(magnitude)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LARGEST: Extent = Extent { size: 200_000, magnitude: 1_000_000_000 };

    /// Whether each extent is within reach, and every extent that was tried to find out.
    fn learn(is_quick: fn(Extent) -> bool, extents: &[(u64, u128)]) -> (Vec<bool>, Vec<Extent>) {
        let (mut reach, mut tried) = (Reach::new(1, LARGEST), Vec::new());
        let mut decide = |&(size, magnitude)| loop {
            match reach.of(Extent { size, magnitude }) {
                Knowledge::Try(extent) => {
                    tried.push(extent);
                    reach.record(extent, is_quick(extent));
                }
                known => break known == Knowledge::Within,
            }
        };
        (extents.iter().map(&mut decide).collect(), tried)
    }

    #[test]
    fn a_slow_stretch_is_never_jumped() {
        let overflows_at_31 = |extent: Extent| !(25..=30).contains(&extent.size);
        let (within, tried) =
            learn(overflows_at_31, &[(200_000, 1_000_000_000), (40, 1), (24, 7), (33, 999)]);
        assert_eq!(within, [false, false, true, false]);
        assert!(tried.iter().all(|extent| extent.size <= 26), "{tried:?}");
        let (within, _) = learn(|extent| extent.magnitude != 30, &[(1, 1_000_000_000), (1, 31)]);
        assert_eq!(within, [false, false]);
    }

    #[test]
    fn every_way_up_has_a_step_at_the_last_safe_shift() {
        for first in 0..LAST_SAFE_SHIFT {
            let sizes = std::iter::successors(Some(first), |&size| Some(next_size(size)));
            assert!(sizes.take(30).any(|size| size == LAST_SAFE_SHIFT), "{first}");
        }
    }

    #[test]
    fn size_and_magnitude_are_learnt_apart() {
        let knapsack = |extent: Extent| u128::from(extent.size) * extent.magnitude <= 1_000_000;
        let (within, _) =
            learn(knapsack, &[(2, 1_000_000_000), (200_000, 3), (3, 1000), (5000, 5000)]);
        assert_eq!(within, [false, true, true, false]);
    }

    #[test]
    fn a_fast_reference_reaches_the_largest_case_in_few_steps() {
        let (within, tried) = learn(|_| true, &[(200_000, 1_000_000_000), (777, 55)]);
        assert_eq!(within, [true, true]);
        assert!(tried.len() < 45, "{}", tried.len());
    }
}
