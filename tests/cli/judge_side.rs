//! The judge's programs harm no file of the user's, and their failures hide no result.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::process::Stdio;

use crate::support::{TestDir, eventually};

/// Writes to every file that it is given, and to its stdin.
const OVERWRITE: &str =
    "for file in \"$@\" /proc/self/fd/0; do [ -f \"$file\" ] && echo spoilt > \"$file\"; done\n";

fn with_case() -> TestDir {
    let dir = TestDir::new();
    dir.write("t/1.in", "1 2\n").write("t/1.ans", "3\n").write("same.sh", "cat\n");
    dir
}

#[test]
fn no_program_can_change_the_users_cases() {
    for input in ["1 2\n", &"1 2\n".repeat(500_000)] {
        let dir = with_case();
        dir.write("t/1.in", input);
        dir.write("kattis.sh", format!("{OVERWRITE}exit 42\n"))
            .write("testlib.sh", format!("{OVERWRITE}exit 0\n"));
        for role in ["checker", "interactor", "validator"] {
            for program in ["kattis.sh", "testlib.sh"] {
                let run =
                    dir.run(&format!("judge custom --case t --{role} {program} -- sh testlib.sh"));
                run.prints("of 1 case");
                assert!(
                    dir.read("t/1.in") == input && dir.read("t/1.ans") == "3\n",
                    "{role} {program}"
                );
            }
        }
    }
}

#[test]
fn a_packages_interactor_cannot_empty_its_answer_file() {
    let dir = TestDir::new();
    dir.write("p/problem.yaml", "validation: custom interactive\n").write("p/.timelimit", "5");
    dir.write("p/data/secret/1.in", "1\n").write("p/data/secret/1.ans", "3\n");
    dir.write("p/output_validators/v/run", format!("#!/bin/sh\n{OVERWRITE}exit 42\n"));
    dir.run("judge p -- true").exits(0);
    assert_eq!([dir.read("p/data/secret/1.in"), dir.read("p/data/secret/1.ans")], ["1\n", "3\n"]);
}

#[test]
fn a_file_that_cannot_be_read_is_not_replaced_by_a_report() {
    needs!("setpriv");
    let dir = with_case();
    dir.write("notes.txt", "mine");
    let set_mode = |mode| {
        fs::set_permissions(dir.path("notes.txt"), fs::Permissions::from_mode(mode)).unwrap()
    };
    set_mode(0o200);
    // Without these capabilities, root is held to the permissions like anyone else.
    let is_root = dir.path("notes.txt").metadata().unwrap().uid() == 0;
    let prefix = if is_root { "setpriv --bounding-set=-dac_override,-dac_read_search" } else { "" };
    for flag in ["--junit", "--html"] {
        dir.shell(&format!("{prefix} callbluff judge custom --case t {flag} notes.txt -- echo 3"))
            .exits(2)
            .complains("left alone");
    }
    set_mode(0o600);
    assert_eq!(dir.read("notes.txt"), "mine");
}

#[test]
fn a_crash_is_not_hidden_by_the_interactor_that_it_leaves_at_end_of_file() {
    needs!("python3");
    let dir = with_case();
    dir.write("i.py", "print(1, flush=True)\ninput()\n").write("a.py", "input()\nprint(1 // 0)\n");
    let run = dir.run("judge custom a.py --case t --interactor i.py --json").exits(1);
    let case = run.rules("RTE", "the interactor i.py failed").first_case();
    assert!(case["stderr"].as_str().unwrap().contains("ZeroDivisionError"), "{case}");
}

#[test]
fn an_interactor_that_fails_by_itself_is_a_judge_error_with_the_exchange() {
    needs!("python3");
    let dir = with_case();
    dir.write("i.py", "print(1, flush=True)\ninput()\nraise KeyError\n");
    let run =
        dir.run("judge custom --case t --interactor i.py -- sh -c 'echo guess; cat >/dev/null'");
    run.exits(3).prints("JE").prints("KeyError").prints("program  guess");
}

#[test]
fn a_bound_of_42_does_not_make_a_validator_follow_kattis() {
    needs!("gcc");
    let dir = with_case();
    dir.write("v.c", "#include <stdio.h>\n#define MAXN 42\nint main() { int n; return scanf(\"%d\", &n) != 1 || n > MAXN; }\n");
    dir.run("validate custom t --validator v.c").exits(0);
    dir.write("t/2.in", "43\n")
        .run("validate custom t --validator v.c")
        .exits(1)
        .prints("invalid   t/2.in");
}

#[test]
fn a_checker_that_asserts_gets_advice_and_shows_the_output() {
    needs!("python3");
    let dir = with_case();
    dir.write("c.py", "import sys\nassert open(sys.argv[2]).read() == '3\\n'\n");
    let run = dir.run("judge custom --case t --checker c.py -- echo 12345").exits(3);
    run.prints("to reject an output, exit with 1").prints("got\n    12345\n");
}

