use insta::assert_snapshot;

use super::*;
use crate::builtin::bluff::mutants::Bug;
use crate::builtin::bluff::tests::{SAMPLE, board};
use crate::builtin::mutants::Mutant;
use crate::generators::Generated;

const ROOM: &str = "3 5 2 2 E/..X../...X./X....";

fn of_mutant(bug: Bug, board: &Board) -> String {
    explain(Bluff::PEG, board, &bug.play(board).1)
}

fn of_output(board_text: &str, output: &str) -> String {
    let mut transcript = Transcript::default();
    transcript.record(Speaker::Program, output.replace('/', "\n").as_bytes());
    explain(Bluff::PEG, &board(board_text), &transcript)
}

#[test]
fn wrong_squares_are_marked_by_whether_they_were_probed() {
    assert_snapshot!(of_output(ROOM, "F/F/L/F/...../...../X..X."));
}

#[test]
fn a_wrong_turn_shows_in_the_last_commands() {
    assert_snapshot!(of_mutant(Bug::WrongTurn, &board("1 2 1 1 N/..")));
}

#[test]
fn a_transposed_map_is_named() {
    assert_snapshot!(of_mutant(Bug::PrintsTransposed, &board(ROOM)));
}

#[test]
fn a_mirrored_map_is_named() {
    assert_snapshot!(of_mutant(Bug::PrintsUpsideDown, &board(ROOM)));
}

#[test]
fn a_map_of_the_wrong_size_is_named() {
    assert_snapshot!(of_output(ROOM, "..X./...X/X..."));
}

#[test]
fn a_map_that_a_bad_line_interrupts_is_not_blamed_for_its_size() {
    assert!(of_output(SAMPLE, "..").contains("wrong size: 1×2 instead of 2×2"));
    assert!(!of_output(SAMPLE, "../x.").contains("wrong size"));
}

#[test]
fn a_big_board_is_cropped_around_the_first_difference() {
    let rows = vec![".".repeat(100); 40].join("/");
    assert_snapshot!(of_mutant(Bug::Array80, &board(&format!("40 100 1 1 S/{rows}"))));
}

#[test]
fn a_game_without_a_map_shows_its_last_commands() {
    assert_snapshot!(of_output(SAMPLE, "F/R/F/F/R/F/R/F/done"));
}

#[test]
fn a_game_without_commands_shows_the_start() {
    assert_eq!(
        of_output(SAMPLE, ""),
        "The program gave no command from row 1, column 1, facing north."
    );
}

#[test]
fn a_game_too_long_to_record_shows_its_last_lines() {
    assert_snapshot!(of_output(SAMPLE, &"L/R/".repeat(500_000)));
}

#[test]
fn every_explanation_fits_in_80_columns() {
    for (_, board) in Board::suite().iter().step_by(6) {
        for &bug in Bug::ALL {
            let text = of_mutant(bug, board);
            assert!(text.lines().all(|line| line.chars().count() <= 80), "{text}");
        }
    }
}
