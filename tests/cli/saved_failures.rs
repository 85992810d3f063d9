//! The command that a failure prints must give its verdict again, and AC once the fault is mended.

use std::fs::File;
use std::time::{Duration, SystemTime};

use crate::support::{Run, TestDir};

const COUNT: &str = "read n; echo $n\n";
const SPEC: &str = "n; a[n] where 1 <= n <= 1000; 1 <= a <= 9";

fn rerun(dir: &TestDir, failure: &Run) -> Run {
    dir.shell(failure.stdout.lines().find_map(|line| line.strip_prefix("rerun  ")).unwrap())
}

#[test]
fn a_failure_that_got_no_answer_is_rerun_for_crashes_and_limits() {
    let brute = "read n; [ $n -lt 9 ] && echo $n\n";
    for (has_reference, flags) in [(true, ""), (true, "--out kept"), (false, "--out kept")] {
        let dir = TestDir::new();
        dir.write("input.spec", SPEC).write("a.sh", "read n; [ $n -lt 20 ] && echo $n\n");
        if has_reference {
            dir.write("brute.sh", brute);
        }
        let failure = dir.run(&format!("fuzz a.sh --seed 1 --cases 400 --shrink-time 0 {flags}"));
        let failure = failure.exits(1).prints("RTE");
        rerun(&dir, &failure).exits(1).prints("RTE");
        dir.write("a.sh", COUNT);
        let warning = if has_reference { "not checked" } else { "only crashes and limits" };
        rerun(&dir, &failure).exits(0).complains(warning);
    }
}

#[test]
fn an_answer_is_made_again_by_a_mended_reference_unless_the_user_wrote_it() {
    let dir = TestDir::new();
    dir.write("input.spec", SPEC).write("a.sh", COUNT).write("brute.sh", "echo 0\n");
    let failure = dir.run("fuzz a.sh --seed 1").exits(1);
    rerun(&dir, &failure).exits(1).prints("expected 0");

    let brute = File::open(dir.write("brute.sh", COUNT).path("brute.sh")).unwrap();
    brute.set_modified(SystemTime::now() + Duration::from_secs(3600)).unwrap();
    rerun(&dir, &failure).exits(0);

    let saved = failure.stdout.lines().find_map(|line| line.strip_prefix("saved  ")).unwrap();
    dir.write(&saved.replace(".in", ".ans"), "7\n");
    rerun(&dir, &failure).exits(1).prints("expected 7");
}

#[test]
fn fuzz_says_when_it_cannot_try_what_was_saved() {
    let dir = TestDir::new();
    dir.write("gen.sh", "echo 1\n").write("a.sh", "exit 1\n");
    dir.run("fuzz a.sh --shrink-time 0").exits(1);
    dir.write("a.sh", COUNT).run("fuzz a.sh --cases 2").exits(0).complains("are not tried");
}

#[test]
fn a_case_that_the_corrected_spec_rejects_is_left_out() {
    let dir = TestDir::new();
    dir.write("a.sh", "read n; [ $n -ne 0 -a $n -ne 2 ] && echo $n\n").write("brute.sh", COUNT);
    for least in [0, 1] {
        dir.write("input.spec", format!("n where {least} <= n <= 2"));
        dir.run("fuzz a.sh --seed 1 --cases 200").exits(1);
    }
    let run = dir.run("judge a.sh --case callbluff-failures").exits(1);
    run.prints("passed 0 of 1").complains("left out: line 1: n = 0");
}

#[test]
fn the_folders_settings_keep_the_reference_from_a_saved_case() {
    let dir = TestDir::new();
    dir.write("input.spec", "n where 1 <= n <= 99")
        .write("a.sh", "read n; [ $n -le 5 ] && echo $n\n");
    dir.write("brute.sh", "read n; echo $((n < 5 ? n : 5))\n");
    dir.write("callbluff.toml", "reference_where = 'n <= 5'\n");
    dir.run("fuzz a.sh --seed 1 --cases 200").exits(1).prints("RTE");
    dir.write("a.sh", COUNT).run("judge a.sh --case callbluff-failures").exits(0);
}

#[test]
fn a_failure_among_the_samples_belongs_to_no_other_program() {
    let dir = TestDir::new();
    dir.write("tests/a625.in", "1\n").write("tests/a625.ans", "1\n");
    dir.write("a.sh", "").write("b.sh", COUNT).run("judge b.sh").exits(0);
}