#[test]
fn a_reference_that_fails_on_one_case_leaves_the_other_results() {
    let dir = TestDir::new();
    dir.write("t/1.in", "1 1\n").write("t/2.in", "1 0\n").write("t/3.in", "4 2\n");
    dir.write("divide.sh", "read a b; [ $b != 0 ] && echo $((a / b))\n");
    let run = dir.run("judge custom --case t --reference divide.sh --json -- echo 1").exits(3);
    let document = run.complains("the reference divide.sh failed").json();
    let cases = document["programs"][0]["cases"].as_array().unwrap();
    assert_eq!(
        cases.iter().map(|case| case["verdict"].as_str().unwrap()).collect::<Vec<_>>(),
        ["AC", "JE", "WA"]
    );
}

#[test]
fn fuzz_prints_its_json_and_saves_the_case_when_the_judges_side_fails() {
    let dir = with_case();
    dir.write("gen.sh", "echo $(($1 % 10))\n")
        .write("fragile.sh", "read n; [ $n != 7 ] || exit 5; echo $n\n");
    for flags in ["--reference fragile.sh", "--reference same.sh --validator fragile.sh"] {
        let document = dir
            .run(&format!("fuzz custom --gen gen.sh {flags} --seed 1 --json -- cat"))
            .exits(3)
            .json();
        assert_eq!(
            (&document["verdict"], &document["failure"]["input"]),
            (&"JE".into(), &"7\n".into())
        );
        assert_eq!(dir.read(document["failure"]["path"].as_str().unwrap()), "7\n");
    }
    dir.write("failing.sh", "[ $(($1 % 10)) != 7 ] && echo 1\n").write("broken.py", "def");
    for generator in ["failing.sh", "broken.py"] {
        let run = dir
            .run(&format!(
                "fuzz custom --gen {generator} --reference same.sh --seed 1 --json -- cat"
            ))
            .exits(3);
        assert_eq!(run.json()["verdict"], "JE");
        assert!(run.json()["failure"]["message"].as_str().unwrap().contains(generator));
    }
}

#[test]
fn a_generator_that_hangs_is_waited_for_once() {
    needs!("python3");
    let dir = with_case();
    let log = dir.path("runs").display().to_string();
    dir.write(
        "gen.py",
        format!(
            "import time\nwith open({log:?}, 'a') as log:\n    log.write('x')\ntime.sleep(1000)\n"
        ),
    );
    dir.run("fuzz custom --gen gen.py --reference same.sh --time 2 -j 1 -- cat")
        .exits(3)
        .complains("the generator gen.py failed");
    assert_eq!(dir.read("runs"), "x");
}

#[test]
fn compile_flags_reach_every_loose_program() {
    needs!("gcc");
    let dir = TestDir::new();
    dir.write("lib/seven.h", "#include <stdio.h>\n#define SEVEN 7\n");
    dir.write("print.c", "#include <seven.h>\nint main() { printf(\"%d\\n\", SEVEN); }\n");
    dir.write("accept.c", "#include <seven.h>\nint main() { return SEVEN - 7; }\n");
    let roles = "--gen print.c --reference print.c --checker accept.c --validator accept.c";
    dir.run(&format!("fuzz custom print.c {roles} --compile-flags -Ilib --cases 3")).exits(0);
}

