//! Generators for the tests, and what is inferred from them.

use std::fmt::Display;
use std::ops::RangeInclusive;

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::*;

/// Writes a case, as a user's generator would.
pub struct Output {
    pub rng: Pcg64,
    text: String,
}

impl Output {
    pub fn int(&mut self, range: RangeInclusive<i64>) -> i64 {
        self.rng.random_range(range)
    }

    pub fn ints(&mut self, count: i64, range: RangeInclusive<i64>) -> Vec<i64> {
        (0..count).map(|_| self.int(range.clone())).collect()
    }

    pub fn permutation(&mut self, count: i64) -> Vec<i64> {
        let mut values: Vec<i64> = (1..=count).collect();
        values.shuffle(&mut self.rng);
        values
    }

    pub fn line(&mut self, tokens: &[impl Display]) {
        self.text += &tokens.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ");
        self.text.push('\n');
    }

    pub fn count(&mut self, range: RangeInclusive<i64>) -> i64 {
        let count = self.int(range);
        self.line(&[count]);
        count
    }

    pub fn list(&mut self, count: i64, range: RangeInclusive<i64>) {
        let values = self.ints(count, range);
        self.line(&values);
    }

    pub fn word(&mut self, length: i64, letters: &str) {
        let indices = self.ints(length, 0..=letters.len() as i64 - 1);
        let letter = |index: i64| char::from(letters.as_bytes()[index as usize]);
        self.line(&[indices.into_iter().map(letter).collect::<String>()]);
    }

    pub fn tree(&mut self, vertices: i64) -> Vec<Vec<i64>> {
        let labels = self.permutation(vertices);
        let edge = |child| {
            let mut ends = vec![labels[self.rng.random_range(0..child)], labels[child]];
            ends.shuffle(&mut self.rng);
            ends
        };
        (1..labels.len()).map(edge).collect()
    }
}

pub fn inferred(generator: impl Fn(&mut Output)) -> Result<Inferred, Error> {
    let sample = |seed| {
        let mut output = Output { rng: Pcg64::seed_from_u64(seed), text: String::new() };
        generator(&mut output);
        output.text
    };
    infer(&(0..200).map(sample).collect::<Vec<_>>())
}

pub fn likely(generator: impl Fn(&mut Output)) -> String {
    inferred(generator).unwrap().summary(Bounds::Likely)
}

pub fn accepts(inferred: &Inferred, bounds: Bounds, input: &str) -> bool {
    inferred.spec(bounds).read(input.as_bytes()).is_ok()
}

pub fn careful(generator: impl Fn(&mut Output)) -> String {
    inferred(generator).unwrap().summary(Bounds::Careful)
}

/// Whether shrinking without a validator may try `input`.
pub fn allows(inferred: &Inferred, input: &str) -> bool {
    accepts(inferred, Bounds::Careful, input) && inferred.keeps_invariants(input.as_bytes())
}
