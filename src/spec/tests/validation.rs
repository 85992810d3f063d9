//! What a violation says.

use super::spec;

#[test]
fn a_violation_names_the_line_the_value_and_the_rule() {
    let list = "n; a[n]; s where 1 <= n <= 3; 1 <= a <= 9; distinct(a); sum(a) < 20; s in [ab]; 1 <= |s| <= 2";
    let tree = "n; repeat n-1 { u v } where 1 <= n <= 9; 1 <= u, v <= n; tree(u, v)";
    let queries = "repeat 2 { either { 1 x } or { 2 l r } } where 1 <= x <= 5; 1 <= l <= r <= 5";
    for (text, input, expected) in [
        (list, "2\n1 10\na", "line 2: a[2] = 10 breaks `1 <= a <= 9`"),
        (list, "2000000\n1 2\na", "line 1: n = 2000000 breaks `1 <= n <= 3`"),
        (list, "3\n1 2\na", "line 2: expected an integer for a[3], found the end of the line"),
        (list, "1\n1 2\na", "line 2: expected the end of the line, found `2`"),
        (list, "2\n4 4\na", "line 2: a[2] = 4 breaks `distinct(a)`: line 2 has a[1] = 4"),
        (list, "3\n7 8 9\na", "line 2: sum(a) = 24 breaks `sum(a) < 20`"),
        (list, "1\n1\nac", "line 3: s[2] = `c` breaks `s in [ab]`"),
        (list, "1\n1\naaa", "line 3: |s| = 3 breaks `1 <= |s| <= 2`"),
        (list, "1\n1\n", "line 3: expected `s`, found the end of the input"),
        (list, "1\n1\na\n\nx", "line 5: expected the end of the input, found `x`"),
        (
            tree,
            "4\n1 2\n2 1\n3 4",
            "line 3: u[2] = 2, v[2] = 1 breaks `tree(u, v)`: the edge closes a cycle",
        ),
        (queries, "1 1\n2 4 3", "line 2: l[2] = 4, r[2] = 3 breaks `1 <= l <= r <= 5`"),
        (queries, "1 1\n3 4", "line 2: `3 4` fits no branch of the `either`"),
        (queries, "2 4\n1 1", "line 1: expected an integer for r[1], found the end of the line"),
    ] {
        assert_eq!(spec(text).read(input.as_bytes()).unwrap_err().to_string(), expected);
    }
}

#[test]
fn only_the_strict_reading_minds_whitespace() {
    let spec = spec("n; a[n] where 0 <= n, a <= 9");
    for (input, line, canonical) in [
        ("2\r\n1 2\r\n", 1, "2\n1 2\n"),
        ("2\n1 2 \n", 2, "2\n1 2\n"),
        ("2\n1  2\n", 2, "2\n1 2\n"),
        ("2\n1\t2\n", 2, "2\n1 2\n"),
        ("2\n1 2", 2, "2\n1 2\n"),
        ("2\n1 2\n\n", 3, "2\n1 2\n"),
        ("0\n", 2, "0\n\n"),
    ] {
        assert_eq!(spec.read(input.as_bytes()).unwrap().render(), canonical.as_bytes());
        assert_eq!(spec.read_strict(input.as_bytes()).unwrap_err().line, line, "{input:?}");
        assert!(spec.read_strict(canonical.as_bytes()).is_ok());
    }
}
