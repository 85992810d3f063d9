//! `harden`, on small packages whose data is too weak.

use serde_json::Value;

use crate::support::{Run, TestDir};

const SPEC: &str = "--spec 'n; a[n] where 1 <= n <= 30; -100 <= a <= 100' --seed 1 --cases 300";
const READ: &str = "input(); a = list(map(int, input().split()))\n";

/// The package `p`, which asks for the largest of some numbers. Its one case has them in order.
fn package(submissions: &[(&str, &str)]) -> TestDir {
    let dir = TestDir::new();
    dir.write("p/problem.yaml", "problem_format_version: 2025-09\nlimits:\n  time_limit: 5\n");
    dir.write("p/data/secret/1.in", "3\n1 2 3\n").write("p/data/secret/1.ans", "3\n");
    for (name, answer) in [("accepted/a_model", "max(a)")].iter().chain(submissions) {
        dir.write(&format!("p/submissions/{name}.py"), format!("{READ}print({answer})\n"));
    }
    dir
}

fn program(run: &Run, name: &str) -> Value {
    let programs = run.json()["programs"].as_array().unwrap().clone();
    programs.into_iter().find(|it| it["program"].as_str().unwrap().contains(name)).unwrap()
}

fn listing(dir: &TestDir, folder: &str) -> String {
    dir.shell(&format!("cd {folder} && find . -type f | sort | xargs cksum")).exits(0).stdout
}

#[test]
fn the_written_cases_make_the_package_verify() {
    needs!("python3");
    let dir = package(&[
        ("wrong_answer/last", "a[-1]"),
        ("wrong_answer/zero", "max(a + [0])"),
        ("wrong_answer/first", "a[0]"),
    ]);
    dir.run("verify p").exits(1);
    let before = listing(&dir, "p");
    let run = dir.run(&format!("harden p --out new {SPEC} --json")).exits(0);
    assert_eq!(listing(&dir, "p"), before);
    assert_eq!(program(&run, "first")["result"], "already fails");
    assert_eq!(program(&run, "last")["result"], "killed");
    assert_eq!(program(&run, "a_model")["result"], "passes");
    let input = dir.read(program(&run, "zero")["path"].as_str().unwrap());
    assert!(input.split_whitespace().count() <= 3, "{input}");
    dir.shell("cp new/* p/data/secret/ && callbluff verify p").exits(0);
}

#[test]
fn a_case_that_a_later_one_makes_needless_is_not_written() {
    needs!("python3");
    let dir = package(&[
        ("wrong_answer/a_negative", "max(a + [0])"),
        ("wrong_answer/b_two_negative", "0 if len(a) > 1 and max(a) < 0 else max(a)"),
    ]);
    let run = dir.run(&format!("harden p --out new {SPEC} -s wrong_answer --json")).exits(0);
    assert_eq!(run.json()["written"].as_array().unwrap().len(), 1, "{}", run.stdout);
    assert_eq!(program(&run, "a_negative")["path"], program(&run, "b_two")["path"]);
    assert_eq!(dir.read("new/kills-a_negative.in"), "2\n-1 -1\n");
    assert_eq!(dir.read("new/kills-a_negative.ans"), "-1\n");
}

#[test]
fn a_survivor_and_a_wrong_accepted_submission_are_named() {
    needs!("python3");
    let dir = package(&[("wrong_answer/right", "max(a)"), ("accepted/zero", "max(a + [0])")]);
    let run = dir.run(&format!("harden p --out new {SPEC}")).exits(1);
    let row = run.stdout.lines().find(|line| line.contains("right.py")).unwrap();
    assert!(row.ends_with("survives  300 new cases"), "{row}");
    run.prints("accepted/zero.py should be accepted, and gets WA on new/kills-zero.in")
        .prints("expected -1, got 0");
}

#[test]
fn nothing_in_the_folder_is_overwritten_or_written_twice() {
    needs!("python3");
    let dir = package(&[("wrong_answer/zero", "max(a + [0])")]);
    dir.write("new/kills-zero.ans", "mine\n");
    let command = format!("harden p --out new {SPEC} -s zero");
    dir.run(&command).exits(0).prints("WA on new/kills-zero-2.in");
    let after_one_run = listing(&dir, "new");
    dir.run(&command).exits(0);
    assert_eq!(listing(&dir, "new"), after_one_run);
    assert_eq!(dir.read("new/kills-zero.ans"), "mine\n");
}

#[test]
fn a_generators_case_is_shrunk_only_if_a_validator_can_check_it() {
    needs!("python3");
    let dir = package(&[("wrong_answer/last", "a[-1]")]);
    let generator = "import random, sys\nrandom.seed(sys.argv[1])\nn = random.randint(8, 12)\n\
                     print(n)\nprint(*(random.randint(1, 99) for _ in range(n)))\n";
    dir.write("gen.py", generator);
    let size = |folder| dir.read(&format!("{folder}/kills-last.in")).split_whitespace().count() - 1;
    dir.run("harden p --out whole --gen gen.py -s last").exits(0).complains("not shrunk");
    assert!(size("whole") >= 8);
    let validator = "n = int(input()); a = list(map(int, input().split()))\n\
                     exit(42 if 3 <= n == len(a) and min(a) > 0 else 43)\n";
    dir.write("p/input_validators/v.py", validator);
    dir.run("harden p --out shrunk --gen gen.py -s last").exits(0);
    assert_eq!(size("shrunk"), 3);
}

#[test]
fn a_model_solution_that_crashes_is_a_judge_error_with_its_case() {
    needs!("python3");
    let dir = package(&[("accepted/a_model", "sorted(a)[-2] + 1"), ("wrong_answer/w", "a[-1]")]);
    let spec = "--spec 'n; a[n] where n = 1; 1 <= a <= 9'";
    let run = dir.run(&format!("harden p --out new {spec} -s wrong_answer --json")).exits(3);
    let result = program(&run, "w.py");
    assert!(result["message"].as_str().unwrap().contains("IndexError"), "{result}");
    assert!(dir.read(result["path"].as_str().unwrap()).starts_with("1\n"));
}

#[test]
fn points_that_the_model_solution_lacks_too_fail_nobody() {
    needs!("python3");
    let dir = package(&[("wrong_answer/zero", "max(a + [0])")]);
    dir.write("p/problem.yaml", "type: scoring\nlimits:\n  time_limit: 5\n")
        .write("p/data/testdata.yaml", "range: 0 100\n");
    let run = dir.run(&format!("harden p --out new {SPEC} -s zero --json")).exits(0);
    assert_eq!(program(&run, "zero")["result"], "killed");
}

#[test]
fn it_says_what_it_lacks() {
    let dir = package(&[]);
    dir.run("harden p --out new").exits(2).complains("--spec");
    dir.run(&format!("harden custom --out new {SPEC}")).exits(2).complains("no submissions");
    dir.run(&format!("harden p --out p/problem.yaml {SPEC}")).exits(2).complains("not a folder");
}
