use std::collections::HashSet;

use proptest::prelude::*;

use super::*;
use crate::builtin::Instance;
use crate::builtin::tests::{assert_no_file_panics, assert_read_however_saved};
use crate::model::{Interactor, Mistake, Size, Steps};

pub const SAMPLE: &str = "2\n2\n1\n1\nN\n..\nX.\n";

/// Reads a board with `/` for a newline.
pub fn board(text: &str) -> Board {
    Board::parse(text.replace('/', "\n").as_bytes()).unwrap()
}

/// The replies to `output`, or the first mistake in it.
fn play(mut interactor: BluffInteractor, output: &str) -> Result<String, Mistake> {
    let mut replies = Vec::new();
    output.split('/').try_for_each(|line| interactor.line(line.as_bytes(), &mut replies))?;
    interactor.finished().map(|()| String::from_utf8(replies).unwrap().replace('\n', "/"))
}

fn sample_game(rules: Bluff, output: &str) -> Result<String, Mistake> {
    play(BluffInteractor::new(rules, board(SAMPLE), None), output)
}

#[track_caller]
fn assert_mistake(result: Result<String, Mistake>, kind: &str, cause: &str) {
    let mistake = result.unwrap_err();
    assert!(mistake.kind == kind && mistake.message.contains(cause), "{mistake:?}");
}

#[test]
fn the_sample_game_is_accepted() {
    assert_eq!(BluffInteractor::new(Bluff::PEG, board(SAMPLE), None).opening(), b"2\n2\n1\n1\nN\n");
    assert_eq!(sample_game(Bluff::PEG, "F/R/F/F/R/F/R/F/../X.").unwrap(), "0/1/0/1/0/");
}

#[test]
fn a_left_turn_is_three_to_the_right() {
    assert_eq!(sample_game(Bluff::PEG, "L/L/F/L/F/../X.").unwrap(), "0/1/");
}

#[test]
fn line_ends_and_blank_lines_are_forgiven() {
    assert_eq!(sample_game(Bluff::PEG, "/R\r/F \t\r/ /.. \r//X.\r// ").unwrap(), "1/");
}

#[test]
fn any_other_line_is_quoted_with_its_cause() {
    for (output, cause) in [
        ("f", "printed \"f\": commands are capital letters"),
        ("FF", "a line of its own"),
        ("R F", "a line of its own"),
        (" F", "may not start with a blank"),
        ("at 1 1", "debug output"),
        ("x.", "a capital X"),
        ("../x.", "a capital X"),
        (". .", "no blanks"),
        ("../?.", "only . and X"),
        ("../F", "no command may follow"),
        ("../X./done", "nothing may follow the map"),
        ("A", "bluff-dmoj"),
    ] {
        assert_mistake(sample_game(Bluff::PEG, output), "protocol", cause);
    }
}

#[test]
fn a_wrong_map_names_its_first_error() {
    for (output, cause) in [
        ("../..", "wrong map: row 2, column 1 is an obstacle"),
        ("XX/..", "row 1, column 1 is free, and 2 more squares are wrong"),
        ("../X", "row 2 of the map has 1 square, but the board is 2×2"),
        ("../X./..", "too many rows"),
        ("X.", "row 1, column 1 is free"),
    ] {
        assert_mistake(sample_game(Bluff::PEG, output), "map", cause);
    }
}

#[test]
fn a_transposed_map_is_recognised_whether_it_is_too_tall_or_too_short() {
    let interactor = |text| BluffInteractor::new(Bluff::PEG, board(text), None);
    assert_mistake(play(interactor("1 3 1 1 N ..X"), "././X"), "map", "transposed: it is 3×1");
    assert_mistake(play(interactor("3 1 1 1 N/././X"), "..X"), "map", "transposed: it is 1×3");
}

#[test]
fn a_wrong_row_counts_even_if_the_map_is_never_finished() {
    let mut interactor = BluffInteractor::new(Bluff::PEG, board(SAMPLE), None);
    assert_eq!(interactor.line(b"XX", &mut Vec::new()), Ok(()));
    assert!(interactor.is_over());
    assert_eq!(interactor.withheld().unwrap().kind, "map");
}

#[test]
fn a_missing_map_is_incomplete() {
    assert_mistake(sample_game(Bluff::PEG, "F"), "incomplete", "without printing the map");
    assert_mistake(sample_game(Bluff::PEG, ".."), "incomplete", "after 1 of the map's 2 rows");
}

#[test]
fn dmoj_wants_a_line_before_the_map() {
    assert_eq!(sample_game(Bluff::DMOJ, "F/A/../X.").unwrap(), "0/");
    assert_mistake(sample_game(Bluff::DMOJ, "F/../X."), "protocol", "judge as bluff");
    assert_mistake(sample_game(Bluff::DMOJ, "A/F"), "protocol", "no command may follow");
}

#[test]
fn only_forward_moves_count_as_steps() {
    let limited = || BluffInteractor::new(Bluff::PEG, board(SAMPLE), Some(2));
    assert!(play(limited(), "F/L/L/L/F/../X.").is_ok());
    assert_mistake(play(limited(), "F/F/F"), "steps", "more than the 2 steps");
    let mut interactor = limited();
    [b"R", b"F"].iter().for_each(|line| interactor.line(*line, &mut Vec::new()).unwrap());
    assert_eq!(interactor.steps(), Steps { taken: 1, bound: 3 });
}

