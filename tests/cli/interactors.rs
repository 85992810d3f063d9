//! Runs against an interactor that is a program: who is to blame, whatever the scheduling.

use crate::support::{Run, TestDir};

/// Says 1, wants 2, and then wants the end.
const STRICT: &str =
    "echo 1; read n || exit 43; [ \"$n\" = 2 ] || exit 43; read n && exit 43; exit 42";

fn duel_under(flags: &str, cases: u32, interactor: &str, contestant: &str) -> Run {
    let dir = TestDir::new();
    dir.write("judge.sh", interactor);
    for case in 0..cases {
        dir.write(&format!("cases/{case}.in"), "\n");
    }
    let command = format!(
        "judge custom --case cases --interactor judge.sh --convention kattis --json {flags} -- sh -c"
    );
    Run::of(dir.command(&command).arg(contestant))
}

fn duel(interactor: &str, contestant: &str) -> Run {
    duel_under("--time-limit 5", 1, interactor, contestant)
}

#[track_caller]
fn always(verdict: &str, interactor: &str, contestant: &str) {
    let document = duel_under("--jobs 4", 12, interactor, contestant).json();
    for case in document["programs"][0]["cases"].as_array().unwrap() {
        assert_eq!(case["verdict"], verdict, "{contestant}: {case:#}");
    }
}

#[test]
fn a_wrong_line_wins_over_whatever_follows_it() {
    for ending in ["exit 3", "kill -SEGV $$", "while :; do :; done", "read n; read n", "exit 0"] {
        always("WA", STRICT, &format!("echo 5; {ending}"));
    }
    always("WA", "read n; sleep 0.1; exit 43", "echo 5; exit 3");
}

#[test]
fn a_crash_wins_over_the_silence_that_it_causes() {
    always("RTE", STRICT, "exit 3");
    always("RTE", STRICT, "exec >&-; sleep 0.05; exit 3");
    always("RTE", STRICT, "printf 5; exit 3");
    always("WA", STRICT, "exit 0");
}

#[test]
fn a_right_game_still_needs_a_clean_end() {
    always("AC", STRICT, "read n; echo 2");
    always("RTE", STRICT, "read n; echo 2; exit 3");
    always("RTE", "exit 42", "sleep 0.05; exit 3");
    duel_under("--time-limit 0.2", 1, "exit 42", "while :; do :; done").rules("TLE", "CPU time");
    duel_under("--time-limit 0.2", 1, STRICT, "sleep 60").rules("ILE", "wall-clock");
}

#[test]
fn neither_side_sees_a_broken_pipe() {
    always("AC", "exit 42", "cat; seq 100000");
    always("AC", "cat > /dev/null; seq 100000 || exit 1; exit 42", "true");
    always("AC", "seq 500000 || exit 1; exit 42", "exec <&-; sleep 0.05");
}

#[test]
fn both_sides_may_write_much_before_either_reads() {
    let interactor = "seq 100000; [ $(head -n 100000 | wc -l) = 100000 ] && exit 42; exit 43";
    duel(interactor, "seq 100000; cat > /dev/null").exits(0);
    duel("seq 600000; read n; exit 42", "head -n 600000 | tail -n 1").exits(0);
}

#[test]
fn both_sides_reading_is_a_deadlock_with_its_exchange() {
    let run = duel(STRICT, "read n; read n").exits(1).rules("ILE", "deadlock");
    assert!(run.first_case()["explanation"].as_str().unwrap().contains("judge    1"));
    duel("read n || exit 1; exit 42", "read n").exits(1).rules("ILE", "deadlock");
}

#[test]
fn a_contestant_that_floods_is_at_fault_itself() {
    let dir = TestDir::new();
    dir.write(
        "p/problem.yaml",
        "type: interactive\nlimits: {time_limit: 5, output: 1, validation_output: 1}\n",
    );
    dir.write("p/data/secret/1.in", "").write("p/output_validator/run", "cat; exit 42");
    dir.run("judge p --json -- yes").exits(1).rules("OLE", "1 MiB");
}

