//! How long a spec takes to make a large case, and one ten times as large.

use std::cell::Cell;
use std::process::Stdio;
use std::time::Instant;

use crate::common::command;
use crate::{SHORT_ROUNDS, medians};

const ROWS: u32 = 200_000;
/// `N` stands for the number of rows.
const SPECS: [(&str, &str); 8] = [
    ("list", "n; a[n] where n = N; 1 <= a <= 1e9"),
    ("permutation", "n; p[n] where n = N; permutation(p)"),
    ("distinct values", "n; a[n] where n = N; 1 <= a <= 1e9; distinct(a)"),
    ("distinct points", "n; repeat n { x y } where n = N; 1 <= x, y <= 1e9; distinct(x, y)"),
    ("ranges", "n q; repeat q { l r } where n = N; q = N; 1 <= l <= r <= n"),
    (
        "queries of two kinds",
        "n q; repeat q { either { 1 i x } or { 2 l r } } where n = N; q = N; \
         1 <= i <= n; 0 <= x <= 1e9; 1 <= l <= r <= n",
    ),
    ("tree", "n; repeat n-1 { u v } where n = N; 1 <= u, v <= n; tree(u, v)"),
    (
        "weighted connected graph",
        "n m; repeat m { u v w } where n = N/2; m = N; 1 <= u, v <= n; 1 <= w <= 1e9; \
         simple(u, v); connected(u, v)",
    ),
];

/// Each round has another seed, and so another shape.
pub fn large_cases() {
    println!("| Generating, ms | {ROWS} rows | ten times as many | Ratio |");
    for (name, spec) in SPECS {
        let runs = Cell::new(0);
        let milliseconds = |rows: u32| {
            let (spec, seed) = (spec.replace('N', &rows.to_string()), runs.get() / 2);
            runs.set(runs.get() + 1);
            let mut generate =
                command(&format!("callbluff gen custom --spec '{spec}' --seed {seed}"));
            let started = Instant::now();
            assert!(generate.stdout(Stdio::null()).status().unwrap().success());
            started.elapsed().as_secs_f64() * 1e3
        };
        let [small, large] =
            medians(SHORT_ROUNDS, [&|| milliseconds(ROWS), &|| milliseconds(10 * ROWS)]);
        println!("| {name} | {small:.0} | {large:.0} | {:.0} |", large / small);
    }
}
