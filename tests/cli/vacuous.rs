//! An AC is never given for a run that proved nothing, or on a warm start alone.

use std::process::Stdio;

use crate::support::{Run, TestDir, eventually};

const FUZZ: &str = "fuzz custom --reference same.sh --shrink-time 0 --seed 1";

fn with_reference() -> TestDir {
    let dir = TestDir::new();
    dir.write("same.sh", "cat\n").write("seed.sh", "echo $1\n").write("1.in", "1\n");
    dir
}

#[test]
fn a_generator_seeded_by_an_address_goes_cold() {
    needs!("gcc");
    let dir = with_reference();
    dir.write("gen.c", "#include <stdio.h>\n#include <stdlib.h>\nint main() { printf(\"%lu\\n\", (unsigned long)malloc(1)); }\n");
    let run = dir.run(&format!("{FUZZ} --gen gen.c --cases 60 --json -- cat")).exits(0);
    assert!(run.json()["distinct_cases"].as_u64().unwrap() > 50, "{}", run.stdout);
    run.complains("the generator gen.c gave another result after a warm start");
}

#[test]
fn a_generator_that_seeds_itself_stays_warm() {
    needs!("python3");
    let dir = with_reference();
    dir.write("gen.py", "import random\nprint(random.getrandbits(60))\n");
    let run = dir.run(&format!("{FUZZ} --gen gen.py --cases 20 --json -- cat")).exits(0);
    assert_eq!((&run.json()["distinct_cases"], &*run.stderr), (&20.into(), ""));
}

#[test]
fn repeated_cases_are_counted_and_their_cause_named() {
    let dir = with_reference();
    dir.write("constant.sh", "echo 5\n");
    let run = dir.run(&format!("{FUZZ} --gen constant.sh --cases 30 -- cat")).exits(0);
    run.prints("AC after 30 cases, 1 distinct").complains("ignores the seed");
    dir.run("gen custom --gen constant.sh --count 9 --out t")
        .exits(0)
        .complains("only 1 distinct case in 9");
    let run = dir.run(&format!("{FUZZ} --gen seed.sh --cases 30 -- cat")).exits(0);
    assert_eq!((run.stdout.contains("distinct"), &*run.stderr), (false, ""));
}

#[test]
fn the_very_case_that_failed_warm_is_run_cold() {
    needs!("python3");
    let dir = with_reference();
    let count = dir.path("count").display().to_string();
    dir.write("count", "").write("gen.sh", format!("echo >> {count}; wc -l < {count}\n"));
    dir.write("a.py", "n = int(input())\nwhile n == 27:\n    pass\nprint(n)\n");
    let run = dir
        .run(&format!("{FUZZ} a.py --gen gen.sh --cases 40 -j 1 --time-limit 0.5 --json"))
        .exits(1);
    assert_eq!(
        (&run.json()["verdict"], &run.json()["failure"]["input"]),
        (&"TLE".into(), &"27\n".into())
    );
}

#[test]
fn a_program_that_passes_only_warm_fails_in_every_role() {
    needs!("python3");
    let dir = with_reference();
    // The fork server starts the interpreter with -S.
    dir.write("warm_only.py", "import sys\nassert sys.flags.no_site\nprint(input())\n");
    dir.run(&format!("{FUZZ} warm_only.py --gen seed.sh --cases 5"))
        .exits(1)
        .prints("RTE after 1 case");
    for role in ["--reference", "--validator"] {
        dir.run(&format!("fuzz custom --gen seed.sh {role} warm_only.py --cases 5 -- cat"))
            .exits(3)
            .complains("warm_only.py");
    }
}

#[test]
fn a_reference_that_never_prints_is_an_error() {
    let dir = with_reference();
    dir.write("to_file.sh", "cat > output.txt\n");
    let flags = "--gen seed.sh --reference to_file.sh";
    for command in [
        format!("fuzz custom {flags} --cases 3 -- true"),
        format!("fuzz custom {flags} --cases 3 -- cat"),
        format!("gen custom {flags} --count 3 --out t"),
        "judge custom --reference to_file.sh --case 1.in -- true".to_owned(),
    ] {
        dir.run(&command)
            .exits(3)
            .complains("to_file.sh printed nothing on any case")
            .complains("freopen");
    }
}

#[test]
fn an_answer_may_be_blank_on_some_cases() {
    let dir = with_reference();
    dir.write("rare.sh", "read n; [ $((n % 5)) != 0 ] || echo five\n");
    dir.run("fuzz custom --gen seed.sh --reference rare.sh --seed 1 --cases 1 -- sh rare.sh")
        .exits(0);
}

#[test]
fn zero_points_are_not_accepted() {
    let dir = with_reference();
    for checker in [
        "echo points 0 >&2; exit 7",
        "echo 'partially correct (0)' >&2",
        "echo 0 > $3/score.txt; exit 42",
    ] {
        dir.write("check.sh", checker);
        for role in ["--checker", "--interactor"] {
            dir.run(&format!("judge custom --case 1.in {role} check.sh --json -- true"))
                .exits(1)
                .rules("WA", "0 points");
        }
        dir.run("fuzz custom --gen seed.sh --checker check.sh --cases 5 --shrink-time 0 -- true")
            .exits(1)
            .prints("0 points");
    }
}

#[test]
fn fuzz_holds_a_program_to_the_references_points() {
    let dir = with_reference();
    dir.write("check.sh", "echo points $(cat $2) >&2; exit 7").write("best.sh", "echo 10\n");
    let fuzz = "fuzz custom --gen seed.sh --checker check.sh --reference best.sh --cases 5 --shrink-time 0";
    dir.run(&format!("{fuzz} -- echo 10")).exits(0);
    dir.run(&format!("{fuzz} -- echo 4")).exits(1).prints("it got 4 points, and the reference 10");
}

#[test]
fn judge_runs_the_validator_that_it_is_given() {
    let dir = with_reference();
    dir.write("1.ans", "1\n").write("v.sh", "echo n is too small >&2; exit 1\n");
    dir.run("judge custom --case 1.in --validator v.sh -- cat")
        .exits(2)
        .complains("1.in is invalid: v.sh: n is too small");
}

#[test]
fn a_flag_without_effect_draws_a_warning() {
    let dir = with_reference();
    dir.write("1.ans", "1\n").write("ok.sh", "exit 0\n");
    for (command, flag) in [
        ("judge custom --case 1.in --gen seed.sh -- cat", "--gen"),
        ("judge custom --case 1.in --shrink-time 3 -- cat", "--shrink-time"),
        ("judge custom --case 1.in --checker ok.sh --tolerance 1 -- cat", "--tolerance"),
        ("validate custom 1.in --validator ok.sh --reference same.sh", "--reference"),
    ] {
        dir.run(command).exits(0).complains(&format!("{flag} has no effect"));
    }
}

#[test]
fn an_interruption_before_any_case_gives_no_verdict() {
    let dir = with_reference();
    let started = dir.path("started");
    dir.write("slow.sh", format!("touch {}; sleep 1000\n", started.display()));
    let mut command = dir.command(&format!("{FUZZ} --gen slow.sh --json -- cat"));
    let child = command.stdout(Stdio::piped()).spawn().unwrap();
    eventually("the generator starts", || started.exists());
    dir.shell(&format!("kill -INT {}", child.id())).exits(0);
    let document = Run::from(child.wait_with_output().unwrap()).exits(130).json();
    assert_eq!((&document["verdict"], &document["cases"]), (&().into(), &0.into()));
}
