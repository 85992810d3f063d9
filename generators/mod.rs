//! Named families of cases for the built-in problems.

mod bluff;
mod froggie;
pub mod rng;
pub mod spec;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use anyhow::{Context, anyhow, ensure};

use crate::builtin::Instance;
use crate::model::{Size, text};
use rng::Rng;

/// Which case to make. The same request gives the same case on every machine.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    pub seed: u64,
    /// The case's index in its run. Each index has a random stream of its own.
    pub index: u64,
    /// `None` asks for the default mix.
    pub family: Option<&'a str>,
    pub extent: Extent,
    pub disputed: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Extent {
    Exactly(Size),
    /// Any size that fits, whatever the index.
    UpTo(Size),
    /// Any size that fits, but small at low indices.
    Growing(Size),
}

/// One kind of fair case. For a seed, index and size, its bytes may never change.
pub struct Family<I> {
    pub name: &'static str,
    pub about: &'static str,
    /// Its weight in the default mix.
    share: usize,
    /// Works at every legal size.
    make: fn(&mut Rng, Size) -> I,
}

impl<I> Family<I> {
    fn case(&self, seed: u64, index: u64, size: Size) -> I {
        (self.make)(&mut Rng::new(self.name, seed, index), size)
    }
}

/// The cases of a problem that has generators.
pub trait Generated: Instance {
    const FAMILIES: &'static [Family<Self>];

    /// The default suite, by name: the samples, then small cases before large ones.
    fn suite() -> Vec<(String, Self)>;

    /// The size of case `index` in a run that starts tiny and soon reaches `largest`.
    fn growing_size(rng: &mut Rng, index: u64, largest: Size) -> Size;

    /// The weight of `family` in the default mix at this size.
    fn share(family: &Family<Self>, _size: Size) -> usize {
        family.share
    }

    /// A disputed case of the same size, made from this fair one, if that size has any.
    fn disputed(self, rng: &mut Rng) -> Option<Self>;
}

/// The requested case, and the name of its family.
pub fn generate<I: Generated>(request: &Request<'_>) -> anyhow::Result<(&'static str, I)> {
    let &Request { seed, index, family, extent, disputed } = request;
    let (Extent::Exactly(bound) | Extent::UpTo(bound) | Extent::Growing(bound)) = extent;
    ensure!(
        I::SMALLEST.fits_in(bound) && bound.fits_in(I::LARGEST),
        "the size {bound} is outside the limits: a {} is from {} to {}",
        I::NOUN,
        I::SMALLEST,
        I::LARGEST
    );

    // The mix has a stream of its own, so it can change without changing any family.
    let mut rng = Rng::new("mix", seed, index);
    let size = match extent {
        Extent::Exactly(size) => size,
        Extent::UpTo(largest) => rng.size(I::SMALLEST, largest),
        Extent::Growing(largest) => I::growing_size(&mut rng, index, largest),
    };
    let family = match family {
        Some(name) => family_named(name)?,
        None => rng.weighted(I::FAMILIES, |family| I::share(family, size)),
    };
    if !disputed {
        return Ok((family.name, family.case(seed, index, size)));
    }

    let at = |size| family.case(seed, index, size).disputed(&mut Rng::new("dispute", seed, index));
    // Only the tiniest sizes have no disputed case.
    let larger = Size::new(bound.rows.min(3), bound.columns.min(3));
    let case = at(size)
        .or_else(|| at(larger))
        .with_context(|| format!("no {} as small as {bound} is disputed", I::NOUN))?;
    Ok((family.name, case))
}

fn family_named<I: Generated>(name: &str) -> anyhow::Result<&'static Family<I>> {
    I::FAMILIES.iter().find(|family| family.name == name).ok_or_else(|| {
        let known: Vec<_> = I::FAMILIES.iter().map(|family| family.name).collect();
        anyhow!(text::unknown_name("family", name, &known))
    })
}

/// Names each case after its kind and size, with a number from the second of a name on.
fn named<I: Instance>(cases: Vec<(&str, I)>) -> impl Iterator<Item = (String, I)> {
    let mut uses = BTreeMap::new();
    cases.into_iter().map(move |(kind, case)| {
        let name = format!("{kind}-{}x{}", case.size().rows, case.size().columns);
        match *uses.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => (name, case),
            count => (format!("{name}-{count}"), case),
        }
    })
}
