//! Each bug is a test of whether an input triggers it. The generator has to find it, and the
//! shrinker to end at the fewest tokens that can trigger it.

use std::collections::HashSet;

use super::up_to_size;
use crate::generators::spec::Generator;
use crate::spec::tests::spec;
use crate::spec::{Candidate, Case, Extent, Shrinker, Spec};

const MAX_CASES: u64 = 2000;
/// At a millisecond or so for each run of a program, this is a few seconds.
const MAX_SHRINKING_RUNS: usize = 3000;

struct Input {
    words: Vec<Vec<String>>,
    /// The same lines, with 0 for what is not a number.
    lines: Vec<Vec<i64>>,
}

type Bug = fn(&Input) -> bool;

impl Input {
    fn new(bytes: &[u8]) -> Self {
        let text = str::from_utf8(bytes).unwrap();
        let words: Vec<Vec<_>> =
            text.lines().map(|line| line.split_whitespace().map(String::from).collect()).collect();
        let lines = words
            .iter()
            .map(|line| line.iter().map(|word| word.parse().unwrap_or(0)).collect())
            .collect();
        Self { words, lines }
    }

    /// Numbers and letters.
    fn size(&self) -> usize {
        self.words
            .iter()
            .flatten()
            .map(|word| if word.parse::<i64>().is_ok() { 1 } else { word.len() })
            .sum()
    }

    fn text(&self, line: usize) -> &str {
        &self.words[line][0]
    }

    /// For each vertex, how many of the edges after the first line touch it.
    fn degrees(&self) -> Vec<usize> {
        let mut degrees = vec![0; self.lines[0][0] as usize + 1];
        self.lines[1..]
            .iter()
            .flat_map(|edge| &edge[..2])
            .for_each(|&end| degrees[end as usize] += 1);
        degrees
    }

    /// The distance of each vertex from the first, by weight if edges have one.
    fn distances(&self) -> Vec<i64> {
        let mut distances = vec![i64::MAX / 2; self.lines[0][0] as usize];
        distances[0] = 0;
        for _ in 0..distances.len() {
            for edge in &self.lines[1..] {
                let (u, v, weight) =
                    (edge[0] as usize - 1, edge[1] as usize - 1, edge.get(2).unwrap_or(&1));
                distances[v] = distances[v].min(distances[u] + weight);
                distances[u] = distances[u].min(distances[v] + weight);
            }
        }
        distances
    }

    fn cell(&self, row: usize, column: usize) -> Option<u8> {
        self.words.get(row + 1)?[0].as_bytes().get(column).copied()
    }

    fn cells(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        (0..self.lines[0][0] as usize)
            .flat_map(|row| (0..self.lines[0][1] as usize).map(move |column| (row, column)))
    }
}

fn triples(list: &[i64]) -> impl Iterator<Item = [i64; 3]> + '_ {
    (0..list.len()).flat_map(move |k| {
        (0..k).flat_map(move |j| (0..j).map(move |i| [list[i], list[j], list[k]]))
    })
}

/// The smallest input found, and how many runs that took.
fn shrink(spec: &Spec, case: Case, bug: Bug) -> (Input, usize) {
    let generator = Generator::new(spec);
    let mut shrinker = Shrinker::new(spec, case);
    let (mut runs, mut passed) = (0, HashSet::new());
    let mut fails = |candidate: &Candidate| {
        !passed.contains(&candidate.input) && {
            runs += 1;
            bug(&Input::new(&candidate.input)) || !passed.insert(candidate.input.clone())
        }
    };
    for round in 0.. {
        while let Some(smaller) = { shrinker.candidates().find(&mut fails) } {
            shrinker.adopt(smaller);
        }
        let tiniest = generator.tiniest().into_iter().filter_map(|case| shrinker.offer(case));
        let fresh = generator.below(&shrinker, round, Extent::UNLIMITED).take(400);
        let Some(smaller) = ({ tiniest.chain(fresh).find(&mut fails) }) else { break };
        shrinker.adopt(smaller);
    }
    (Input::new(&shrinker.best().render()), runs)
}

