//! Infers a spec from sample inputs: first the layout, then each name's type, then what always holds.

mod analysis;
mod fixed_sizes;
mod invariants;
mod layout;
mod names;
mod rules;
mod sample;
#[cfg(test)]
mod tests;
mod variable;
mod write;

use self::analysis::Analysis;
use self::invariants::Invariant;
use self::layout::Layout;
pub use self::rules::Bounds;
use self::rules::Evidence;
use self::sample::Sample;
use super::Spec;

/// For all the samples together.
pub const MAX_BYTES: usize = 16 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("the input is empty")]
    Empty,
    #[error("the input is larger than {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    #[error("the input is not ASCII text")]
    NotText,
    #[error("the layout of the input cannot be inferred")]
    UnknownLayout,
    #[error("several layouts fit the generator's fixed sizes, so vary them")]
    AmbiguousLayout,
}

/// Specs that every sample satisfies, from the strictest to the loosest.
pub struct Inferred {
    layout: Layout,
    invariants: Vec<Invariant>,
    /// In the order of `Bounds::ALL`.
    specs: Vec<Spec>,
    texts: [String; Bounds::ALL.len()],
    draft: String,
    /// Whether a count fits several formulas.
    pub is_ambiguous: bool,
}

pub fn infer(samples: &[impl AsRef<[u8]>]) -> Result<Inferred, Error> {
    infer_if(samples, |analysis| !analysis.has_hidden_count())
}

/// For use with a validator, which refuses the edits that break a count of unknown formula.
pub fn guess(samples: &[impl AsRef<[u8]>]) -> Result<Inferred, Error> {
    infer_if(samples, |_| true)
}

fn infer_if(
    samples: &[impl AsRef<[u8]>],
    is_usable: fn(&Analysis) -> bool,
) -> Result<Inferred, Error> {
    let samples = split(samples)?;
    let layouts = fixed_sizes::best_fitting(Layout::candidates(&samples), &samples).into_iter();
    let analyses = layouts.filter_map(|layout| Analysis::new(layout, &samples)).filter(is_usable);
    analyses.min_by_key(Analysis::looseness).and_then(Inferred::new).ok_or(Error::UnknownLayout)
}

fn split(samples: &[impl AsRef<[u8]>]) -> Result<Vec<Sample<'_>>, Error> {
    if samples.iter().map(|sample| sample.as_ref().len()).sum::<usize>() > MAX_BYTES {
        return Err(Error::TooLarge);
    }
    let samples = samples.iter().map(|sample| Sample::split(sample.as_ref()));
    let samples: Vec<Sample> = samples.collect::<Option<_>>().ok_or(Error::NotText)?;
    if samples.iter().all(|sample| sample.end == 0) { Err(Error::Empty) } else { Ok(samples) }
}

impl Inferred {
    fn new(analysis: Analysis) -> Option<Self> {
        let parse = |text: &str| Spec::parse("the inferred spec", text).ok();
        let texts = Bounds::ALL.map(|bounds| analysis.text(bounds, bounds.least_evidence()));
        let draft = analysis.text(Bounds::Likely, Some(Evidence::Strong));
        let specs: Vec<Spec> = texts.iter().map(|text| parse(text)).collect::<Option<_>>()?;
        // The language has limits, and reads a terminator by the rules. The strictest spec shows both.
        for sample in &analysis.table.normalized {
            specs[Bounds::Seen as usize].read(sample.as_bytes()).ok()?;
        }
        Some(Self {
            specs,
            texts,
            draft: parse(&draft).map(|_| draft)?,
            is_ambiguous: analysis.is_ambiguous(),
            layout: analysis.layout,
            invariants: analysis.invariants,
        })
    }

    pub fn spec(&self, bounds: Bounds) -> &Spec {
        &self.specs[bounds as usize]
    }

    /// The spec on one line, as `--spec` takes it.
    pub fn summary(&self, bounds: Bounds) -> String {
        one_line(&self.texts[bounds as usize])
    }

    /// A spec for the user to finish: commented, and without the rules that may be chance.
    pub fn draft(&self) -> &str {
        &self.draft
    }

    /// The input with exactly the white space that the layout has, if it fits the layout.
    pub fn normalize(&self, input: &[u8]) -> Option<String> {
        self.layout.read(&[Sample::split(input)?])?.normalized.pop()
    }

    /// What else held in every sample, in words, since a spec cannot say it: "a is symmetric".
    pub fn invariants(&self) -> impl Iterator<Item = &str> {
        self.invariants.iter().map(|invariant| invariant.description.as_str())
    }

    pub fn keeps_invariants(&self, input: &[u8]) -> bool {
        self.invariants.is_empty()
            || Sample::split(input).and_then(|sample| self.layout.read(&[sample])).is_some_and(
                |table| self.invariants.iter().all(|invariant| invariant.holds(&table)),
            )
    }
}

/// A spec on one line, without its comments.
fn one_line(text: &str) -> String {
    let lines = text.lines().map(str::trim).filter(|line| !line.starts_with('#'));
    let joined = lines.collect::<Vec<_>>().join("; ");
    joined
        .replace("{; ", "{ ")
        .replace("; }", " }")
        .replace("}; or", "} or")
        .replace("; where;", " where")
}
