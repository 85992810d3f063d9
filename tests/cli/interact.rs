//! `interact`, under both conventions.

use std::process::Stdio;
use std::time::Duration;

use wait_timeout::ChildExt;

use crate::support::{Run, SAMPLE_BOARD, SAMPLE_LEVEL, TestDir};

const DEADLOCK: Duration = Duration::from_secs(120);
const RIGHT: &str = "F\nR\nF\n..\nX.\n";

/// Runs `interact bluff` on the sample, against a program that prints `output` and ends.
fn interact(dir: &TestDir, arguments: &str, output: &str) -> Run {
    dir.write("1.in", SAMPLE_BOARD).write("1.ans", "..\nX.\n").write("output", output);
    dir.shell(&format!("mkdir -p feedback; callbluff interact bluff {arguments} <output"))
}

/// The status of a Kattis interactor that is joined to a shell script by two pipes.
fn duel(dir: &TestDir, interactor: &str, program: &str) -> Option<i32> {
    let mut judge = dir.tool("bash");
    judge.args(["-c", &format!("exec {interactor} 1.in 1.ans ./")]);
    let mut judge = judge.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut script = dir.tool("bash");
    script.args(["-c", program]).stderr(Stdio::null());
    script.stdin(judge.stdout.take().unwrap()).stdout(judge.stdin.take().unwrap());
    let mut child = script.spawn().unwrap();
    drop(script);
    let status = judge.wait_timeout(DEADLOCK).unwrap();
    for process in [&mut judge, &mut child] {
        process.kill().unwrap();
        process.wait().unwrap();
    }
    status?.code()
}

/// What only real pipes show: who waits for whom, and what happens when one side has gone.
pub fn assert_copes_with_pipes(dir: &TestDir, interactor: &str, announcement: &str) {
    dir.write("1.in", SAMPLE_BOARD).write("map", format!("{announcement}..\nX.\n"));
    dir.write("start", format!("{announcement}XX\n"));
    let unread = "yes F | head -n 100000";
    for (program, status) in [
        (format!("{unread}; [ $(head -n 100005 | grep -c 0) = 100000 ] && cat map"), 42),
        (format!("{unread}; cat map"), 42),
        (format!("exec <&-; {unread}; cat map"), 42),
        ("cat map; exec cat 3>&1 >/dev/null".into(), 42),
        ("cat start; exec sleep 1000".into(), 43),
        ("exec cat /dev/zero".into(), 43),
        ("exec tr '\\0' ' ' </dev/zero".into(), 43),
    ] {
        assert_eq!(duel(dir, interactor, &program), Some(status), "{program}");
    }
}

#[test]
fn it_copes_with_late_readers_closed_pipes_and_endless_lines() {
    assert_copes_with_pipes(&TestDir::new(), "callbluff interact bluff", "");
}

#[test]
fn a_real_solver_is_accepted_on_the_largest_board() {
    let dir = TestDir::new();
    dir.shell("callbluff gen bluff --seed 1 --size 100x100 >1.in").exits(0);
    let judged = |problem: &str| duel(&dir, problem, "exec callbluff solve bluff-dmoj");
    assert_eq!(judged("callbluff interact bluff-dmoj"), Some(42));
    assert_eq!(judged("callbluff interact bluff"), Some(43));
}

#[test]
fn a_feedback_folder_means_kattis() {
    let dir = TestDir::new();
    let run = interact(&dir, "1.in 1.ans feedback/", RIGHT).exits(42);
    assert_eq!(run.stdout, "2\n2\n1\n1\nN\n0\n1\n");
    assert_eq!(dir.read("feedback/judgemessage.txt"), "the map is right after 2 steps\n");
    interact(&dir, "1.in 1.ans feedback any --more words", "..\n..\n").exits(43);
    let message = dir.read("feedback/judgemessage.txt");
    assert!(message.starts_with("wrong map: row 2, column 1 is an obstacle\n\n"), "{message}");
    interact(&dir, "1.in 1.ans feedback/ --max-steps 1", RIGHT).exits(43);
    interact(&dir, "1.in 1.ans feedback/", "").exits(43);
    assert_eq!(dir.read("1.ans"), "..\nX.\n");
}

#[test]
fn a_failure_on_a_wide_board_mentions_how_the_statement_is_read() {
    let dir = TestDir::new();
    dir.write("wide.in", "1\n2\n1\n2\nN\n..\n");
    dir.run("interact bluff wide.in 1.out").exits(1).complains("a typo for c ≤ m");
}

#[test]
fn anything_else_means_testlib() {
    let dir = TestDir::new();
    interact(&dir, "1.in 1.out", RIGHT).exits(0).complains("ok the map is right");
    assert_eq!(dir.read("1.out"), dir.read("1.ans"));
    interact(&dir, "1.in 1.out 1.ans report", "f\n").exits(1).complains("wrong answer printed");
    assert_eq!(dir.read("1.out"), "");
    assert_eq!(dir.read("report"), "printed \"f\": commands are capital letters");
    interact(&dir, "1.in 1.out 1.ans report -appes", "<&\x1b\n").exits(1);
    assert!(dir.read("report").contains(r#"outcome = "wrong-answer">printed "&lt;&amp;\x1b""#));
    interact(&dir, "1.in 1.out absent --convention testlib", RIGHT).exits(0);
}

#[test]
fn a_fault_on_the_judges_side_is_never_blamed_on_the_program() {
    let dir = TestDir::new();
    dir.write("bad.in", "2\n2\n").write("level.in", SAMPLE_LEVEL);
    for (arguments, cause) in [
        ("absent.in 1.out", "cannot read absent.in"),
        ("bad.in 1.ans feedback/", "bad.in: line 2"),
        ("1.in 1.ans feedbak/", "feedbak/ does not exist"),
        ("1.in 1.ans", "1.ans would be overwritten"),
        ("1.in ./1.in", "is the input"),
        ("1.in 1.out --convention kattis", "FEEDBACK_DIR"),
        ("1.in 1.out 1.ans --convention kattis", "1.ans is not a folder"),
        ("1.in 1.out 1.ans --maxsteps", "expected a file"),
        ("1.in 1.out 1.ans report -apes", "-appes"),
        ("1.in feedback", "cannot write feedback"),
    ] {
        interact(&dir, arguments, RIGHT).exits(3).complains(cause);
        assert_eq!(dir.read("1.in") + &dir.read("1.ans"), format!("{SAMPLE_BOARD}..\nX.\n"));
    }
    dir.run("interact froggie level.in 1.out").exits(3).complains("not interactive");
    dir.run("interact bluf 1.in 1.out").exits(3).complains("did you mean bluff?");
}

#[test]
fn callbluff_takes_it_as_an_interactor_under_either_convention() {
    let dir = TestDir::new();
    dir.write("1.in", SAMPLE_BOARD).write("1.ans", "..\nX.\n");
    dir.write_executable("interactor", "#!/bin/sh\nexec callbluff interact bluff \"$@\"\n");
    for convention in ["kattis", "testlib"] {
        let flags = format!("--case 1.in --interactor interactor --convention {convention} --json");
        dir.run(&format!("judge custom {flags} -- callbluff solve bluff")).exits(0);
        dir.run(&format!("judge custom {flags} -- callbluff solve bluff-dmoj"))
            .rules("WA", "only bluff-dmoj has that line");
    }
}