/// Each bug comes with the least size that triggers it.
#[track_caller]
fn assert_found_and_shrunk(source: &str, bugs: &[(usize, Bug)]) {
    let spec = spec(source);
    let generator = Generator::new(&spec);
    for (number, &(least, bug)) in bugs.iter().enumerate() {
        // The second search skips the tiny cases, so that the shrinker has real work.
        for (seed, least_found) in [(1, 0), (2, 2 * least)] {
            let mut cases =
                (0..MAX_CASES).map(|index| generator.case(seed, index, up_to_size(40)).unwrap());
            let is_failing = |input: Input| {
                (input.size() >= least_found || spec.largest().size == 0) && bug(&input)
            };
            let found = cases.find(|generated| is_failing(Input::new(&generated.input)));
            let (shrunk, runs) = shrink(
                &spec,
                found.unwrap_or_else(|| panic!("bug {number} is not found")).case,
                bug,
            );
            assert_eq!(shrunk.size(), least, "bug {number}: {:?}", shrunk.words);
            assert!(runs <= MAX_SHRINKING_RUNS, "bug {number} took {runs} runs");
        }
    }
}

#[test]
fn two_numbers() {
    assert_found_and_shrunk(
        "a b where 1 <= a <= b <= 1e18",
        &[
            (2, |input| input.lines[0][0].checked_mul(input.lines[0][1]).is_none()),
            (2, |input| input.lines[0][1] > 1 << 40 && (input.lines[0][1] + 1).count_ones() == 1),
        ],
    );
}

#[test]
fn list() {
    assert_found_and_shrunk(
        "n; a[n] where 1 <= n <= 2e5; 1 <= a <= 1e9",
        &[
            (4, |input| input.lines[1].iter().sum::<i64>() > i32::MAX.into()),
            (4, |input| triples(&input.lines[1]).any(|[a, b, c]| c < a && a < b)),
            (4, |input| triples(&input.lines[1]).any(|[a, b, c]| a == c && a != b && a > 1000)),
            (18, |input| input.lines[1].len() > 16 && input.lines[1].is_sorted()),
        ],
    );
}

#[test]
fn list_with_a_target() {
    assert_found_and_shrunk(
        "n k; a[n] where 1 <= n <= 1e5; |a| <= 1e9; |k| <= 1e9",
        &[
            (3, |input| input.lines[1].iter().all(|&a| a < -5)),
            (5, |input| {
                triples(&input.lines[1])
                    .any(|[a, b, c]| a + c == input.lines[0][1] && a < b && b < c)
            }),
        ],
    );
}

#[test]
fn sorted_list() {
    assert_found_and_shrunk(
        "n k; a[n] where 1 <= k <= n <= 1e5; 0 <= a <= 1e9; increasing(a)",
        &[
            (5, |input| input.lines[1].windows(3).any(|w| w[2] - w[0] == 2 && w[0] > 100)),
            (6, |input| input.lines[0][1] == input.lines[0][0] - 1 && input.lines[0][1] > 2),
        ],
    );
}

#[test]
fn permutation() {
    assert_found_and_shrunk(
        "n; p[n] where 1 <= n <= 1e5; permutation(p)",
        &[
            (5, |input| {
                let next = |at: i64| input.lines[1][at as usize - 1];
                (1..=input.lines[0][0]).any(|at| next(next(at)) != at && next(next(next(at))) != at)
            }),
            (5, |input| {
                input.lines[1].windows(4).any(|w| w[2] < w[0] && w[0] < w[3] && w[3] < w[1])
            }),
        ],
    );
}

