//! How well a case shrinks when it is the only example.

use super::*;
use crate::spec::Shrinker;

fn shrunk_while(input: &str, fails: impl Fn(&str) -> bool) -> String {
    let inferred = infer(&[input]).unwrap();
    let spec = inferred.spec(Bounds::Likely);
    let mut shrinker = Shrinker::new(spec, spec.read(input.as_bytes()).unwrap());
    let fails =
        |input: &[u8]| inferred.keeps_invariants(input) && fails(str::from_utf8(input).unwrap());
    while let Some(candidate) = { shrinker.candidates().find(|candidate| fails(&candidate.input)) }
    {
        shrinker.adopt(candidate);
    }
    String::from_utf8(shrinker.best().render()).unwrap()
}

fn shrunk(input: &str, mark: &str) -> String {
    shrunk_while(input, |text| text.contains(mark))
}

#[test]
fn a_count_follows_its_list() {
    let numbers: Vec<String> = (760..810).map(|number| number.to_string()).collect();
    assert_eq!(shrunk(&format!("50\n{}\n", numbers.join(" ")), "777"), "1\n777\n");
    assert_eq!(shrunk(&format!("50\n{}\n", numbers.join("\n")), "777"), "1\n777\n");
    assert_eq!(shrunk(&format!("50 {}", numbers.join(" ")), "777"), "1 777\n");
    assert_eq!(shrunk("9 4\n5 777 6 8\n", "777"), "1 1\n777\n");
    assert_eq!(shrunk("4\n9\n5 777 6 8\n", "777"), "1\n1\n777\n");
    assert_eq!(shrunk("5\n8 777 9 6\n", "777"), "2\n777\n");
}

#[test]
fn a_number_falls_to_the_least_that_fails() {
    let is_large =
        |text: &str| text.split_whitespace().any(|token| token.parse::<i64>().unwrap() > 46_340);
    assert_eq!(shrunk_while("3\n12 999999937 -5\n", is_large), "1\n46341\n");
}

#[test]
fn rows_keep_their_width_and_parallel_lists_their_length() {
    assert_eq!(shrunk("4\n1 2\n3 777\n5 6\n7 8\n", "777"), "1\n1 777\n");
    assert_eq!(shrunk("4\n1 2 777 9\n5 6 7 8\n", "777"), "1\n777\n1\n");
    assert_eq!(shrunk("9 3\n1 2 5\n2 3 777\n4 9 6\n", "777"), "2 1\n1 2 777\n");
    assert_eq!(shrunk("4 3\n5 6 7 8\nadd 1 2\nask 777\nadd 2 9\n", "777"), "1 1\n1\nask 777\n");
}

#[test]
fn matrices_and_strings_lose_rows_columns_and_letters() {
    assert_eq!(shrunk("2 4\n1 2 3 4\n5 6 777 8\n", "777"), "1 1\n777\n");
    assert_eq!(shrunk("3 3\n...\n.#.\n.@@\n", "@@"), "1 2\n@@\n");
    assert_eq!(shrunk("4\n....\n...@\n....\n....\n", "@"), "1\n@\n");
    assert_eq!(shrunk("6\n100110\n", "11"), "2\n11\n");
    assert_eq!(shrunk("mississippi\n", "ssi"), "ssi\n");
}

#[test]
fn whole_tests_are_dropped_and_then_shrunk_inside() {
    assert_eq!(shrunk("3\n2\n5 6\n4\n9 777 8 7\n1\n3\n", "777"), "1\n1\n777\n");
    assert_eq!(shrunk("2\n9 2\n1 2\n3 4\n8 3\n5 6\n777 1\n2 2\n", "777"), "1\n1 1\n777 1\n");
    assert_eq!(shrunk("3\n4\nabcd\n2\nxy\n5\nqq@qq\n", "@"), "1\n1\n@\n");
}

#[test]
fn blocks_of_one_width_are_told_apart_by_their_counts() {
    let graph = "6 3 4\n1 2\n3 4\n5 6\n1 3\n777 4\n2 6\n4 5\n";
    assert_eq!(shrunk(graph, "777"), "2 1 1\n1 2\n777 1\n");
}

#[test]
fn what_nothing_counts_is_dropped_freely() {
    let lines: String = (0..200)
        .map(|index| format!("{}\n", if index == 77 { 5 } else { index * index % 7 % 4 + 1 }))
        .collect();
    assert_eq!(shrunk(&lines, "5"), "5\n");
    assert_eq!(shrunk(&lines.replace('\n', " "), "5"), "5\n");
    assert_eq!(shrunk("10 20\n30 777\n50 60\n70 80\n", "777"), "1 777\n");
    assert_eq!(
        shrunk(
            "the quick brown fox\njumps\nover the lazy dog and all of its fleas\nat once\n",
            "z"
        ),
        "z\n"
    );
}

#[test]
fn permutations_and_trees_are_renumbered() {
    let has_descent = |text: &str| !text.split_whitespace().skip(1).is_sorted();
    assert_eq!(shrunk_while("6\n1 2 6 3 4 5\n", has_descent), "2\n2 1\n");
    let has_two_edges = |text: &str| text.lines().count() > 2;
    let tree = shrunk_while("6\n3 6\n6 5\n5 1\n1 2\n2 4\n", has_two_edges);
    let mut tokens: Vec<&str> = tree.split_whitespace().collect();
    tokens[1..].sort_unstable();
    assert_eq!(tokens, ["3", "1", "1", "2", "3"]);
}
