//! What one to a few samples give.

use super::*;

fn draft(samples: &[&str]) -> String {
    one_line(infer(samples).unwrap().draft())
}

fn layout(samples: &[&str]) -> String {
    draft(samples).split(" where").next().unwrap().to_owned()
}

#[test]
fn a_draft_marks_its_bounds_as_only_seen() {
    let inferred =
        infer(&["3 2\n5 100000 7\n1 3\n2 2\n", "4 3\n1 1 9 -4\n2 4\n1 1\n3 4\n"]).unwrap();
    let expected = "n q\na[n]\nrepeat q { l r }\nwhere\n\
        # Only seen in the samples: put in the statement's bounds.\n\
        1 <= n <= 4\n1 <= q <= 3\n-4 <= a <= 10^5\n1 <= l <= r <= n\n";
    assert_eq!(inferred.draft(), expected);
}

#[test]
fn lists_matrices_and_strings_find_their_lengths() {
    assert_eq!(layout(&["4\n9 7 8 7\n"]), "n; a[n]");
    assert_eq!(layout(&["4 9 7 8 7"]), "n a[n]");
    assert_eq!(layout(&["9 4\n5 7 6 8\n"]), "k n; a[n]");
    assert_eq!(layout(&["5\n1 1 2 2\n"]), "n; p[n-1]");
    assert_eq!(layout(&["3\n9 8 9 7 9 6\n", "1\n5 5\n"]), "n; a[2*n]");
    assert_eq!(layout(&["2 4\n9 2 3 4\n5 6 7 8\n"]), "n m; a[n][m]");
    assert_eq!(layout(&["3 3\n...\n.#.\n.##\n"]), "h w; g[h][w]");
    assert_eq!(layout(&["2 9 9\nLRRLLRRLL\n..#......\n#........\n"]), "h w k; s[w]; g[h][w]");
    assert_eq!(
        layout(&["2 2\n9 8 7\n7 9 9\n8 7\n7 9\n"]),
        "n m; repeat n { x y z }; repeat m { c d }"
    );
    assert_eq!(layout(&["6\n100110\n"]), "n; s[n]");
    assert_eq!(layout(&["3\n2 8 9\n0\n3 7 7 9\n"]), "n; repeat n { k a[k] }");
}

#[test]
fn tests_queries_and_terminators_are_recognised() {
    assert_eq!(layout(&["3\n2\n5 6\n4\n9 7 8 7\n1\n3\n"]), "t; repeat t { n; a[n] }");
    assert_eq!(layout(&["3\n4\nabcd\n2\nxy\n5\nqqaqq\n"]), "t; repeat t { n; s[n] }");
    assert_eq!(
        layout(&["3\nadd 9 8\nask 77\nadd 20 9\n"]),
        r#"n; repeat n { either { "add" x y } or { "ask" z } }"#
    );
    assert!(layout(&["4\n0 9 8\n1 7 7 9\n1 9 9 8\n0 8 8\n"]).contains("either { 0 x y } or { 1 "));
    assert_eq!(layout(&["50 7\n11 19\n30 4\n8 80\n9 6\n0 0\n"]), "repeat 1..5 { x y }; 0 0");
}

#[test]
fn a_draft_has_the_rules_that_the_samples_show_clearly() {
    assert_eq!(
        draft(&["5\n3 1\n1 5\n2 5\n5 4\n"]),
        "n; repeat n-1 { u v } where 2 <= n <= 5; 1 <= u, v <= n; tree(u, v)"
    );
    assert!(draft(&["2 3\nS.#\n..T\n"]).ends_with(r#"count(g, "S") = 1; count(g, "T") = 1"#));
    assert!(draft(&["2\n0.5 1.25\n"]).ends_with("0 < a <= 2; decimals(a, 2)"));
    assert!(draft(&["mississauga\n"]).ends_with("s in [a-z]"));
    assert_eq!(draft(&["3\n1 2 3\n"]), "n; a[n] where 1 <= n <= 3; 1 <= a <= 3");
}

#[test]
fn white_space_is_normalized_by_the_layout() {
    let samples = ["3 \r\n7  9 \r\n5", "1\n8\n\n\n", "4\n9 9 7\n6\n", "1\n\n4\n"];
    let inferred = infer(&samples).unwrap();
    assert_eq!(inferred.normalize(samples[0].as_bytes()).unwrap(), "3\n7 9\n5\n");
    assert_eq!(inferred.normalize(samples[1].as_bytes()).unwrap(), "1\n\n8\n");
    assert_eq!(inferred.normalize(b"3\n7\n5\n"), None);
}

#[test]
fn what_cannot_be_inferred_is_refused_with_its_reason() {
    assert_eq!(infer(&[" \n"]).err(), Some(Error::Empty));
    assert_eq!(infer(&[b"1\n\xff\n"]).err(), Some(Error::NotText));
    assert_eq!(infer(&[vec![b'1'; MAX_BYTES + 1]]).err(), Some(Error::TooLarge));
}
