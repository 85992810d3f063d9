//! `judge` and `verify` on the built-in problems.

use crate::support::{SAMPLE_BOARD, SAMPLE_LEVEL, TestDir};

const SAMPLE_GAME: &str = r#"#!/bin/sh
for expected in 2 2 1 1 N; do read value; [ "$value" = $expected ] || exit 1; done
step() { echo F; read reply; [ "$reply" = "$1" ] || exit 1; }
step 0; echo R; step 1; step 0; echo R; step 1; echo R; step 0
echo ..; echo X.
"#;

#[test]
fn the_statements_sample_game_is_accepted() {
    let dir = TestDir::new();
    dir.write("sample.in", SAMPLE_BOARD).write_executable("game", SAMPLE_GAME);
    let case = dir.run("judge bluff game --case sample.in --json").exits(0).first_case();
    assert_eq!((&case["name"], &case["verdict"]), (&"sample".into(), &"AC".into()));
    assert_eq!((&case["steps"], &case["steps_bound"]), (&5.into(), &3.into()));
    assert!(case["memory_kib"].as_u64().unwrap() > 0 && case["wall_s"].as_f64().unwrap() > 0.0);
    assert!(case["cpu_s"].is_number());
}

#[test]
fn one_step_past_max_steps_is_wrong() {
    let dir = TestDir::new();
    dir.write("sample.in", SAMPLE_BOARD).write_executable("game", SAMPLE_GAME);
    dir.run("judge bluff game --case sample.in --max-steps 5").exits(0);
    dir.run("judge bluff game --case sample.in --max-steps 4 --json").rules("WA", "--max-steps");
}

#[test]
fn every_bundled_solver_passes_its_suite() {
    let dir = TestDir::new();
    for solver in ["bluff", "bluff depth-first", "bluff-dmoj", "froggie", "froggie closed-form"] {
        let problem = solver.split(' ').next().unwrap();
        dir.run(&format!("judge {problem} -- callbluff solve {solver}")).exits(0).prints("AC");
    }
}

#[test]
fn each_version_of_bluff_names_the_other() {
    let dir = TestDir::new();
    let judge = |problem, solver| {
        dir.run(&format!("judge {problem} --fail-fast --json -- callbluff solve {solver}")).exits(1)
    };
    judge("bluff", "bluff-dmoj").rules("WA", "bluff-dmoj");
    judge("bluff-dmoj", "bluff").rules("WA", "judge as bluff");
}

#[test]
fn every_solution_gets_its_folders_verdict() {
    needs!("gcc", "g++", "python3", "javac");
    for problem in ["bluff", "bluff-dmoj", "froggie"] {
        let root = crate::support::repository("solutions").join(problem);
        let folders = root.read_dir().unwrap().flatten();
        let files = folders.flat_map(|folder| folder.path().read_dir().unwrap().flatten());
        let paths = files.map(|file| file.path().display().to_string());
        // A cold start on each case of the suite would take these a minute.
        let (slow, quick): (Vec<_>, Vec<_>) = paths.partition(|path| {
            path.contains("/accepted/") && (path.ends_with(".py") || path.ends_with(".java"))
        });
        let dir = TestDir::new();
        let filter: String = quick.iter().map(|path| format!(" -s {path:?}")).collect();
        let document = dir.run(&format!("verify {problem} --json{filter}")).exits(0).json();
        assert_eq!(document["programs"].as_array().unwrap().len(), quick.len());
        for path in slow {
            dir.run(&format!("fuzz {problem} {path:?} --seed 1 --cases 100")).exits(0);
        }
    }
}

#[test]
fn verify_fails_when_a_solution_gets_another_verdict() {
    needs!("g++", "python3");
    TestDir::new().run("verify bluff-dmoj --max-steps 1").exits(1).prints("NOT AC");
}

#[test]
fn answers_are_compared_by_token_and_without_case() {
    let dir = TestDir::new();
    dir.write("a.in", SAMPLE_LEVEL);
    let judge = |output| dir.run(&format!("judge froggie --case a.in --json -- printf '{output}'"));
    judge(r"\n  SAFE \r\n").rules("AC", "");
    judge("squish").rules("WA", "expected safe, got squish");
    judge("safe safe").rules("WA", "followed by");
    judge(" ").rules("WA", "got nothing");
}

