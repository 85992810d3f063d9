//! What the text of a spec means, and how its faults are reported.

use super::spec;
use crate::spec::Spec;

/// Each input is on one line, with `/` for a newline.
#[track_caller]
fn assert_reads(text: &str, valid: &[&str], invalid: &[&str]) {
    let spec = spec(text);
    let bytes = |input: &str| format!("{}\n", input.replace('/', "\n")).into_bytes();
    for input in valid {
        if let Err(violation) = spec.read_strict(&bytes(input)) {
            panic!("{text}: {input}: {violation}");
        }
    }
    for input in invalid {
        assert!(spec.read(&bytes(input)).is_err(), "{text}: {input} is accepted");
    }
}

#[test]
fn layouts() {
    assert_reads("x a[0..2] where 1 <= x, a <= 9", &["1", "1 2 3"], &["1 2 3 4", "1 0"]);
    assert_reads("w[1..3] where w in [ab]; 1 <= |w| <= 2", &["a ab"], &["", "aaa"]);
    assert_reads(
        "k a[k] where 0 <= k <= 3; 1 <= a <= 9",
        &["0", "2 4 5"],
        &["2 4", "1 4 5", "1/4"],
    );
    assert_reads("n; p[n-1] where 1 <= n <= 3; 1 <= p <= index(p)", &["1/", "3/1 2"], &["3/2 1"]);
    assert_reads("n m; a[n][m] where 1 <= n, m, a <= 3", &["2 1/1/2"], &["2 1/1 2", "1 1/1/1"]);
    assert_reads("\"add\" -1 100 x where x = 1", &["add -1 100 1"], &["add 1 100 1"]);
    assert_reads("n; \"\"; m where n = 1; m = 2", &["1//2"], &["1/2"]);
    assert_reads("n; k[n]; a[sum(k)] where 1 <= n, k, a <= 3", &["2/1 2/1 1 1"], &["2/1 2/1 1"]);
    assert_reads("n; repeat n { a[index()] } where 1 <= n, a <= 3", &["2/1/2 3"], &["2/1/2"]);
    assert_reads(
        "n; k[n]; repeat n { a[k] } where 1 <= n, k, a <= 3",
        &["2/2 1/1 1/3"],
        &["2/2 1/1/3"],
    );
}

#[test]
fn a_repeat_without_a_count_ends_where_the_next_line_fits() {
    let text = "repeat 1..2 { a b }; 0 0 where 0 <= a, b <= 9";
    assert_reads(text, &["1 2/0 0", "0 2/3 0/0 0"], &["0 0", "1 2", "1 1/1 1/1 1/0 0", "0 0/0 0"]);
    assert_reads(
        "repeat 0..3 { a }; z where 1 <= a <= 9; z < 0; z > -5",
        &["-1", "3/4/-2"],
        &["3"],
    );
    assert_reads("repeat 2..3 { a } where 1 <= a <= 9", &["1/2", "1/2/3"], &["1", "1/2/3/4"]);
    let nested = "repeat 1..3 { n; repeat 1..3 { a b } } where 1 <= n, a, b <= 9";
    assert_reads(nested, &["1/1 2/3 4/2/5 6"], &["1/2/1 2"]);
}

#[test]
fn branches_are_told_apart_by_tokens_and_by_rules() {
    let text = "n q\nrepeat q {\n either { 1 l x }\n or { 2 l r }\n or { 3 } }\nwhere 1 <= n, q, x <= 9; 1 <= l <= r <= n";
    assert_reads(text, &["3 3/1 3 9/3/2 1 3"], &["3 1/1 4 1", "3 1/2 3 2", "3 1/4", "3 1/3 1"]);
    let by_rule =
        "repeat 2 { either { a x } or { b y } } where a = 1; b = 2; 1 <= x <= 3; 7 <= y <= 9";
    assert_reads(by_rule, &["2 7/1 3"], &["2 3/1 3"]);
    let shared = "repeat 2 { either { 1 x } or { 2 x[2] } } where 1 <= x <= 3";
    assert_reads(shared, &["2 1 3/1 3"], &["2 1 4/1 3", "2 1 1/1 4"]);
    let total =
        "repeat 3 { either { 1 x } or { 2 x } or { 3 } } where 1 <= x; sum(x) <= 5; distinct(x)";
    assert_reads(total, &["1 2/3/2 3", "3/3/3"], &["1 2/3/2 4", "1 2/2 2/3"]);
}