#[test]
fn judge_programs_take_arguments() {
    let dir = with_case();
    dir.write("gen.sh", "printf '%s\\n' \"$*\"\n");
    let case = |generator: &str| {
        dir.run(&format!("gen custom --gen '{generator}' --seed 1")).exits(0).stdout
    };
    let seed = case("gen.sh");
    assert_eq!(case("gen.sh -n 5"), format!("-n 5 {seed}"));
    assert_eq!(case("gen.sh --seed={seed} 5"), format!("--seed={} 5\n", seed.trim()));
    dir.write("at most.sh", "read a b; [ $b -le $1 ]\n");
    dir.run(r#"validate custom t --validator '"at most.sh" 2'"#).exits(0);
    dir.run(r#"validate custom t --validator '"at most.sh" 1'"#).exits(1);
}

#[test]
fn the_rerun_line_gives_the_program_the_bytes_that_failed() {
    let dir = TestDir::new();
    dir.write("one.sh", "echo 1\n");
    for word in ["cafe", "caf\\351"] {
        dir.write("gen.sh", format!("printf '{word} %s\\r\\n' $1\n"));
        let run = dir.run("fuzz custom --gen gen.sh --reference one.sh --shrink-time 0 --seed 1 -- od -An -w99 -tx1").exits(1);
        let rerun = run.stdout.lines().find_map(|line| line.strip_prefix("rerun")).unwrap();
        let got =
            |stdout: &str| stdout.lines().find(|line| line.contains(" 61 66 ")).unwrap().to_owned();
        assert_eq!(got(&dir.shell(rerun).exits(1).stdout), got(&run.stdout));
    }
}

#[test]
fn a_case_that_cannot_be_decoded_is_named() {
    let dir = with_case();
    let unmarked: Vec<u8> = "3\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for answer in [unmarked, b"\xff\xfe3\0\n".to_vec()] {
        dir.write("t/1.ans", answer)
            .run("judge custom --case t -- echo 3")
            .exits(2)
            .complains("t/1.ans")
            .complains("encoding");
    }
}

#[test]
fn watch_follows_the_reference_and_the_checker() {
    let dir = TestDir::new();
    dir.write("1.in", "1 2\n").write("ref.sh", "echo 4\n").write("check.sh", "cmp -s $2 $3\n");
    let mut command = dir.command(
        "judge custom --case 1.in --reference ref.sh --checker check.sh --watch -- echo 3",
    );
    let log = fs::File::create(dir.path("log")).unwrap();
    let mut child = command.stdout(log).stderr(Stdio::null()).spawn().unwrap();
    let wait_for = |text: &str| eventually(text, || dir.read("log").contains(text));
    wait_for("passed 0 of 1");
    dir.write("ref.sh", "echo 3\n");
    wait_for("passed 1 of 1");
    dir.write("check.sh", "echo stricter now >&2; exit 1\n");
    wait_for("stricter now");
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn an_unknown_language_is_bad_usage_and_no_programs_fault() {
    TestDir::new().run("verify froggie --language nope").exits(2).complains("no language named");
}

#[test]
fn a_rejection_in_words_with_the_status_of_ac_is_a_judge_error() {
    let dir = with_case();
    for (role, source) in [
        ("--checker", "echo WA"),
        ("--checker", "echo debug >&2; echo 'Wrong answer: too small'"),
        ("--interactor", "echo 1; read line; echo 'wrong' >&2"),
        ("--interactor", "echo 1; read line; echo WRONG_ANSWER"),
    ] {
        dir.write("judge.sh", source).write("a.sh", "read line; echo $line");
        dir.run(&format!("judge custom a.sh --case t {role} judge.sh --json"))
            .rules("JE", "to reject, exit with 1");
    }
    let judge = "judge custom same.sh --case t --checker judge.sh --json";
    dir.write("judge.sh", "echo 'wrong 0 times'").run(judge).exits(0);
    dir.write("judge.sh", "echo too small; exit 1").run(judge).rules("WA", "too small");
}

#[test]
fn a_checker_that_accepts_an_empty_output_draws_a_warning() {
    let dir = with_case();
    dir.write("gen.sh", "echo $1");
    for command in ["judge same.sh --case t", "fuzz same.sh --cases 3"] {
        dir.write("check.sh", "[ -s $1 ]").run(command).complains("accepts an empty output");
        let run = dir.write("check.sh", "[ -s $2 ]").run(command).exits(0);
        assert!(!run.stderr.contains("warning"), "{}", run.stderr);
    }
}

#[test]
fn a_checker_that_compares_does_not_reject_for_want_of_an_answer() {
    let dir = TestDir::new();
    dir.write("a.sh", "cat").write("1.in", "5\n").write("gen.sh", "echo $1");
    dir.write("check.sh", "cmp -s $2 $3");
    dir.run("judge a.sh --json").exits(3).rules("JE", "this case has none");
    dir.run("fuzz a.sh --cases 3").exits(3);
    dir.write("check.sh", "grep -q 6 $2 && cmp -s $2 $3").run("judge a.sh").exits(1);
}

#[test]
fn a_checker_that_is_called_the_wrong_way_takes_the_blame() {
    let dir = with_case();
    dir.write("a.sh", "echo 3").write("check.sh", "echo 'usage: check OUT' >&2; exit 2");
    dir.run("judge a.sh --case t --json").rules("JE", "wants other arguments");
    dir.write("check.sh", "cmp $1 $2").run("judge a.sh --case t").complains("the answer itself");
}

#[test]
fn an_interactor_that_asserts_gets_advice_too() {
    needs!("python3");
    let dir = with_case();
    dir.write("a.sh", "echo 4; read reply").write("i.py", "assert input() == '3'");
    dir.run("judge custom a.sh --case t --interactor i.py --json").rules("JE", "exit with 1");
}

#[test]
fn fuzz_says_once_that_no_checker_reads_the_interactors_log() {
    let dir = TestDir::new();
    dir.write("a.sh", "echo 4").write("gen.sh", "echo $1").write("interactor.sh", ": $1; cat > $2");
    let run = dir.run("fuzz a.sh --cases 5").exits(0);
    assert_eq!(run.stderr.matches("no --checker read it").count(), 1, "{}", run.stderr);
}
