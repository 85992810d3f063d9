//! Which characters a string or a grid holds, or which tokens a list.

use super::sampling::{any_scale, choose};
use crate::generators::rng::Rng;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Letters {
    All,
    /// Only the member with this index, counted round the set.
    One(usize),
    Two,
    Three,
    /// One letter, with a few others among it.
    Mostly,
    /// Pieces of an earlier string.
    Pieces,
}

impl Letters {
    pub fn random(rng: &mut Rng) -> Self {
        let one = Self::One(rng.below(1 << 12));
        choose(
            rng,
            &[
                (Self::All, 25),
                (one, 7),
                (Self::Two, 28),
                (Self::Three, 12),
                (Self::Mostly, 13),
                (Self::Pieces, 15),
            ],
        )
    }

    pub fn label(self) -> Option<&'static str> {
        match self {
            Self::One(_) => Some("of one letter"),
            Self::Two => Some("of two letters"),
            Self::Three => Some("of three letters"),
            Self::Mostly => Some("mostly one letter"),
            Self::All | Self::Pieces => None,
        }
    }

    pub fn uses_earlier(self) -> bool {
        self == Self::Pieces
    }

    /// The letters to draw from. Names with the same `offset` get the same ones.
    pub fn palette(self, alphabet: &[i128], offset: usize) -> Vec<i128> {
        let from = |start: usize, count: usize| {
            alphabet
                .iter()
                .copied()
                .cycle()
                .skip(start % alphabet.len())
                .take(count.min(alphabet.len()))
                .collect()
        };
        match self {
            Self::One(index) => from(index, 1),
            Self::Two | Self::Pieces => from(offset, 2),
            Self::Three => from(offset, 3),
            Self::All | Self::Mostly => from(offset, alphabet.len()),
        }
    }

    pub fn draw(
        self,
        rng: &mut Rng,
        palette: &[i128],
        count: usize,
        earlier: &[i128],
    ) -> Vec<i128> {
        match self {
            Self::Mostly => {
                let rarity = 3 + any_scale(rng, count.min(100) as u128) as usize;
                (0..count)
                    .map(|_| if rng.below(rarity) == 0 { rng.pick(palette) } else { palette[0] })
                    .collect()
            }
            Self::Pieces if !earlier.is_empty() => {
                let mut text = Vec::with_capacity(count);
                while text.len() < count {
                    let longest = earlier.len().min(count - text.len());
                    let length = if rng.percent(50) { longest } else { rng.within(1..=longest) };
                    let start = rng.favouring_ends(0..=earlier.len() - length);
                    text.extend(&earlier[start..start + length]);
                }
                if rng.percent(25) {
                    text[rng.below(count)] = rng.pick(palette);
                }
                text
            }
            _ => (0..count).map(|_| rng.pick(palette)).collect(),
        }
    }
}