#[test]
fn an_interactor_that_crashes_hangs_or_floods_is_never_the_contestants_fault() {
    duel("echo 1; kill -SEGV $$", "read n; exit 3").exits(3).rules("JE", "SIGSEGV");
    let outlasts = "read pid; while kill -0 $pid 2>&-; do :; done; exit 0";
    duel(outlasts, "echo $$; exit 3").exits(3).rules("JE", "would have got RTE");
    let dir = TestDir::new();
    let limits = "limits: {time_limit: 0.2, validation_time: 0.3, validation_output: 1}";
    dir.write("p/problem.yaml", format!("type: interactive\n{limits}\n"))
        .write("p/data/secret/1.in", "");
    for (interactor, contestant, cause) in [
        ("sleep 60", "read n", "wall-clock"),
        ("while :; do :; done", "read n", "CPU time"),
        ("exec yes", "cat > /dev/null", "validation_output"),
        ("exec yes", "sleep 60", "output limit"),
    ] {
        dir.write("p/output_validator/run", interactor);
        Run::of(dir.command("judge p --json -- sh -c").arg(contestant)).exits(3).rules("JE", cause);
    }
}

/// Fails on odd numbers.
const HALVE: &str = "read n; echo $((n / 2))\n";

#[test]
fn an_interactor_that_dies_at_a_failed_programs_end_is_only_a_note() {
    duel("read n || exit 0; exit 42", "exit 3").exits(1).rules("RTE", "Note: after that");
    let run = duel("sleep 60", "exit 3").exits(1).rules("RTE", "status 3");
    assert!(!run.stdout.contains("Note"));
}

#[test]
fn an_accepted_game_shows_its_exchanges_which_can_be_capped() {
    let dir = TestDir::new();
    dir.write("a.sh", "for n in 1 2 3; do read x; echo $n; done").write("1.in", "x\n");
    dir.write(
        "interactor.sh",
        "for n in 1 2 3; do cat $1; read x || exit 1; done; echo 'ok, well played' >&2",
    );
    dir.run("judge a.sh").exits(0).prints("3 exchanges, ok, well played");
    let case = dir.run("judge a.sh --max-steps 3 --json").exits(0).first_case();
    assert_eq!(
        (case["exchanges"].as_u64(), case["judge_message"].as_str()),
        (Some(3), Some("ok, well played\n"))
    );
    dir.run("judge a.sh --max-steps 2 --json").rules("WA", "2 lines of --max-steps");
    dir.run("judge custom a.sh --case 1.in --max-steps 2")
        .exits(2)
        .complains("for interactive problems");
}

#[test]
fn an_interactor_with_no_case_file_gets_a_seed() {
    needs!("python3");
    let game = "print(n, flush=True)\nsys.exit(2 * int(input()) != n)\n";
    for (name, source, flags) in [
        (
            "interactor.py",
            format!("import sys\nassert len(sys.argv) == 2\nn = int(sys.argv[1])\n{game}"),
            "",
        ),
        (
            "interactor.py",
            format!("import sys\nn = seed = int(open(sys.argv[1]).read())\n{game}"),
            "",
        ),
        ("interactor.sh", "seed=$1; echo $seed; read half; [ $((2 * half)) = $seed ]".into(), ""),
        (
            "i.sh",
            "echo $2; read half; [ $((2 * half)) = $2 ]".into(),
            "--interactor 'i.sh easy {seed}'",
        ),
    ] {
        let dir = TestDir::new();
        dir.write("a.sh", HALVE).write(name, source);
        dir.run(&format!("judge a.sh {flags}")).exits(1).prints("passed 5 of 10");
        let run = dir.run(&format!("fuzz a.sh --seed 1 {flags}")).exits(1);
        let rerun = run.stdout.lines().find_map(|line| line.strip_prefix("rerun  ")).unwrap();
        dir.shell(rerun).exits(1).prints("WA a.sh");
    }
}

#[test]
fn an_interactor_that_reads_a_case_is_not_given_a_seed() {
    let dir = TestDir::new();
    dir.write("a.sh", HALVE).write("interactor.sh", "cat $1; read half");
    dir.run("judge a.sh").exits(2).complains("no samples");
    dir.run("fuzz a.sh").exits(2).complains("nothing that makes cases");
}