#[test]
fn values() {
    assert_reads(
        "x where |x| <= 10^30",
        &["-1000000000000000000000000000000"],
        &["01", "+1", "-0", "1.0"],
    );
    assert_reads(
        "n; s[n] where 1 <= n <= 3; s in [a-c#;-]",
        &["3/a#-", "1/;"],
        &["2/a", "1/d", "2/a b"],
    );
    assert_reads("s where s in [a\\]]; 2 <= |s| <= 3", &["a]"], &["a", "aaaa", "a\\"]);
    assert_reads(
        "n; w[n] where 1 <= n, |w| <= 3; w in [ab]; distinct(w)",
        &["2/a aa"],
        &["2/ab ab"],
    );
    assert_reads(
        "op x where op in {\"L\", \"up\"}; x in {1,200, -5}",
        &["up -5", "L 200"],
        &["R 1", "L 2"],
    );
    assert_reads(
        "x where decimals(x, 2); -0.5 <= x < 1",
        &["-0.5", "0.99", "0"],
        &["1.00", "0.001", "0."],
    );
    assert_reads(
        "s t where s, t in [ab]; 1 <= |s|, |t| <= 2; s != t; s != \"aa\"",
        &["a ab"],
        &["ab ab", "aa b"],
    );
}

#[test]
fn arithmetic_is_exact() {
    assert_reads("x where x = -10^2", &["-100"], &["100"]);
    assert_reads("x y where x = -7/2; y = -7 % 3", &["-4 2"], &["-3 2", "-4 -1"]);
    assert_reads(
        "x where x = min(9, 4, 7) + max(1,2) * gcd(12, 18) - abs(-1) + 2^3^2",
        &["527"],
        &[],
    );
    assert_reads("x y where 0 <= x, y <= 9; x / y >= 0", &["1 1"], &["1 0"]);
    assert_reads("x where 1 <= x <= 200; 2^x > 0", &["126"], &["127"]);
    assert_reads("x where 0 <= x <= 9; x = 1 or x > 5 and x % 2 = 0", &["1", "6"], &["2", "7"]);
}

#[test]
fn rules_over_lists() {
    let lists = |rules| format!("n; a[n]; b[n] where 1 <= n <= 4; 0 <= a, b <= 9; {rules}");
    assert_reads(&lists("a < b"), &["2/1 5/2 6"], &["2/1 5/2 5"]);
    assert_reads(&lists("distinct(a, b)"), &["2/1 1/2 3"], &["2/1 1/2 2"]);
    assert_reads(
        &lists("increasing(a); nonincreasing(b)"),
        &["2/1 2/2 2"],
        &["2/1 1/2 2", "2/1 2/2 3"],
    );
    assert_reads(
        &lists("decreasing(a); nondecreasing(b)"),
        &["2/2 1/2 2"],
        &["2/1 1/2 2", "2/2 1/2 1"],
    );
    assert_reads(
        &lists("permutation(a); count(b, 7) = 1"),
        &["2/1 0/7 0"],
        &["2/1 2/7 0", "2/1 0/7 7"],
    );
    assert_reads(&lists("a[n] = b[1]; sum(a*b) <= 9"), &["2/1 2/2 3"], &["2/1 2/3 3", "2/1 2/2 4"]);
    assert_reads("n; p[n] where 1 <= n <= 3; permutation(p)", &["2/2 1"], &["2/0 1", "2/1 1"]);
    assert_reads(
        "n m; a[n]; b[m] where 1 <= n, m, a, b <= 5; a != b",
        &["2 1/1 3/2"],
        &["2 1/1 3/3"],
    );
    assert_reads(
        "n; a[n][n]; c[n] where 1 <= n, a, c <= 3; a <= c",
        &["2/1 1/3 3/1 3"],
        &["2/1 2/1 1/1 3"],
    );
    let tests = "t; repeat t { n; a[n] } where 1 <= t, n, a <= 5; sum(n) <= 3; sum(a) <= 5";
    assert_reads(tests, &["2/1/5/2/2 3"], &["2/2/1 1/2/1 1", "1/2/3 3"]);
    let grid = "h w r c; g[h][w] where 1 <= r <= h <= 3; 1 <= c <= w <= 3; g in [.S]; count(g, \"S\") = 1; g[r][c] = \".\"";
    assert_reads(grid, &["2 2 1 2/S./.."], &["2 2 1 1/S./..", "2 2 1 2/S./S."]);
    let words = "t; repeat t { s } where 1 <= t, |s| <= 3; s in [01]; s[1] != \"0\"; count(s, \"0\") <= 1; sum(|s|) <= 5";
    assert_reads(words, &["2/10/101"], &["1/01", "1/100", "2/111/111"]);
}

