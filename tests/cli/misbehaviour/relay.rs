//! Slow and odd interactors, also where `/proc` hides what a program waits for.

use crate::support::{Run, TestDir};
use crate::surroundings::old_kernel;

fn judge(interactor: &str, contestant: &str, flags: &str, hides_proc: bool) -> Run {
    let dir = TestDir::new();
    dir.write("judge.sh", interactor).write("1.in", "\n");
    let mut command = dir.command(&format!(
        "judge custom --case 1.in --interactor judge.sh --convention kattis --json {flags} -- sh -c"
    ));
    if hides_proc {
        command.env("LD_PRELOAD", old_kernel(&dir)).env("HIDE_PROC", "1");
    }
    Run::of(command.arg(contestant))
}

#[test]
fn waiting_for_a_slow_interactor_costs_nothing_even_where_proc_is_hidden() {
    needs!("gcc");
    let one_long_wait =
        ("sleep 1; echo 1; read n; sleep 1; echo 2; exit 42", "read n; echo; read n");
    let many_short_waits = (
        "while read n; do sleep 0.01; echo; done; exit 42",
        "for i in $(seq 100); do echo 1; read n; done",
    );
    for (interactor, contestant) in [one_long_wait, many_short_waits] {
        for hides_proc in [false, true] {
            judge(interactor, contestant, "--time-limit 0.2", hides_proc).rules("AC", "");
        }
    }
}

#[test]
fn a_program_that_sleeps_between_queries_is_idle_even_where_proc_is_hidden() {
    needs!("gcc");
    let interactor = "while read n; do echo; done; exit 42";
    let contestant = "while :; do sleep 0.1; echo 1; read n; done";
    judge(interactor, contestant, "--time-limit 0.2", true).rules("ILE", "wall-clock");
}

#[test]
fn doctor_asks_proc_about_a_child() {
    needs!("gcc");
    let dir = TestDir::new();
    let mut command = dir.command("doctor");
    let run = Run::of(command.env("LD_PRELOAD", old_kernel(&dir)).env("HIDE_PROC", "1"));
    let answers = run.stdout.lines().filter(|line| line.contains("/proc/PID/"));
    let answers: Vec<_> = answers.filter_map(|line| line.split_whitespace().nth(1)).collect();
    assert_eq!(answers, ["no", "no"], "{}", run.stdout);
}

#[test]
fn a_failed_program_is_ruled_on_without_waiting_for_a_slow_interactor() {
    let interactor = "while read n; do sleep 0.01; echo; done; exit 42";
    judge(interactor, "exec yes", "", false).rules("OLE", "output limit").exits(1);
    judge(interactor, "seq 100000; exit 3", "", false).rules("RTE", "status 3").exits(1);
}

#[test]
fn an_interactor_that_closes_its_stdout_is_named_as_the_cause() {
    let interactor = "exec >&-; read n && exit 42; exit 43";
    let run = judge(interactor, "read n || exit 1; echo", "", false);
    assert!(!run.rules("RTE", "The interactor closed its stdout").stdout.contains("flush"));
    judge(interactor, "cat; echo", "", false).rules("AC", "");
}

#[test]
fn a_wrong_line_counts_though_the_interactor_had_long_been_waiting_when_the_program_crashed() {
    let interactor = "read n; sleep 0.2; exit 43";
    judge(interactor, "sleep 0.3; echo 5; exit 3", "", false).rules("WA", "");
}
