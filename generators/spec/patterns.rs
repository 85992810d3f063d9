//! How the values of a list, or the characters of a string, are arranged.

use super::sampling::{any_scale, choose};
use crate::generators::rng::Rng;
use crate::spec::interval::Interval;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    Random,
    Constant,
    Sorted,
    Reversed,
    NearlySorted,
    /// Low and high values in turn.
    Alternating,
    /// Rising, then falling.
    Mountain,
    OneOutlier,
    Periodic,
    Palindrome,
    /// Each value is repeated a few times.
    Runs,
    /// Like a Fibonacci word: each prefix is followed by the one before it.
    SelfSimilar,
}

impl Pattern {
    pub fn for_numbers(rng: &mut Rng) -> Self {
        choose(
            rng,
            &[
                (Self::Random, 50),
                (Self::Constant, 5),
                (Self::Sorted, 8),
                (Self::Reversed, 8),
                (Self::NearlySorted, 5),
                (Self::Alternating, 5),
                (Self::Mountain, 4),
                (Self::OneOutlier, 5),
                (Self::Periodic, 3),
                (Self::Palindrome, 3),
                (Self::Runs, 4),
            ],
        )
    }

    pub fn for_text(rng: &mut Rng) -> Self {
        choose(
            rng,
            &[
                (Self::Random, 50),
                (Self::Sorted, 4),
                (Self::Reversed, 3),
                (Self::Alternating, 3),
                (Self::OneOutlier, 6),
                (Self::Periodic, 12),
                (Self::Palindrome, 10),
                (Self::Runs, 8),
                (Self::SelfSimilar, 4),
            ],
        )
    }

    pub fn label(self) -> Option<&'static str> {
        Some(match self {
            Self::Random => return None,
            Self::Constant => "constant",
            Self::Sorted => "sorted",
            Self::Reversed => "reversed",
            Self::NearlySorted => "nearly sorted",
            Self::Alternating => "alternating",
            Self::Mountain => "rising then falling",
            Self::OneOutlier => "with one outlier",
            Self::Periodic => "periodic",
            Self::Palindrome => "palindromic",
            Self::Runs => "in runs",
            Self::SelfSimilar => "self-similar",
        })
    }

    /// Rearranges `values`, and may repeat some of them in place of others.
    pub fn apply(self, rng: &mut Rng, values: &mut [i128]) {
        let count = values.len();
        if count < 2 {
            return;
        }
        if matches!(
            self,
            Self::Sorted | Self::Reversed | Self::NearlySorted | Self::Alternating | Self::Mountain
        ) {
            values.sort_unstable();
        }
        match self {
            Self::Random | Self::Sorted => {}
            Self::Constant => values.fill(values[0]),
            Self::Reversed => values.reverse(),
            Self::NearlySorted => {
                (0..rng.within(1..=3)).for_each(|_| values.swap(rng.below(count), rng.below(count)))
            }
            Self::Alternating => {
                gather(
                    values,
                    |index| if index % 2 == 0 { index / 2 } else { count - 1 - index / 2 },
                )
            }
            Self::Mountain => gather(values, |index| (2 * index).min(2 * (count - 1 - index) + 1)),
            Self::OneOutlier => {
                let ends = values
                    .iter()
                    .fold(Interval::EMPTY, |hull, &value| hull.hull(Interval::point(value)));
                let (common, outlier) = rng.pick(&[(ends.lo, ends.hi), (ends.hi, ends.lo)]);
                values.fill(common);
                values[rng.favouring_ends(0..=count - 1)] = outlier;
            }
            Self::Periodic => {
                let period = 2 + any_scale(rng, count.isqrt() as u128) as usize;
                (period..count).for_each(|index| values[index] = values[index - period]);
            }
            Self::Palindrome => {
                (0..count / 2).for_each(|index| values[count - 1 - index] = values[index])
            }
            Self::Runs => {
                let length = 2 + any_scale(rng, count as u128 / 3) as usize;
                (1..count)
                    .filter(|_| rng.below(length) > 0)
                    .for_each(|index| values[index] = values[index - 1]);
            }
            Self::SelfSimilar => {
                values[1] =
                    values.iter().copied().find(|&value| value != values[0]).unwrap_or(values[0]);
                let (mut previous, mut filled) = (1, 2);
                while filled < count {
                    values.copy_within(..previous.min(count - filled), filled);
                    (previous, filled) = (filled, filled + previous);
                }
            }
        }
    }
}

fn gather(values: &mut [i128], source: impl Fn(usize) -> usize) {
    let gathered: Vec<_> = (0..values.len()).map(|index| values[source(index)]).collect();
    values.copy_from_slice(&gathered);
}

/// Moves equal values apart, keeping their order. `window` must have room for all of them.
pub fn spread(rng: &mut Rng, values: &mut [i128], window: Interval) {
    let mut order: Vec<_> = (0..values.len() as u32).collect();
    // Ties broken by position would make every dense random list nearly sorted.
    if !values.is_sorted() && !values.iter().rev().is_sorted() {
        rng.shuffle(&mut order);
    } else if !values.is_sorted() {
        order.reverse();
    }
    let offset = |index: u32| window.clamp(values[index as usize]).abs_diff(window.lo);
    if window.width() >> 32 == 0 {
        // An offset above its place in `order` makes one word, which sorts several times as fast.
        let places = order.iter().zip(0..);
        let mut keys: Vec<_> =
            places.map(|(&index, place)| (offset(index) as u64) << 32 | place).collect();
        keys.sort_unstable();
        order = keys.into_iter().map(|key| order[key as u32 as usize]).collect();
    } else {
        order.sort_by_cached_key(|&index| offset(index));
    }
    let mut least = window.lo;
    for (rank, &index) in order.iter().enumerate() {
        let greatest = window.hi.saturating_sub((order.len() - 1 - rank) as i128);
        let value = &mut values[index as usize];
        *value = least.max(*value).min(greatest);
        least = value.saturating_add(1);
    }
}
