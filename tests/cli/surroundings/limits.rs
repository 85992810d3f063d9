//! The limits of the user's shell and machine, and the files that programs are given.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;

use crate::misbehaviour::zoo_dir;
use crate::support::{CALLBLUFF, Run, SAMPLE_LEVEL, TestDir};

/// Runs `script` as someone whom `ulimit` binds. Root becomes a user who has no other process.
fn as_ordinary_user(dir: &TestDir, user: u32, script: &str) -> Run {
    let mut command = dir.tool("bash");
    if rustix::process::geteuid().is_root() {
        fs::set_permissions(dir.path(""), fs::Permissions::from_mode(0o777)).unwrap();
        dir.tool("cp").args(["-n", CALLBLUFF, "."]).status().unwrap();
        command
            .uid(user)
            .gid(user)
            .env("PATH", format!("{}:/usr/bin:/bin", dir.path("").display()));
    }
    Run::of(command.env("XDG_CACHE_HOME", dir.path("cache")).args(["-c", script]))
}

#[test]
fn a_small_hard_stack_limit_is_warned_of_and_named() {
    needs!("gcc");
    let dir = zoo_dir("zoo.c");
    let under = |limit, command| {
        as_ordinary_user(
            &dir,
            54_001,
            &format!("ulimit {limit} 8192; ACT=deep-recursion {command}"),
        )
    };
    let judge = "callbluff judge bluff zoo.c --case a.in --json";
    under("-s", judge)
        .rules("RTE", "`ulimit -s` holds the stack to 8 MiB")
        .complains("deep recursion");
    under("-s", "callbluff doctor").prints("`ulimit -s` allows only 8 MiB");
    assert_eq!(under("-Ss", judge).rules("AC", "").stderr, "");
}

#[test]
fn threads_start_under_a_memory_limit_larger_than_the_machine() {
    needs!("gcc");
    let dir = zoo_dir("zoo.c");
    let mut command = dir.command("judge bluff zoo.c --case a.in --memory-limit 1000000 --json");
    Run::of(command.env("ACT", "threads")).rules("AC", "");
}

#[test]
fn a_low_soft_limit_on_open_files_is_raised_for_the_harness_alone() {
    let dir = TestDir::new();
    dir.write("a.in", SAMPLE_LEVEL).write("a.sh", "sleep 0.3; [ $(ulimit -Sn) = 40 ] && echo safe");
    let judge = format!("callbluff judge froggie {} -j 16 -- sh a.sh", "--case a.in ".repeat(16));
    dir.shell(&format!("ulimit -Sn 40; {judge}")).exits(0);
    let run = dir.shell(&format!("ulimit -n 40; {judge}")).exits(3);
    assert!((run.stdout + &run.stderr).contains("`ulimit -n`"));
}

#[test]
fn a_low_limit_on_processes_is_raised_or_named() {
    let dir = TestDir::new();
    dir.write("a.in", SAMPLE_LEVEL);
    let judge = "exec callbluff judge froggie --case a.in -j 1 -- echo safe";
    as_ordinary_user(&dir, 54_002, &format!("ulimit -Su 1; {judge}")).exits(0);
    // These leave no room for the worker, for the launcher and for the program.
    for limit in 1..=3 {
        let run = as_ordinary_user(&dir, 54_002, &format!("ulimit -u {limit}; {judge}")).exits(3);
        assert!(format!("{run:?}").contains("`ulimit -u`"), "{run:?}");
    }
}

#[test]
fn stdin_is_a_copy_and_a_large_one_is_not_held_in_memory() {
    for (lines, is_in_memory) in [(1, true), (1 << 20, false)] {
        let (dir, input) = (TestDir::new(), "7\n".repeat(lines));
        dir.write("1.in", &input).write("1.ans", "7\n");
        let script = "head -n 1; readlink /proc/self/fd/0 >&2; echo changed > /dev/stdin";
        let case = dir
            .run(&format!("judge custom --case 1.in --json -- sh -c '{script}; exit 9'"))
            .first_case();
        assert_eq!(case["stderr"].as_str().unwrap().contains("memfd"), is_in_memory, "{case}");
        assert!(dir.read("1.in") == input);
    }
}
