//! The zoo of misbehaving programs.

mod relay;

use crate::support::{Run, SAMPLE_BOARD, TestDir};
use crate::zoo::{Behaviour, behaviours};

pub fn zoo_dir(file: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("a.in", SAMPLE_BOARD).bring(&format!("tests/zoo/{file}"));
    dir
}

fn judge(dir: &TestDir, act: &str, arguments: &str) -> Run {
    let mut command = dir.command(&format!("judge bluff --case a.in --json {arguments}"));
    // With this, a Python program that forgets to flush would pass here and fail in the contest.
    Run::of(command.env("ACT", act).env("PYTHONUNBUFFERED", "1"))
}

fn each_gets_its_verdict(file: &str) {
    let dir = zoo_dir(file);
    for behaviour in behaviours().filter(|behaviour| behaviour.file == file) {
        let Behaviour { act, verdict, cause, .. } = behaviour;
        println!("{act}");
        let run = judge(&dir, act, &format!("{file} --time-limit {}", behaviour.time_limit()));
        run.rules(verdict, cause).exits((verdict != "AC").into());
        assert_eq!(dir.processes(), [0; 0], "{act} left processes behind");
    }
}

#[test]
fn each_c_program_gets_its_verdict_and_leaves_no_process() {
    needs!("gcc");
    each_gets_its_verdict("zoo.c");
}

#[test]
fn each_python_program_gets_its_verdict() {
    needs!("python3");
    each_gets_its_verdict("zoo.py");
}

#[test]
fn each_java_program_gets_its_verdict() {
    needs!("javac");
    each_gets_its_verdict("Zoo.java");
}

#[test]
fn each_javascript_program_gets_its_verdict() {
    needs!("node");
    each_gets_its_verdict("zoo.js");
}

#[test]
fn a_deadlock_is_named_through_shells_and_pipelines() {
    needs!("gcc");
    let dir = zoo_dir("zoo.c");
    dir.shell("gcc -w -pthread zoo.c -o zoo").exits(0);
    for script in ["./zoo; true", "cat | ./zoo | cat"] {
        let run = judge(&dir, "late-flush", &format!("-- sh -c '{script}'"));
        run.rules("ILE", "both sides are waiting");
    }
}

#[test]
fn the_head_and_tail_of_endless_stderr_are_kept() {
    needs!("gcc");
    let case = judge(&zoo_dir("zoo.c"), "noisy", "zoo.c").first_case();
    let stderr = case["stderr"].as_str().unwrap();
    assert!(stderr.starts_with("first\n") && stderr.ends_with("\nlast\n"));
    assert!(stderr.contains("bytes left out") && stderr.len() < 20_000);
}

#[test]
fn printing_on_before_a_reply_earns_a_warning_and_a_turn_before_a_step_does_not() {
    let dir = zoo_dir("zoo.c");
    let play = |commands| judge(&dir, "", &format!("-- printf '{commands}'"));
    play(r"F\nF\n..\nX.\n").rules("AC", "").complains("before reading a reply");
    assert_eq!(play(r"R\nL\nF\n").stderr, "");
}

#[test]
fn a_small_programs_memory_is_its_own_and_a_runaway_is_stopped_early() {
    needs!("gcc");
    let dir = zoo_dir("zoo.c");
    let peak = |act| judge(&dir, act, "zoo.c").first_case()["memory_kib"].as_u64().unwrap();
    // The flood makes the harness large, and the next program must not inherit that.
    let flood = "zoo.c --case a.in --case a.in -j 2 -- sh -c 'printf \"..\\nX.\\n\"'";
    let after = &judge(&dir, "endless-steps", flood).json()["programs"][1]["cases"][0];
    assert!(after["memory_kib"].as_u64().unwrap() < 8 << 10, "{after}");
    assert!((12 << 10..15 << 10).contains(&peak("steady")));
    assert!(peak("endless-allocation") < 1 << 20);
}

#[test]
fn the_harness_stays_small_under_floods() {
    needs!("gcc");
    let dir = zoo_dir("zoo.c");
    let cases = "--case a.in ".repeat(16);
    for act in ["endless-steps", "endless-line", "noisy"] {
        // The last program to run reads the harness's peak, by way of its launcher.
        let probe = "set -- $(cat /proc/$PPID/stat); grep VmHWM /proc/$4/status > peak";
        judge(&dir, act, &format!("zoo.c {cases} -j 2 -- sh -c '{probe}'")).exits(1);
        let peak_kib: u64 = dir.read("peak").split_whitespace().nth(1).unwrap().parse().unwrap();
        assert!(peak_kib < 64 << 10, "{act}: {peak_kib} KiB");
    }
}

#[test]
fn each_case_finds_its_scratch_folder_empty() {
    needs!("gcc");
    let dir = zoo_dir("zoo.c");
    judge(&dir, "clean-start", "zoo.c --case a.in --case a.in -j 1").rules("AC", "");
    assert!(!dir.path("litter").exists());
}

#[test]
fn a_program_that_kills_its_launcher_does_not_end_the_run() {
    let dir = zoo_dir("zoo.c");
    let script = r#"[ -e done ] || { touch done; kill -KILL $PPID; }; printf "..\nX.\n""#;
    let run = judge(&dir, "", &format!("--case a.in -j 1 -- sh -c '{script}'"));
    let run = run.rules("JE", "launcher").exits(3);
    assert_eq!(run.json()["programs"][0]["cases"][1]["verdict"], "AC");
}

#[test]
fn a_program_that_stops_its_launcher_is_still_judged() {
    let script = r#"kill -STOP $PPID; printf "..\nX.\n""#;
    judge(&zoo_dir("zoo.c"), "", &format!("-- sh -c '{script}'")).rules("AC", "");
}

#[test]
fn a_long_java_trace_is_shown_from_its_exception() {
    let script = "{ echo Exception in thread main: Oops; seq 50; } >&2; exit 1";
    zoo_dir("zoo.c")
        .run(&format!("judge bluff --case a.in -- sh -c '{script}'"))
        .prints("main: Oops\n");
}

#[test]
fn a_stack_overflow_in_a_rust_thread_is_out_of_memory() {
    needs!("rustc");
    let source = "fn dive(n: u64) -> u64 { std::hint::black_box(dive(n + 1)) + 1 }\n\
                  fn main() { std::thread::spawn(|| dive(0)).join().unwrap(); }";
    judge(zoo_dir("zoo.c").write("a.rs", source), "", "a.rs").rules("MLE", "stack");
}
