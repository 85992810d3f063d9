//! What a generator gives that never varies its sizes.

use super::output::{allows, careful, inferred};
use super::*;

#[test]
fn a_fixed_size_stops_at_three_and_a_single_value_at_two() {
    let spec = careful(|out| {
        let limit = out.int(1..=1_000_000);
        out.line(&[10, 7, limit]);
        out.list(10, 1..=99);
        (0..7).for_each(|_| out.list(2, 100..=999));
    });
    for rule in ["3 <= n <= 10", "1 <= m <= 7", "2 <= k <= ", "m <= n"] {
        assert!(spec.contains(rule), "{spec}");
    }
}

#[test]
fn a_count_of_vertices_stays_above_one_without_a_graph_rule() {
    let graph = inferred(|out| {
        let n = out.int(6..=9);
        out.line(&[n, 4]);
        (0..4).for_each(|_| out.list(2, 1..=n));
    });
    let graph = graph.unwrap();
    assert!(allows(&graph, "2 3\n1 1\n1 2\n2 2\n"));
    assert!(!allows(&graph, "1 3\n1 1\n1 1\n1 1\n"));
    assert!(!allows(&graph, "2 3\n1 1\n1 3\n2 2\n"));
}

#[test]
fn a_constant_that_bounds_a_list_is_a_fixed_size() {
    let spec = careful(|out| {
        out.line(&[10, 7]);
        out.list(7, 1..=10);
    });
    assert!(spec.contains("3 <= k <= 10"), "{spec}");
}

#[test]
fn values_up_to_a_fixed_number_of_rows_stay_below_it() {
    let spec = careful(|out| (0..out.count(8..=8)).for_each(|_| out.list(1, 1..=8)));
    assert!(spec.contains("1 <= a <= n"), "{spec}");
}

#[test]
fn weighted_edges_are_not_a_matrix_whose_width_is_a_constant() {
    let spec = careful(|out| {
        out.line(&[8, 7, 3]);
        out.list(3, 1..=8);
        for _ in 0..7 {
            let row = [out.ints(2, 1..=8), out.ints(1, 1..=1_000_000)].concat();
            out.line(&row);
        }
    });
    assert!(!spec.contains("]["), "{spec}");
}

#[test]
fn a_tree_and_its_queries_are_not_one_block_of_rows() {
    let spec = careful(|out| {
        out.line(&[10, 6, 3]);
        out.tree(10).iter().for_each(|edge| out.line(edge));
        (0..6).for_each(|_| out.list(2, 1..=10));
    });
    assert!(spec.contains("repeat n-1 { u v }; repeat m {") && spec.contains("tree("), "{spec}");
}

#[test]
fn strings_of_fixed_lengths_follow_the_header() {
    let spec = careful(|out| {
        out.line(&[6, 8]);
        [8, 6, 8, 6].into_iter().for_each(|length| out.word(length, "RGB"));
    });
    assert!(spec.starts_with("n m; s[m]; t[n]; w[m]; s2[n] where"), "{spec}");
}

#[test]
fn constants_stay_if_several_formulas_give_a_count() {
    let with_header = |header: &[i64], rows| {
        let generator = |out: &mut output::Output| {
            out.line(header);
            (0..rows).for_each(|_| out.list(2, 100..=999));
        };
        inferred(generator).unwrap()
    };
    let ambiguous = with_header(&[5, 4, 10], 9);
    assert!(ambiguous.is_ambiguous);
    assert!(ambiguous.summary(Bounds::Careful).contains("m = 10"));
    assert!(!with_header(&[7], 14).is_ambiguous);
}
