//! Promises of a statement that go beyond bounds and orders.

use rand::seq::SliceRandom;

use super::output::{Output, allows, inferred};

#[track_caller]
fn check(generator: impl Fn(&mut Output), valid: &str, invalid: &[&str]) {
    let inferred = inferred(generator).unwrap();
    let invariants: Vec<_> = inferred.invariants().collect();
    let found = format!("{} {invariants:?}", inferred.summary(super::Bounds::Careful));
    assert!(allows(&inferred, valid), "{found}");
    for input in invalid {
        assert!(!allows(&inferred, input), "{input}{found}");
    }
}

/// `n` values, among which is each of 1 to `kinds`.
fn labels(out: &mut Output, n: i64, kinds: i64) -> Vec<i64> {
    let mut values = [out.permutation(kinds), out.ints(n - kinds, 1..=kinds)].concat();
    values.shuffle(&mut out.rng);
    values
}

#[test]
fn every_value_up_to_k_occurs() {
    let counted = |out: &mut Output| {
        let n = out.int(1..=9);
        let kinds = out.int(1..=n);
        let values = labels(out, n, kinds);
        out.line(&[n, kinds]);
        out.line(&values);
    };
    check(counted, "3 2\n1 2 1\n", &["3 2\n1 1 1\n", "3 3\n1 3 3\n"]);
    let uncounted = |out: &mut Output| {
        let n = out.count(1..=9);
        let kinds = out.int(1..=n);
        let values = labels(out, n, kinds);
        out.line(&values);
    };
    check(uncounted, "3\n1 2 1\n", &["3\n1 3 1\n"]);
}

#[test]
fn values_that_cover_their_range_by_chance_promise_nothing() {
    let generator = |out: &mut Output| {
        let n = out.int(1..=4);
        out.line(&[n, 90]);
        out.list(n, 50..=99);
        (0..90).for_each(|_| out.list(1, 1..=n));
    };
    assert_eq!(inferred(generator).unwrap().invariants().count(), 0);
}

#[test]
fn letters_stay_within_an_alphabet_of_size_k() {
    let generator = |out: &mut Output| {
        let [n, letters] = [out.int(1..=9), out.int(1..=5)];
        out.line(&[n, letters]);
        out.word(n, &"abcde"[..letters as usize]);
    };
    check(generator, "2 2\nbb\n", &["2 1\nbb\n"]);
}

#[test]
fn parents_form_a_tree_with_one_root() {
    for root in [-1, 0] {
        let generator = |out: &mut Output| {
            let n = out.count(1..=9);
            let order = out.permutation(n);
            let mut parents = vec![root; order.len()];
            for index in 1..n {
                parents[order[index as usize] as usize - 1] =
                    order[out.int(0..=index - 1) as usize];
            }
            out.line(&parents);
        };
        let [two_roots, cycle, too_high] = ["R R 1", "R 3 2", "R 4 1"]
            .map(|parents| format!("3\n{}\n", parents.replace('R', &root.to_string())));
        check(generator, &format!("3\n2 {root} 1\n"), &[&two_roots, &cycle, &too_high, "1\n1\n"]);
    }
}

#[test]
fn a_sentinel_does_not_make_zero_a_value() {
    let generator = |out: &mut Output| {
        let n = out.count(1..=9);
        let values = out.ints(n, -500_000..=1_000_000);
        out.line(&values.iter().map(|&x| if x < 1 { -1 } else { x }).collect::<Vec<_>>());
    };
    check(generator, "2\n-1 1\n", &["2\n-1 0\n"]);
}

#[test]
fn a_leading_coefficient_is_not_zero() {
    let generator = |out: &mut Output| {
        let n = out.count(1..=9);
        let coefficients = [out.ints(n - 1, 0..=9), out.ints(1, 1..=9)].concat();
        out.line(&coefficients);
    };
    check(generator, "2\n0 1\n", &["2\n1 0\n"]);
}

#[test]
fn adjacency_lists_have_no_loops_and_both_directions() {
    let generator = |out: &mut Output| {
        let n = out.count(2..=7);
        let edges = out.tree(n);
        for vertex in 1..=n {
            let touching = edges.iter().filter(|edge| edge.contains(&vertex));
            let others: Vec<i64> = touching.map(|edge| edge[0] + edge[1] - vertex).collect();
            out.line(&[vec![others.len() as i64], others].concat());
        }
    };
    check(generator, "2\n1 2\n1 1\n", &["2\n1 1\n1 2\n", "3\n1 2\n1 3\n1 1\n"]);
}

#[test]
fn two_lists_keep_what_they_share() {
    let with_second = |second: fn(&mut Output, &[i64]) -> Vec<i64>| {
        move |out: &mut Output| {
            let n = out.count(1..=9);
            let first = out.ints(n, 1..=20);
            let second = second(out, &first);
            out.line(&first);
            out.line(&second);
        }
    };
    let shuffled = with_second(|out, first| {
        out.permutation(first.len() as i64).iter().map(|&i| first[i as usize - 1]).collect()
    });
    check(shuffled, "3\n1 1 2\n2 1 1\n", &["3\n1 1 2\n2 2 1\n"]);
    let drawn = with_second(|out, first| {
        first.iter().map(|_| first[out.int(0..=first.len() as i64 - 1) as usize]).collect()
    });
    check(drawn, "2\n1 2\n2 2\n", &["2\n1 2\n3 2\n"]);
}

#[test]
fn two_points_differ_and_two_ranges_of_one_length_fit() {
    let points = |out: &mut Output| {
        let cells = out.permutation(9);
        out.line(
            &cells[..2].iter().flat_map(|cell| [cell % 3, (cell - 1) / 3]).collect::<Vec<_>>(),
        );
    };
    check(points, "0 0 0 1\n", &["0 1 0 1\n"]);
    let ranges = |out: &mut Output| {
        let n = out.int(1..=9);
        let length = out.int(0..=n);
        let starts = out.ints(2, 0..=n - length);
        out.line(&[n, length, starts[0], starts[1]]);
    };
    check(ranges, "3 2 1 0\n", &["3 2 2 0\n", "3 2 0 2\n"]);
}

#[test]
fn a_name_keeps_its_capital() {
    let generator = |out: &mut Output| {
        let name = ["Ada", "Bo", "Cecil", "Dagny"][out.int(0..=3) as usize];
        let ending = "a".repeat(out.int(0..=5) as usize);
        out.line(&[format!("{name}{ending}")]);
    };
    check(generator, "Aaa\n", &["AAA\n", "aaa\n"]);
}

#[test]
fn a_maze_keeps_its_path() {
    let generator = |out: &mut Output| {
        let [height, width] = [out.int(2..=6), out.int(2..=6)];
        out.line(&[height, width]);
        for row in 1..=height {
            let is_path = |column| column == 1 || row == height;
            let cell = |column| if is_path(column) || out.int(0..=1) == 0 { '.' } else { '#' };
            let cells: String = (1..=width).map(cell).collect();
            out.line(&[cells]);
        }
    };
    check(generator, "2 2\n.#\n..\n", &["2 2\n.#\n#.\n"]);
}
