use std::collections::HashSet;
use std::fmt::Debug;

use sha2::{Digest, Sha256};

use super::*;
use crate::builtin::bluff::Board;
use crate::builtin::froggie::{Hit, Level, Move};

fn request(index: u64, extent: Extent) -> Request<'static> {
    Request { seed: 1, index, family: None, extent, disputed: false }
}

fn cases<I: Generated>(family: &str, count: u64, extent: Extent) -> impl Iterator<Item = I> {
    (0..count).map(move |index| {
        generate(&Request { family: Some(family), ..request(index, extent) }).unwrap().1
    })
}

fn growing<I: Generated>(count: u64) -> impl Iterator<Item = I> {
    (0..count).map(|index| generate(&request(index, Extent::Growing(I::LARGEST))).unwrap().1)
}

/// Every size up to `small`, and the corners of the limits.
fn sizes<I: Instance>(small: Size) -> Vec<Size> {
    let rows = (I::SMALLEST.rows..=small.rows).chain([I::LARGEST.rows]);
    let columns = || (I::SMALLEST.columns..=small.columns).chain([I::LARGEST.columns]);
    rows.flat_map(|rows| columns().map(move |columns| Size { rows, columns })).collect()
}

fn assert_round_trip<I: Instance + PartialEq + Debug>(case: &I) {
    assert_eq!(I::parse(case.to_string().as_bytes()).as_ref(), Ok(case), "{case}");
}

fn assert_families_are_fair<I: Generated + PartialEq + Debug>(small: Size) {
    for family in I::FAMILIES {
        for size in sizes::<I>(small) {
            for case in cases::<I>(family.name, 8, Extent::Exactly(size)) {
                assert_eq!((case.size(), case.dispute()), (size, None), "{}\n{case}", family.name);
                assert_round_trip(&case);
            }
        }
    }
}

#[test]
fn every_family_makes_fair_cases_that_survive_a_write_and_a_read() {
    assert_families_are_fair::<Board>(Size::new(8, 8));
    assert_families_are_fair::<Level>(Size::new(5, 8));
}

fn assert_disputed_on_request<I: Generated + PartialEq + Debug>() {
    let exact = sizes::<I>(Size::new(4, 4)).into_iter().filter(|size| size.area() > 2);
    for extent in exact.map(Extent::Exactly).chain([Extent::Growing(I::LARGEST)]) {
        for index in 0..40 {
            let (_, case) =
                generate::<I>(&Request { disputed: true, ..request(index, extent) }).unwrap();
            assert!(case.dispute().is_some(), "{case}");
            assert_round_trip(&case);
        }
    }
}

#[test]
fn every_case_is_disputed_on_request() {
    assert_disputed_on_request::<Board>();
    assert_disputed_on_request::<Level>();
}

#[test]
fn an_impossible_request_says_why() {
    let error = |request| generate::<Board>(&request).unwrap_err().to_string();
    let exactly = |rows, columns| request(0, Extent::Exactly(Size { rows, columns }));
    assert!(error(Request { family: Some("mase"), ..exactly(3, 3) }).ends_with("mean maze?"));
    assert_eq!(
        error(exactly(0, 101)),
        "the size 0×101 is outside the limits: a board is from 1×1 to 100×100"
    );
    assert_eq!(
        error(Request { disputed: true, ..exactly(1, 2) }),
        "no board as small as 1×2 is disputed"
    );
}

