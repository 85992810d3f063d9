//! A warm start must never change a result.
//!
//! Running everything cold would pass too, so each program logs how it was started: a line of
//! `warm` or `cold`, and the process id of what started it.

use std::collections::HashSet;

use crate::misbehaviour::zoo_dir;
use crate::support::{Run, TestDir, repository};
use crate::zoo::behaviours;

const ONE_SQUARE: &str = "--max-size 1x1 --cases 6";
const DIFFERENCE: &str = "after a warm start";

struct Fuzzed {
    run: Run,
    /// For each warm start, the server's process id.
    servers: Vec<String>,
}

fn fuzz(dir: &TestDir, arguments: &str, variables: &[(&str, &str)]) -> Fuzzed {
    let (log, hooks) = (dir.write("starts", "").path("starts"), repository("tests/warm"));
    let mut command =
        dir.command(&format!("fuzz {arguments} --seed 1 --shrink-time 0 -j 1 --json"));
    for language in ["c", "cpp"] {
        let header = hooks.join("log_start.h");
        command.arg(format!("--compile-flags={language}: -D_GNU_SOURCE= -include {header:?}"));
    }
    command.env("LOG", log).env("PYTHONPATH", hooks).envs(variables.iter().copied());
    let run = Run::of(&mut command);
    assert_eq!(dir.processes(), [0; 0]);
    let starts = dir.read("starts");
    let servers = starts.lines().filter_map(|line| line.strip_prefix("warm ")).map(Into::into);
    Fuzzed { run, servers: servers.collect() }
}

/// Checks that all cases pass warm as well, and returns how many servers that took.
#[track_caller]
fn passes_warm(dir: &TestDir, arguments: &str, act: &str) -> usize {
    println!("{arguments} {act}");
    let Fuzzed { run, servers } = fuzz(dir, arguments, &[("ACT", act)]);
    let run = run.exits(0);
    assert!(!run.stderr.contains(DIFFERENCE) && servers.len() >= 4, "{servers:?}\n{}", run.stderr);
    servers.into_iter().collect::<HashSet<_>>().len()
}

/// The verdict of a search, which must end on the same case with warm starts and without.
#[track_caller]
fn verdict_both_ways(dir: &TestDir, arguments: &str, variables: &[(&str, &str)]) -> String {
    println!("{arguments} {variables:?}");
    let cold = fuzz(dir, &format!("{arguments} --cold"), variables);
    // A first case that fails slowly, as a JVM's can on a loaded machine, is not tried warm.
    let attempts = (0..5).map(|_| fuzz(dir, arguments, variables));
    let warm = attempts.into_iter().find(|warm| !warm.servers.is_empty()).expect("a warm start");
    assert!(
        cold.servers.is_empty() && !warm.run.stderr.contains(DIFFERENCE),
        "{}",
        warm.run.stderr
    );
    let [warm, cold] = [warm, cold].map(|fuzzed| fuzzed.run.json());
    assert_eq!((&warm["verdict"], &warm["cases"]), (&cold["verdict"], &cold["cases"]));
    warm["verdict"].as_str().unwrap().to_owned()
}

