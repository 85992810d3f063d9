//! What `verify` reports, and the ways of running less of it.

use super::{CURRENT, DOUBLE, DOUBLE_SH, package, verdicts};
use crate::support::{Run, TestDir};

fn with_submissions(manifest: &str, submissions: &[(&str, &str)]) -> TestDir {
    let dir = package(manifest);
    for (name, source) in submissions {
        dir.write(&format!("p/submissions/{name}"), source);
    }
    dir
}

fn names(run: &Run) -> Vec<String> {
    let programs = run.json()["programs"].as_array().unwrap().clone();
    programs.iter().map(|it| it["program"].as_str().unwrap().replace("submissions/", "")).collect()
}

#[test]
fn what_is_left_unchecked_is_named() {
    let dir = with_submissions(CURRENT, &[("accepted/a.sh", DOUBLE_SH)]);
    let generators = "data:\n  secret:\n    data:\n      - a: gen 1\n      - b: gen 2\n";
    let run = dir.write("p/generators/generators.yaml", generators).run("verify p").exits(0);
    assert!(!run.stderr.contains("checked"), "{}", run.stderr);
    dir.write("p/generators/generators.yaml", format!("{generators}      - c: gen 3\n"));
    dir.run("verify p").complains("generators.yaml is not run");
    dir.shell("rm -r p/data/secret; mv p/submissions/accepted p/submissions/rejected").exits(0);
    dir.run("verify p").complains("no case in data/secret").complains("no accepted submission");
}

#[test]
fn a_broken_validator_and_a_submission_in_no_folder_are_named_once() {
    let names = ["accepted/a.sh", "accepted/b.sh", "stray.sh"];
    let dir = with_submissions(CURRENT, &names.map(|name| (name, DOUBLE_SH)));
    let run = dir.write("p/output_validator/run", "echo oops >&2; exit 1").run("verify p").exits(3);
    assert_eq!(run.stdout.matches("oops").count(), 1, "{}", run.stdout);
    run.prints("b.sh: the judge failed").complains("stray.sh: it is in no folder");
}

#[test]
fn an_accepted_run_near_the_limit_draws_a_warning() {
    needs!("python3");
    let slow = format!("import time\nwhile time.process_time() < 0.2: pass\n{DOUBLE}");
    let manifest = "problem_format_version: 2025-09\nlimits:\n  time_limit: 10\n";
    let dir = with_submissions(manifest, &[("accepted/a.py", &slow)]);
    let run = dir.run("verify p -g sample").exits(0).prints("margin").prints("× under");
    assert!(!run.stderr.contains("margin"), "{}", run.stderr);
    dir.write(
        "p/problem.yaml",
        format!("{manifest}  time_multipliers: {{ac_to_time_limit: 60}}\n"),
    );
    let run = dir
        .run("verify p -g sample --json")
        .exits(0)
        .complains("a margin of 60 × (ac_to_time_limit");
    assert!(run.json()["programs"][0]["time_margin"].as_f64().unwrap() <= 50.0);
}

#[test]
fn an_endless_printer_is_too_slow() {
    let dir = with_submissions(CURRENT, &[("time_limit_exceeded/a.sh", "exec cat /dev/zero")]);
    assert_eq!(verdicts(&dir.run("verify p --json").exits(0)), "OLE OLE OLE");
}

#[test]
fn the_case_that_broke_the_rule_is_the_one_shown() {
    let source = "read n; echo 0; [ $n != 3 ] || { echo out of luck >&2; exit 1; }";
    let run = with_submissions(CURRENT, &[("wrong_answer/a.sh", source)]).run("verify p").exits(1);
    let run = run.prints("RTE submissions/wrong_answer/a.sh on secret/b/1").prints("out of luck");
    let row: Vec<&str> = run.stdout.lines().last().unwrap().split_whitespace().collect();
    assert_eq!((&row[1..4], row[row.len() - 1]), (&["RTE", "NOT", "WA"][..], "secret/b/1"));
}

