//! Shrinking the cases of a built-in problem, to fair cases only unless asked.

use std::marker::PhantomData;

use super::rules::Instance;
use crate::files::Content;
use crate::generators::{Extent, Generated, Request, generate};
use crate::model::Size;
use crate::problem::{Candidates, Shrinkable, Shrinker, TestCase};

/// Near the simplest case of all, almost no random case is simpler, so the drawing has to end.
const MAX_DRAWS: u64 = 1000;

pub struct InstanceShrinker<I> {
    allows_disputed: bool,
    instance: PhantomData<I>,
}

struct Parsed<I> {
    instance: I,
    allows_disputed: bool,
}

pub fn to_case(name: impl Into<String>, instance: &impl Instance) -> TestCase {
    let dispute = instance.dispute().map(|reason| format!("this case is disputed: {reason}"));
    TestCase {
        answer: Some(Content::Bytes(instance.answer().into_bytes())),
        notes: dispute.into_iter().collect(),
        is_valid_by_construction: true,
        ..TestCase::new(name, instance.to_string())
    }
}

impl<I> InstanceShrinker<I> {
    pub fn new(allows_disputed: bool) -> Self {
        Self { allows_disputed, instance: PhantomData }
    }
}

impl<I: Generated> Shrinker for InstanceShrinker<I> {
    fn parse(&self, input: &[u8]) -> Option<Box<dyn Shrinkable>> {
        Some(Box::new(Parsed {
            instance: I::parse(input).ok()?,
            allows_disputed: self.allows_disputed,
        }))
    }
}

impl<I: Generated> Parsed<I> {
    fn candidates<'a>(&self, instances: impl Iterator<Item = I> + Send + 'a) -> Candidates<'a> {
        let allows_disputed = self.allows_disputed;
        let allowed =
            instances.filter(move |instance| allows_disputed || instance.dispute().is_none());
        Box::new(allowed.map(move |instance| Box::new(Self { instance, allows_disputed }) as _))
    }
}

impl<I: Generated> Shrinkable for Parsed<I> {
    fn to_case(&self) -> TestCase {
        to_case(I::NOUN, &self.instance)
    }

    fn complexity(&self) -> Vec<u64> {
        self.instance.complexity()
    }

    fn smaller(&self) -> Candidates<'_> {
        self.candidates(self.instance.clone().smaller())
    }

    fn tiniest(&self) -> Candidates<'_> {
        self.candidates(I::every(I::LARGEST))
    }

    fn random_below(&self, seed: u64) -> Candidates<'_> {
        let (size, bound) = (self.instance.size(), self.complexity());
        // With a row fewer, a simpler case may well be wider.
        let rows = (size.rows - 1).max(I::SMALLEST.rows);
        let flatter = Size::new(rows, (2 * size.columns).min(I::LARGEST.columns));
        let extents = [Extent::UpTo(size), Extent::UpTo(flatter), Extent::Exactly(size)];
        let draws = (0..MAX_DRAWS).zip(extents.into_iter().cycle());
        let drawn = draws.filter_map(move |(index, extent)| {
            generate::<I>(&Request {
                seed,
                index,
                family: None,
                extent,
                disputed: self.allows_disputed,
            })
            .ok()
        });
        self.candidates(
            drawn
                .map(|(_, instance)| instance)
                .filter(move |instance| instance.complexity() < bound),
        )
    }

    fn describe(&self) -> String {
        self.instance.describe()
    }
}
