//! The levels that `judge` runs by default.

use crate::builtin::Instance;
use crate::builtin::froggie::Level;
use crate::generators::{Generated, named};
use crate::model::Size;

const SEED: u64 = 2018;

const SAMPLES: [&str; 5] = [
    "3 7  0 3 1  1 2 1  2 3 2  2 UUUU",
    "3 6  0 3 1  1 2 1  2 3 2  2 U",
    "3 6  0 3 1  1 2 1  2 3 2  2 UR",
    "3 6  0 3 0  1 2 0  2 3 0  1 UUUU",
    "3 6  0 3 0  1 2 0  2 3 0  1 LRRLUUUU",
];

/// The smallest levels that show mistakes seen in public solutions.
const TRAPS: [(&str, &str); 11] = [
    ("entering-car", "1 3  1 2 1  0 UU"),
    ("parked-car", "1 3  0 1 0  0 UU"),
    ("passing-car", "1 3  0 3 2  1 UU"),
    ("speed-equals-interval", "1 3  0 1 1  0 UU"),
    ("speed-equals-interval", "1 3  0 2 2  1 UU"),
    ("sweep-wraps", "1 3  1 3 2  0 UU"),
    ("no-wrap-around", "1 3  0 2 1  0 UU"),
    ("ends-in-top-lane", "1 3  0 3 0  1 U"),
    ("car-after-wait", "1 3  2 3 2  1 LUU"),
    ("leftward-lane", "2 3  0 3 0  1 3 1  2 UUU"),
    ("never-up", "1 3  0 3 0  1 L"),
];

/// Every family is run at each of these sizes, as lanes and width.
const SIZES: [(usize, usize); 21] = [
    (1, 3),
    (1, 4),
    (1, 9),
    (1, 20),
    (2, 3),
    (2, 4),
    (2, 5),
    (2, 12),
    (2, 20),
    (3, 3),
    (3, 7),
    (3, 16),
    (4, 6),
    (5, 11),
    (6, 19),
    (7, 8),
    (9, 20),
    (10, 3),
    (10, 13),
    (10, 20),
    (10, 20),
];

/// Families that are run this many more times at a size, because their mistakes need rare values.
const EXTRAS: [(&str, u64, Size); 4] = [
    ("impassable", 6, Size::new(4, 5)),
    ("stop-short", 4, Size::new(3, 12)),
    ("longest", 10, Level::LARGEST),
    ("wait", 8, Level::LARGEST),
];

pub fn suite() -> Vec<(String, Level)> {
    let written = |text: &str| Level::parse(text.as_bytes()).expect("the suite's levels are valid");
    let mut levels: Vec<_> = TRAPS.iter().map(|&(name, text)| (name, written(text))).collect();
    for (index, (rows, columns)) in (0..).zip(SIZES) {
        for family in Level::FAMILIES {
            let level = family.case(SEED, index, Size { rows, columns });
            if levels.iter().all(|(_, other)| *other != level) {
                levels.push((family.name, level));
            }
        }
    }
    for family in Level::FAMILIES {
        for (name, count, size) in EXTRAS.into_iter().filter(|extra| extra.0 == family.name) {
            levels.extend((0..count).map(|index| (name, family.case(SEED + 1, index, size))));
        }
    }
    levels.sort_by_key(|(_, level)| (level.size().rows, level.size().columns));
    let samples =
        (1..).zip(SAMPLES).map(|(number, text)| (format!("sample-{number}"), written(text)));
    samples.chain(named(levels)).collect()
}
