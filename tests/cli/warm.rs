//! A warm start must never change a result.

use std::collections::HashSet;

use crate::misbehaviour::zoo_dir;
use crate::support::{Run, TestDir, repository};
use crate::zoo::behaviours;

fn both(dir: &TestDir, arguments: &str, act: &str) -> String {
    both_under(dir, arguments, ("ACT", act))
}

/// The verdict and case count of a run, which must be the same warm and cold.
fn both_under(dir: &TestDir, arguments: &str, (variable, value): (&str, &str)) -> String {
    let [warm, cold] = ["", "--cold"].map(|start| {
        let mut command =
            dir.command(&format!("fuzz {arguments} --seed 1 --shrink-time 0 --json {start}"));
        let document = Run::of(command.env(variable, value)).json();
        (document["verdict"].as_str().unwrap().to_owned(), document["cases"].clone())
    });
    assert_eq!(warm, cold, "{arguments} {variable}={value}");
    assert_eq!(dir.processes(), [0; 0]);
    warm.0
}

#[test]
fn misbehaving_programs_get_their_verdicts_warm() {
    needs!("gcc", "python3");
    // The zoo knows one board, which is this case of this exhaustive run.
    let count = |dir: &TestDir| {
        let script = r#"printf "..\nX.\n""#;
        let is_sample = |k: &u32| {
            let arguments =
                format!("fuzz bluff --exhaustive --max-size 2x2 --shard {k}/999 --shrink-time 0");
            dir.run(&format!("{arguments} -- sh -c '{script}'")).status == Some(0)
        };
        (1..999).find(is_sample).unwrap()
    };
    let place = count(&TestDir::new());
    for behaviour in behaviours().filter(|behaviour| ["zoo.c", "zoo.py"].contains(&behaviour.file))
    {
        let (file, limit) = (behaviour.file, behaviour.time_limit());
        let flags =
            format!("--exhaustive --max-size 2x2 --shard {place}/999 --shrink-time 0 --json");
        let dir = zoo_dir(file);
        let mut command = dir.command(&format!("fuzz bluff {file} {flags} --time-limit {limit}"));
        let document = Run::of(command.env("ACT", behaviour.act)).json();
        assert_eq!(document["verdict"], behaviour.verdict, "{}: {document}", behaviour.act);
        assert_eq!(dir.processes(), [0; 0]);
    }
}

#[test]
fn mutants_fail_on_the_same_case_warm_and_cold() {
    needs!("g++", "python3");
    for problem in ["bluff", "froggie"] {
        for file in repository(&format!("solutions/{problem}/wrong_answer")).read_dir().unwrap() {
            let arguments = format!("{problem} {:?} --cases 2000", file.unwrap().path());
            assert_eq!(both(&TestDir::new(), &arguments, ""), "WA");
        }
    }
}

/// Runs a program of `tests/warm`, which logs its parent's name and its own state on each run.
fn check_unusual(file: &str, right: &[&str], wrong: &[(&str, &str)]) {
    for &act in right {
        let dir = TestDir::new();
        let mut command = dir
            .bring(&format!("tests/warm/{file}"))
            .command(&format!("fuzz bluff {file} --max-size 1x1 --cases 6 -j 1"));
        Run::of(command.env("ACT", act).env("LOG", dir.path("parents"))).exits(0);
        // A fallback to cold starts would pass too, so make sure that there was none.
        let parents = dir.read("parents");
        assert!(parents.lines().count() == 6 && !parents.contains("callbluff"), "{act}: {parents}");
    }
    for &(act, verdict) in wrong {
        let dir = TestDir::new();
        dir.bring(&format!("tests/warm/{file}"));
        assert_eq!(
            both(&dir, &format!("bluff {file} --max-size 1x1 --cases 6"), act),
            verdict,
            "{act}"
        );
    }
}

#[test]
fn unusual_cpp_programs_run_warm_as_they_do_cold() {
    needs!("g++");
    let right = ["unflushed", "atexit", "destructor", "thread", "reopen"];
    check_unusual("unusual.cpp", &right, &[("quick-exit", "WA"), ("throws", "RTE")]);
}

#[test]
fn unusual_python_programs_run_warm_as_they_do_cold() {
    needs!("python3");
    let right = ["unflushed", "atexit", "thread", "own-file", "destructor", "exit", "exit-0"];
    let wrong = [
        ("quick-exit", "WA"),
        ("daemon", "WA"),
        ("late-garbage", "WA"),
        ("exit-text", "RTE"),
        ("exit-float", "RTE"),
    ];
    check_unusual("unusual.py", &right, &wrong);
}

#[test]
fn a_failure_that_shows_only_warm_is_not_reported() {
    needs!("python3");
    let dir = TestDir::new();
    dir.write("a.py", "import sys\nprint('X' if '_callbluff' in sys.modules else '.')\n");
    assert_eq!(both(&dir, "bluff a.py --max-size 1x1 --cases 6", ""), "AC");
}

#[test]
fn a_module_beside_the_script_wins_over_a_preloaded_one() {
    needs!("python3");
    let dir = TestDir::new();
    dir.write("a.py", "import heapq\nprint(getattr(heapq, 'MAP', '.'))\n")
        .write("heapq.py", "MAP = 'X'\n");
    assert_eq!(both(&dir, "bluff a.py --max-size 1x1 --cases 6", ""), "WA");
}

#[test]
fn a_module_that_python_is_told_not_to_find_is_not_found_warm() {
    needs!("python3");
    let dir = TestDir::new();
    dir.write("a.py", "import helper\n").write("helper.py", "print('.')\n");
    both_under(&dir, "bluff a.py --max-size 1x1 --cases 3", ("PYTHONSAFEPATH", "1"));
}

#[test]
fn each_warm_python_run_draws_its_own_random_numbers() {
    needs!("python3");
    let dir = TestDir::new();
    let log = dir.path("drawn");
    let draw =
        format!("print('_callbluff' in sys.modules, random.random(), file=open({log:?}, 'a'))");
    dir.write("a.py", format!("import random, sys\n{draw}\nprint('.')\n"));
    dir.run("fuzz bluff a.py --max-size 1x1 --cases 6 -j 1").exits(0);
    let drawn = dir.read("drawn");
    let warm: HashSet<&str> = drawn.lines().filter(|line| line.starts_with("True")).collect();
    assert_eq!(warm.len(), 6, "{drawn}");
}

#[test]
fn a_flaky_failure_is_not_mistaken_for_the_warm_starts_fault() {
    needs!("python3");
    let dir = TestDir::new();
    let mark = dir.path("once");
    dir.write(
        "a.py",
        format!(
            "import os\nprint('.' if os.path.exists({mark:?}) else 'X')\nopen({mark:?}, 'w')\n"
        ),
    );
    dir.run("fuzz bluff a.py --max-size 1x1 --cases 6 -j 1").exits(1).prints("flaky");
}

#[test]
fn output_that_python_loses_at_exit_is_lost_warm_too() {
    needs!("python3");
    let dir = TestDir::new();
    dir.write(
        "a.py",
        "import gc\ngc.disable()\ndef cycle(): pass\nout = open(1, 'w')\nout.write('.')\n",
    );
    both(&dir, "bluff a.py --max-size 1x1 --cases 3", "");
}

#[test]
fn a_script_in_another_encoding_fails_warm_as_it_does_cold() {
    needs!("python3");
    let dir = TestDir::new();
    dir.write("a.py", b"# caf\xe9\nprint('.')\n");
    assert_ne!(both(&dir, "bluff a.py --max-size 1x1 --cases 3", ""), "AC");
}