#[test]
fn graphs() {
    let graph = |rule| {
        format!(
            "n m; repeat m {{ u v }} where 1 <= n <= 9; 0 <= m <= 9; 1 <= u, v <= n; {rule}(u, v)"
        )
    };
    assert_reads(&graph("tree"), &["1 0", "3 2/1 2/3 2"], &["3 1/1 2", "3 2/1 2/2 1", "2 1/1 1"]);
    assert_reads(&graph("connected"), &["2 2/1 1/2 1"], &["4 3/1 2/2 1/3 4", "9 1/1 9"]);
    assert_reads(&graph("simple"), &["3 2/1 2/1 3"], &["3 2/1 2/2 1", "3 1/2 2"]);
    assert_reads(&graph("acyclic"), &["3 3/1 2/1 3/2 3"], &["3 3/1 2/3 1/2 3", "1 1/1 1"]);
    let ordered = "n; repeat n-1 { u v } where 1 <= n <= 9; 0 <= u < v < n; tree(u, v)";
    assert_reads(ordered, &["1", "3/0 2/1 2"], &["3/1 2/1 2"]);
}

#[test]
fn constraints_paste_from_a_statement() {
    for upper in [
        "2 × 10^5",
        "2·10⁵",
        "2 \\cdot 10^{5}",
        "2\\times10^5",
        "2e5",
        "200 000",
        "200\\,000",
        "200,000",
        "200{,}000",
        "2⋅10^5",
    ] {
        assert_reads(&format!("n where $1 \\le n \\leq {upper}$."), &["200000"], &["200001"]);
    }
    assert_reads("n\r\nwhere\r\n\t−3\u{a0}≤ n ≠ 0 # note\r\n3 ≥ n\r\n", &["-3"], &["0", "4"]);
    assert_reads("n m where 1 \\lt n <= 5, 2n == m, m \\ge n(n-1)/2", &["2 4"], &["2 5"]);
    assert_reads("n k where 1 <= k <= n, 1 <= n <= 5", &["3 3"], &["3 4"]);
    for name in ["a_i", "a_{i}", "a _ i", "a _ {i}", "ai", "a[i]", "aᵢ"] {
        let text = format!("n; a[n] where (1 ≤ n ≤ 3); 1 ≤ {name} ≤ n (1 ≤ i ≤ n)");
        assert_reads(&text, &["2/1 2"], &["2/1 3"]);
    }
    assert_reads(
        "n; a[n][2] where n = 1; 0 <= a_{i,j} <= 1 (1 <= i <= n, 1 <= j <= 2)",
        &["1/0 1"],
        &["1/0 2"],
    );
}

#[test]
fn tuples_compare_member_by_member() {
    let point = |rule| format!("x y where 0 <= x, y <= 9; {rule}");
    assert_reads(&point("(x,y) \\neq (0, 1+1)"), &["0 1", "1 2"], &["0 2"]);
    assert_reads(&point("(x, min(y, 3)) = (1, 3) or x = 0"), &["1 7", "0 0"], &["1 2", "2 3"]);
}

#[test]
fn a_fraction_rounds_down_with_a_warning_where_that_matters() {
    for (rule, valid, invalid, warnings) in [
        ("k \\leq \\dfrac{n(n-1)}{4}", "3 1", "3 2", 0),
        ("k <= \\min(\\frac{n}{2}, 7)", "3 1", "3 2", 0),
        ("k = \\left\\lfloor \\frac{n}{2} \\right\\rfloor", "3 1", "3 2", 0),
        ("\\frac{n}{2} <= k", "5 2", "5 1", 1),
    ] {
        let text = format!("n k where 1 <= n, k <= 9; {rule}");
        assert_reads(&text, &[valid], &[invalid]);
        assert_eq!(spec(&text).warnings().len(), warnings, "{rule}");
    }
}

