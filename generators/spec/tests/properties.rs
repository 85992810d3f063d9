//! What holds for every spec.

use super::{cookbook, generate, text, up_to_size, varied_specs};
use crate::generators::rng::Rng;
use crate::generators::spec::Generator;
use crate::spec::tests::spec;
use crate::spec::{Extent, Shrinker, Spec};

#[test]
fn what_is_generated_is_valid_and_within_its_caps() {
    for (source, spec) in varied_specs() {
        let generator = Generator::new(&spec);
        for index in (0..80).chain(200..320) {
            let caps =
                Extent { size: [9, 60][index % 2], magnitude: [500, u128::MAX][index / 2 % 2] };
            let generated = generator
                .case(1, index as u64, caps)
                .unwrap_or_else(|unmet| panic!("{source}: {unmet}"));
            let case = spec
                .read_strict(&generated.input)
                .unwrap_or_else(|violation| panic!("{source}: {violation}\n{}", text(&generated)));
            assert_eq!(case.render(), generated.input, "{source}");
            assert!(spec.measure(&case).fits_in(caps), "{source}: {caps:?}\n{}", text(&generated));
        }
    }
}

#[test]
fn a_case_depends_only_on_its_seed_index_and_caps() {
    for (source, spec) in varied_specs() {
        let input =
            |seed, index| Generator::new(&spec).case(seed, index, up_to_size(30)).unwrap().input;
        let forwards: Vec<_> = (30..36).map(|index| input(1, index)).collect();
        assert!(
            (30..36).rev().map(|index| input(1, index)).eq(forwards.iter().rev().cloned()),
            "{source}"
        );
        assert!((30..36).map(|index| input(2, index)).ne(forwards), "{source}");
    }
}

#[test]
fn every_shrinking_candidate_is_valid_and_simpler() {
    let mut rng = Rng::new("test", 1, 0);
    for (source, spec) in varied_specs() {
        let generator = Generator::new(&spec);
        for index in 0..3 {
            let mut shrinker =
                Shrinker::new(&spec, generator.case_at(1, index, up_to_size(6)).unwrap().case);
            for _ in 0..6 {
                let mut candidates: Vec<_> = shrinker.candidates().take(40).collect();
                for candidate in &candidates {
                    let case = spec
                        .read_strict(&candidate.input)
                        .unwrap_or_else(|violation| panic!("{source}: {violation}"));
                    assert!(spec.complexity(&case) < spec.complexity(shrinker.best()), "{source}");
                }
                if let Some(last) = candidates.len().checked_sub(1) {
                    shrinker.adopt(candidates.swap_remove(rng.favouring_ends(0..=last)));
                }
            }
        }
    }
}

#[test]
fn a_case_that_always_fails_shrinks_to_the_fewest_values() {
    for (source, spec) in varied_specs() {
        let generator = Generator::new(&spec);
        let mut shrinker =
            Shrinker::new(&spec, generator.case_at(1, 0, up_to_size(20)).unwrap().case);
        while let Some(candidate) = { shrinker.candidates().next() } {
            shrinker.adopt(candidate);
        }
        let (shrunk, tiniest) = (shrinker.best(), &generator.tiniest()[0]);
        assert!(
            spec.complexity(shrunk).values <= spec.complexity(tiniest).values,
            "{source}\n{}",
            String::from_utf8_lossy(&shrunk.render())
        );
    }
}

#[test]
fn few_edges_among_many_vertices_have_few_candidates() {
    let spec =
        spec("n m; repeat m { u v } where 2 <= n <= 1e5; m = 1; 1 <= u, v <= n; simple(u, v)");
    let shrinker = Shrinker::new(&spec, spec.read(b"5000 1\n7 4999\n").unwrap());
    assert!(shrinker.candidates().count() < 400);
}

#[test]
fn a_damaged_case_is_refused_at_the_damaged_line() {
    let mut rng = Rng::new("test", 2, 0);
    for (source, spec) in varied_specs() {
        let generator = Generator::new(&spec);
        for index in 0..40 {
            let generated = generate(&generator, index, up_to_size(8));
            let mut lines: Vec<Vec<_>> =
                text(&generated).lines().map(|line| line.split_whitespace().collect()).collect();
            let line = rng.below(lines.len());
            let damage = rng.pick(&["?", "-99999999999999999999999999999999999999", "1.23456"]);
            match lines[line].len() {
                length if length > 0 && rng.percent(70) => lines[line][rng.below(length)] = damage,
                _ => lines[line].push(damage),
            }
            let damaged: String = lines.iter().map(|tokens| tokens.join(" ") + "\n").collect();
            let violation = spec.read(damaged.as_bytes()).expect_err(&damaged);
            let is_ambiguous = source.contains("..") || source.contains("sum(");
            assert!(violation.line == line + 1 || is_ambiguous, "{source}: {violation}\n{damaged}");
        }
    }
}

#[test]
fn no_text_makes_the_parser_or_what_it_accepts_panic() {
    const PIECES: &str = "( ) [ ] { } | , ; .. - ^ * / % = != < > \" \\ # _ $ ⁵ ≤ é 0 1 2 1e38 0.5 2^126 \
                          n m a s u sum( count( index( or and in where repeat either distinct(a) tree(u,v) \n";
    let pieces: Vec<_> = PIECES.split(' ').collect();
    let sources: Vec<_> = varied_specs().map(|(source, _)| source).collect();
    let mut accepted = 0;
    for index in 0..3000 {
        let mut rng = Rng::new("test", 3, index);
        let mut tokens: Vec<_> =
            sources[rng.below(sources.len())].split_inclusive([' ', '(', '[', ',']).collect();
        for _ in 0..rng.within(1..=2) {
            let (at, other) = (rng.below(tokens.len()), tokens[rng.below(tokens.len())]);
            match rng.below(4) {
                0 => tokens.insert(at, rng.pick(&pieces)),
                1 => tokens[at] = rng.pick(&pieces),
                2 => tokens[at] = other,
                _ => _ = tokens.remove(at),
            }
        }
        let source = tokens.concat();
        match Spec::parse("spec", &source) {
            Err(fault) => assert!(fault.to_string().contains("hint: "), "{source}: {fault}"),
            Ok(spec) => {
                accepted += 1;
                if let Ok(generated) = Generator::new(&spec).case(1, index % 32, up_to_size(5)) {
                    assert_eq!(spec.read_strict(&generated.input).err(), None, "{source}");
                    for candidate in Shrinker::new(&spec, generated.case).candidates().take(10) {
                        assert_eq!(spec.read_strict(&candidate.input).err(), None, "{source}");
                    }
                }
            }
        }
    }
    assert!(accepted > 100, "only {accepted} specs got past the parser");
}

#[test]
fn the_cookbook_has_ten_specs_whose_data_sets_reach_every_bound() {
    assert_eq!(cookbook().len(), 10);
    for source in cookbook() {
        // The same specs at a size that a test can afford.
        let source = source
            .replace("e5", "e2")
            .replace("t <= 1e4", "t <= 50")
            .replace("500", "20")
            .replace("1000", "99");
        let spec = spec(&source);
        assert!(spec.warnings().is_empty(), "{source}");
        let generator = Generator::new(&spec);
        let mut data_set = generator.data_set(1, false);
        for generated in data_set.by_ref() {
            assert_eq!(spec.read_strict(&generated.unwrap().input).err(), None, "{source}");
        }
        assert_eq!(data_set.unreached(), [], "{source}");
    }
}
