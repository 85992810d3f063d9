//! Scores in the legacy format, the draft and 2025-09.

use serde_json::json;

use super::{DOUBLE_SH, judge, unexpected, verdicts};
use crate::support::{Run, TestDir};

const LEGACY: &str = "type: scoring\nlimits:\n  time_limit: 5\n";
const CURRENT: &str = "problem_format_version: 2025-09\ntype: scoring\nlimits:\n  time_limit: 5\n";
/// Accepts everything, and writes the output into the file named by its first flag.
const SCORER: &str =
    "read got; [ \"$got\" = none ] || echo $got > \"$3${4:-score.txt}\"; exit 42\n";

/// Asks for twice a number: 1 in the sample, 2 and 3 in `a`, 4 and 5 in `b`.
fn package(manifest: &str, group_files: &[(&str, &str)]) -> TestDir {
    let dir = TestDir::new();
    dir.write("p/problem.yaml", manifest);
    for (folder, n) in
        [("sample", 1), ("secret/a", 2), ("secret/a", 3), ("secret/b", 4), ("secret/b", 5)]
    {
        dir.write(&format!("p/data/{folder}/{n}.in"), format!("{n}\n"));
        dir.write(&format!("p/data/{folder}/{n}.ans"), format!("{}\n", 2 * n));
    }
    let name = if manifest.contains("format_version") { "test_group" } else { "testdata" };
    for (folder, text) in group_files {
        dir.write(&format!("p/data/{folder}/{name}.yaml"), text);
    }
    dir
}

fn subtasks() -> TestDir {
    package(
        LEGACY,
        &[
            (".", "on_reject: continue\ngrader_flags: ignore_sample\nrange: 0 100\n"),
            ("secret", "grader_flags: first_error accept_if_any_accepted\n"),
            ("secret/a", "on_reject: break\ngrader_flags: min\naccept_score: 30\nrange: 0 30\n"),
            ("secret/b", "on_reject: break\ngrader_flags: min\naccept_score: 70\nrange: 0 70\n"),
        ],
    )
}

/// A program that is wrong on these inputs, written as a shell's pattern.
fn wrong_on(inputs: &str) -> String {
    format!("read n; case $n in {inputs}) echo 0;; *) echo $((n * 2));; esac")
}

/// Such as `30: sample AC 1, secret WA 30`.
fn scores(run: &Run) -> String {
    let program = &run.json()["programs"][0];
    let number = |score: &serde_json::Value| score.as_f64().map_or("-".into(), |it| it.to_string());
    let groups = program["groups"].as_array().unwrap().iter().map(|group| {
        let verdict =
            if group["skipped"] == true { "skipped" } else { group["verdict"].as_str().unwrap() };
        format!("{} {verdict} {}", group["name"].as_str().unwrap(), number(&group["score"]))
    });
    format!("{}: {}", number(&program["score"]), groups.collect::<Vec<_>>().join(", "))
}

fn total(run: &Run) -> f64 {
    run.json()["programs"][0]["score"].as_f64().unwrap_or_else(|| panic!("{run:?}"))
}

#[test]
fn a_subtask_pays_only_in_full_and_ends_at_its_first_failure() {
    let dir = subtasks();
    let full = judge(&dir, DOUBLE_SH).exits(0);
    assert_eq!(scores(&full), "100: sample AC 1, secret AC 100, secret/a AC 30, secret/b AC 70");
    let partial = judge(&dir, &wrong_on("2")).exits(1);
    assert_eq!(scores(&partial), "70: sample AC 1, secret AC 70, secret/a WA 0, secret/b AC 70");
    assert_eq!(verdicts(&partial), "AC WA AC AC");
    assert_eq!(partial.json()["programs"][0]["cases"][2]["score"], 70.0);
    assert_eq!(total(&judge(&dir, &wrong_on("1")).exits(1)), 100.0);

    dir.write("a.sh", wrong_on("5")).write("b.sh", DOUBLE_SH);
    dir.run("judge p a.sh").prints("WA  secret/b").prints("0/70").prints("a.sh: score 30/100");
    dir.run("judge p a.sh b.sh").prints("AC 30  WA 0").prints("100/100");
}

#[test]
fn a_part_of_the_cases_has_no_total() {
    let dir = subtasks();
    let run = dir.write("a.sh", DOUBLE_SH).run("judge p a.sh --json --only secret/a/2").exits(0);
    assert_eq!(scores(&run), "-: secret AC -, secret/a AC -");
    assert_eq!(total(&dir.run("judge p a.sh --json --fail-fast").exits(0)), 100.0);
    let run = dir.write("a.sh", wrong_on("2")).run("judge p a.sh --json --fail-fast").exits(1);
    assert_eq!(
        (verdicts(&run), &run.json()["programs"][0]["score"]),
        ("AC WA".into(), &json!(null))
    );
}

