//! Random choices that are the same on every machine and in every release.
//!
//! Only the named generator's raw output is used, since rand's own sampling may change.

use std::ops::RangeInclusive;

use rand::Rng as _;
use rand_pcg::Pcg64Mcg;

use crate::model::Size;

pub struct Rng(Pcg64Mcg);

impl Rng {
    /// An independent stream for each purpose, seed and index.
    pub fn new(purpose: &str, seed: u64, index: u64) -> Self {
        let words = purpose.bytes().map(u64::from).chain([seed, index]);
        let high = words.fold(0, |state, word| scrambled(state ^ word));
        Self(Pcg64Mcg::new(u128::from(high) << 64 | u128::from(scrambled(high))))
    }

    /// The bias of this method is below `bound` in 2⁶⁴.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize
    }

    pub fn within(&mut self, range: RangeInclusive<usize>) -> usize {
        range.start() + self.below(range.end() - range.start() + 1)
    }

    /// Like `within`, but each end of the range comes up at least one time in four.
    pub fn favouring_ends(&mut self, range: RangeInclusive<usize>) -> usize {
        match self.below(4) {
            0 => *range.start(),
            1 => *range.end(),
            _ => self.within(range),
        }
    }

    pub fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    pub fn size(&mut self, smallest: Size, largest: Size) -> Size {
        let rows = self.within(smallest.rows..=largest.rows);
        Size::new(rows, self.within(smallest.columns..=largest.columns))
    }

    /// One of `items`, which may not be empty.
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// One of `items`, whose weights may not all be 0.
    pub fn weighted<'a, T>(&mut self, items: &'a [T], weight: impl Fn(&T) -> usize) -> &'a T {
        let mut remaining = self.below(items.iter().map(&weight).sum());
        let mut index = 0;
        while remaining >= weight(&items[index]) {
            remaining -= weight(&items[index]);
            index += 1;
        }
        &items[index]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

/// One round of SplitMix64, so that neighbouring seeds and indices share nothing.
fn scrambled(word: u64) -> u64 {
    let word = word.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}
