use insta::assert_snapshot;

use super::*;
use crate::builtin::froggie::tests::level;
use crate::generators::Generated;

fn of(text: &str) -> String {
    explain(&level(text))
}

#[test]
fn a_car_that_enters() {
    assert_snapshot!(of("1 3/1 2 1/0 UU"));
}

#[test]
fn a_car_that_sweeps_a_leftward_lane() {
    assert_snapshot!(of("4 7/0 3 1/0 7 3/1 4 0/1 7 0/1 RUUUUU"));
}

#[test]
fn a_car_that_lands_on_a_wide_road() {
    assert_snapshot!(of("1 20/2 9 4/15 UU"));
}

#[test]
fn a_parked_car() {
    assert_snapshot!(of("2 4/0 4 0/1 4 0/1 UURD"));
}

#[test]
fn a_crossing() {
    assert_snapshot!(of("3 7/0 3 1/1 2 1/2 3 2/2 UUUU"));
}

#[test]
fn a_walk_that_stops_short() {
    assert_snapshot!(of("1 3/0 3 0/1 U"));
}

#[test]
fn a_walk_that_never_starts() {
    assert_snapshot!(of("1 3/0 3 1/1 L"));
}

#[test]
fn every_explanation_fits_in_80_columns() {
    for (_, level) in Level::suite() {
        let text = explain(&level);
        assert!(text.lines().all(|line| line.chars().count() <= 80), "{text}");
    }
}
