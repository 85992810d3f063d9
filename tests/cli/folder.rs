//! `judge` and `fuzz` with no PROBLEM, and samples as other tools name them.

use serde_json::{Value, json};

use crate::support::{Run, TestDir};

const DOUBLE: &str = "read n; echo $((2 * n))\n";
const WRONG_FROM_5: &str = "read n; [ $n -lt 5 ] && echo $((2 * n)) || echo 0\n";

fn with_sample() -> TestDir {
    let dir = TestDir::new();
    dir.write("a.sh", DOUBLE).write("1.in", "3\n").write("1.ans", "6\n");
    dir
}

#[track_caller]
fn case_names(run: &Run) -> Vec<String> {
    let cases = run.json()["programs"][0]["cases"].as_array().unwrap().clone();
    cases.iter().map(|case| case["name"].as_str().unwrap().to_owned()).collect()
}

fn rerun_line(run: &Run) -> &str {
    run.stdout.lines().find_map(|line| line.strip_prefix("rerun  ")).unwrap()
}

fn cph_file(tests: &[(&str, &str)], milliseconds: u32) -> String {
    let tests: Value = tests
        .iter()
        .map(|(input, output)| json!({"id": 1, "input": input, "output": output}))
        .collect();
    json!({"name": "A", "tests": tests, "timeLimit": milliseconds, "memoryLimit": 256, "srcPath": "a.sh"}).to_string()
}

#[test]
fn validate_holds_the_samples_or_named_files_to_the_folders_spec() {
    let dir = with_sample();
    dir.run("validate").exits(2).complains("--spec");
    dir.write("input.spec", "n where 1 <= n <= 5").write("more/big.in", "6\n");
    dir.run("validate").exits(0).prints("valid     1.in");
    dir.run("validate 1.in more").exits(1).prints("valid     1.in").prints("invalid   more/big.in");
}

#[test]
fn validate_and_verify_tell_a_package_from_a_folder_of_cases() {
    let dir = with_sample();
    dir.write("old/data/secret/1.in", "9\n").write("old/data/secret/1.ans", "9\n");
    dir.run("validate old --spec 'n where n = 9'").exits(0).complains("legacy package");
    dir.run("verify").exits(2).complains("not a problem package");
    dir.write("old/submissions/accepted/a.sh", "cat\n");
    dir.shell("cd old && callbluff verify --time-limit 5").exits(0).prints("accepted/a.sh");
}

#[test]
fn a_commands_help_leaves_out_the_flags_that_it_has_no_use_for() {
    for (command, kept, hidden) in [
        ("validate", "--validator", "--checker"),
        ("verify", "--spec", "--gen"),
        ("harden", "--gen", "--tolerance"),
    ] {
        let help = TestDir::new().run(&format!("{command} --help")).exits(0).prints(kept);
        assert!(!help.stdout.contains(hidden), "{}", help.stdout);
    }
}

#[test]
fn samples_are_found_under_each_tools_names() {
    for (input, answer) in [
        ("test/sample-1.in", "test/sample-1.out"),
        ("a_1.in", "a_1.ans"),
        ("in1.txt", "ans1.txt"),
        ("in_1.txt", "out_1.txt"),
        ("tests/01", "tests/01.a"),
        ("in1", "out1"),
        ("a.in1", "a.ans1"),
        ("1.in.txt", "1.out.txt"),
        ("sample_input_1.txt", "sample_output_1.txt"),
        ("input1.txt", "expected1.txt"),
        ("a/1.in", "a/1.ans"),
        ("tests/a/1.in", "tests/a/1.ans"),
        ("in/x.txt", "out/x.txt"),
        ("in/1.in", "out/1.out"),
        ("input/input00.txt", "output/output00.txt"),
    ] {
        let dir = TestDir::new();
        dir.write("a.sh", WRONG_FROM_5).write(input, "7\r\n").write(answer, "14\r\n");
        for command in [
            "judge a.sh",
            "judge custom a.sh --case .",
            &format!("judge custom a.sh --case {input}"),
        ] {
            let run = dir.run(&format!("{command} --json")).rules("WA", "expected 14, got 0");
            assert_eq!(case_names(&run).len(), 1, "{input}: {command}");
        }
        let run = dir.run("validate custom . --spec 'n where 1 <= n <= 5'").exits(1).prints(input);
        assert_eq!(run.stdout.lines().count(), 1);
    }
}