#[test]
fn filters_choose_submissions_and_groups() {
    let wrong_on_b = "read n; echo $((n * 2 % 6))";
    let dir = with_submissions(
        CURRENT,
        &[("accepted/a.sh", DOUBLE_SH), ("wrong_answer/b.sh", wrong_on_b)],
    );
    for filter in ["wrong", "'*/b.*'", "p/submissions/wrong_answer/b.sh"] {
        assert_eq!(
            names(&dir.run(&format!("verify p --json -s {filter}")).exits(0)),
            ["wrong_answer/b.sh"]
        );
    }
    // Its wrong answer lies in a group that was left out.
    assert_eq!(
        verdicts(&dir.run("verify p --json -s b.sh -g sample -g secret/a").exits(0)),
        "AC AC"
    );
    assert_eq!(verdicts(&dir.run("verify p --json -s b.sh --group b").exits(0)), "WA");
    dir.run("verify p --group secrt").exits(2).complains("did you mean secret?");
    dir.run("verify p --submission c.py").exits(2).complains("no submission named");
    dir.run("verify p --table")
        .prints("2  submissions/wrong_answer/b.sh")
        .prints("secret/b/1  AC  WA");
}

#[test]
fn it_can_stop_at_a_surprise_or_once_a_solution_has_failed_as_it_must() {
    let submissions = [("accepted/a.sh", "echo 2"), ("wrong_answer/b.sh", "echo 2")];
    let dir = with_submissions(CURRENT, &submissions);
    let run = dir.run("verify p --json --fail-fast").exits(1);
    assert_eq!((names(&run), verdicts(&run)), (vec!["accepted/a.sh".into()], "AC WA".into()));
    assert_eq!(verdicts(&dir.run("verify p --json -s b.sh").exits(0)), "AC WA WA");
    assert_eq!(verdicts(&dir.run("verify p --json -s b.sh --lazy").exits(0)), "AC WA");
}

#[test]
fn duplicate_inputs_and_unreached_bounds_are_reported() {
    let dir = with_submissions(CURRENT, &[("accepted/a.sh", DOUBLE_SH)]);
    assert!(!dir.run("verify p").stderr.contains("duplicate"));
    dir.write("p/data/secret/b/2.in", "2\n").write("p/data/secret/b/2.ans", "4\n");
    dir.run("verify p").exits(0).complains("duplicate inputs: secret/a/1, secret/b/2");
    dir.run("verify p --spec 'n where 1 <= n <= 50'").exits(0).complains("n never reaches 50");
}

#[test]
fn a_derived_limit_is_kept_until_its_inputs_change() {
    let dir = package("problem_format_version: 2025-09\n");
    // The tests share a cache, so the source must be one that it has never seen.
    let source = format!("{DOUBLE_SH} # {}\n", dir.path("").display());
    dir.write("p/submissions/accepted/a.sh", &source);
    let is_kept = |flags| {
        let run = dir.run(&format!("verify p {flags}")).exits(0).complains("time limit 1 s");
        run.stderr.contains("kept from an earlier run")
    };
    assert_eq!([is_kept(""), is_kept(""), is_kept("--retime")], [false, true, false]);
    dir.write("p/submissions/accepted/a.sh", source + "\n");
    assert_eq!([is_kept(""), is_kept("")], [false, true]);
    dir.write("p/data/secret/a/1.in", "2 \n");
    assert!(!is_kept(""));
}

#[test]
fn a_timing_that_the_judge_failed_in_is_not_kept() {
    let dir = with_submissions("validation: custom\n", &[("accepted/a.sh", DOUBLE_SH)]);
    let mended = dir.path("mended");
    dir.write("p/output_validators/v/run", format!("[ -e {} ] && exit 42", mended.display()));
    dir.run("verify p").exits(3).complains("not used for the time limit");
    dir.write("mended", "").run("verify p").exits(0).complains("s of submissions/accepted/a.sh");
}

#[test]
fn a_solution_that_cannot_be_run_is_listed_and_fails_nothing() {
    let submissions =
        [("accepted/a.sh", DOUBLE_SH), ("accepted/b.py", "#!/usr/bin/env absentlang\n")];
    let dir = with_submissions(CURRENT, &submissions);
    let run = dir.run("verify p --json").exits(0).complains("skipped submissions/accepted/b.py");
    let skipped = &run.json()["programs"][1];
    assert!(skipped["verdict"].is_null() && skipped["message"].to_string().contains("absentlang"));
    dir.run("verify p").exits(0).prints("not run");
}
