//! `fuzz`, and shrinking.

use std::collections::HashSet;

use serde_json::Value;

use crate::support::TestDir;

fn desk_with(solution: &str) -> TestDir {
    let dir = TestDir::new();
    dir.bring(&format!("solutions/{solution}"));
    dir
}

fn size_of(failure: &Value) -> Vec<u32> {
    let input = failure["input"].as_str().unwrap();
    input.split_whitespace().take(2).map(|number| number.parse().unwrap()).collect()
}

#[test]
fn a_failure_is_shrunk_explained_saved_and_can_be_rerun() {
    needs!("python3");
    let dir = desk_with("froggie/wrong_answer/no_entering_cars.py");
    let run = dir.run("fuzz froggie no_entering_cars.py --seed 7").exits(1);
    let run = run.prints("(seed 7), shrunk from").prints("\n    1 3\n").prints("enters lane 1");
    let after = |label| run.stdout.lines().find_map(|line| line.strip_prefix(label)).unwrap();
    dir.run(&format!("validate froggie --strict {}", after("saved  "))).exits(0);
    dir.shell(after("rerun  ")).exits(1).prints("expected squish, got safe");
}

#[test]
fn a_seed_gives_the_same_failure_whatever_the_jobs_and_the_start() {
    needs!("g++");
    let dir = desk_with("froggie/wrong_answer/leftward_sign.cpp");
    let fuzz = |flags| {
        let document =
            dir.run(&format!("fuzz froggie leftward_sign.cpp --seed 3 --json {flags}")).json();
        (document["verdict"].clone(), document["cases"].clone(), document["failure"].clone())
    };
    let alone = fuzz("-j 1 --shrink-time 100");
    assert_eq!(alone.0, "WA");
    assert_eq!(alone, fuzz("-j 7 --shrink-time 100"));
    assert_eq!(alone, fuzz("--cold --shrink-time 100"));
}

#[test]
fn bluff_failures_shrink_to_the_smallest_board_that_shows_them() {
    needs!("g++");
    for (file, area) in [("wrong_turn.cpp", 2), ("array_80.cpp", 81)] {
        let dir = desk_with(&format!("bluff/wrong_answer/{file}"));
        let run =
            dir.run(&format!("fuzz bluff {file} --seed 1 --cases 1000 --shrink-time 100 --json"));
        let failure = &run.exits(1).json()["failure"];
        assert_eq!(size_of(failure).iter().product::<u32>(), area);
        let transcript =
            dir.read(&failure["path"].as_str().unwrap().replace(".in", ".interaction"));
        assert!(transcript.starts_with('<') && transcript.contains("\n>F\n<"));
    }
}

#[test]
fn a_saved_game_comes_with_a_command_that_replays_it() {
    let dir = TestDir::new();
    let run = dir.run("fuzz bluff --seed 1 -- echo X").exits(1);
    let replay = run.stdout.lines().find_map(|line| line.strip_prefix("watch  ")).unwrap();
    dir.shell(replay).exits(0).prints("WA wrong map");
}

#[test]
fn judge_shrinks_a_users_case_and_leaves_it_alone() {
    needs!("g++");
    let dir = desk_with("froggie/wrong_answer/no_parked_cars.cpp");
    let level = "3 9\n0 9 0\n0 1 0\n0 9 0\n4 LRLRUUUU\n";
    let run = dir
        .write("a.in", level)
        .run("judge froggie no_parked_cars.cpp --case a.in --shrink --json");
    assert_eq!(size_of(&run.exits(1).json()["programs"][0]["failure"]), [1, 3]);
    assert_eq!(dir.read("a.in"), level);
}

#[test]
fn saved_failures_come_first_and_are_not_counted() {
    let dir = TestDir::new();
    let first = dir.run("fuzz froggie --json -- echo safe").exits(1).json();
    let second = dir.run("fuzz froggie --json -- echo safe").exits(1);
    assert!(!second.stderr.contains("not shrunk"), "{}", second.stderr);
    let second = second.json();
    assert_eq!(
        (&second["cases"], &second["failure"]["path"]),
        (&0.into(), &first["failure"]["path"])
    );
    for flags in ["--seed 1", "--shard 1/2", "--exhaustive --max-size 1x3"] {
        assert_ne!(
            dir.run(&format!("fuzz froggie --json {flags} -- echo safe")).json()["cases"],
            0
        );
    }
    let run = dir.run("fuzz froggie --cases 20 --json -- callbluff solve froggie").exits(0);
    assert_eq!((&run.json()["cases"], &run.json()["failure"]), (&20.into(), &Value::Null));
}