#[test]
fn a_folder_of_in_files_means_only_those() {
    let dir = with_sample();
    dir.write("in2.txt", "1\n").write("ans2.txt", "2\n");
    assert_eq!(case_names(&dir.run("judge custom a.sh --case . --json")), ["1"]);
    assert_eq!(case_names(&dir.run("judge a.sh --json")), ["1", "in2"]);
}

#[test]
fn stray_files_are_no_samples_and_no_roles() {
    let dir = with_sample();
    dir.write("callbluff-failures/custom/ab12.in", "1\n")
        .write("callbluff-failures/custom/ab12.ans", "3\n");
    dir.write("other/1.in", "1\n").write("other/1.ans", "3\n");
    dir.write("testing_tool.py", "subprocess.Popen(program)");
    dir.write("input.txt", "1\n").write("output.txt", "3\n");
    dir.write("a.in", "1\n").write("a.out", b"\x7fELF\x02").write("2", b"\x7fELF\x02");
    dir.write("check.txt", "notes").write("check.o", "").write("check.sh~", "#!/bin/sh\nexit 1");
    let run = dir
        .run("judge a.sh --json")
        .exits(0)
        .complains("a.in has no .ans or .out file beside it, so it is left out");
    assert_eq!(case_names(&run), ["1"]);
}

#[test]
fn each_program_gets_its_own_samples_where_problems_share_a_folder() {
    let dir = TestDir::new();
    for (name, answer) in [("a", "6"), ("b", "7")] {
        dir.write(&format!("{name}.sh"), DOUBLE);
        dir.write(&format!("{name}_1.in"), "3").write(&format!("{name}_1.ans"), answer);
    }
    dir.write("a_fast.sh", DOUBLE).write("c.sh", DOUBLE).write("b_check.sh", "exit 1");
    assert_eq!(case_names(&dir.run("judge a.sh a_fast.sh --json").exits(0)), ["a_1"]);
    dir.run("judge b.sh --json").rules("WA", "rejected by the checker");
    dir.run("judge c.sh").exits(2).complains("no samples for c.sh\nadd 1.in and 1.ans");
    dir.run("judge a.sh b.sh").exits(2).complains("have different samples");
}

#[test]
fn cph_gives_its_tests_and_limits() {
    let dir = TestDir::new();
    dir.write("a.sh", WRONG_FROM_5).write("b.sh", "while :; do :; done");
    dir.write(".cph/.a.sh_0f3c.prob", cph_file(&[("3", "6"), ("7\r\n", "14")], 2000));
    dir.write(".cph/b.sh_91aa.prob", cph_file(&[("1", "1")], 200));
    dir.run("judge b.sh --json").rules("TLE", "0.2 s");
    for command in ["judge a.sh", "judge custom a.sh --case .cph/.a.sh_0f3c.prob"] {
        let run = dir.run(command).exits(1).prints("passed 1 of 2");
        dir.shell(rerun_line(&run)).exits(1).prints("passed 0 of 1");
    }
    dir.run("validate custom .cph/.a.sh_0f3c.prob --spec 'n where 1 <= n <= 5'")
        .exits(1)
        .prints("(sample-2): line 1");
    dir.run("judge custom a.sh --case .").exits(2).complains("several programs");
    dir.write(".cph/b.sh_91aa.prob", "{")
        .run("judge b.sh")
        .exits(2)
        .complains("b.sh_91aa.prob is not a problem");
}

#[test]
fn fuzz_takes_its_programs_from_the_folder_and_says_so_in_one_line() {
    let dir = TestDir::new();
    dir.write("a.sh", WRONG_FROM_5);
    dir.run("fuzz a.sh").exits(2).complains("nothing that makes cases\nadd input.spec");
    dir.write("gen.sh", "echo $(($1 % 50))")
        .write("Brute.sh", DOUBLE)
        .write("validator.sh", "read n; [ $n -ge 0 ]");
    let run = dir.run("fuzz a.sh --seed 1").exits(1).prints("expected 10, got 0");
    assert_eq!(run.stderr, "using reference Brute.sh, generator gen.sh, validator validator.sh\n");
    dir.shell(rerun_line(&run)).exits(1).prints("expected 10, got 0");
    dir.run("fuzz --cases 20 -- sh Brute.sh").exits(0);
    dir.run("fuzz custom a.sh").exits(2).complains("--gen FILE");
}

