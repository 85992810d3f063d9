//! What a case aims at. Whatever an aim leaves open is chosen at random, name by name.

use super::graph::GraphShape;
use super::letters::Letters;
use super::numbers::Numbers;
use super::patterns::Pattern;
use super::sizes::{Length, Tests};
use crate::generators::rng::Rng;
use crate::spec::Spec;
use crate::spec::bounds::Side;
use crate::spec::model::VarId;

/// The shape of the pairs under `l <= r`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ranges {
    Random,
    Full,
    Single,
    Short,
    Nested,
    Prefixes,
    Suffixes,
}

impl Ranges {
    pub fn random(rng: &mut Rng) -> Self {
        let special = rng.pick(&[
            Self::Full,
            Self::Single,
            Self::Short,
            Self::Nested,
            Self::Prefixes,
            Self::Suffixes,
        ]);
        if rng.percent(60) { Self::Random } else { special }
    }

    pub fn label(self) -> Option<&'static str> {
        match self {
            Self::Random => None,
            Self::Full => Some("full ranges"),
            Self::Single => Some("shortest ranges"),
            Self::Short => Some("short ranges"),
            Self::Nested => Some("nested ranges"),
            Self::Prefixes => Some("prefixes"),
            Self::Suffixes => Some("suffixes"),
        }
    }
}

/// Which branches an `either` takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Branches {
    Mixed,
    /// The branch with this index, counted round.
    Only(usize),
    /// All of one kind, then all of the next.
    Grouped,
}

#[derive(Clone, Debug, Default)]
pub struct Aim {
    pub size: u64,
    pub magnitude: u128,
    pub length: Option<Length>,
    pub tests: Option<Tests>,
    pub numbers: Option<Numbers>,
    pub letters: Option<Letters>,
    pub pattern: Option<Pattern>,
    pub ranges: Option<Ranges>,
    pub branches: Option<Branches>,
    pub graph: Option<GraphShape>,
    /// Names that go to one of their bounds, whatever else is aimed at.
    pub ends: Vec<(VarId, Side)>,
}

impl Aim {
    pub fn largest() -> Self {
        Self {
            size: u64::MAX,
            magnitude: u128::MAX,
            length: Some(Length::Longest),
            ..Self::default()
        }
    }

    pub fn end_of(&self, var: VarId) -> Option<Side> {
        self.ends.iter().find(|(other, _)| *other == var).map(|&(_, side)| side)
    }

    /// The aim for another attempt, after this one broke a rule. Random values satisfy the most
    /// rules, and smaller cases both fail less often and fail sooner.
    pub fn relaxed(self, spec: &Spec, attempt: u32, rng: &mut Rng) -> Self {
        let size = self.size.min(spec.largest().size);
        match attempt {
            0 => Self {
                numbers: Some(Numbers::Random),
                pattern: Some(Pattern::Random),
                letters: Some(Letters::All),
                ..self
            },
            1 => Self { graph: None, ranges: None, branches: None, magnitude: u128::MAX, ..self },
            _ => Self {
                size: if size > 16 {
                    size / 3
                } else {
                    spec.smallest_size() + rng.within(0..=6) as u64
                },
                magnitude: rng.pick(&[2, 10, 1000, u128::MAX]),
                ..Self::default()
            },
        }
    }
}
