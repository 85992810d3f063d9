//! What a few hundred outputs of a generator give.

use std::ops::RangeInclusive;

use rand::seq::SliceRandom;

use super::output::{Output, accepts, inferred, likely};
use super::*;

#[test]
fn bounds_go_below_the_samples_only_where_the_generator_gives_no_reason_to_stop() {
    let array = |sizes: RangeInclusive<i64>, values: RangeInclusive<i64>| {
        let generator = |out: &mut Output| {
            let n = out.count(sizes.clone());
            out.list(n, values.clone());
        };
        inferred(generator).unwrap()
    };
    let verdicts = |inferred: &Inferred, input| {
        [Bounds::Seen, Bounds::Likely, Bounds::Wide].map(|bounds| accepts(inferred, bounds, input))
    };
    let wide_values = array(5..=10, 1..=1_000_000_000);
    assert_eq!(verdicts(&wide_values, "5\n1 2 3 4 5\n"), [true; 3]);
    assert_eq!(verdicts(&wide_values, "1\n1\n"), [false, true, true]);
    assert_eq!(verdicts(&wide_values, "1\n0\n"), [false, false, true]);
    assert_eq!(verdicts(&array(3..=10, 0..=50), "2\n0 0\n"), [false, false, true]);
    assert_eq!(verdicts(&array(10..=10, 0..=50), "1\n0\n"), [false, true, true]);
    assert_eq!(verdicts(&array(1..=9, 1900..=2100), "1\n1\n"), [false, true, true]);
}

#[test]
fn kinds_of_query_of_one_width_get_separate_rules() {
    let spec = likely(|out| {
        out.line(&[20, 20]);
        out.list(20, 0..=99);
        for _ in 0..20 {
            let [i, j, x] = [out.int(1..=20), out.int(1..=20), out.int(0..=99)];
            out.line(&if x % 3 == 0 { [1, i, j * 5] } else { [2, i.min(j), i.max(j)] });
        }
    });
    assert!(spec.starts_with("n q; a[n]; repeat q { either { 1 x y } or { 2 l r } }"), "{spec}");
    assert!(spec.contains("1 <= x <= n") && spec.contains("1 <= l <= r <= n"), "{spec}");
}

#[test]
fn trees_are_found_inside_tests() {
    let spec = likely(|out| {
        for _ in 0..out.count(1..=3) {
            let n = out.count(5..=9);
            out.tree(n).iter().for_each(|edge| out.line(edge));
        }
    });
    let layout = "t; repeat t { n; repeat n-1 { u v } }";
    assert_eq!(
        spec,
        format!("{layout} where 1 <= t <= 3; 2 <= n <= 9; 1 <= u, v <= n; tree(u, v)")
    );
}

#[test]
fn a_pair_after_the_edges_is_not_taken_for_an_edge() {
    let spec = likely(|out| {
        let n = out.int(3..=9);
        let mut edges = out.tree(n);
        edges.push(out.permutation(n)[..2].to_vec());
        edges.iter_mut().for_each(|edge| edge.sort_unstable());
        edges.sort();
        edges.dedup();
        edges.shuffle(&mut out.rng);
        out.line(&[n, edges.len() as i64]);
        edges.iter().for_each(|edge| out.line(edge));
        out.list(2, 1..=n);
    });
    assert!(spec.starts_with("n m; repeat m { u v }; k x where"), "{spec}");
    assert!(
        spec.contains("1 <= u < v <= n") && spec.contains("simple(u, v); connected(u, v)"),
        "{spec}"
    );
}

#[test]
fn queries_are_told_from_the_edges_of_a_tree_in_either_order() {
    for tree_is_first in [true, false] {
        let spec = likely(|out| {
            let [n, q] = [out.int(4..=12), out.int(1..=6)];
            out.line(&[n, q]);
            let mut blocks = [out.tree(n), (0..q).map(|_| out.ints(2, 1..=n)).collect()];
            blocks.rotate_left(usize::from(!tree_is_first));
            blocks.iter().flatten().for_each(|row| out.line(row));
        });
        assert!(spec.contains("tree(u, v)"), "{spec}");
        assert_eq!(spec.contains("{ u v } where"), !tree_is_first, "{spec}");
    }
}

