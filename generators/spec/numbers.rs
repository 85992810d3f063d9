//! Which numbers a list holds.

use super::sampling::{any_scale, choose, uniform, up_to};
use crate::generators::rng::Rng;
use crate::spec::divisors::is_prime;
use crate::spec::interval::Interval;

/// Bucket counts that libstdc++'s hash tables pass through as they grow, in new and in old
/// versions. It hashes an integer to itself, so the multiples of one all share a bucket.
const BUCKET_COUNTS: [[i128; 2]; 7] = [
    [172_933, 126_271],
    [85_229, 107_897],
    [42_043, 62_233],
    [20_753, 30_727],
    [10_273, 15_173],
    [5087, 7517],
    [1109, 1741],
];
/// How many different primes a list draws from. Each takes a search.
const MAX_PRIMES: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Numbers {
    Random,
    Smallest,
    Largest,
    NearLargest,
    /// At and next to both bounds.
    Extremes,
    /// The bounds, 0, and powers of two and ten, each with its neighbours.
    Special,
    PowersOfTwo,
    /// Of any number of digits.
    AnyScale,
    Few,
    NearEqual,
    Primes,
    Multiples,
    /// For the version of the library with this index.
    Colliding(usize),
    /// Values that earlier names have, and their sums and neighbours.
    Earlier,
}

impl Numbers {
    pub fn random(rng: &mut Rng) -> Self {
        choose(
            rng,
            &[
                (Self::Random, 30),
                (Self::Smallest, 3),
                (Self::Largest, 6),
                (Self::NearLargest, 6),
                (Self::Extremes, 7),
                (Self::Special, 9),
                (Self::PowersOfTwo, 3),
                (Self::AnyScale, 7),
                (Self::Few, 8),
                (Self::NearEqual, 5),
                (Self::Primes, 3),
                (Self::Multiples, 4),
                (Self::Earlier, 9),
            ],
        )
    }

    /// A value that stands alone has no list to be compared with, and matters more by itself.
    pub fn random_single(rng: &mut Rng) -> Self {
        let any = Self::random(rng);
        choose(rng, &[(any, 65), (Self::Special, 22), (Self::AnyScale, 8), (Self::Earlier, 5)])
    }

    pub fn is_colliding(self) -> bool {
        matches!(self, Self::Colliding(_))
    }

    /// What follows a name in the description of a case.
    pub fn label(self) -> Option<&'static str> {
        Some(match self {
            Self::Random | Self::AnyScale | Self::Earlier => return None,
            Self::Smallest => "smallest",
            Self::Largest => "largest",
            Self::NearLargest => "near the largest",
            Self::Extremes => "at both bounds",
            Self::Special => "special values",
            Self::PowersOfTwo => "powers of two",
            Self::Few => "few distinct",
            Self::NearEqual => "nearly equal",
            Self::Primes => "primes",
            Self::Multiples => "multiples",
            Self::Colliding(0) => "colliding in unordered_map",
            Self::Colliding(_) => "colliding in an older unordered_map",
        })
    }

    /// `count` values in `window`.
    pub fn draw(
        self,
        rng: &mut Rng,
        window: Interval,
        count: usize,
        earlier: &[i128],
    ) -> Vec<i128> {
        let width = window.width();
        let mut each = |value: &mut dyn FnMut(&mut Rng) -> i128| -> Vec<i128> {
            (0..count).map(|_| window.clamp(value(rng))).collect()
        };
        match self {
            Self::Smallest => vec![window.lo; count],
            Self::Largest => vec![window.hi; count],
            Self::NearLargest => {
                each(&mut |rng| window.hi.saturating_sub_unsigned(any_scale(rng, width / 16 + 1)))
            }
            Self::Extremes => each(&mut |rng| {
                let inwards = rng.pick(&[0, 0, 0, 1]);
                rng.pick(&[window.lo.saturating_add(inwards), window.hi.saturating_sub(inwards)])
            }),
            Self::Special => each(&mut |rng| special(rng, window)),
            Self::PowersOfTwo => each(&mut |rng| power(rng, 2, window)),
            Self::AnyScale => {
                each(&mut |rng| {
                    let origin = window.clamp(0);
                    let is_below = origin == window.hi || origin > window.lo && rng.percent(50);
                    match is_below {
                        true => origin
                            .saturating_sub_unsigned(any_scale(rng, origin.abs_diff(window.lo))),
                        false => origin
                            .saturating_add_unsigned(any_scale(rng, origin.abs_diff(window.hi))),
                    }
                })
            }
            Self::Earlier if !earlier.is_empty() => each(&mut |rng| {
                let (a, b) = (rng.pick(earlier), rng.pick(earlier));
                let near = a.saturating_add(rng.pick(&[-1, 1]));
                let value = choose(
                    rng,
                    &[(a, 6), (near, 2), (a.saturating_add(b), 2), (a.saturating_sub(b), 1)],
                );
                if window.contains(value) { value } else { uniform(rng, window) }
            }),
            Self::Random | Self::Earlier => each(&mut |rng| uniform(rng, window)),
            Self::Few => {
                let pool: Vec<_> = (0..rng.within(2..=4)).map(|_| uniform(rng, window)).collect();
                (0..count).map(|_| rng.pick(&pool)).collect()
            }
            Self::NearEqual => {
                let spread = width.min(rng.pick(&[1, 2, 5])) as i128;
                let lo = uniform(rng, Interval::new(window.lo, window.hi - spread));
                Self::Random.draw(rng, Interval::new(lo, lo + spread), count, &[])
            }
            Self::Primes => {
                let starts = rng.pick(&[Self::Random, Self::NearLargest, Self::AnyScale]).draw(
                    rng,
                    window,
                    count.min(MAX_PRIMES),
                    &[],
                );
                let pool: Vec<_> =
                    starts.into_iter().map(|start| window.clamp(prime_at_most(start))).collect();
                (0..count).map(|_| rng.pick(&pool)).collect()
            }
            Self::Multiples => {
                let factor = (any_scale(rng, window.abs().hi as u128 / 3) as i128).max(2);
                let factors = Interval::new(
                    window.lo / factor + i128::from(window.lo % factor > 0),
                    window.hi / factor,
                );
                (0..count)
                    .map(|_| window.clamp(uniform(rng, factors).saturating_mul(factor)))
                    .collect()
            }
            Self::Colliding(version) => colliding(version, window, count),
        }
    }
}

