//! `callbluff play`

use super::session::Session;
use super::{SAMPLE_WALK, dir_printing};
use crate::support::TestDir;

#[test]
fn a_pipe_gets_the_plain_protocol_and_stderr_the_verdict() {
    let dir = dir_printing(format!("{SAMPLE_WALK}..\nX.\n"));
    let run = dir.shell("callbluff play bluff --case board.in < lines").exits(0);
    assert_eq!(run.complains("AC in 5 steps").stdout, "2\n2\n1\n1\nN\n0\n1\n0\n1\n0\n");
    dir.shell("callbluff play bluff-dmoj --case board.in < lines").exits(1).complains("line A");
    dir.run("play bluff --case board.in").exits(1).complains("without printing the map");
}

#[test]
fn a_solver_can_play_a_random_board_through_pipes() {
    let script = "mkfifo moves; callbluff play bluff < moves | callbluff solve bluff > moves";
    TestDir::new().shell(script).exits(0).complains("AC in ");
}

#[test]
fn arrows_walk_under_a_fog_that_gives_nothing_away() {
    let dir = dir_printing("");
    for problem in ["bluff", "bluff-dmoj"] {
        let mut session = Session::start(dir.command(&format!("play {problem} --case board.in")));
        assert!(!session.reads_to("3 squares in fog").contains('▒'));
        session.types("\x1b[B").shows("│▓▓░░│");
        session.types("\x1b[C\x1b[B").shows("│██▼ │").shows("all is known");
        session.types("m").shows("AC in 3 steps").exits(0);
    }
}

#[test]
fn the_protocol_can_be_typed_on_a_terminal_too() {
    let dir = dir_printing("");
    let mut session = Session::start(dir.command("play bluff --case board.in"));
    session.shows("in fog").types(SAMPLE_WALK).types("..\n.X\x7f.\n");
    session.shows("WA wrong map: row 2, column 1 is an obstacle").exits(1);
}

#[test]
fn a_batch_problem_cannot_be_played() {
    TestDir::new().run("play froggie").exits(2).complains("froggie is not interactive");
}
