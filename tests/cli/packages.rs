//! Small Kattis packages, written here, through `judge`, `verify`, `validate` and `fuzz`.

mod format;
mod scores;
mod verify;

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use crate::support::{Run, TestDir};

const CURRENT: &str = "problem_format_version: 2025-09\nlimits:\n  time_limit: 1\n";
const DOUBLE: &str = "print(2 * int(input()))\n";
const DOUBLE_SH: &str = "read n; echo $((n * 2))";

/// The package `p`, which asks for twice a number.
fn package(manifest: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("p/problem.yaml", manifest);
    for (name, number) in [("sample/1", 1), ("secret/a/1", 2), ("secret/b/1", 3)] {
        dir.write(&format!("p/data/{name}.in"), format!("{number}\n"));
        dir.write(&format!("p/data/{name}.ans"), format!("{}\n", 2 * number));
    }
    dir
}

fn judge(dir: &TestDir, script: &str) -> Run {
    Run::of(dir.command("judge p --json -- sh -c").arg(script))
}

fn verdicts(run: &Run) -> String {
    let cases = run.json()["programs"][0]["cases"].as_array().unwrap().clone();
    cases.iter().map(|case| case["verdict"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

/// The submissions that `verify` finds fault with.
fn unexpected(run: &Run) -> Vec<String> {
    let programs = run.json()["programs"].as_array().unwrap().clone();
    let failed = programs.iter().filter(|program| program["as_expected"] == false);
    failed.map(|program| program["program"].as_str().unwrap().replace("submissions/", "")).collect()
}

fn zipped(files: &[(&str, &str)], links: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(contents.as_bytes()).unwrap();
    }
    for (name, goal) in links {
        zip.add_symlink(*name, *goal, SimpleFileOptions::default()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn what_a_package_lacks_is_a_warning() {
    let dir = package(CURRENT);
    std::fs::remove_dir_all(dir.path("p/data/sample")).unwrap();
    let run = judge(&dir, "read n; echo $((n * 2))").exits(0);
    assert_eq!(run.first_case()["name"], "secret/a/1");
    run.complains("no statement").complains("no sample").complains("no input validator");
    judge(&package(""), "read n; echo $((n * 2))").exits(0).complains("so it is 2 s");
}

#[test]
fn groups_and_cases_inherit_and_override_validator_arguments() {
    let near = "read n; echo $((n * 2)).1";
    let dir = package(CURRENT);
    dir.write("p/data/secret/test_group.yaml", "output_validator_args: [float_tolerance, 0.5]\n");
    assert_eq!(verdicts(&judge(&dir, near)), "WA AC AC");
    dir.write("p/data/secret/b/1.yaml", "output_validator_args: []\n");
    assert_eq!(verdicts(&judge(&dir, near)), "WA AC WA");

    let legacy = package("validator_flags: float_absolute_tolerance 0.01\n");
    legacy.write("p/.timelimit", "1\n");
    legacy.write("p/data/secret/a/testdata.yaml", "output_validator_flags: float_tolerance 0.5\n");
    assert_eq!(verdicts(&judge(&legacy, near)), "WA AC WA");
}

#[test]
fn yaml_reads_the_same_with_a_mark_and_windows_line_ends() {
    let dir =
        package("\u{feff}validator_flags: float_tolerance 0.5\r\nlimits:\r\n  time_limit: 1\r\n");
    judge(&dir, "read n; echo $((n * 2)).1").exits(0);
}

#[test]
fn what_cannot_be_judged_rightly_is_refused_by_name() {
    for (manifest, cause) in [
        ("problem_format_version: 2031-01\n", "the format 2031-01 is not implemented"),
        ("type: submit-answer\n", "submit-answer problems are not implemented"),
        ("type: interactve\n", "did you mean interactive?"),
        ("validation: custom\n", "asks for an output validator"),
        ("validator_flags: float_tolerence 1\n", "did you mean float_tolerance?"),
        ("limits:\n  memory: lots\n", "limits: memory must be a number"),
        ("limits: [\n", "problem.yaml"),
    ] {
        judge(&package(manifest), "true").exits(2).complains(cause);
    }
}

#[test]
fn a_validator_of_scripts_is_built_and_its_message_shown() {
    let dir = package(CURRENT);
    dir.write("p/output_validator/build", "cp template run\n")
        .write("p/output_validator/advice", "try doubling");
    dir.write(
        "p/output_validator/template",
        "#!/bin/sh\ncmp -s - \"$2\" && exit 42\ncat advice > \"$3\"judgemessage.txt\nexit 43\n",
    );
    judge(&dir, "read n; echo $((n * 2))").exits(0);
    judge(&dir, "echo 2").exits(1).rules("WA", "try doubling");
    judge(&dir, "echo 0; exit 9").exits(1).rules("RTE", "status 9");
}

#[test]
fn a_validator_that_fails_is_a_judge_error() {
    let dir = package(&format!("{CURRENT}  validation_time: 0.2\n  validation_output: 1\n"));
    for (script, cause) in [
        ("exit 0", "status 0"),
        ("kill -SEGV $$", "SIGSEGV"),
        ("while :; do :; done", "CPU time limit"),
        ("exec cat /dev/zero", "output limit"),
        ("exec cat /dev/zero >&2", "output limit"),
        ("head -c 2000000 /dev/zero > \"$3\"judgemessage.txt; exit 42", "MiB of feedback"),
    ] {
        dir.write("p/output_validator/run", script);
        judge(&dir, "echo 2").exits(3).rules("JE", cause);
    }
}

#[test]
fn a_validator_may_be_several_sources_with_constants_in_them() {
    needs!("gcc");
    let dir = package(&format!("{CURRENT}constants:\n  yes: 42\n"));
    dir.write("p/output_validator/a.c", "int rule(void);\nint main(void) { return rule(); }\n");
    dir.write("p/output_validator/b.c", "int rule(void) { return {{yes}}; }\n");
    judge(&dir, "echo anything").exits(0);
    std::fs::remove_file(dir.path("p/output_validator/b.c")).unwrap();
    dir.write("p/output_validator/a.c", "#include \"yes.h\"\nint main(void) { return YES; }\n");
    dir.write("p/output_validator/yes.h", "#define YES {{yes.value}}\n");
    judge(&dir, "echo anything").exits(0);
}

#[test]
fn each_pass_gets_the_input_that_the_last_one_left() {
    let dir = package(&format!("type: multi-pass\n{CURRENT}"));
    let validator = |passes: u32| {
        let script = format!(
            "read got; read given < \"$1\"; [ \"$got\" = $((given * 2)) ] || exit 43\n\
             echo >> \"$3\"count; [ $(wc -l < \"$3\"count) = {passes} ] || echo 50 > \"$3\"nextpass.in\nexit 42\n"
        );
        dir.write("p/output_validator/run", script);
    };
    validator(2);
    judge(&dir, "read n; echo $((n * 2))").exits(0);
    judge(&dir, "read n; echo $((n * 2 % 10))").rules("WA", "pass 2");
    validator(3);
    judge(&dir, "read n; echo $((n * 2))").exits(3).rules("JE", "limit of 2 passes");
}

#[test]
fn an_interactive_problem_may_have_several_passes() {
    let dir = package(&format!("type: [interactive, multi-pass]\n{CURRENT}"));
    dir.write(
        "p/output_validator/run",
        "read given < \"$1\"; echo $given; read got; [ \"$got\" = $((given * 2)) ] || exit 43\n\
         [ $given = 50 ] || echo 50 > \"$3\"nextpass.in\nexit 42\n",
    );
    judge(&dir, "read n; echo $((n * 2))").exits(0);
    judge(&dir, "read n; echo $((n * 2 % 10))").rules("WA", "pass 2");
}

#[test]
fn a_case_may_give_the_program_arguments_and_files() {
    needs!("python3");
    let dir = package(CURRENT);
    dir.write("p/data/secret/a/1.yaml", "args: [factor]\n")
        .write("p/data/secret/a/1.files/factor", "2");
    dir.write("a.py", "import sys\nprint(int(open(sys.argv[1]).read()) * int(input()))\n");
    assert_eq!(verdicts(&dir.run("judge p a.py --json")), "RTE AC RTE");
}

#[test]
fn included_files_join_a_submission_and_may_drive_it() {
    needs!("python3");
    let dir = package(CURRENT);
    dir.write("p/include/python3/tools.py", "FACTOR = 2\n");
    dir.write("a.py", "from tools import FACTOR\nprint(FACTOR * int(input()))\n");
    dir.run("judge p a.py").exits(0);
    dir.write(
        "p/include/python3/__main__.py",
        "from twice import twice\nprint(twice(int(input())))\n",
    );
    dir.write("twice.py", "twice = lambda n: 2 * n\n").run("judge p twice.py").exits(0);
}

#[test]
fn a_program_may_be_a_folder() {
    needs!("python3");
    let dir = package(CURRENT);
    dir.write("mine/main.py", "import work\n").write("mine/work.py", DOUBLE);
    dir.run("judge p mine").exits(0);
    dir.write("mine/other.c", "").run("judge p mine").exits(2).complains("mixes languages");
}

#[test]
fn the_time_limit_is_derived_from_the_slowest_accepted_run() {
    needs!("python3");
    let dir = package(
        "problem_format_version: 2025-09\nlimits:\n  time_resolution: 0.001\n  time_multipliers:\n    ac_to_time_limit: 20\n",
    );
    dir.write("p/submissions/accepted/fast.py", DOUBLE);
    let slow = format!("import time\nwhile time.process_time() < 0.2: pass\n{DOUBLE}");
    dir.write("p/submissions/accepted/slow.py", slow);
    let run = judge(&dir, "true").complains("of submissions/accepted/slow.py");
    let limit = run.stderr.split("time limit ").nth(1).unwrap().split(' ').next().unwrap();
    assert!(limit.parse::<f64>().unwrap() >= 4.0, "{limit}");
}

#[test]
fn verify_holds_every_case_to_the_folder_and_the_format() {
    needs!("python3");
    let dir = package(CURRENT);
    let wrong_then_crash = "n = int(input())\nprint(0)\nassert n < 3\n";
    for (name, source) in [
        ("accepted/a.py", DOUBLE),
        ("accepted/b.sh", "read n; echo $((n * 2))\n"),
        ("accepted/misfiled.py", "print(2)\n"),
        ("rejected/a.py", wrong_then_crash),
        ("run_time_error/a.py", wrong_then_crash),
        ("time_limit_exceeded/idle.py", "import os\nos.kill(os.getpid(), 19)\n"),
        ("wrong_answer/a.py", wrong_then_crash),
        ("wrong_answer/a.kt", ""),
    ] {
        dir.write(&format!("p/submissions/{name}"), source);
    }
    let run =
        dir.run("verify p --json").exits(1).complains("skipped submissions/wrong_answer/a.kt");
    assert_eq!(run.json()["programs"][1]["program"], "submissions/accepted/b.sh");
    assert_eq!(
        unexpected(&run),
        ["accepted/misfiled.py", "run_time_error/a.py", "wrong_answer/a.py"]
    );
    dir.write("p/problem.yaml", "limits:\n  time_limit: 1\n");
    assert_eq!(
        unexpected(&dir.run("verify p --json")),
        ["accepted/misfiled.py", "wrong_answer/a.py"]
    );
}

#[test]
fn submissions_yaml_adds_rules_by_pattern_group_and_message() {
    needs!("python3");
    let dir = package(CURRENT);
    dir.write(
        "p/output_validator/run",
        "cmp -s - \"$2\" && exit 42\necho not twice > \"$3\"judgemessage.txt\nexit 43\n",
    );
    dir.write("p/submissions/wrong_answer/four.py", "print(4)\n");
    dir.write("p/submissions/wrong_answer/six.py", "print(6)\n");
    dir.write("p/submissions/mixed/plain.txt", DOUBLE);
    let rules = "wrong_answer/{four,six}.*:\n  message: not twice\n  secret/a:\n    permitted: [AC]\n\
        mixed:\n  language: python3\n  permitted: [AC]\n";
    let run = dir.write("p/submissions/submissions.yaml", rules).run("verify p --json");
    assert_eq!(run.json()["programs"][0]["verdict"], "AC");
    assert_eq!(unexpected(&run), ["wrong_answer/six.py"]);
    dir.write("p/submissions/submissions.yaml", rules.replace("not twice", "thrice"));
    dir.run("verify p").exits(1).prints("four.py: no judge message holds \"thrice\"");
}

#[test]
fn validate_runs_the_input_validators_with_their_groups_arguments() {
    let dir = package(CURRENT);
    dir.write(
        "p/input_validators/small/run",
        "read n; [ $n -le ${1:-9} ] && exit 42\necho too large; exit 43\n",
    );
    dir.run("validate p").exits(0);
    dir.write("p/data/secret/test_group.yaml", "input_validator_args:\n  small: ['2']\n");
    let run = dir.run("validate p").exits(1).prints("valid     p/data/secret/a/1.in");
    run.prints("invalid   p/data/secret/b/1.in: input_validators/small: too large");
}

#[test]
fn a_generator_fuzzes_a_package_against_its_accepted_submission() {
    needs!("python3");
    let dir = package(CURRENT);
    dir.write("p/submissions/accepted/a.py", DOUBLE);
    dir.write("p/input_validators/large/run", "read n && [ $n -ge 100 ] && exit 42\n");
    dir.write("gen.sh", "echo $(($1 % 99 + 101))\n")
        .write("a.py", "print(2 * int(input()) % 100)\n");
    let failure =
        &dir.run("fuzz p a.py --gen gen.sh --shrink-time 120 --json").exits(1).json()["failure"];
    assert_eq!((&failure["input"], &failure["unvalidated"]), (&"100\n".into(), &false.into()));
    assert!(failure["path"].as_str().unwrap().starts_with("callbluff-failures/p/"));
}

#[test]
fn a_zip_is_judged_like_its_folder_with_its_links_followed() {
    let files = [
        ("p/problem.yaml", CURRENT),
        ("p/data/secret/1.in", "1\n"),
        ("p/data/secret/1.ans", "2\n"),
    ];
    let links = [
        ("p/data/sample", "secret"),
        ("p/data/secret/2.in", "1.in"),
        ("p/data/secret/2.ans", "../secret/1.ans"),
    ];
    let dir = TestDir::new();
    dir.write("p.zip", zipped(&files, &links));
    assert_eq!(verdicts(&dir.run("judge p.zip --json -- echo 2")), "AC AC AC AC");
    dir.run("judge p.zip -- echo 3").exits(1).prints("callbluff judge p.zip --only sample/1");
}

#[test]
fn a_zip_stays_within_its_folder_and_its_size() {
    let dir = TestDir::new();
    let refuses = |zip: Vec<u8>, cause| {
        drop(dir.write("p.zip", zip).run("judge p.zip -- true").exits(2).complains(cause))
    };
    let outside = dir.path("outside").display().to_string();
    refuses(zipped(&[("p/../../outside", "")], &[]), "lies outside the zip");
    refuses(zipped(&[(&outside, "")], &[]), "lies outside the zip");
    refuses(zipped(&[], &[("p/link", &outside)]), "leads outside the zip");
    refuses(b"no zip".to_vec(), "a folder or a zip file");
    assert!(!dir.path("outside").exists());

    let declaring = |size: u32| {
        let mut zip = zipped(&[("a", "some text"), ("b", "text"), ("c", "text")], &[]);
        let headers: Vec<usize> =
            (0..zip.len()).filter(|&at| zip[at..].starts_with(b"PK\x01\x02")).collect();
        headers
            .into_iter()
            .for_each(|at| zip[at + 24..at + 28].copy_from_slice(&size.to_le_bytes()));
        zip
    };
    refuses(declaring(0xf000_0000), "the limit for an unpacked zip is 8 GiB");
    refuses(declaring(1), "\"a\"");
}

#[test]
fn a_sandboxed_program_cannot_read_the_package_but_its_validator_can() {
    let dir = package(CURRENT);
    if dir.run("judge p --sandbox -- true").status == Some(2) {
        return crate::support::skip("this kernel has no sandbox");
    }
    dir.write("p/output_validator/run", "cmp -s - \"$2\" && exit 42\nexit 43\n");
    let peek = format!("cat {}/data/sample/1.an?", dir.path("p").display());
    dir.run(&format!("judge p --only sample/1 -- sh -c '{peek}'")).exits(0);
    dir.run(&format!("judge p --only sample/1 --sandbox -- sh -c '{peek}'")).exits(1);
    dir.run("judge p --only sample/1 --sandbox -- echo 2").exits(0);
}
