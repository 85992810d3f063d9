//! Shrinking the cases of a built-in problem, to fair cases only unless asked.

use std::marker::PhantomData;

use crate::generators::{Extent, Generated, Request, generate};
use crate::model::{Candidates, Reducer, Size};

/// Near the simplest case of all, almost no draw is simpler, so the drawing has to end.
const MAX_DRAWS: u64 = 1000;

pub struct InstanceReducer<I> {
    allows_disputed: bool,
    instance: PhantomData<I>,
}

impl<I: Generated> InstanceReducer<I> {
    pub fn new(allows_disputed: bool) -> Self {
        Self { allows_disputed, instance: PhantomData }
    }

    pub fn allows(&self, case: &I) -> bool {
        self.allows_disputed || case.dispute().is_none()
    }

    fn files<'a>(&'a self, cases: impl Iterator<Item = I> + Send + 'a) -> Candidates<'a> {
        Box::new(cases.filter(|case| self.allows(case)).map(|case| case.to_string().into_bytes()))
    }
}

impl<I: Generated> Reducer for InstanceReducer<I> {
    fn complexity(&self, input: &[u8]) -> Vec<u64> {
        I::parse(input).map_or(vec![u64::MAX], |case| case.complexity())
    }

    fn smaller<'a>(&'a self, input: &[u8]) -> Candidates<'a> {
        self.files(I::parse(input).into_iter().flat_map(I::smaller))
    }

    fn tiniest(&self) -> Candidates<'_> {
        self.files(I::every(I::LARGEST))
    }

    fn random_below<'a>(&'a self, input: &[u8], seed: u64) -> Candidates<'a> {
        let Ok(case) = I::parse(input) else { return Box::new(std::iter::empty()) };
        let (size, bound) = (case.size(), case.complexity());
        // With a row fewer, a simpler case may well be wider.
        let rows = (size.rows - 1).max(I::SMALLEST.rows);
        let flatter = Size::new(rows, (2 * size.columns).min(I::LARGEST.columns));
        let extents = [Extent::UpTo(size), Extent::UpTo(flatter), Extent::Exactly(size)];
        let draws = (0..MAX_DRAWS).zip(extents.into_iter().cycle());
        let cases = draws.filter_map(move |(index, extent)| {
            generate::<I>(&Request {
                seed,
                index,
                family: None,
                extent,
                disputed: self.allows_disputed,
            })
            .ok()
        });
        self.files(cases.map(|(_, case)| case).filter(move |case| case.complexity() < bound))
    }

    fn describe(&self, input: &[u8]) -> String {
        I::parse(input).map_or_else(|_| format!("an invalid {}", I::NOUN), |case| case.describe())
    }
}