#[test]
fn a_saved_disputed_case_never_fails_a_fair_run() {
    let dir = TestDir::new();
    dir.write("callbluff-failures/bluff/a.in", "1\n3\n1\n1\nN\n.XX\n");
    let fuzz = |flags| dir.run(&format!("fuzz bluff --cases 5 {flags} -- echo ."));
    fuzz("--max-size 1x1").exits(0);
    fuzz("--disputed").exits(1).prints("saved earlier");
}

#[test]
fn a_failure_that_does_not_repeat_is_flaky() {
    let dir = TestDir::new();
    let script = "[ -e once ] && exec callbluff solve froggie; touch once; exit 1";
    let run = dir.run(&format!("fuzz froggie -j 1 --seed 1 --json -- sh -c '{script}'")).exits(1);
    let document = run.json();
    assert_eq!(
        (&document["verdict"], &document["failure"]["flaky"]),
        (&"RTE".into(), &true.into())
    );
    assert!(document["failure"]["original"].is_null());
}

#[test]
fn an_exhaustive_run_says_what_it_proved() {
    needs!("g++");
    let dir = desk_with("bluff/accepted/depth_first.cpp");
    let fuzz = |flags| dir.run(&format!("fuzz bluff depth_first.cpp --exhaustive {flags}"));
    fuzz("--max-size 3x3").exits(0).prints("correct on all 4,036 boards up to 3×3");
    assert!(!fuzz("--max-size 3x3 --cases 10").exits(0).stdout.contains("correct on all"));
    fuzz("--max-size 9x9").exits(2).complains("out of reach");
}

#[test]
fn shards_are_disjoint_and_together_make_the_whole() {
    for run in ["--seed 5 --cases 31", "--exhaustive --max-size 2x2"] {
        let seen = |shard: &str| {
            let dir = TestDir::new();
            // The header tells most boards apart, and the solver gets them back.
            let script = "for i in 1 2 3 4 5; do read x; h=\"$h $x\"; done; echo $h >> seen; \
                          { printf \"%s\\n\" $h; cat; } | callbluff solve bluff";
            dir.run(&format!("fuzz bluff {run} -j 1 {shard} -- sh -c '{script}'")).exits(0);
            dir.read("seen").lines().map(str::to_owned).collect::<Vec<_>>()
        };
        let (whole, parts) = (seen(""), [1, 2, 3].map(|k| seen(&format!("--shard {k}/3"))));
        assert!(whole.iter().collect::<HashSet<_>>().len() > 10);
        assert_eq!(parts.iter().map(Vec::len).sum::<usize>(), whole.len());
        assert!(whole.iter().enumerate().all(|(index, case)| parts[index % 3][index / 3] == *case));
    }
}

#[test]
fn a_time_budget_ends_the_run() {
    let document = TestDir::new()
        .run("fuzz froggie --time 0.2 --json -- callbluff solve froggie")
        .exits(0)
        .json();
    assert!(
        document["cases"].as_u64().unwrap() > 0 && document["elapsed_s"].as_f64().unwrap() >= 0.2
    );
}

#[test]
fn bad_flags_are_usage_errors() {
    let dir = TestDir::new();
    dir.run("fuzz bluff -- true").exits(1).prints("saved");
    dir.run("fuzz bluff --family mase -- true").exits(2).complains("did you mean maze?");
    for flags in [
        "--shard 0/2",
        "--shard 3/2",
        "--time nan",
        "--time-limit 0",
        "--cases 0",
        "--max-size 0x5",
        "--exhaustive",
    ] {
        dir.run(&format!("fuzz bluff {flags} -- true")).exits(2);
    }
}

#[test]
fn another_reading_fails_only_on_disputed_cases_and_shrinks_to_one() {
    let dir = TestDir::new();
    let script = "cat > level; callbluff validate froggie level --strict >&2 || exit 1; \
                  callbluff solve froggie < level";
    let fuzz = |flags| {
        dir.run(&format!("fuzz froggie -j 1 --seed 2 --cases 5 --json {flags} -- sh -c '{script}'"))
    };
    fuzz("").exits(0);
    let failure = &fuzz("--disputed --shrink-time 3").exits(1).json()["failure"];
    assert!(failure["notes"][0].as_str().unwrap().contains("disputed"));
}