#[test]
fn a_code_jam_judge_gets_a_test_number() {
    needs!("python3");
    let dir = TestDir::new();
    let judge = "import sys\nassert len(sys.argv) == 2\ntest_number = int(sys.argv[1])\n\
        n = (4, 7)[test_number]\nprint(n, flush=True)\nsys.exit(2 * int(input()) != n)\n";
    dir.write("a.sh", HALVE).write("local_testing_tool.py", judge).write("second.in", "1\n");
    dir.run("judge a.sh").exits(0).prints("test-set-0").complains("other test sets");
    dir.run("judge a.sh --interactor 'local_testing_tool.py 1'")
        .exits(1)
        .prints("WA a.sh on test-set-1");
    dir.run("judge a.sh --case second.in").exits(1);
    dir.write(
        "one_testing_tool.sh",
        "echo 4; read half; [ $half = 2 ] || ! echo 'Case #1 failed' >&2",
    );
    dir.run("judge a.sh --interactor one_testing_tool.sh").exits(0).prints("passed 1 of 1");
    dir.write("second.in", "1 2\n")
        .run("judge a.sh --case second.in")
        .exits(2)
        .complains("takes a number");
}

#[test]
fn a_testing_tool_that_starts_the_program_is_explained_and_the_advice_works() {
    needs!("python3");
    let dir = TestDir::new();
    let tool = "import subprocess, sys\n\
        child = subprocess.Popen(sys.argv[1:], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)\n\
        print(8, file=child.stdin, flush=True)\nprint('got', child.stdout.readline().strip(), child.wait())\n";
    dir.write("a.sh", HALVE).write("testing_tool.py", tool).write("1.in", "8\n");
    for command in ["judge a.sh", "judge custom a.sh --case 1.in --interactor testing_tool.py"] {
        dir.run(command).exits(2).complains("starts the program itself").complains("callbluff run");
    }
    dir.shell("python3 testing_tool.py callbluff run a.sh").exits(0).prints("got 4 0");
}

#[test]
fn an_interactor_that_seeds_itself_still_needs_its_case() {
    let dir = TestDir::new();
    dir.write("a.sh", HALVE);
    for seeding in ["mt19937 rng(5);", "srand(time(0));", "mt19937_64 rng(random_device{}());"] {
        dir.write("interactor.cpp", format!("ifstream in(argv[1]);\n{seeding}\n"));
        dir.run("fuzz a.sh").exits(2).complains("nothing that makes cases");
    }
}

#[test]
fn a_posted_dialogue_is_named_as_no_hidden_case() {
    let dir = TestDir::new();
    dir.write("a.sh", HALVE).write("interactor.sh", "cat $1; read half; echo no; exit 1");
    dir.write("callbluff.toml", "interactive = true").write("sample-1.in", "8\n");
    let run = dir.run("judge a.sh").exits(1).complains("write the case that the interactor reads");
    assert!(!run.stdout.contains("before reading"), "{}", run.stdout);
}

#[test]
fn an_interactor_that_did_not_flush_is_suspected_and_its_line_is_not_shown_as_sent() {
    let run = duel("read n; echo 8; exit 43", "read n").rules("ILE", "printed \"8\" only after");
    assert_eq!(run.first_case()["explanation"].as_str().unwrap_or_default(), "");
    let run = duel("echo 8; read n; echo -1; exit 43", "read n; read n").rules("ILE", "deadlock");
    assert!(!run.stdout.contains("only after"), "{}", run.stdout);
}

#[test]
fn an_interactor_that_follows_a_convention_is_called_by_it() {
    let dir = TestDir::new();
    dir.write("a.sh", HALVE).write("1.in", "8 4\n");
    dir.write(
        "i.sh",
        "# was: int(argv[1])\nread n h < $1; echo $n; read m; [ $m = $h ] && exit 42",
    );
    dir.run("judge custom a.sh --case 1.in --interactor i.sh").exits(0);
}