#[test]
fn several_tests() {
    assert_found_and_shrunk(
        "t; repeat t { n; a[n] } where 1 <= t <= 1e4; 1 <= n; sum(n) <= 2e5; 0 <= a <= 1e9",
        &[
            // An array is not cleared between tests.
            (6, |input| {
                input.lines[2..]
                    .windows(3)
                    .step_by(2)
                    .any(|w| w[0].get(w[2].len()).is_some_and(|&a| a > 0))
            }),
            (5, |input| {
                input.lines[2..]
                    .iter()
                    .step_by(2)
                    .any(|a| a.len() == 3 && a[0] > a[1] && a[1] > a[2])
            }),
        ],
    );
}

#[test]
fn range_queries() {
    assert_found_and_shrunk(
        "n q; a[n]; repeat q { l r } where 1 <= n, q <= 2e5; 1 <= a <= 1e9; 1 <= l <= r <= n",
        &[
            (8, |input| {
                input.lines[2..].iter().any(|q| {
                    q[0] > 1
                        && input.lines[1][q[0] as usize - 1..q[1] as usize].iter().sum::<i64>()
                            > 1 << 31
                })
            }),
            (9, |input| {
                input.lines[2..].windows(2).any(|w| w[0][0] < w[1][0] && w[1][1] < w[0][1])
            }),
        ],
    );
}

#[test]
fn queries_of_two_kinds() {
    assert_found_and_shrunk(
        "n q; repeat q { either { 1 i x } or { 2 l r } } where 1 <= n, q <= 1e5; 1 <= i <= n; 1 <= x <= 1e9; 1 <= l <= r <= n",
        &[
            (8, |input| {
                input.lines[1..].windows(2).any(|w| {
                    w[0][0] == 1 && w[1][0] == 2 && w[0][1] == w[1][2] && w[1][1] < w[1][2]
                })
            }),
            (11, |input| {
                input.lines[1..].windows(3).any(|w| {
                    w[0][0] == 1 && w[0][..2] == w[1][..2] && w[0][2] > w[1][2] && w[2][0] == 2
                })
            }),
        ],
    );
}

#[test]
fn string() {
    assert_found_and_shrunk(
        "s where s in [a-z]; 1 <= |s| <= 1e6",
        &[
            (6, |input| {
                input
                    .text(0)
                    .as_bytes()
                    .windows(6)
                    .any(|w| w.iter().eq(w.iter().rev()) && w[0] != w[1])
            }),
            (2, |input| input.text(0).contains("zz")),
        ],
    );
}

#[test]
fn text_and_pattern() {
    assert_found_and_shrunk(
        "s; p where s, p in [a-z]; 1 <= |p| <= |s| <= 1e6",
        &[
            // Overlapping matches are missed.
            (5, |input| {
                let (s, p) = (input.text(0), input.text(1));
                (0..s.len()).filter(|&at| s[at..].starts_with(p)).count() != s.matches(p).count()
            }),
            (9, |input| input.text(1).len() > 3 && input.text(0)[1..].ends_with(input.text(1))),
        ],
    );
}

#[test]
fn maze() {
    assert_found_and_shrunk(
        "h w; g[h][w] where 1 <= h, w <= 1000; g in [.#ST]; count(g, \"S\") = 1; count(g, \"T\") = 1",
        &[
            (5, |input| {
                input
                    .cells()
                    .any(|(r, c)| [0, 1, 2].map(|down| input.cell(r + down, c)) == b"T#S".map(Some))
            }),
            (6, |input| {
                input.cells().any(|(r, c)| {
                    input.cell(r, c + 1) == Some(b'#') && input.cell(r + 1, c) == Some(b'#')
                })
            }),
        ],
    );
}

#[test]
fn matrix() {
    assert_found_and_shrunk(
        "n m; a[n][m] where 1 <= n, m <= 500; |a| <= 1e9",
        &[
            (8, |input| input.lines[0][0] > input.lines[0][1] && input.lines[0][1] > 1),
            (5, |input| input.lines[1..].iter().map(|row| row[0]).sum::<i64>() < i32::MIN.into()),
        ],
    );
}

