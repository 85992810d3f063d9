//! `judge --trace`

use super::{FATAL_LEVEL, SAMPLE_WALK, desk_saying};

#[test]
fn each_command_comes_with_position_and_heading() {
    let dir = desk_saying(format!("\n{SAMPLE_WALK}..\nX.\n"));
    (dir.run("judge bluff mine.sh --case board.in --trace").exits(0))
        .prints("0           N      row 1, column 1, facing north\n")
        .prints("2  R               row 1, column 1, facing east\n")
        .prints("3  F        1      row 1, column 2, facing east\n")
        .prints("an obstacle\n         ..\n         X.\n");
}

#[test]
fn it_goes_to_stderr_under_json_and_shows_controls() {
    let run = desk_saying("F\n\x1b[2J\n").run("judge bluff mine.sh --case board.in --trace --json");
    let run = run.rules("WA", "printed").complains("the edge\n         \\x1b[2J\n");
    assert!(!run.stderr.contains('\x1b'));
}

#[test]
fn a_level_shows_her_hops_and_the_output() {
    let dir = desk_saying("squish\n");
    (dir.write("level.in", FATAL_LEVEL).run("judge froggie mine.sh --case level.in --trace"))
        .prints("1  U  squish: a car that enters lane 1")
        .prints("output\n    squish\n");
}
