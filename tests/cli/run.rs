//! `run`, and what is shown beside a failure.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::support::TestDir;

/// Writes through a null pointer on line 5 if n is over 4, and lacks a return on line 2.
const CRASH: &str = "#include <stdio.h>
int twice(int n) { if (n < 100) return 2 * n; }
int *volatile nowhere;
int main(void) { int n; if (scanf(\"%d\", &n) != 1) return 0;
    if (n > 4) *nowhere = 1;
    printf(\"%d\\n\", twice(n)); }
";

#[test]
fn stdout_is_the_programs_own_and_the_verdict_goes_to_stderr() {
    let dir = TestDir::new();
    dir.write("a.sh", "read n; echo debug >&2; printf $((2 * n))").write("1.in", "4\r\n");
    for command in [
        "callbluff run a.sh --case 1.in",
        "echo 4 | callbluff run a.sh",
        "echo 4 > x; callbluff run -- sh a.sh < x",
    ] {
        assert_eq!(
            dir.shell(command).exits(0).complains("debug\nOK ").complains("MiB").stdout,
            "8"
        );
    }
}

#[test]
fn lines_pass_both_ways_as_they_come() {
    let dir = TestDir::new();
    dir.write("a.sh", "while read n; do echo $((2 * n)); done");
    let mut command = dir.command("run a.sh");
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    for number in [1, 21] {
        writeln!(child.stdin.as_ref().unwrap(), "{number}").unwrap();
        assert_eq!(lines.next().unwrap().unwrap(), (2 * number).to_string());
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_run_is_held_to_the_folders_limits() {
    needs!("gcc");
    let dir = TestDir::new();
    dir.write("a.sh", "while :; do :; done")
        .write("callbluff.toml", "time_limit = 0.2")
        .write("a.c", "int main( {");
    dir.run("run a.sh").exits(1).complains("TLE a.sh").complains("0.2 s");
    assert_eq!(dir.run("run a.c").exits(1).complains("CE a.c does not compile").stdout, "");
    dir.run("run a.sh --case missing").exits(2).complains("cannot read missing");
}

#[test]
fn verbose_shows_the_stderr_of_a_passing_case() {
    let dir = TestDir::new();
    dir.write("a.sh", "printf 'debug\\033[2J' >&2; echo 1").write("1.in", "").write("1.ans", "1");
    assert!(!dir.run("judge a.sh").exits(0).stdout.contains("debug"));
    dir.run("judge a.sh --verbose").exits(0).prints("stderr on 1\n    debug\\x1b[2J");
}

#[test]
fn a_crash_names_its_line_and_the_warnings_in_every_command() {
    needs!("gcc");
    let dir = TestDir::new();
    dir.write("a.c", CRASH).write("gen.sh", "echo $(($1 % 9))");
    dir.write("1.in", "3\n").write("1.ans", "6\n");
    assert!(!dir.run("judge a.c").exits(0).stdout.contains("warning"));
    dir.write("2.in", "7\n").write("2.ans", "14\n");
    dir.run("judge a.c --json").rules("RTE", "SIGSEGV");
    for command in [
        "callbluff judge a.c",
        "callbluff fuzz a.c --seed 1",
        "callbluff run a.c --case 2.in 2>&1",
        "echo 7 | callbluff run a.c 2>&1",
    ] {
        dir.shell(command)
            .exits(1)
            .prints("SIGSEGV")
            .prints("a.c:5: store to null")
            .prints("a.c:2:")
            .prints("-Wreturn-type");
    }
}

#[test]
fn sanitize_shows_the_failed_check_and_the_users_line() {
    needs!("g++");
    let dir = TestDir::new();
    dir.write("a.cpp", "#include <vector>\nint main(int n, char**) { std::vector<int> v(3);\n return v[n + 5]; }\n");
    dir.write("1.in", "").write("1.ans", "");
    dir.run("judge a.cpp --sanitize").exits(1).prints("a.cpp:3: an index is out of range");
}

#[test]
fn a_program_that_uses_files_is_told_so_and_can_be_judged() {
    let dir = TestDir::new();
    dir.write("a.sh", "cat input.txt > output.txt; true")
        .write("plain.sh", "cat")
        .write("1.in", "5\n")
        .write("1.ans", "5\n");
    dir.write("never.sh", "exit 1");
    for command in [
        "callbluff judge a.sh",
        "callbluff judge a.sh --checker never.sh",
        "callbluff run a.sh 2>&1",
    ] {
        dir.shell(command).prints("It printed nothing, but it made output.txt");
    }
    let flags = "--input-file input.txt --output-file output.txt";
    dir.run(&format!("judge a.sh {flags}")).exits(0);
    assert_eq!(dir.run(&format!("run a.sh --case 1.in {flags}")).exits(0).stdout, "5\n");
    let run = dir
        .run(&format!("judge plain.sh {flags}"))
        .exits(1)
        .prints("It wrote nothing to output.txt");
    run.prints(&format!("--case 1.in {flags}"));
    dir.write("gen.sh", "echo $1")
        .write("brute.sh", "cp input.txt output.txt")
        .write("b.sh", "echo 1 > output.txt");
    dir.run(&format!("fuzz a.sh --cases 9 {flags}")).exits(0);
    dir.run(&format!("fuzz b.sh --cases 9 {flags}")).exits(1);
    dir.write("brute.sh", "cat").run(&format!("fuzz a.sh --cases 9 {flags}")).exits(0);
    dir.run("judge never.sh --input-file input.txt").prints("its stdin is empty");
    dir.run("judge a.sh --input-file ../x").exits(2).complains("no folder");
}

#[test]
fn a_difference_far_into_a_line_is_marked_also_under_a_checker() {
    let dir = TestDir::new();
    let line = |odd: &str| format!("first\n{}{odd} {}\n", "7 ".repeat(59_999), "7 ".repeat(50));
    dir.write("a.sh", "cat")
        .write("1.in", line("555"))
        .write("1.ans", line("444"))
        .write("never.sh", "exit 1");
    for flags in ["", "--checker never.sh"] {
        let run = dir.run(&format!("judge a.sh {flags}")).exits(1).prints("line 2, token 60000");
        let lines: Vec<&str> = run.stdout.lines().collect();
        for token in ["444", "555"] {
            let column =
                |line: &str, text| line.split_once(text).map(|(start, _)| start.chars().count());
            let is_marked = |pair: &[&str]| {
                column(pair[0], token).is_some_and(|at| column(pair[1], "^^^") == Some(at))
            };
            assert!(lines.windows(2).any(is_marked), "{}", run.stdout);
        }
    }
}

#[test]
fn compare_chooses_what_counts() {
    let dir = TestDir::new();
    dir.write("a.sh", "cat").write("1.ans", "Yes 1\n");
    for (output, statuses) in
        [("Yes 1\n", [0, 0, 0]), ("Yes  1\n", [0, 0, 1]), ("YES 1\n", [0, 1, 1])]
    {
        for (how, status) in ["tokens", "case-sensitive", "exact"].into_iter().zip(statuses) {
            dir.write("1.in", output).run(&format!("judge a.sh --compare {how}")).exits(status);
        }
    }
}

#[test]
fn a_batch_program_that_hangs_after_an_overflow_is_shown_its_line() {
    needs!("gcc");
    let dir = TestDir::new();
    let source = "#include <unistd.h>\nint a[4], room[99];\nint main(int n, char **v) {\n\
                  ((volatile int *)a)[n + 3] = 1;\npause(); }\n";
    dir.write("a.c", source).write("1.in", "\n").write("1.ans", "\n");
    dir.run("judge a.c --time-limit 1").exits(1).prints("ILE").prints("a.c:4");
}
