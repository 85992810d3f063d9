//! Layouts of a generator that has fixed sizes.
//!
//! If `k` is always 3, it fits every line of three numbers, and if `n` is always 5, `n+4` and `2*n-1`
//! fit the same rows. The shapes of the lines cannot tell these apart, however many samples there are.

use super::layout::{Count, Form, Formula, Id, Layout};
use super::rules::MANY_VALUES;
use super::sample::Sample;
use super::variable::{self, Kind, Variable};

/// A less simple layout must describe the numbers in at most this share of the bits.
const MAX_SHARE_OF_BITS: f64 = 0.8;

/// `simplest`, or other candidates if their names have much narrower ranges. A name that mixes
/// vertices with weights has a wide one.
pub fn best_fitting(simplest: Vec<Layout>, samples: &[Sample]) -> Vec<Layout> {
    // More samples would show nothing new of the ranges.
    let Some(few) = samples.get(..MANY_VALUES) else { return simplest };
    let fit = |layouts: &[Layout]| Fit::new(layouts.first()?, few);
    let Some(first) = fit(&simplest).filter(|fit| fit.has_fixed_count) else { return simplest };
    let choose = |best: (Vec<Layout>, Fit), other: Vec<Layout>| match fit(&other) {
        Some(fit) if fit.is_better_than(&best.1) && other[0].read(samples).is_some() => {
            (other, fit)
        }
        _ => best,
    };
    Layout::plain_candidates(few).fold((simplest, first), choose).0
}

/// How well a layout suits the values of the samples.
struct Fit {
    has_fixed_count: bool,
    /// How many names count something.
    sizes: usize,
    /// How many counts are other than a plain name.
    unusual_counts: usize,
    /// What it takes to write each number, given the range of its name.
    number_bits: f64,
    has_free_words: bool,
}

impl Fit {
    fn new(layout: &Layout, samples: &[Sample]) -> Option<Self> {
        let variables = variable::declare(layout, &mut layout.read(samples)?);
        let sizes = variables.iter().filter(|variable| variable.least_size.is_some()).count();
        let is_fixed = |count| fixed_value(count, &variables).is_some();
        let is_name = |count: &Count| count.formula().is_some_and(|f| f.form == Form::Same);
        let numbers =
            variables.iter().filter(|v| matches!(v.kind, Kind::Integer | Kind::Decimal(_)));
        let bits = |v: &Variable| v.numbers.len() as f64 * ((v.max - v.min + 1) as f64).log2();
        Some(Self {
            has_fixed_count: layout.counts().any(is_fixed),
            sizes,
            unusual_counts: layout.counts().filter(|count| !is_name(count)).count(),
            number_bits: numbers.map(bits).sum(),
            has_free_words: variables.iter().any(|v| v.kind == Kind::Word && !v.is_constant()),
        })
    }

    fn is_better_than(&self, other: &Self) -> bool {
        let explains_lengths =
            other.has_free_words && !self.has_free_words && self.sizes > other.sizes;
        self.sizes >= other.sizes
            && self.unusual_counts <= other.unusual_counts
            && (self.number_bits < MAX_SHARE_OF_BITS * other.number_bits || explains_lengths)
    }
}

/// Marks the constants of every formula that gives the same count as an unusual one of the layout.
/// Any of them may be the true formula, so none of those constants can be lowered safely.
pub fn mark_ambiguous(layout: &Layout, variables: &mut [Variable]) {
    let is_constant = |v: &&Variable| v.kind == Kind::Integer && v.is_steady() && !v.is_element();
    let constants: Vec<Id> = variables.iter().filter(is_constant).map(|v| v.id).collect();
    let mut formulas = Vec::new();
    for (index, &name) in constants.iter().enumerate() {
        let binary =
            constants[index + 1..].iter().flat_map(|&id| [Form::Plus(id), Form::Times(id)]);
        formulas.extend(Form::UNARY.into_iter().chain(binary).map(|form| Formula { name, form }));
    }
    let is_usual = |formula: Formula| {
        formula.form == Form::Same
            || formula.form == Form::MinusOne && constants.first() == Some(&formula.name)
    };
    for count in layout.counts().filter(|count| !count.formula().is_some_and(is_usual)) {
        let Some(value) = fixed_value(count, variables) else { continue };
        let gives_it = |f: &&Formula| fixed_value(Count::Formula(**f), variables) == Some(value);
        let fitting: Vec<Formula> = formulas.iter().filter(gives_it).copied().collect();
        if fitting.iter().any(|&formula| Count::Formula(formula) != count) {
            for id in fitting.into_iter().flat_map(Formula::names) {
                variables[id].may_count_otherwise = true;
            }
        }
    }
}

/// The value of a count that is the same in every sample.
fn fixed_value(count: Count, variables: &[Variable]) -> Option<usize> {
    let constant = |id: Id| variables[id].min.try_into().ok().filter(|_| variables[id].is_steady());
    match count {
        Count::Fixed(value) => Some(value),
        Count::Formula(formula) => formula.evaluate(constant),
        Count::Unprinted => None,
    }
}