#[test]
fn the_default_grader_has_all_its_flags() {
    let program = "read n; case $n in 2) echo 0;; 4|5) exit 1;; *) echo $((n * 2));; esac";
    for (flags, secret) in [
        ("", "secret RTE 1"),
        ("first_error max", "secret WA 3"),
        ("max always_accept avg", "secret AC 0.5"),
        ("min accept_if_any_accepted", "secret RTE -2"),
    ] {
        let root = "on_reject: continue\naccept_score: 4\nreject_score: -1\n";
        let flags = format!("grader_flags: {flags}\n");
        let plain = "grader_flags: sum\n";
        let dir = package(
            LEGACY,
            &[(".", root), ("secret", &flags), ("secret/a", plain), ("secret/b", plain)],
        );
        let scores = scores(&judge(&dir, program).exits(1));
        assert!(scores.contains(&format!("{secret},")), "{flags}: {scores}");
    }
}

#[test]
fn by_default_samples_score_and_a_failure_skips_the_rest() {
    let dir = package(LEGACY, &[]);
    assert_eq!(total(&judge(&dir, DOUBLE_SH).exits(0)), 5.0);
    let run = judge(&dir, &wrong_on("3")).exits(1);
    assert_eq!(scores(&run), "2: sample AC 1, secret WA 1, secret/a WA 1, secret/b skipped 0");
    let deprecated = format!("{LEGACY}grading:\n  on_reject: grade\n  accept_score: 10\n");
    assert_eq!(total(&judge(dir.write("p/problem.yaml", deprecated), &wrong_on("3"))), 40.0);
}

#[test]
fn a_custom_grader_gets_its_flags_and_its_childrens_results() {
    let dir =
        package(LEGACY, &[("secret/a", "grading: custom\ngrader_flags: 7\non_reject: continue\n")]);
    judge(&dir, DOUBLE_SH).exits(2).complains("needs one program in graders/");
    dir.write("p/graders/g.sh", "[ \"$(cat)\" = \"AC 1\nWA 0\" ] && echo AC $1.5\n");
    assert_eq!(total(&judge(&dir, &wrong_on("3")).exits(1)), 10.5);
    for (grader, cause) in
        [("echo fine", "not a verdict and a score"), ("exit 1", "the grader graders/g.sh failed")]
    {
        let run = judge(dir.write("p/graders/g.sh", grader), DOUBLE_SH).exits(3).complains(cause);
        assert_eq!(run.json()["programs"][0]["verdict"], "JE");
    }
}

#[test]
fn a_legacy_validator_scores_each_case_and_less_may_be_better() {
    let manifest = format!("{LEGACY}validation: custom score\ngrading:\n  objective: min\n");
    let dir = package(&manifest, &[(".", "range: -5 50\n")]);
    dir.write("p/output_validators/v.sh", SCORER);
    assert_eq!(total(&judge(&dir, "echo -1").exits(0)), -5.0);
    assert_eq!(total(&judge(&dir, "echo 2.5").exits(1)), 12.5);
    judge(&dir, "echo 11").exits(3).complains("the score 55 is outside its range");
    judge(&dir, "echo none").exits(3).rules("JE", "without the score.txt");
    judge(&dir, "echo much").exits(3).rules("JE", "not a number");
    dir.write("p/problem.yaml", format!("{LEGACY}validation: custom\n"));
    judge(&dir, "echo 1").exits(3).rules("JE", "does not allow");
    dir.write("p/problem.yaml", manifest)
        .write("p/output_validators/v.sh", SCORER.replace("42", "43"));
    judge(&dir, "echo 0").exits(1).rules("WA", "");
    judge(&dir, "echo 1").exits(3).rules("JE", "rejected the output and yet wrote score.txt");
}

#[test]
fn groups_of_2025_aggregate_and_depend_on_each_other() {
    let dir = package(CURRENT, &[]);
    assert_eq!(scores(&judge(&dir, &wrong_on("1|3"))), "75: sample WA -, secret WA 75");
    dir.write("p/data/secret/a/test_group.yaml", "max_score: 40\n");
    let group_b =
        |text: &str| dir.write("p/data/secret/b/test_group.yaml", format!("max_score: 60\n{text}"));
    assert_eq!(total(&judge(group_b("score_aggregation: sum"), &wrong_on("2|5"))), 30.0);
    assert_eq!(total(&judge(group_b("score_aggregation: min"), &wrong_on("5"))), 40.0);
    let run = judge(group_b("require_pass: secret/a"), &wrong_on("3")).exits(1);
    assert_eq!(scores(&run), "0: sample AC -, secret WA 0, secret/a WA 0, secret/b skipped 0");
    assert_eq!(verdicts(&run), "AC AC WA");
    assert_eq!(total(&judge(&dir, DOUBLE_SH).exits(0)), 100.0);
    dir.write("p/data/secret/test_group.yaml", "require_pass: [sample]\n");
    assert_eq!(verdicts(&judge(&dir, &wrong_on("1"))), "WA");

    judge(group_b("require_pass: secret/c"), "true").exits(2).complains("names secret/c");
    judge(group_b("score_aggregation: summ"), "true").exits(2).complains("did you mean sum?");
    dir.write("p/data/secret/b/test_group.yaml", "score_aggregation: sum\n");
    judge(&dir, "true").exits(2).complains("secret/b: it needs a max_score");
}