#[test]
fn a_lost_exponent_is_read_as_written_with_a_warning() {
    let spec = spec("n where 1 <= n <= 105");
    assert!(spec.read(b"105").is_ok() && spec.read(b"106").is_err());
    assert!(spec.warnings()[0].to_string().contains("10^5"));
    assert!(super::spec("n where 1 <= n <= (105)").warnings().is_empty());
}

#[test]
fn a_word_without_its_characters_is_read_as_a_number_with_a_warning() {
    let warnings = |text| super::spec(text).warnings().to_vec();
    assert!(warnings("s where 1 <= |s| <= 9")[0].to_string().contains("s in [a-z]"));
    assert!(warnings("s x where abs(s) <= 9; |x| <= 9").is_empty());
    assert!(warnings("s where s in [a-z]; |s| <= 9").is_empty());
}

#[test]
fn a_fault_has_a_column_a_message_and_a_hint() {
    let list = |rules| format!("n; a[n] where 1 <= n <= 9; {rules}");
    for (text, column, message, hint) in [
        (list("1 <= a"), 4, "`a` has no upper bound", "a <= 100"),
        (list("1 <= a_{i+1} <= 9"), 33, "subscript", "increasing(a)"),
        (list("1 <= a_1 <= 9"), 33, "subscript", "a[1]"),
        (list("a_i < … < a_n"), 34, "ellipsis", "increasing"),
        (list("1 <= a <= 9; a_i != a_j"), 41, "different positions", "distinct(a)"),
        (list("1 <= a <= 9 (2 <= i <= n)"), 41, "whole list", "index"),
        (list("(a_i, b_i) != (a_j, b_j)"), 28, "different positions", "distinct(a, b)"),
        (list("(a, n) != (1, 2, 3)"), 28, "differ in length", "(x, y) != (0, 0)"),
        (list("1 <= A <= 9"), 33, "`A` is not in the layout", "`a`"),
        (list("distnct(a)"), 28, "no rule `distnct`", "`distinct`"),
        (list("1 <= a, n <= a, n"), 41, "one comma list", ";"),
        (list("1 <= a <= 10^40"), 38, "overflow", "[0-9]"),
        (list("1 <= a <= 9; n > 9"), 41, "`n > 9` contradicts `1 <= n <= 9`", "bounds"),
        (list("1 <= a <= 3; n >= 4; distinct(a)"), 49, "`distinct(a)` contradicts", "bounds"),
        ("l r where 1 <= l < r <= 1e9; r < l".into(), 30, "contradicts", "bounds"),
        ("n; a[n] where 0 <= n <= 9; 5 <= a <= 3".into(), 28, "can never hold", "bounds"),
        ("s where s in [a-z]".into(), 1, "`|s|` has no upper bound", "|s| = 1"),
        (list("a in [1-100]"), 33, "twice", "1 <= x <= 100"),
        (list("a in [1..9]"), 33, "twice", "1 <= x <= 100"),
        ("n n".into(), 3, "declared twice", "another name"),
        ("a[n]; n".into(), 3, "before the input gives it", "earlier"),
        ("n; repeat n { x".into(), 16, "expected `}`", "open"),
        ("n; 1 <= n".into(), 6, "found `<=`", "`where`"),
        ("a[10^9] where a = 1".into(), 3, "smallest input", "length"),
        (format!("n where n = {}1", "(".repeat(99)), 30, "nests", "fewer"),
        (format!("n where n = 1{}", "+1".repeat(999)), 212, "operators", "split"),
        ("n ".repeat(40_000), 1, "64 KiB", "input"),
    ] {
        let fault = Spec::parse("spec", &text).expect_err(&text).to_string();
        let lines: Vec<_> = fault.lines().collect();
        assert!(lines[0].contains(message), "{fault}");
        assert!(lines[1].ends_with(&format!("spec:1:{column}")), "{fault}");
        assert!(lines[lines.len() - 1].contains(hint), "{fault}");
    }
}

#[test]
fn added_rules_narrow_a_spec_and_have_their_own_origin() {
    let whole = spec("n\nwhere 1 <= n <= 9");
    let part = whole.with_rules("--where", "n <= 3").unwrap();
    assert!(whole.read(b"4").is_ok() && part.read(b"4").is_err() && part.read(b"3").is_ok());
    let fault = whole.with_rules("--where", "n < 5\nn > 20").unwrap_err();
    assert!(fault.to_string().contains("--where:2:1"), "{fault}");
}