/// A power of `base` or its negative, as large as `window` reaches.
fn power(rng: &mut Rng, base: i128, window: Interval) -> i128 {
    let is_negative = window.hi <= 0 || window.lo < 0 && rng.percent(50);
    let (sign, reach) = if is_negative { (-1, window.lo.saturating_neg()) } else { (1, window.hi) };
    sign * base.pow(up_to(rng, reach.max(1).ilog(base).into()) as u32)
}

pub fn special(rng: &mut Rng, window: Interval) -> i128 {
    let centre = match rng.below(8) {
        0 => window.lo,
        1 => window.hi,
        2 => 0,
        3..=5 => power(rng, 2, window),
        _ => power(rng, 10, window),
    };
    window.clamp(centre.saturating_add(rng.pick(&[-1, 0, 0, 1])))
}

/// Keys that fill one bucket once the table has grown to some size. Where the bounds leave too few
/// multiples to make it grow that far, other keys come first.
fn colliding(version: usize, window: Interval, count: usize) -> Vec<i128> {
    let multiples =
        |buckets: i128| (window.width() / buckets as u128 + 1).min(buckets as u128 / 2) as usize;
    let growth = |buckets: i128| buckets as usize / 2 + 1;
    let work = |&buckets: &i128| multiples(buckets) * count.saturating_sub(growth(buckets));
    let buckets = BUCKET_COUNTS.iter().map(|counts| counts[version]).max_by_key(work).unwrap_or(1);
    let start = window
        .clamp(0)
        .min(window.hi.saturating_sub(buckets * (multiples(buckets) as i128 - 1)))
        .max(window.lo);
    let key = |index: usize| match index.checked_sub(growth(buckets).min(count / 2)) {
        None => start.saturating_add(index as i128),
        Some(later) => start.saturating_add(buckets * (later % multiples(buckets)) as i128),
    };
    (0..count).map(|index| window.clamp(key(index))).collect()
}

fn prime_at_most(start: i128) -> i128 {
    let start = u64::try_from(start.max(2)).unwrap_or(u64::MAX);
    (2..=start).rev().find(|&candidate| is_prime(candidate)).unwrap_or(2).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn primes_agree_with_trial_division_and_known_large_ones() {
        for number in 2..3000 {
            assert_eq!(
                is_prime(number),
                (2..number).all(|factor| number % factor != 0),
                "{number}"
            );
        }
        assert_eq!(prime_at_most(1_000_000_008), 1_000_000_007);
        assert_eq!(prime_at_most(1 << 61), (1 << 61) - 1);
        assert!(!is_prime(3_215_031_751));
    }
}