#[test]
fn a_huge_line_gets_a_short_message() {
    for symbol in [".", "F"] {
        let mistake = sample_game(Bluff::PEG, &symbol.repeat(8 << 20)).unwrap_err();
        assert!(mistake.message.len() < 150, "{mistake:?}");
    }
}

#[test]
fn a_start_past_the_number_of_rows_mentions_the_reading() {
    assert!(Rules::statement_note(&Bluff::PEG, &board("1 2 1 2 N ..")).unwrap().contains("c ≤ m"));
    assert_eq!(Rules::statement_note(&Bluff::PEG, &board(SAMPLE)), None);
}

#[test]
fn an_obstacle_that_cannot_be_touched_is_disputed() {
    assert!(board("1 3 1 1 N .XX").dispute().unwrap().contains("row 1, column 3"));
    assert_eq!(board("1 3 1 2 N X.X").dispute(), None);
}

#[test]
fn an_invalid_file_gets_its_line_and_cause() {
    for (text, expected) in [
        ("", "line 1: expected the number of rows, found the end of the file"),
        ("101/1", "line 1: expected the number of rows, from 1 to 100, found \"101\""),
        ("2/2/1/3", "line 4: expected the starting column, from 1 to 2, found \"3\""),
        ("2/2/1/1/1/N/../X.", "sample is a typo"),
        ("2 2 1 1 Q", "line 1: expected the heading (N, E, S or W), found \"Q\""),
        ("2 2 1 1 N//./X.", "line 3: expected 2 squares in row 1 of 2, found 1"),
        ("2 2 1 1 N/../#.", "line 3: expected only . and X in row 2 of 2, found \"#\""),
        ("2 2 1 1 N/..", "line 2: expected row 2 of 2, found the end of the file"),
        ("1 1 1 1 N/./.", "line 3: expected the end of the file"),
        ("2 2 2 1 N/../X.", "line 3: expected a free square to start on"),
        ("5 5 1 1 N/....X/.XX../.X.X./..XX./.....", "line 4: expected all free squares to be"),
    ] {
        let error = Board::parse(text.replace('/', "\n").as_bytes()).unwrap_err().to_string();
        assert!(error.contains(expected), "{text}: {error}");
    }
}

#[test]
fn a_file_is_read_however_it_was_saved_and_never_panics() {
    let clean = "2\n3\n1\n1\nN\n..X\nX..\n";
    assert_read_however_saved::<Board>(clean, '.');
    assert_no_file_panics::<Board>(clean, "[0-9.XNé \n\0-]{0,2}");
}

#[test]
fn there_are_4036_fair_boards_up_to_three_by_three() {
    assert_eq!(Board::every(Size::new(3, 3)).count(), 4036);
    assert_eq!(Board::count(Size::new(3, 3)), Some(4036));
}

#[test]
fn every_fair_board_comes_once_and_in_order() {
    for largest in [Size::new(3, 4), Size::new(1, 100), Size::new(6, 2)] {
        let boards: Vec<_> = Board::every(largest).collect();
        assert_eq!(Board::count(largest), Some(boards.len() as u64));
        assert!(boards.iter().map(Board::complexity).is_sorted_by(|a, b| a < b));
        assert!(boards.iter().all(|board| board.dispute().is_none()));
    }
}

#[test]
fn enumeration_agrees_with_trying_all_grids() {
    let size = Size::new(3, 4);
    let grids = (0..1 << 12)
        .map(|bits| Grid::from_fn(size, |at| bits >> (4 * at.row + at.column) & 1 == 1));
    let is_fair = |grid: &Grid| {
        grid.free_squares().next().is_some_and(|at| grid.hidden_from(at).count() == 0)
    };
    let fair: HashSet<_> = grids.filter(is_fair).map(|grid| grid.to_string()).collect();
    let listed = Board::every(size).filter(|board| board.size() == size);
    assert_eq!(listed.map(|board| board.answer()).collect::<HashSet<_>>(), fair);
}

#[test]
fn a_size_out_of_reach_has_no_count() {
    for largest in [Size::new(6, 6), Size::new(2, 100), Size::new(100, 3), Board::LARGEST] {
        assert_eq!(Board::count(largest), None);
    }
}

proptest! {
    #![proptest_config(crate::builtin::tests::seeded())]

    #[test]
    fn no_output_panics_the_interactor(lines in prop::collection::vec("[FLRA.Xx \r]{0,3}|\\PC{0,9}", 0..30)) {
        for rules in [Bluff::PEG, Bluff::DMOJ] {
            let board = board("2 3 1 1 N/.../X..");
            let mut interactor = BluffInteractor::new(rules, board.clone(), None);
            let mut transcript = crate::model::Transcript::default();
            for line in &lines {
                transcript.record_line(crate::model::Speaker::Program, line.as_bytes());
                if let Err(mistake) = interactor.line(line.as_bytes(), &mut Vec::new()) {
                    prop_assert!(!mistake.message.contains(char::is_control));
                }
            }
            let _ = interactor.finished();
            prop_assert!(!rules.explain(&board, Response::Transcript(&transcript)).is_empty());
        }
    }
}