#[test]
fn a_spec_in_the_folder_makes_cases_and_does_not_refuse_the_samples() {
    let dir = with_sample();
    dir.write("a.sh", WRONG_FROM_5)
        .write("brute.sh", DOUBLE)
        .write("input.spec", "n where 4 <= n <= 99");
    dir.run("judge a.sh").exits(0);
    dir.run("judge a.sh --where 'n < 9'").exits(2).complains("1.in is invalid");
    let run = dir.run("fuzz a.sh").exits(1).complains("input.spec").prints("expected 10, got 0");
    dir.shell(rerun_line(&run)).exits(1).prints("expected 10, got 0");
    // The failure that was just saved is not valid under these.
    dir.write("a.spec", "n where 1 <= n <= 4")
        .run("fuzz a.sh --cases 9")
        .exits(0)
        .complains("a.spec");
    dir.write("gen.sh", "echo 7").run("fuzz a.sh --cases 9 --spec 'n where 1 <= n <= 3'").exits(0);
}

#[test]
fn a_flag_wins_and_two_candidates_are_an_error() {
    let dir = with_sample();
    dir.write("check.sh", "exit 1").run("judge a.sh").exits(1);
    dir.run("judge a.sh --compare exact").exits(0);
    dir.run("judge custom a.sh --case 1.in").exits(0);
    dir.write("checker.sh", "exit 0")
        .run("judge a.sh")
        .exits(2)
        .complains("both check.sh and checker.sh");
    dir.run("judge a.sh --checker checker.sh").exits(0);
}

#[test]
fn the_program_is_never_its_own_reference() {
    let dir = TestDir::new();
    dir.write("a.sh", DOUBLE).write("brute.sh", DOUBLE).write("1.in", "3\n");
    dir.run("judge a.sh").exits(0);
    dir.run("judge ./brute.sh").exits(2).complains("1.in has no .ans");
}

#[test]
fn the_first_argument_is_a_problem_only_if_it_can_be_one() {
    let dir = with_sample();
    dir.write("b.sh", DOUBLE).run("judge a.sh b.sh").exits(0).prints("b.sh");
    dir.run("judge -- sh a.sh").exits(0);
    dir.run("judge frogie a.sh").exits(2).complains("did you mean froggie?");
    dir.run("judge bluff").exits(2).complains("no program is named");
    dir.run("fuzz a.sh b.sh").exits(2).complains("one program");
}

#[test]
fn a_package_or_the_programs_own_folder_serves_too() {
    let dir = TestDir::new();
    dir.write("A/a.sh", WRONG_FROM_5).write("A/1.in", "7\n").write("A/1.ans", "14\n");
    let run = dir.run("judge A/a.sh").exits(1).complains("using sample A/1.in");
    dir.shell(rerun_line(&run)).exits(1).prints("expected 14");
    dir.write("problem.yaml", "limits: {time_limit: 2}\n").write("check.sh", "exit 1");
    dir.write("data/secret/x.in", "1\n").write("data/secret/x.ans", "2\n");
    assert_eq!(case_names(&dir.run("judge A/a.sh --json").exits(0)), ["secret/x"]);
}

#[test]
fn callbluff_toml_holds_what_flags_would_and_they_win() {
    let dir = TestDir::new();
    dir.write("a.sh", "echo 0.0").write("1.in", "").write("1.ans", "0.0000000001\n");
    dir.write("slow.sh", "while :; do :; done");
    dir.run("judge a.sh").exits(1).prints("give --tolerance");
    dir.write("callbluff.toml", "\u{feff}format = 1\r\ntolerance = 1e-6\r\ntime-limit = 0.2\r\n");
    dir.run("judge a.sh").exits(0).complains("callbluff.toml");
    dir.run("judge a.sh --tolerance 0").exits(1);
    dir.run("judge custom a.sh --case 1.in").exits(1);
    dir.run("judge slow.sh --json").rules("TLE", "0.2 s");
    dir.run("judge slow.sh --json --time-limit 0.3").rules("TLE", "0.3 s");
    for (text, cause) in [
        ("format = 2\nnew = 1", "it is in format 2"),
        ("timelimit = 1", "unknown field `timelimit`"),
        ("time_limit = -1", "time_limit: expected seconds"),
        ("tolerance = nan", "tolerance: expected"),
        ("output_file = '../x'", "no folder"),
        ("interactive = true", "no interactor\nadd interactor.py"),
    ] {
        dir.write("callbluff.toml", text).run("judge a.sh").exits(2).complains(cause);
    }
}

