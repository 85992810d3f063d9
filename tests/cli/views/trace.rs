//! `judge --trace`

use super::{FATAL_LEVEL, SAMPLE_WALK, dir_printing};

#[test]
fn each_command_comes_with_position_and_heading() {
    let dir = dir_printing(format!("\n{SAMPLE_WALK}..\nX.\n"));
    (dir.run("judge bluff mine.sh --case board.in --trace").exits(0))
        .prints("0           N      row 1, column 1, facing north\n")
        .prints("2  R               row 1, column 1, facing east\n")
        .prints("3  F        1      row 1, column 2, facing east\n")
        .prints("an obstacle\n         ..\n         X.\n");
}

#[test]
fn it_goes_to_stderr_under_json_and_shows_controls() {
    let run =
        dir_printing("F\n\x1b[2J\n").run("judge bluff mine.sh --case board.in --trace --json");
    let run = run.rules("WA", "printed").complains("the edge\n         \\x1b[2J\n");
    assert!(!run.stderr.contains('\x1b'));
}

#[test]
fn a_level_shows_her_hops_and_the_output() {
    let dir = dir_printing("squish\n");
    (dir.write("level.in", FATAL_LEVEL).run("judge froggie mine.sh --case level.in --trace"))
        .prints("1  U  squish: a car that enters lane 1")
        .prints("output\n    squish\n");
}

#[test]
fn columns_line_up_beside_wide_characters() {
    let dir = dir_printing("安全\n");
    dir.write("level.in", FATAL_LEVEL).write_executable("解答.sh", &dir.read("mine.sh"));
    let run = dir.run("judge froggie mine.sh 解答.sh --case level.in").exits(1);
    let rows: Vec<_> = run.stdout.lines().filter(|line| line.contains("0/1")).collect();
    let [narrow, wide] = rows[..] else { panic!("{}", run.stdout) };
    assert_eq!(wide.replace("解答", "mine").find("0/1"), narrow.find("0/1"));

    dir.write("game.interaction", ">安全\n<yes\n>safe\n<yes\n");
    dir.run("replay custom game.interaction").prints("安全     yes\n").prints("safe     yes\n");
}
