//! Splitting a run across machines.

use std::str::FromStr;

/// Every `count`th case of a run, so that the parts are alike in size and in kind.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    /// Counted from 1.
    pub number: u64,
    pub count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { number: 1, count: 1 };

    /// How many of a run's first `cases` are in this part.
    pub fn share_of(self, cases: u64) -> u64 {
        cases.saturating_sub(self.number - 1).div_ceil(self.count)
    }

    pub fn of<T>(self, run: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
        run.skip(self.number as usize - 1).step_by(self.count as usize)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = |(number, count): (&str, &str)| {
            Some(Self { number: number.parse().ok()?, count: count.parse().ok()? })
        };
        (text.split_once('/').and_then(parse))
            .filter(|shard| (1..=shard.count).contains(&shard.number))
            .ok_or("expected K/N with K from 1 to N, such as 2/4")
    }
}
