//! The harness under signals, closed pipes, full disks and odd parents.

mod limits;

use std::path::PathBuf;
use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::misbehaviour::zoo_dir;
use crate::support::{Run, SAMPLE_LEVEL, TestDir, eventually};

/// Builds the library that is to be preloaded.
pub fn old_kernel(dir: &TestDir) -> PathBuf {
    dir.bring("tests/zoo/old_kernel.c");
    dir.shell("gcc -shared -fPIC old_kernel.c -o old_kernel.so -ldl").exits(0);
    dir.path("old_kernel.so")
}

/// Starts callbluff, and waits until its program has made the file `ready`.
fn started(dir: &TestDir, arguments: &str) -> Child {
    let mut command = dir.command(arguments);
    command.env("ACT", "daemon-then-sleeps").env("READY", dir.path("ready"));
    std::fs::create_dir(dir.path("tmp")).unwrap();
    command.env("TMPDIR", dir.path("tmp")).stdout(Stdio::piped()).stderr(Stdio::piped());
    let child = command.spawn().unwrap();
    eventually("the program starts", || dir.path("ready").exists());
    child
}

fn signalled(child: Child, signal: Signal) -> Run {
    kill_process(Pid::from_child(&child), signal).unwrap();
    child.wait_with_output().unwrap().into()
}

#[test]
fn no_process_or_scratch_folder_outlives_the_harness() {
    needs!("gcc");
    for command in ["judge bluff zoo.c --case a.in", "fuzz bluff zoo.c --cases 1"] {
        for signal in [Signal::INT, Signal::TERM, Signal::KILL] {
            let dir = zoo_dir("zoo.c");
            let child = started(&dir, &format!("{command} --time-limit 500"));
            assert!(dir.processes().len() >= 4, "harness, launcher, program and daemon");
            let run = signalled(child, signal);
            assert_eq!(run.status, (signal != Signal::KILL).then_some(130));
            eventually("all have ended", || dir.processes().is_empty());
            assert_eq!(dir.path("tmp").read_dir().unwrap().count(), 0);
        }
    }
}

#[test]
fn an_interrupted_run_gives_the_results_so_far_and_no_verdict() {
    let dir = TestDir::new();
    let script = "[ -e once ] && touch ready && sleep 600; touch once; echo safe";
    let arguments = format!("judge froggie -j 1 --time-limit 500 --json -- sh -c '{script}'");
    let document = signalled(started(&dir, &arguments), Signal::INT).exits(130).json();
    assert_eq!(document["interrupted"], true);
    assert!(document["programs"][0]["verdict"].is_null());
    assert_eq!(document["programs"][0]["cases"].as_array().unwrap().len(), 1);
}

#[test]
fn an_interrupted_shrink_keeps_the_best_so_far() {
    let dir = TestDir::new();
    let script = "read lanes rest; [ $lanes -lt 5 ] && touch ready && sleep 600; exit 1";
    let make = "gen froggie --size 10x20 --seed 1";
    dir.write("big.in", dir.run(make).stdout);
    let flags = "--case big.in --shrink --shrink-time 500 --time-limit 500";
    let child = started(&dir, &format!("judge froggie {flags} -- sh -c '{script}'"));
    signalled(child, Signal::INT).exits(130).prints("RTE").prints("saved  callbluff-failures/");
}

#[test]
fn time_spent_suspended_is_not_held_against_the_program() {
    let dir = zoo_dir("zoo.c");
    let script =
        r#"touch ready; i=0; while [ ! -e go ]; do echo F; read x; done; printf "..\nX.\n""#;
    let arguments = format!("judge bluff --case a.in --time-limit 0.5 --json -- sh -c '{script}'");
    let child = started(&dir, &arguments);
    kill_process(Pid::from_child(&child), Signal::STOP).unwrap();
    dir.write("go", "");
    std::thread::sleep(std::time::Duration::from_secs(2));
    signalled(child, Signal::CONT).rules("AC", "");
}

#[test]
fn a_closed_stdout_changes_no_exit_status() {
    let dir = TestDir::new();
    for (arguments, status) in
        [("judge froggie --fail-fast -- echo safe", 1), ("gen bluff", 0), ("list", 0)]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        Run::of(dir.command(arguments).stdout(writer)).exits(status);
    }
}

#[test]
fn a_full_disk_is_an_error_and_not_a_verdict() {
    let dir = TestDir::new();
    dir.write("a.in", SAMPLE_LEVEL);
    let run = dir.shell("callbluff judge froggie --case a.in -- echo safe > /dev/full");
    run.exits(3).complains("No space left");
    let run = dir.run("judge froggie --case a.in --junit /dev/full -- echo safe");
    run.prints("AC").complains("/dev/full");
    dir.write("callbluff-failures", "in the way");
    dir.run("fuzz froggie -- echo safe").exits(1).prints("WA").complains("not saved");
}

#[test]
fn ignored_signals_and_open_descriptors_are_not_passed_on() {
    needs!("gcc");
    let dir = zoo_dir("zoo.c");
    let judge = "exec callbluff judge bluff zoo.c --case a.in 7</dev/null";
    dir.shell(&format!("trap '' CHLD PIPE; export ACT=clean-start XDG_CACHE_HOME=$PWD; {judge}"))
        .exits(0);
}

#[test]
fn colour_is_for_terminals_and_those_who_ask() {
    let dir = TestDir::new();
    dir.write("a.in", SAMPLE_LEVEL);
    let is_coloured = |variables: &str| {
        let script = format!("env -u NO_COLOR {variables} callbluff validate froggie a.in");
        dir.shell(&script).exits(0).stdout.contains('\x1b')
    };
    assert!(!is_coloured(""));
    assert!(is_coloured("CLICOLOR_FORCE=1"));
    assert!(!is_coloured("CLICOLOR_FORCE=1 NO_COLOR=1"));
}