#[test]
fn tree() {
    assert_found_and_shrunk(
        "n; repeat n-1 { u v } where 1 <= n <= 2e5; 1 <= u, v <= n; tree(u, v)",
        &[
            (11, |input| input.degrees().iter().filter(|&&degree| degree > 2).count() > 1),
            (11, |input| input.distances().iter().any(|&depth| depth > 4)),
            (9, |input| input.degrees()[2..].iter().any(|&degree| degree > 3)),
        ],
    );
}

#[test]
fn tree_by_parents() {
    assert_found_and_shrunk(
        "n; p[n-1]; c[n] where 2 <= n <= 2e5; 1 <= p <= index(p); 0 <= c <= 1",
        &[
            (8, |input| {
                (2..).zip(&input.lines[1]).any(|(v, &p)| {
                    p > 1 && input.lines[1][p as usize - 2] > 1 && input.lines[2][v - 1] == 1
                })
            }),
            (10, |input| triples(&input.lines[1]).any(|[a, b, c]| a > 1 && a == b && b == c)),
        ],
    );
}

#[test]
fn weighted_connected_graph() {
    assert_found_and_shrunk(
        "n m; repeat m { u v w } where 2 <= n <= 1e5; 1 <= m <= 2e5; 1 <= u, v <= n; 1 <= w <= 1e9; simple(u, v); connected(u, v)",
        &[
            (11, |input| input.distances().iter().any(|&distance| distance > i32::MAX.into())),
            // A detour is shorter than an edge.
            (11, |input| {
                input.lines[1..]
                    .iter()
                    .any(|edge| edge[0] == 1 && input.distances()[edge[1] as usize - 1] < edge[2])
            }),
        ],
    );
}

#[test]
fn graph_that_may_fall_apart() {
    assert_found_and_shrunk(
        "n m; repeat m { u v } where 1 <= n <= 1e5; 0 <= m <= 2e5; 1 <= u, v <= n; simple(u, v)",
        &[
            (6, |input| {
                input
                    .distances()
                    .iter()
                    .zip(&input.degrees()[1..])
                    .any(|(&distance, &degree)| distance > 99 && degree > 1)
            }),
            (8, |input| {
                let distances = input.distances();
                input.lines[1..].iter().any(|edge| {
                    distances[edge[0] as usize - 1] == distances[edge[1] as usize - 1]
                        && distances[edge[0] as usize - 1] < 99
                })
            }),
        ],
    );
}

#[test]
fn points_until_a_closing_line() {
    assert_found_and_shrunk(
        "repeat 1..1000 { x y }; 0 0 where |x| <= 1e9; |y| <= 1e9; distinct(x, y)",
        &[
            (8, |input| {
                input.lines[..input.lines.len() - 1]
                    .windows(3)
                    .any(|w| w[0][0] == w[1][0] && w[1][0] == w[2][0])
            }),
            (4, |input| input.lines.iter().any(|point| point[0] == 0 && point[1] < 0)),
        ],
    );
}

#[test]
fn a_huge_case_is_halved_first() {
    let spec = spec("n; a[n] where 1 <= n <= 2e5; 1 <= a <= 1e9");
    let values = (0..200_000).map(|index| {
        [("7", 31_337), ("9", 150_001)].iter().find(|odd| odd.1 == index).map_or("1", |odd| odd.0)
    });
    let case =
        spec.read(format!("200000\n{}", values.collect::<Vec<_>>().join(" ")).as_bytes()).unwrap();
    let mut shrinker = Shrinker::new(&spec, case);
    let mut bytes_run = 0;
    let mut fails = |candidate: &Candidate| {
        bytes_run += candidate.input.len();
        [b" 7", b" 9"].iter().all(|token| candidate.input.windows(2).any(|pair| pair == *token))
            || candidate.input == b"2\n7 9\n"
    };
    while let Some(smaller) = { shrinker.candidates().find(&mut fails) } {
        shrinker.adopt(smaller);
    }
    assert_eq!(shrinker.best().render(), b"2\n7 9\n");
    assert!(bytes_run < 20 * 400_000, "{bytes_run}");
}