#[test]
fn another_problems_samples_are_left_out_before_its_source_exists() {
    let dir = TestDir::new();
    dir.write("a.sh", DOUBLE).write("a.in1", "3").write("a.ans1", "6");
    dir.write("a.in2", "4").write("a.ans2", "8").write("a.ans", "0");
    dir.write("b_1.in", "3").write("b_1.ans", "7").write("c_in1.txt", "3").write("c_out1.txt", "7");
    assert_eq!(case_names(&dir.run("judge a.sh --json").exits(0)), ["a.in1", "a.in2"]);
}

#[test]
fn a_subfolders_own_samples_come_before_the_current_folders() {
    let dir = with_sample();
    dir.write("b/b.sh", "echo 7").write("b/2.in", "3").write("b/2.ans", "7");
    dir.write("tries/a.sh", DOUBLE).write("tries/brute.sh", DOUBLE);
    assert_eq!(case_names(&dir.run("judge b/b.sh --json").exits(0)), ["2"]);
    assert_eq!(case_names(&dir.run("judge tries/a.sh --json").exits(0)), ["1"]);
}

#[test]
fn the_files_of_a_run_by_hand_are_no_sample() {
    let dir = with_sample();
    dir.write("callbluff.toml", "input_file = 'sort.in'\noutput_file = 'sort.out'");
    dir.write("a.sh", "echo 6 > sort.out").write("sort.in", "3").write("sort.out", "5");
    assert_eq!(case_names(&dir.run("judge a.sh --json").exits(0)), ["1"]);
}

#[test]
fn cphs_checker_is_used_and_run_takes_its_first_test() {
    let dir = TestDir::new();
    let mut task: Value = cph_file(&[("3", "another answer")], 2000).parse().unwrap();
    task["customCheckerPath"] = json!(dir.path("even.sh"));
    dir.write("a.sh", DOUBLE).write("even.sh", "grep -q '[02468]$' $2");
    dir.write(".cph/.a.sh_0f.prob", task.to_string());
    dir.run("judge a.sh").exits(0).complains("CPH's checker");
    assert_eq!(dir.run("run a.sh --case .cph/.a.sh_0f.prob").exits(0).stdout, "6\n");
}

#[test]
fn gen_writes_only_the_missing_answers_in_the_style_of_their_inputs() {
    for (input, answer) in [
        ("t/2.in", "t/2.ans"),
        ("t/in1.txt", "t/ans1.txt"),
        ("t/in_1.txt", "t/out_1.txt"),
        ("t/01", "t/01.a"),
        ("t/in/x.txt", "t/out/x.txt"),
        ("t/input/input00.txt", "t/output/output00.txt"),
    ] {
        let dir = TestDir::new();
        dir.write("brute.sh", DOUBLE).write(input, "4\n");
        dir.run("gen --case t").exits(0).complains("wrote 1 answer, and kept 0");
        assert_eq!(dir.read(answer), "8\n");
        dir.write(answer, "mine").run("gen --case t").exits(0).complains("0 answers, and kept 1");
        assert_eq!(dir.read(answer), "mine");
    }
}

#[test]
fn gen_writes_no_answer_that_it_cannot_trust() {
    let dir = TestDir::new();
    dir.write("t/1.in", "1\n").write("t/2.in", "2\n").write("silent.sh", "true");
    dir.write("half.sh", "read n; echo partial; [ $n = 2 ]").write("gen.sh", "echo 5");
    dir.run("gen --case t").exits(2).complains("add brute.py");
    dir.run("gen --case t --reference silent.sh").exits(3).complains("printed nothing");
    dir.run("gen --case t --reference half.sh --spec 'n where 2 <= n <= 9'").exits(2);
    assert!(!dir.path("t/2.ans").exists());
    dir.run("gen custom --case t --reference half.sh").exits(3).complains("wrote 1 answer");
    assert!(dir.path("t/2.ans").exists() && !dir.path("t/1.ans").exists());
    assert_eq!(dir.run("gen").exits(0).stdout, "5\n");
}

#[test]
fn an_answer_that_is_named_with_its_input_is_no_case() {
    let dir = TestDir::new();
    dir.write("brute.sh", DOUBLE).write("1.in", "3\n").write("1.out", "6\n");
    dir.run("gen --case 1.in --case 1.out").exits(0).complains("wrote 0 answers, and kept 1");
    assert!(!dir.path("1.ans").exists());
}

#[test]
fn a_space_from_a_web_page_is_named() {
    let dir = with_sample();
    dir.write("1.ans", "6\u{a0}\n").run("judge a.sh").exits(1).prints("1.ans has a no-break");
}