#[test]
fn misbehaving_programs_get_their_verdicts_warm() {
    needs!("gcc", "python3");
    // The zoo knows one board, which is one shard of this exhaustive run.
    let shard = |index: u32| format!("--exhaustive --max-size 2x2 --shard {index}/999");
    let is_sample = |index: &u32| {
        let command =
            format!(r#"fuzz bluff {} --shrink-time 0 -- printf '..\nX.\n'"#, shard(*index));
        TestDir::new().run(&command).status == Some(0)
    };
    let sample = shard((1..999).find(is_sample).unwrap());
    for behaviour in behaviours().filter(|behaviour| ["zoo.c", "zoo.py"].contains(&behaviour.file))
    {
        let (file, act, limit) = (behaviour.file, behaviour.act, behaviour.time_limit());
        let arguments = format!("bluff {file} {sample} --time-limit {limit}");
        let Fuzzed { run, servers } = fuzz(&zoo_dir(file), &arguments, &[("ACT", act)]);
        assert_eq!(run.json()["verdict"], behaviour.verdict, "{act}: {}", run.stdout);
        assert!(behaviour.verdict != "AC" || !servers.is_empty(), "{act} never ran warm");
    }
}

#[test]
fn mutants_fail_on_the_same_case_warm_and_cold() {
    needs!("g++", "python3");
    for problem in ["bluff", "froggie"] {
        for file in repository(&format!("solutions/{problem}/wrong_answer")).read_dir().unwrap() {
            let arguments = format!("{problem} {:?} --cases 2000", file.unwrap().path());
            assert_eq!(verdict_both_ways(&TestDir::new(), &arguments, &[]), "WA");
        }
    }
}

/// Runs a program of `tests/warm`, which checks its own state on each run.
fn check_unusual(file: &str, flags: &str, right: &[&str], wrong: &[(&str, &str)]) {
    let (dir, arguments) = (TestDir::new(), format!("bluff {file} {ONE_SQUARE} {flags}"));
    dir.bring(&format!("tests/warm/{file}"));
    for act in right {
        assert_eq!(passes_warm(&dir, &arguments, act), 1, "the server was replaced");
    }
    for &(act, verdict) in wrong {
        assert_eq!(verdict_both_ways(&dir, &arguments, &[("ACT", act)]), verdict);
    }
}

#[test]
fn unusual_cpp_programs_run_warm_as_they_do_cold() {
    needs!("g++");
    let right = ["unflushed", "atexit", "destructor", "thread", "reopen"];
    check_unusual("unusual.cpp", "", &right, &[("quick-exit", "WA"), ("throws", "RTE")]);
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
    check_unusual("unusual.py", "", &right, &wrong);
}

#[test]
fn unusual_pypy_programs_run_warm_as_they_do_cold() {
    needs!("pypy3");
    let right = ["unflushed", "atexit", "thread", "own-file", "exit"];
    let wrong = [("quick-exit", "WA"), ("destructor", "WA"), ("exit-text", "RTE")];
    check_unusual("unusual.py", "--language pypy", &right, &wrong);
}

#[test]
fn unusual_java_programs_run_warm_as_they_do_cold() {
    needs!("javac");
    let right = ["closes", "descriptors", "exit", "big-stack", "exit-in-thread"];
    check_unusual("Unusual.java", "", &right, &[("unflushed", "WA"), ("throws", "RTE")]);
    check_unusual("Unusual.java", "--memory-limit 256", &["property", "handler", "table"], &[]);
}

#[test]
fn a_jvm_that_a_run_has_changed_is_replaced_and_in_the_end_given_up() {
    needs!("javac");
    let dir = TestDir::new();
    dir.bring("tests/warm/Unusual.java");
    for act in ["hook", "daemon", "halt"] {
        assert_eq!(passes_warm(&dir, &format!("bluff Unusual.java {ONE_SQUARE}"), act), 4);
    }
}

#[test]
fn a_warm_java_checker_gets_its_arguments_and_gives_its_status() {
    needs!("javac");
    let source = r#"import java.nio.file.*;
        public class Check { public static void main(String[] files) throws Exception {
            if (Check.class.getClassLoader().getName() == null)
                Files.writeString(Path.of(System.getenv("LOG")), "warm 0\n", StandardOpenOption.APPEND);
            System.exit(System.in.read() == Files.readAllBytes(Path.of(files[0]))[0] ? 42 : 43);
        } }"#;
    let dir = TestDir::new();
    dir.write("Check.java", source).write("gen.sh", "echo $1").write("a.sh", "cat");
    let roles = "--gen gen.sh --checker Check.java --convention kattis";
    passes_warm(&dir, &format!("custom a.sh {roles} --cases 6"), "");
}

#[test]
fn a_rust_program_starts_warm_with_new_statics_and_hash_seeds() {
    needs!("rustc");
    let source = r#"use std::{hash::BuildHasher, io::Write, sync::atomic::*};
        static RUNS: AtomicU32 = AtomicU32::new(0);
        fn main() {
            assert_eq!(RUNS.fetch_add(1, Ordering::Relaxed), 0);
            let parent = format!("/proc/{}/comm", std::os::unix::process::parent_id());
            if std::fs::read(parent).unwrap() != b"callbluff\n" {
                let log = std::fs::File::options().append(true).open(std::env::var("LOG").unwrap());
                writeln!(log.unwrap(), "warm {}", std::hash::RandomState::new().hash_one(0)).unwrap();
            }
            println!(".");
        }"#;
    let dir = TestDir::new();
    assert_eq!(passes_warm(dir.write("a.rs", source), &format!("bluff a.rs {ONE_SQUARE}"), ""), 6);
}

#[test]
fn a_failure_that_shows_only_warm_is_not_reported() {
    needs!("python3");
    let dir = TestDir::new();
    dir.write("a.py", "import sys\nprint('X' if '_callbluff' in sys.modules else '.')\n");
    fuzz(&dir, &format!("bluff a.py {ONE_SQUARE}"), &[]).run.exits(0).complains(DIFFERENCE);
}

fn python_verdict(dir: &TestDir, script: &str, variables: &[(&str, &str)]) -> String {
    verdict_both_ways(dir.write("a.py", script), &format!("bluff a.py {ONE_SQUARE}"), variables)
}

#[test]
fn a_module_beside_the_script_wins_over_a_preloaded_one() {
    needs!("python3");
    let dir = TestDir::new();
    let script = "import heapq\nprint(getattr(heapq, 'MAP', '.'))\n";
    assert_eq!(python_verdict(dir.write("heapq.py", "MAP = 'X'\n"), script, &[]), "WA");
}

#[test]
fn a_module_that_python_is_told_not_to_find_is_not_found_warm() {
    needs!("python3");
    let dir = TestDir::new();
    dir.write("helper.py", "print('.')\n");
    python_verdict(&dir, "import helper\n", &[("PYTHONSAFEPATH", "1")]);
}

#[test]
fn output_that_python_loses_at_exit_is_lost_warm_too() {
    needs!("python3");
    let script = "import gc\ngc.disable()\ndef cycle(): pass\nout = open(1, 'w')\nout.write('.')\n";
    python_verdict(&TestDir::new(), script, &[]);
}

#[test]
fn a_script_in_another_encoding_never_starts_warm_where_it_would_pass() {
    needs!("python3");
    let dir = TestDir::new();
    dir.write("a.py", b"# caf\xe9\nprint('.')\n");
    let Fuzzed { run, servers } = fuzz(&dir, &format!("bluff a.py {ONE_SQUARE}"), &[]);
    assert!(servers.is_empty() && !run.exits(1).stderr.contains(DIFFERENCE));
}

/// Checks that `module` is loaded before each warm run, and that `draw` differs in each.
fn draws_differ(flags: &str, module: &str, draw: &str, variables: &[(&str, &str)]) {
    let dir = TestDir::new();
    let log = dir.path("drawn");
    let script = format!(
        "import sys\nis_loaded = '{module}' in sys.modules\nimport {module}\n\
         if sys.flags.no_site: print(is_loaded, {draw}, file=open({log:?}, 'a'))\nprint('.')\n"
    );
    dir.write("a.py", script);
    fuzz(&dir, &format!("bluff a.py {ONE_SQUARE} {flags}"), variables).run.exits(0);
    let drawn = dir.read("drawn");
    let warm: HashSet<&str> = drawn.lines().filter(|line| line.starts_with("True")).collect();
    assert_eq!(warm.len(), 6, "{drawn}");
}

#[test]
fn each_warm_python_run_draws_its_own_random_numbers() {
    needs!("python3", "pypy3");
    for flags in ["", "--language pypy"] {
        draws_differ(flags, "random", "random.random()", &[]);
    }
}

#[test]
fn numpy_is_loaded_once_and_seeded_for_each_run() {
    let has_numpy = |path: &&str| {
        let mut python = TestDir::new().tool("env");
        python.current_dir("/").env("PATH", path).args(["python3", "-c", "import numpy"]);
        python.output().unwrap().status.success()
    };
    let usual = std::env::var("PATH").unwrap();
    let Some(path) = [&usual, "/usr/bin:/bin"].into_iter().find(has_numpy) else {
        return needs!("python3-numpy");
    };
    draws_differ("--memory-limit 256", "numpy", "numpy.random.random()", &[("PATH", path)]);
}

#[test]
fn what_a_script_imports_is_loaded_once_and_what_it_only_mentions_is_not() {
    needs!("python3");
    let dir = TestDir::new();
    let script = "import sys\nloaded = set(sys.modules)\n# import sympy\nx = 1; from scipy import (part)\n\
                  assert not sys.flags.no_site or 'scipy.part' in loaded and 'sympy' not in loaded\n\
                  print('.')\n";
    for file in ["lib/scipy/__init__.py", "lib/scipy/part.py", "lib/sympy.py"] {
        dir.write(file, "");
    }
    let path = format!("{}:{}", repository("tests/warm").display(), dir.path("lib").display());
    assert_eq!(python_verdict(&dir, script, &[("PYTHONPATH", &path)]), "AC");
}

#[test]
fn a_python_reference_finds_its_memory_as_new_whatever_the_last_run_did() {
    needs!("python3");
    let dir = TestDir::new();
    dir.bring("tests/warm/reference.py").write("a.sh", "read n; echo $((2 * n))\n");
    let arguments = "fuzz custom a.sh --reference reference.py --spec 'n where 0 <= n <= 7' \
                     --reference-where 'n <= 7' --seed 1 --cases 80 -j 1";
    let run = Run::of(dir.command(arguments).env("MAPS", dir.path("maps"))).exits(0);
    assert!(!run.stderr.contains(DIFFERENCE), "{}", run.stderr);
    let log = dir.read("maps");
    let servers: HashSet<_> = log.lines().map(|line| line.split(' ').next()).collect();
    assert_eq!((log.lines().count(), servers.len()), (80, 1));
    // Freed and restored memory may be split into other mappings, but it covers the same addresses.
    let bytes = |line: &str| -> u64 {
        let address = |text| u64::from_str_radix(text, 16).unwrap();
        let ranges = line.split(' ').filter_map(|range| range.split_once('-'));
        ranges.map(|(start, end)| address(end) - address(start)).sum()
    };
    assert_eq!(log.lines().map(bytes).collect::<HashSet<_>>().len(), 1);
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
