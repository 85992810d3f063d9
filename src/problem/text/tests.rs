use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// Adopts the first simpler candidate that `fails`, until there is none.
fn shrunk_with(has_validator: bool, input: &str, fails: impl Fn(&str) -> bool) -> String {
    let mut best = TextShrinker { has_validator }.parse(input.as_bytes()).unwrap();
    let text = |case: &dyn Shrinkable| {
        String::from_utf8_lossy(&case.to_case().input.bytes().unwrap()).into_owned()
    };
    loop {
        let bound = best.complexity();
        let better = best.smaller().find(|case| case.complexity() < bound && fails(&text(&**case)));
        let Some(better) = better else { return text(&*best) };
        best = better;
    }
}

/// Nothing checks the format here, so only the reducer's own care keeps it whole.
fn shrunk(input: &str, mark: &str) -> String {
    shrunk_with(false, input, |text| text.contains(mark))
}

#[test]
fn a_count_follows_its_list() {
    let numbers: Vec<String> = (760..810).map(|number| number.to_string()).collect();
    assert_eq!(shrunk(&format!("50\n{}\n", numbers.join(" ")), "777"), "1\n777\n");
    assert_eq!(shrunk(&format!("50\n{}\n", numbers.join("\n")), "777"), "1\n777\n");
    assert_eq!(shrunk(&format!("50 {}", numbers.join(" ")), "777"), "1 777\n");
    assert_eq!(shrunk("9 4\n5 777 6 8\n", "777"), "0 1\n777\n");
    assert_eq!(shrunk("4\n9\n5 777 6 8\n", "777"), "1\n0\n777\n");
}

#[test]
fn a_number_falls_to_the_least_that_fails() {
    let is_large =
        |text: &str| text.split_whitespace().any(|own| own.parse::<i64>().unwrap() > 46_340);
    assert_eq!(shrunk_with(false, "3\n12 999999937 -5\n", is_large), "1\n46341\n");
}

#[test]
fn rows_keep_their_width_and_parallel_arrays_their_length() {
    assert_eq!(shrunk("4\n1 2\n3 777\n5 6\n7 8\n", "777"), "1\n0 777\n");
    assert_eq!(shrunk("4\n1 2 777 9\n5 6 7 8\n", "777"), "1\n777\n0\n");
    assert_eq!(shrunk("9 3\n1 2 5\n2 3 777\n4 9 6\n", "777"), "0 1\n0 0 777\n");
    assert_eq!(shrunk("4 3\n5 6 7 8\nadd 1 2\nask 777\nadd 2 9\n", "777"), "1 1\n0\nask 777\n");
}

#[test]
fn matrices_lose_rows_and_columns() {
    assert_eq!(shrunk("2 4\n1 2 3 4\n5 6 777 8\n", "777"), "1 1\n777\n");
    assert_eq!(shrunk("3 3\n...\n.#.\n.@@\n", "@@"), "1 2\n@@\n");
    assert_eq!(shrunk("4\n....\n...@\n....\n....\n", "@"), "2\n.@\n..\n");
    assert_eq!(shrunk("6\n100110\n", "11"), "2\n11\n");
    assert_eq!(shrunk("mississippi\n", "ssi"), "ssi\n");
}

#[test]
fn whole_tests_are_dropped_and_then_shrunk_inside() {
    assert_eq!(shrunk("3\n2\n5 6\n4\n9 777 8 7\n1\n3\n", "777"), "1\n1\n777\n");
    assert_eq!(shrunk("2\n9 2\n1 2\n3 4\n8 3\n5 6\n777 1\n2 2\n", "777"), "1\n0 1\n777 0\n");
}

#[test]
fn blocks_of_one_width_are_told_apart_by_their_counts() {
    let graph = "6 3 4\n1 2\n3 4\n5 6\n1 3\n777 4\n2 6\n4 5\n";
    assert_eq!(shrunk(graph, "777"), "0 1 1\n0 0\n777 0\n");
    assert_eq!(shrunk("3\n4\nabcd\n2\nxy\n5\nqq@qq\n", "@"), "1\n1\n@\n");
    assert_eq!(shrunk("10 20\n30 777\n50 60\n70 80\n", "777"), "0 777\n");
}

#[test]
fn permutations_and_trees_are_renumbered() {
    let has_descent = |text: &str| !text.split_whitespace().skip(1).is_sorted();
    assert_eq!(shrunk_with(false, "6\n1 2 6 3 4 5\n", has_descent), "2\n2 1\n");
    let has_two_edges = |text: &str| text.lines().count() > 2;
    assert_eq!(shrunk_with(false, "6\n3 6\n6 5\n5 1\n1 2\n2 4\n", has_two_edges), "3\n1 3\n3 2\n");
}

#[test]
fn a_validator_lets_an_unrecognised_count_be_found() {
    // The first number is one more than the length of the list.
    let fails = |text: &str| {
        let words: Vec<&str> = text.split_whitespace().collect();
        words.contains(&"777") && words[0] == words.len().to_string()
    };
    assert_eq!(shrunk_with(true, "5\n8 777 9 6\n", fails), "2\n777\n");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_shrinks_to_an_end_and_still_fails(
        text in "(([0-4]|[0-4]|[0-4]|-9223372036854775808|ab|1.5|é)[ \n]{1,2}){0,24}",
        has_validator: bool,
    ) {
        let half = text.split_whitespace().count() / 2;
        let result = shrunk_with(has_validator, &text, |own| own.split_whitespace().count() >= half);
        prop_assert!((half..=2 * half + 1).contains(&result.split_whitespace().count()));
    }
}