#[test]
fn a_gradebook_has_a_column_for_each_group_with_a_score() {
    let dir = package(CURRENT, &[("secret/a", "max_score: 30"), ("secret/b", "max_score: 70")]);
    dir.write("a.sh", wrong_on("5")).run("judge p a.sh --csv g.csv").exits(1);
    let table = dir.read("g.csv");
    assert!(table.contains(r#""reason","group secret","group secret/a","#), "{table}");
    assert!(table.ends_with(",30,30,0\r\n"), "{table}");
}

#[test]
fn both_score_files_of_2025_are_held_to_their_bounds() {
    let dir = package(CURRENT, &[]);
    dir.write("p/output_validator/run", SCORER);
    assert_eq!(total(&judge(&dir, "echo none").exits(0)), 100.0);
    assert_eq!(total(&judge(&dir, "echo 1e1").exits(1)), 40.0);
    judge(&dir, "echo 26").exits(3).rules("JE", "outside 0 to 25");
    let secret = |text| dir.write("p/data/secret/test_group.yaml", text);
    let multiplier = "output_validator_args: [score_multiplier.txt]\n";
    assert_eq!(total(&judge(secret(multiplier), "echo 0.5").exits(1)), 50.0);
    judge(&dir, "echo 1.5").exits(3).rules("JE", "outside 0 to 1");
    assert_eq!(total(&judge(secret("max_score: unbounded\n"), "echo 500").exits(0)), 2000.0);
    judge(&dir, "echo none").exits(3).rules("JE", "without the score.txt");
    judge(secret("score_aggregation: pass-fail\n"), "echo 1")
        .exits(3)
        .rules("JE", "does not allow");
}

#[test]
fn the_draft_shares_out_the_points_that_no_group_states() {
    let draft = CURRENT.replace("2025-09", "2023-07-draft");
    let dir = package(&draft, &[("secret/a", "scoring:\n  score: 20\n  aggregation: sum\n")]);
    let run = judge(&dir, &wrong_on("2"));
    assert_eq!(scores(&run), "90: sample AC -, secret WA 90, secret/a WA 10, secret/b AC 80");
    dir.write("p/data/secret/b/test_group.yaml", "scoring:\n  require-pass: secret/a/2\n");
    assert_eq!(total(&judge(&dir, &wrong_on("2"))), 10.0);
}

#[test]
fn a_case_that_subtasks_share_runs_once() {
    let dir = subtasks();
    dir.shell("ln -s ../a/2.in ../a/2.ans p/data/secret/b/").exits(0);
    let run = judge(&dir, "read n; echo $n >> runs; echo $((n * 2))").exits(0);
    assert_eq!((total(&run), verdicts(&run)), (100.0, "AC AC AC AC AC AC".into()));
    assert_eq!(dir.read("runs").lines().count(), 5);
}

#[test]
fn verify_holds_partial_solutions_and_stated_scores() {
    let dir = subtasks();
    for (name, source) in [
        ("accepted/a.sh", DOUBLE_SH.to_owned()),
        ("partially_accepted/full.sh", DOUBLE_SH.to_owned()),
        ("partially_accepted/none.sh", wrong_on("*")),
        ("partially_accepted/some.sh", wrong_on("5")),
        ("wrong_answer/a.sh", "read n; echo 0; [ $n != 4 ]".to_owned()),
    ] {
        dir.write(&format!("p/submissions/{name}"), source);
    }
    let run = dir.run("verify p --json").exits(1);
    assert_eq!(unexpected(&run), ["partially_accepted/full.sh", "partially_accepted/none.sh"]);

    let dir = package(CURRENT, &[("secret/a", "max_score: 40"), ("secret/b", "max_score: 60")]);
    dir.write("p/submissions/rejected/a.sh", wrong_on("5"));
    let verify = |rule: &str| {
        dir.write("p/submissions/submissions.yaml", format!("rejected/a.sh:\n  {rule}\n"))
            .run("verify p")
    };
    verify("score: 40").exits(0);
    verify("score: [10, 40]\n  secret/b: {score: 0}").exits(0);
    verify("score: [41, 99]").exits(1).prints("must get score 41 to 99, and scored 40");
    verify("secret/*: {score: 40}").exits(1).prints("score 40 on secret/b, and scored 0");
}

#[test]
fn the_points_of_a_loose_checker_add_up() {
    let dir = TestDir::new();
    dir.write("c/1.in", "3\n").write("c/2.in", "4.5\n").write("c/1.ans", "").write("c/2.ans", "");
    dir.write("check.sh", "echo points $(cat \"$2\") >&2; exit 7\n");
    assert_eq!(total(&dir.run("judge custom --case c --checker check.sh --json -- cat")), 7.5);
}
