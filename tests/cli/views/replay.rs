//! `callbluff replay`

use rustix::process::Signal;

use super::session::Session;
use super::{FATAL_LEVEL, SAMPLE_WALK, dir_printing};
use crate::support::{SAMPLE_BOARD, TestDir};

const KATTIS: &str =
    "<2\n<2\n<1\n<1\n<N\n>F\n<0\n>R\n>F\n<1\n>F\n<0\n>R\n>F\n<1\n>R\n>F\n<0\n>..\n>X.\n";
const LEAVES_SCREEN: &str = "\x1b[?25h\x1b[?1049l";

fn dir_with(transcript: impl AsRef<[u8]>) -> TestDir {
    let dir = TestDir::new();
    dir.write("game.in", SAMPLE_BOARD).write("game.interaction", transcript);
    dir
}

/// The marks the other way round, a blank after each, and six lines of header.
fn as_in_the_statement() -> String {
    KATTIS.replace("<N", "<1\n<N").replace('<', "] ").replace('>', "< ").replace(']', ">")
}

#[test]
fn any_file_of_a_saved_failure_replays_it() {
    let dir = dir_printing(format!("{SAMPLE_WALK}A\n..\n..\n"));
    let run = dir.run("judge bluff-dmoj mine.sh --case board.in --shrink --shrink-time 0 --json");
    let saved = run.json()["programs"][0]["failure"]["path"].as_str().unwrap().to_owned();
    for kind in [".in", ".ans", ".interaction", ""] {
        (dir.run(&format!("replay {}", saved.replace(".in", kind))).exits(0))
            .prints("bluff-dmoj: ")
            .prints("8  F        0      row 2, column 2, facing west: an obstacle")
            .prints("WA wrong map: row 2, column 1 is an obstacle");
    }
}

#[test]
fn a_transcript_reads_the_same_however_it_is_written() {
    let expected = dir_with(KATTIS).run("replay game.in").exits(0).prints("AC").stdout;
    let statement = as_in_the_statement();
    let utf16 = format!("\u{feff}{KATTIS}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms: [Vec<u8>; 6] = [
        statement.clone().into(),
        statement.replace('\n', " ").into(),
        statement.replace('\n', "\r\n\r\n").into(),
        KATTIS.replace('\n', "\r").into(),
        KATTIS.trim_end().into(),
        utf16,
    ];
    for form in forms {
        assert_eq!(dir_with(form).run("replay game.in").exits(0).stdout, expected);
    }
}

#[test]
fn a_saved_transcript_opens_whatever_bytes_the_program_printed() {
    for (line, shown) in [(&b"\xff\xfe\0"[..], "\\xff\\xfe\\x00"), (b"a\rb", "a\\rb")] {
        let dir = dir_printing([b"F\n", line, b"\n"].concat());
        let run = dir.run("judge bluff mine.sh --case board.in --shrink --shrink-time 0 --json");
        let saved = run.json()["programs"][0]["failure"]["path"].as_str().unwrap().to_owned();
        dir.run(&format!("replay {saved}")).exits(0).prints(&format!("WA printed \"{shown}\""));
    }
    let unmarked: Vec<u8> = KATTIS.encode_utf16().flat_map(u16::to_le_bytes).collect();
    dir_with(unmarked).run("replay game.in").exits(2).complains("byte-order mark");
}

#[test]
fn a_game_that_probes_everything_needs_no_board_file() {
    let dir = TestDir::new();
    dir.write("whole.txt", as_in_the_statement().replace("X.", ".."));
    dir.run("replay whole.txt").exits(0).prints("WA wrong map: row 2, column 1 is an obstacle");
    dir.write("part.txt", "<2\n<2\n<1\n<1\n<N\n>..\n>X.\n");
    dir.run("replay bluff part.txt").exits(2).complains("save that beside it as part.in");
}

#[test]
fn the_problem_is_the_one_whose_protocol_was_kept() {
    dir_with(KATTIS.replace(">..", ">A\n>..")).run("replay game.in").prints("bluff-dmoj: game");
}

#[test]
fn a_transcript_of_another_board_is_refused() {
    (dir_with(KATTIS.replacen("<0", "<1", 1)).run("replay game.in").exits(2))
        .complains("game.interaction is not a game on this case: the judge's line 6 is \"1\"");
}

#[test]
fn bad_files_are_named_with_the_cause() {
    let dir = dir_with("<2\n2\n");
    dir.run("replay game.in").exits(2).complains("game.interaction: line 2: expected < or >");
    dir.run("replay nothing.in").exits(2).complains("cannot read nothing.in");
    dir.write("odd.in", "1 2 3\n").run("replay odd.in").exits(2).complains("no case of a built-in");
    dir.run("replay froggie odd.in").exits(2).complains("odd.in: line 1");
    dir.run("replay blufff game.in").exits(2).complains("did you mean bluff?");
}

#[test]
fn a_game_that_stops_early_gets_no_verdict() {
    let run = dir_with("<2\n<2\n<1\n<1\n<N\n>F\n<0\n").run("replay game.in").exits(0);
    assert!(!run.complains("stops before the game is over").stdout.contains("WA"));
}

#[test]
fn a_board_alone_is_played_by_the_bundled_solver() {
    (TestDir::new().write("board.in", SAMPLE_BOARD).run("replay board.in").exits(0))
        .prints("board, played by the bundled solver")
        .prints(": an obstacle\n         ..\n         X.\n")
        .complains("there is no board.interaction");
}

#[test]
fn a_level_is_drawn_hop_by_hop_up_to_the_fatal_one() {
    let run = TestDir::new().write("level.in", FATAL_LEVEL).run("replay level.in").exits(0);
    let run = run.prints("│· █▶· │\n│Fr░░░░│").prints("step 1 U   squish").prints("│**· █▶│");
    assert!(!run.stdout.contains("step 2"));
}

#[test]
fn keys_step_through_a_game_on_a_terminal() {
    let dir = dir_with(KATTIS);
    let mut session = Session::start(dir.command("replay game.in"));
    session.shows("│▲ ░░│").shows("step 0 of 9");
    session.types("\x1b[C\x1b[C\x1b[C").shows("│· ▶ │").shows("step 3 of 9");
    session.types("\x1b[F\x1b[D").shows("│▓▓◀ │").shows("step 8 of 9");
    session.types("g++ ").shows("the map matches the board");
    session.types("q").shows(LEAVES_SCREEN).exits(0);
}

#[test]
fn the_terminal_is_restored_after_an_interruption() {
    let dir = dir_with(KATTIS);
    for signal in [None, Some(Signal::INT), Some(Signal::TERM)] {
        let mut session = Session::start(dir.command("replay game.in"));
        assert!(session.shows("step 0 of 9").is_raw());
        match signal {
            Some(signal) => session.signal(signal),
            None => session.types("\x03"),
        };
        session.shows(LEAVES_SCREEN).exits(130);
    }
}
