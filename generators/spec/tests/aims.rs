//! That cases have the shapes, sizes and descriptions that they should.

use std::collections::HashMap;

use super::{generate, text, up_to_size};
use crate::generators::spec::Generator;
use crate::spec::tests::spec;
use crate::spec::{Coverage, Extent};

/// The lines of numbers in the data set's case with this description.
fn lines_of(source: &str, shape: &str) -> Vec<Vec<i64>> {
    let spec = spec(source);
    let generator = Generator::new(&spec);
    let found =
        generator.data_set(1, false).map(Result::unwrap).find(|generated| generated.shape == shape);
    let found = found.unwrap_or_else(|| panic!("no case is `{shape}`"));
    text(&found)
        .lines()
        .map(|line| line.split_whitespace().map(|n| n.parse().unwrap()).collect())
        .collect()
}

#[test]
fn a_description_says_what_the_case_is() {
    let list = "n; a[n] where 1 <= n <= 2000; 1 <= a <= 1e9";
    let sorted = &lines_of(list, "n = 2000, a sorted")[1];
    assert!(sorted.is_sorted() && sorted[0] < sorted[1999]);
    assert_eq!(lines_of(list, "n = 2000, a largest")[1], [1_000_000_000; 2000]);

    let tree = "n; repeat n-1 { u v } where 1 <= n <= 2000; 1 <= u, v <= n; tree(u, v)";
    for (shape, expected) in
        [("a path", 2), ("a star", 1999), ("a binary tree", 3), ("a double star", 1000)]
    {
        let mut degrees = HashMap::new();
        for &vertex in lines_of(tree, &format!("n = 2000, {shape}"))[1..].iter().flatten() {
            *degrees.entry(vertex).or_insert(0) += 1;
        }
        assert_eq!(degrees.into_values().max(), Some(expected), "{shape}");
    }

    let ranges = "n; repeat n { l r } where 1 <= n <= 2000; 1 <= l <= r <= n";
    let nested = lines_of(ranges, "n = 2000, nested ranges");
    assert!(
        nested[1..].windows(2).all(|pair| pair[0][0] <= pair[1][0] && pair[1][1] <= pair[0][1])
    );
}

#[test]
fn colliding_keys_share_a_bucket_of_a_table_that_has_grown_to_hold_them() {
    let keys = &lines_of(
        "n; a[n] where 1 <= n <= 12000; 1 <= a <= 1e9",
        "n = 12000, a colliding in unordered_map",
    )[1];
    let distinct: std::collections::HashSet<_> = keys.iter().collect();
    assert!((5088..=10_273).contains(&distinct.len()));
    assert!(distinct.iter().filter(|&&&key| key % 10_273 == 1).count() > 5000);
}

#[test]
fn a_run_starts_tiny_and_soon_reaches_the_extremes() {
    let spec = spec("n; a[n] where 1 <= n <= 5000; 1 <= a <= 1e9");
    let generator = Generator::new(&spec);
    let extents: Vec<_> = (0..generator.first_round())
        .map(|index| spec.measure(&generate(&generator, index, Extent::UNLIMITED).case))
        .collect();
    assert!(extents[..32].iter().all(|extent| extent.size <= 4));
    assert!(extents[..200].iter().all(|extent| extent.size <= 300));
    assert!(extents.contains(&spec.largest()));
    assert!(extents.iter().any(|extent| extent.size <= 4 && extent.magnitude > 100_000_000));
    assert!(extents.iter().any(|extent| extent.size == 5000 && extent.magnitude <= 10));
}

#[test]
fn a_cap_on_magnitude_leaves_indices_alone_and_yields_to_the_rules() {
    let spec =
        spec("n k x; a[n] where 5 <= n <= 1000; 1 <= k <= n; 1 <= a <= 1e9; 1000 <= x <= 1e9");
    let generator = Generator::new(&spec);
    let caps = Extent { size: 1000, magnitude: 3 };
    let cases: Vec<_> = (0..20).map(|index| generator.case_at(1, index, caps).unwrap()).collect();
    assert!(cases.iter().all(|generated| spec.measure(&generated.case).fits_in(caps)));
    assert!(cases.iter().any(|generated| text(generated).split(' ').nth(1).unwrap().len() == 3));
    assert_eq!(spec.measure(&generate(&generator, 40, up_to_size(2)).case).size, 5);
}

#[test]
fn implied_bounds_are_reached_exactly() {
    let complete =
        "n m; repeat m { u v } where n = 40; 0 <= m <= 1e9; 1 <= u, v <= n; simple(u, v)";
    for (source, size) in [
        (complete, 780),
        ("n; a[n] where 1 <= n <= 1e9; -50 <= a <= 50; distinct(a)", 101),
        ("n; repeat n { c d } where 1 <= n <= 1e9; 1 <= c, d <= 150; distinct(c, d)", 22_500),
        ("t; repeat t { n } where 1 <= t; 3 <= n; sum(n) <= 100", 33),
        ("n; repeat n { s } where 1 <= n <= 99; s in [ab]; |s| <= 3; distinct(s)", 14),
    ] {
        let spec = spec(source);
        assert_eq!(spec.largest().size, size, "{source}");
        assert_eq!(
            spec.measure(&generate(&Generator::new(&spec), 200, Extent::UNLIMITED).case).size,
            size,
            "{source}"
        );
    }
}

#[test]
fn a_list_avoids_the_values_of_another_at_full_size() {
    let source =
        "n m; a[n]; b[m] where 1 <= n, m <= 1000; 1 <= a, b <= 3000; a != b; increasing(b)";
    let lines = lines_of(source, "n = 1000, m = 1000");
    assert!(lines[2].iter().all(|value| !lines[1].contains(value)));
}

#[test]
fn a_rule_that_cannot_be_met_is_named() {
    let spec = spec(
        "n; repeat n { x y } where 1 <= n <= 1e5; 2 <= x, y <= 1e18; x*y = 999999937*999999929",
    );
    let unmet = Generator::new(&spec).case(1, 32, Extent::UNLIMITED).unwrap_err();
    assert_eq!(unmet.rule, "x*y = 999999937*999999929");
}

#[test]
fn coverage_lists_the_bounds_that_no_case_reaches() {
    let spec = spec("n k; a[n] where 1 <= k <= n <= 100; n <= 500; |a| <= 9");
    let mut coverage = Coverage::new(&spec);
    coverage.add(&spec.read(b"3 1\n9 0 -4").unwrap());
    let unreached: Vec<_> = coverage.unreached().iter().map(ToString::to_string).collect();
    assert_eq!(
        unreached,
        [
            "k never reaches n",
            "n never reaches 100: the closest is 3",
            "a never reaches -9: the closest is -4"
        ]
    );
}
