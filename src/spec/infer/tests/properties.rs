//! Seeded properties over arbitrary input.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::*;

const TOKENS: [&str; 20] = [
    "0",
    "1",
    "1",
    "2",
    "2",
    "3",
    "4",
    "-1",
    "007",
    "1.5",
    "-0.25",
    "ab",
    "\"",
    "\\]",
    "#",
    "()",
    "12:30",
    "101101",
    "-99999999999999999999",
    "18446744073709551615",
];

/// The tokens of one set of samples come from a few kinds, so that layouts and rules fit by chance.
fn arbitrary_samples(rng: &mut Pcg64) -> Vec<String> {
    let kinds = rng.random_range(1..=5);
    let tokens: Vec<&str> = TOKENS.sample(rng, kinds).copied().collect();
    let (max_width, max_lines) = (rng.random_range(1..=4), rng.random_range(1..=6));
    let is_ragged = rng.random_bool(0.3);
    let sample = |rng: &mut Pcg64| {
        let line = |rng: &mut Pcg64| {
            let width = if is_ragged { rng.random_range(0..=max_width) } else { max_width };
            (0..width).map(|_| *tokens.choose(rng).unwrap()).collect::<Vec<_>>().join(" ") + "\n"
        };
        let lines = rng.random_range(1..=max_lines);
        format!("{lines} {max_width}\n") + &(0..lines).map(|_| line(rng)).collect::<String>()
    };
    (0..*[1, 2, 3, 25].choose(rng).unwrap()).map(|_| sample(rng)).collect()
}

/// `infer` gives up on a text that the language refuses, so this looks at the texts before that.
#[test]
fn every_text_parses_and_accepts_every_sample() {
    let mut checked = 0;
    for seed in 0..300 {
        let texts = arbitrary_samples(&mut Pcg64::seed_from_u64(seed));
        let samples = split(&texts).unwrap();
        let layouts = Layout::candidates(&samples).into_iter();
        for analysis in layouts.filter_map(|layout| Analysis::new(layout, &samples)) {
            checked += 1;
            let texts = Bounds::ALL.map(|bounds| analysis.text(bounds, bounds.least_evidence()));
            let draft = analysis.text(Bounds::Likely, Some(Evidence::Strong));
            for text in texts.iter().flat_map(|text| [text.clone(), one_line(text)]).chain([draft])
            {
                let spec =
                    Spec::parse("spec", &text).unwrap_or_else(|error| panic!("{text}{error}"));
                for sample in &analysis.table.normalized {
                    assert_eq!(spec.read_strict(sample.as_bytes()).err(), None, "{text}{sample}");
                }
            }
        }
    }
    assert!(checked > 250, "only {checked} layouts were found");
}

#[test]
fn damaged_samples_are_refused_or_accepted_by_their_spec() {
    for seed in 0..200 {
        let rng = &mut Pcg64::seed_from_u64(seed);
        let mut samples: Vec<Vec<u8>> = arbitrary_samples(rng).into_iter().map(Vec::from).collect();
        for _ in 0..3 {
            let index = rng.random_range(0..samples[0].len());
            samples[0][index] = if rng.random_bool(0.2) {
                rng.random()
            } else {
                *b" \n\r\t\x0c9-.".choose(rng).unwrap()
            };
        }
        let Ok(inferred) = infer(&samples) else { continue };
        for sample in &samples {
            let normalized = inferred.normalize(sample).unwrap();
            assert!(inferred.spec(Bounds::Seen).read(normalized.as_bytes()).is_ok());
            assert!(inferred.keeps_invariants(sample));
        }
    }
}