fn assert_suite_is_sound<I: Generated + PartialEq + Debug>() {
    let suite = I::suite();
    let names: HashSet<_> = suite.iter().map(|(name, _)| name).collect();
    assert_eq!(names.len(), suite.len());
    assert!(suite[0].0.starts_with("sample"));
    for (name, case) in &suite {
        assert!(name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-'), "{name}");
        assert_eq!(case.dispute(), None, "{name}");
        assert_round_trip(case);
    }
    for family in I::FAMILIES {
        assert!(names.iter().any(|name| name.starts_with(family.name)), "{}", family.name);
    }
    for corner in sizes::<I>(I::SMALLEST) {
        assert!(suite.iter().any(|(_, case)| case.size() == corner), "{corner}");
    }
}

#[test]
fn the_suites_are_fair_and_cover_every_family_and_corner() {
    assert_suite_is_sound::<Board>();
    assert_suite_is_sound::<Level>();
}

#[test]
fn the_suites_are_affordable() {
    let boards = Board::suite();
    assert!(boards.len() <= 150);
    assert!(boards.iter().filter(|(_, board)| board.size().area() > 5000).count() <= 12);
    assert!(Level::suite().len() <= 400);
}

#[test]
fn about_half_the_levels_are_safe() {
    let safe = growing::<Level>(1000).filter(Level::is_safe).count();
    assert!((350..=650).contains(&safe), "{safe} of 1,000");
    let suite = Level::suite();
    let percent = 100 * suite.iter().filter(|(_, level)| level.is_safe()).count() / suite.len();
    assert!((35..=65).contains(&percent), "{percent}% of the suite");
}

#[test]
fn growing_sizes_start_tiny_stay_small_and_reach_the_limits() {
    let areas: Vec<_> = growing::<Board>(1000).map(|board| board.size().area()).collect();
    assert!(areas[..8].iter().all(|&area| area <= 4));
    assert!(areas.iter().filter(|&&area| area <= 64).count() > 850);
    assert!(areas.contains(&10_000));
    assert!(growing::<Level>(6).all(|level| level.size().area() <= 4));
    assert!(growing::<Level>(300).any(|level| level.walk.moves.len() == 200));
}

#[test]
fn a_level_with_one_fatal_hop_is_hit_just_once_as_its_family_says() {
    type Check = fn(Move, Hit) -> bool;
    let checks: [(&str, Check); 5] = [
        ("swept", |_, hit| hit == Hit::Sweeping),
        ("landed-on", |_, hit| hit == Hit::Landing),
        ("entering", |_, hit| hit == Hit::Entering),
        ("step-down", |direction, _| direction == Move::Down),
        ("sidestep", |direction, _| direction.is_sideways()),
    ];
    for (family, check) in checks {
        for level in cases::<Level>(family, 50, Extent::Exactly(Size::new(4, 9))) {
            let hits: Vec<_> = level.hits().map(|(hop, hit)| check(hop.direction, hit)).collect();
            assert_eq!(hits, [true], "{family}\n{level}");
            assert!(level.road.is_above(level.hops().last().unwrap().to), "{family}\n{level}");
        }
    }
}

#[test]
fn mazes_and_snakes_have_no_loops() {
    let (any, odd) = (Extent::UpTo(Size::new(15, 15)), Extent::Exactly(Size::new(11, 15)));
    for (family, extent) in [("maze", any), ("snake", odd)] {
        for Board { grid, .. } in cases(family, 200, extent) {
            let free = || grid.free_squares();
            let doors =
                free().flat_map(|at| grid.neighbours(at)).filter(|&at| !grid.is_obstacle(at));
            assert_eq!(doors.count() / 2, free().count() - 1, "{family}\n{grid}");
        }
    }
}

#[test]
fn obstacles_come_at_all_densities() {
    let percents = |family| {
        let boards = cases::<Board>(family, 100, Extent::Exactly(Size::new(30, 30)));
        boards.map(|board| board.grid.obstacles().count() / 9)
    };
    let tens: HashSet<_> = percents("scattered").map(|percent| percent / 10).collect();
    assert!((0..=4).all(|ten| tens.contains(&ten)), "{tens:?}");
    assert!(percents("crowded").all(|percent| percent >= 55));
    let mut tiny = cases::<Board>("crowded", 20, Extent::Exactly(Size::new(1, 3)));
    assert!(tiny.any(|board| board.answer() == "X.X\n"));
}

fn digests<I: Generated>() -> String {
    let line = |family: &Family<I>| {
        let mut hasher = Sha256::new();
        for size in sizes::<I>(Size::new(4, 5)) {
            cases::<I>(family.name, 3, Extent::Exactly(size))
                .for_each(|case| hasher.update(case.to_string()));
        }
        let digest: String = hasher.finalize()[..8].iter().map(|it| format!("{it:02x}")).collect();
        format!("{digest} {} {}\n", I::NOUN, family.name)
    };
    I::FAMILIES.iter().map(line).collect()
}

/// A new family adds a line. No line that is there may change: users rely on their seeds.
#[test]
fn a_family_seed_and_size_give_the_same_bytes_for_ever() {
    insta::assert_snapshot!("frozen", digests::<Board>() + &digests::<Level>());
}

#[test]
#[ignore = "prints a measurement; run it with --release"]
fn time_to_generate_the_largest_cases() {
    fn measure<I: Generated>() {
        for family in I::FAMILIES {
            let time = |index| {
                let started = std::time::Instant::now();
                std::hint::black_box(family.case(1, index, I::LARGEST).to_string());
                started.elapsed()
            };
            let mut times: Vec<_> = (0..1000).map(time).collect();
            times.sort();
            println!("{:<12} median {:>5} µs", family.name, times[500].as_micros());
        }
    }
    measure::<Board>();
    measure::<Level>();
}