#[test]
fn lists_get_their_rules() {
    let spec = likely(|out| {
        let n = 2 * out.int(1..=5);
        out.line(&[n]);
        let permutation = out.permutation(n);
        out.line(&permutation);
        let mut sorted = out.ints(n, 0..=20);
        sorted.sort_unstable();
        out.line(&sorted);
        let parents: Vec<i64> = (1..n).map(|index| out.int(1..=index)).collect();
        out.line(&parents);
    });
    for rule in ["n % 2 = 0", "permutation(p)", "nondecreasing(a)", "p2 <= index(p2)"] {
        assert!(spec.contains(rule), "{spec}");
    }
}

#[test]
fn what_a_spec_cannot_say_is_kept_as_an_invariant() {
    let distances = inferred(|out| {
        let n = out.count(2..=6);
        let points = out.ints(n, 0..=99);
        points
            .iter()
            .for_each(|a| out.line(&points.iter().map(|b| (a - b).abs()).collect::<Vec<_>>()));
    });
    let distances = distances.unwrap();
    assert!(distances.invariants().eq(["a is symmetric", "a has 0 on its diagonal"]));
    assert!(distances.keeps_invariants(b"2\n0 5\n5 0\n"));
    assert!(!distances.keeps_invariants(b"2\n0 5\n4 0\n"));

    let stack = inferred(|out| {
        let mut size = 0;
        for _ in 0..out.count(1..=12) {
            let value = out.int(1..=9);
            let pops = size > 0 && value < 5;
            out.line(&[if pops { "pop".to_owned() } else { format!("push {value}") }]);
            size += if pops { -1 } else { 1 };
        }
    });
    let stack = stack.unwrap();
    assert!(stack.keeps_invariants(b"2\npush 5\npop\n"));
    assert!(!stack.keeps_invariants(b"2\npop\npush 5\n"));
}

#[test]
fn a_deque_is_neither_popped_nor_read_while_it_is_empty() {
    let deque = inferred(|out| {
        let mut size = 0;
        for _ in 0..out.count(1..=12) {
            let kind = out.int(1..=if size > 0 { 5 } else { 2 });
            out.line(&[kind, 70][..if kind <= 2 { 2 } else { 1 }]);
            size += [1, 1, -1, -1, 0][kind as usize - 1];
        }
    });
    let deque = deque.unwrap();
    assert!(
        deque.invariants().eq(["before a query 3 or 4 or 5, more queries are 1 or 2 than 3 or 4"])
    );
    assert!(deque.keeps_invariants(b"3\n1 70\n5\n4\n"));
    assert!(!deque.keeps_invariants(b"3\n1 70\n3\n4\n"));
    assert!(!deque.keeps_invariants(b"3\n1 70\n3\n5\n"));
}

#[test]
fn constants_go_down_with_care() {
    let with_header = |header: [i64; 2]| {
        likely(|out| {
            out.line(&header);
            out.list(header[0], 50..=52);
        })
    };
    assert!(with_header([2, 99]).contains("n = 2; k = 99"), "{}", with_header([2, 99]));
    assert!(with_header([10, 5]).contains("2 <= k <= n"), "{}", with_header([10, 5]));
    assert!(with_header([10, 10]).contains("k = n"), "{}", with_header([10, 10]));
    let limited = likely(|out| {
        let length = out.int(1..=9) as usize;
        out.line(&["a".repeat(length).as_str(), "9"]);
    });
    assert!(limited.contains("|s| <= k"), "{limited}");
}

#[test]
fn a_rank_stays_within_its_range() {
    let spec = likely(|out| {
        for _ in 0..out.count(1..=5) {
            let l = out.int(1..=30);
            let r = out.int(l..=30);
            let rank = out.int(1..=r - l + 1);
            out.line(&[l, r, rank]);
        }
    });
    assert!(spec.contains(" <= r-l+1"), "{spec}");
}

#[test]
fn a_count_that_follows_an_unknown_formula_is_not_taken_to_be_free() {
    let outcome = inferred(|out| {
        let n = out.count(1..=6);
        out.list(5 * n + 2, 10..=99);
    });
    assert_eq!(outcome.err(), Some(Error::UnknownLayout));
    let triangle = inferred(|out| (1..=out.count(1..=6)).for_each(|row| out.list(row, 10..=99)));
    assert_eq!(triangle.err(), Some(Error::UnknownLayout));
}
