use super::*;
use crate::builtin::Instance;
use crate::builtin::tests::{assert_no_file_panics, assert_read_however_saved};
use crate::generators::Generated;
use crate::model::Size;

/// Reads a level with `/` for a newline.
pub fn level(text: &str) -> Level {
    Level::parse(text.replace('/', "\n").as_bytes()).unwrap()
}

#[test]
fn the_samples_get_the_statements_answers() {
    let answers: String = Level::suite()[..5].iter().map(|(_, level)| level.answer()).collect();
    assert_eq!(answers, "safe\nsquish\nsquish\nsafe\nsafe\n");
}

#[test]
fn the_levels_that_public_solutions_get_wrong_are_fair_and_answered() {
    for (text, answer) in [
        ("1 3/1 2 1/0 UU", "squish\n"),
        ("1 3/0 1 0/0 UU", "squish\n"),
        ("1 3/0 3 2/1 UU", "squish\n"),
        ("1 3/0 1 1/0 UU", "squish\n"),
        ("1 3/0 2 2/1 UU", "squish\n"),
        ("1 3/1 3 2/0 UU", "squish\n"),
        ("1 3/0 2 1/0 UU", "safe\n"),
        ("1 3/0 3 0/1 U", "squish\n"),
        ("1 3/2 3 2/1 LUU", "squish\n"),
        ("2 3/0 3 0/1 3 1/2 UUU", "safe\n"),
        ("1 3/0 3 0/1 L", "squish\n"),
    ] {
        assert_eq!(
            (level(text).answer().as_str(), level(text).dispute()),
            (answer, None),
            "{text}"
        );
    }
}

#[test]
fn a_head_on_hop_is_disputed_only_if_it_decides_the_answer() {
    let head_on = level("1 3/2 3 1/1 ULU");
    assert!(head_on.is_safe());
    assert!(head_on.dispute().unwrap().contains("on move 2 she hops against the traffic"));
    assert_eq!(level("1 3/2 3 1/1 UL").dispute(), None);
}

#[test]
fn moves_above_the_road_are_disputed_and_played() {
    let back_down = level("1 5/0 5 0/1 UUD");
    assert!(!back_down.is_safe());
    assert!(back_down.dispute().unwrap().contains("move 3 comes after she has left"));
    assert!(level("1 5/0 5 0/1 UUDU").is_safe());
}

#[test]
fn output_that_is_no_answer_at_all_is_pointed_out() {
    let explain = |output| Froggie.explain(&level("1 3/0 3 0/1 UU"), Response::Output(output));
    assert!(explain(b"row 0\nsafe\n").starts_with(ONE_WORD));
    assert!(explain(b"SQUISH\r\n").starts_with("No car hits her"));
}

#[test]
fn an_invalid_file_gets_its_line_and_cause() {
    for (text, expected) in [
        ("11 3", "line 1: expected the number of lanes, from 1 to 10, found \"11\""),
        ("1 2", "line 1: expected the width, from 3 to 20, found \"2\""),
        ("1 3/2 2 1/0 U", "line 2: expected the offset of lane 1 to be below its interval, 2"),
        ("1 3/0 2/0 U", "line 2: expected the speed of lane 1, found the end of the line"),
        ("1 3/0 2 -1/0 U", "line 2: expected the speed of lane 1, from 0 to 3, found \"-1\""),
        ("1 3/0 3 0/3 U", "line 3: expected the starting column, from 0 to 2"),
        ("1 3/0 3 0/1", "line 3: expected the moves, found the end of the file"),
        ("1 3/0 3 0/1 UP", "line 3: expected only U, D, L and R as moves, found \"P\""),
        ("1 3/0 3 0/1 RLRLUU", "line 3: expected at most 3 moves (lanes × width), found 6"),
        ("1 5/0 5 0/1 DUU", "move 1 (D) going down from the bottom lane or below it"),
        ("1 5/0 5 0/1 UDU", "move 2 (D) going down from the bottom lane or below it"),
        ("1 5/0 5 0/1 LLU", "move 2 (L) going off the left side"),
        ("1 5/0 5 0/4 UR", "move 2 (R) going off the right side"),
        ("1 5/0 5 0/4 U/U", "line 4: expected the end of the file"),
    ] {
        let error = Level::parse(text.replace('/', "\n").as_bytes()).unwrap_err().to_string();
        assert!(error.contains(expected), "{text}: {error}");
    }
}

#[test]
fn a_file_is_read_however_it_was_saved_and_never_panics() {
    let clean = "2 3\n0 3 0\n1 3 1\n2 ULUU\n";
    assert_read_however_saved::<Level>(clean, 'U');
    assert_no_file_panics::<Level>(clean, "[0-9UDLRé \n\0-]{0,2}");
}

#[test]
fn lines_are_counted_as_an_editor_counts_them() {
    for end in ["\n", "\r\n", "\r"] {
        assert_eq!(Level::parse(format!("1 3{end}{end}x").as_bytes()).unwrap_err().line, 3);
    }
}

#[test]
fn there_are_1386_fair_levels_of_the_smallest_size() {
    assert_eq!(Level::every(Level::SMALLEST).count(), 1386);
    assert_eq!(Level::count(Level::SMALLEST), Some(1386));
}

#[test]
fn every_fair_level_comes_once_and_in_order() {
    for largest in [Size::new(1, 5), Size::new(2, 3)] {
        let mut count = 0;
        let complexities = Level::every(largest).inspect(|_| count += 1).map(|it| it.complexity());
        assert!(complexities.is_sorted_by(|a, b| a < b));
        assert_eq!(Level::count(largest), Some(count));
    }
}

#[test]
fn a_size_out_of_reach_has_no_count() {
    for largest in [Size::new(3, 3), Size::new(1, 20), Size::new(10, 3), Level::LARGEST] {
        assert_eq!(Level::count(largest), None);
    }
}