#[test]
fn in_a_batch_run_a_crash_comes_before_the_answer() {
    let dir = TestDir::new();
    dir.write("a.in", SAMPLE_LEVEL);
    dir.run("judge froggie --case a.in --json -- sh -c 'echo no; exit 3'").rules("RTE", "status 3");
}

#[test]
fn the_reference_wins_over_a_wrong_answer_file() {
    let dir = TestDir::new();
    dir.write("data/deep/a.in", SAMPLE_LEVEL).write("data/deep/a.ans", "squish\n");
    dir.run("judge froggie --case data -- echo safe").exits(0).complains("a.ans disagrees");
}

#[test]
fn a_disputed_case_is_judged_with_a_note() {
    let dir = TestDir::new();
    dir.write("a.in", "1 3\n2 3 1\n1 ULU\n");
    dir.run("judge froggie --case a.in -- echo safe").exits(0).complains("disputed");
}

#[test]
fn a_bad_case_is_named_with_its_line_and_cause() {
    let dir = TestDir::new();
    dir.write("bad.in", "1 3\n0 9 0\n1 UU\n").write("huge.in", vec![b' '; 2 << 20]);
    dir.run("judge froggie --case bad.in -- true").exits(2).complains("bad.in: line 2: expected");
    dir.run("judge froggie --case huge.in -- true").exits(2).complains("too large");
    dir.run("judge froggie --case /dev/zero -- true").exits(2).complains("too large");
    dir.run("judge froggie --case gone.in -- true").exits(2).complains("gone.in");
    dir.run("judge froggie --case config -- true").exits(2);
}

#[test]
fn a_case_saved_on_windows_reaches_the_program_in_canonical_form() {
    let dir = TestDir::new();
    let text = "\u{feff}3\t7\r\n\r\n0 3 1 \r\n1 2 1\r\n2 3 2\r\n2 uuuu";
    dir.write("a.in", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    dir.run("judge froggie --case a.in -- sh -c 'cat > seen; echo safe'").exits(0);
    assert_eq!(dir.read("seen"), SAMPLE_LEVEL);
}

#[test]
fn the_rerun_command_repeats_the_failure_whatever_the_file_is_called() {
    let dir = TestDir::new();
    dir.write_executable("it's \x1b[2J$odd", "#!/bin/sh\necho oops >&2; echo safe\n");
    let run = dir.shell("callbluff judge froggie it* --time-limit 5 --fail-fast").exits(1);
    assert!(!run.stdout.contains('\x1b') && run.stdout.contains("oops"));
    let rerun = run.stdout.lines().find_map(|line| line.strip_prefix("rerun  ")).unwrap();
    assert!(rerun.contains("--time-limit 5"));
    dir.shell(rerun).exits(1).prints("on sample-2").prints("passed 0 of 1 case");
}

#[test]
fn several_programs_make_a_table() {
    let dir = TestDir::new();
    dir.write("a.in", SAMPLE_LEVEL);
    dir.write_executable("good", "#!/bin/sh\necho safe\n").write_executable("bad", "exit 1\n");
    let run = dir.run("judge froggie good bad --case a.in").exits(1);
    let rows = run.stdout.lines().rev().take(2).map(|row| row.split_whitespace().take(3));
    let cells: Vec<&str> = rows.flatten().collect();
    assert_eq!(cells, ["bad", "RTE", "0/1", "good", "AC", "1/1"]);
}

#[test]
fn every_case_runs_unless_told_to_fail_fast() {
    let dir = TestDir::new();
    let count = |flags| {
        let run = dir.run(&format!("judge froggie --json {flags} -- echo safe")).exits(1);
        run.json()["programs"][0]["cases"].as_array().unwrap().len()
    };
    assert!(count("") > 100);
    assert_eq!([count("--fail-fast -j 1"), count("--fail-fast -j 8")], [2, 2]);
}
