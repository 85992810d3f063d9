//! The finer points of the format: languages, names, working folders and YAML.

use super::{CURRENT, DOUBLE, DOUBLE_SH, judge, package, unexpected, verdicts, zipped};
use crate::support::{Run, TestDir};

const ROOMY: &str = "problem_format_version: 2025-09\nlimits:\n  time_limit: 10\n";

#[test]
fn python_runs_under_pypy_unless_told_otherwise() {
    needs!("python3", "pypy3");
    let dir = package(ROOMY);
    dir.write("a.py", format!("import __pypy__\n{DOUBLE}"));
    dir.run("judge p a.py --only sample/1").exits(0).prints("with PyPy 3");
    dir.run("judge p a.py --only sample/1 --language python").exits(1);
}

#[test]
fn cpp_gets_the_newest_standard() {
    needs!("g++");
    let source =
        "#include <cstdio>\nstatic_assert(__cplusplus > 202002L);\nint main() { puts(\"2\"); }\n";
    let dir = package(ROOMY);
    let run = dir.write("a.cpp", source).run("judge p a.cpp --only sample/1 --json").exits(0);
    assert!(run.json()["programs"][0]["toolchain"].to_string().contains("-std=gnu++2"));
}

#[test]
fn a_language_with_gmp_is_linked_with_it_or_skipped() {
    needs!("g++");
    let dir = package(ROOMY);
    let source = "#include <gmp.h>\nint main() { mpz_t n; mpz_init_set_ui(n, 2); gmp_printf(\"%Zd\\n\", n); }\n";
    dir.write("p/submissions/accepted/a.cpp", source)
        .write("p/submissions/accepted/b.sh", DOUBLE_SH);
    dir.write("p/submissions/submissions.yaml", "accepted/a.cpp: {language: cppgmp}\n");
    let run = dir.run("verify p -g sample --json").exits(0);
    let program = &run.json()["programs"][0];
    assert!(
        program["verdict"] == "AC" || program["message"].to_string().contains("gmp"),
        "{program}"
    );
}

#[test]
fn languages_and_included_folders_follow_the_formats_table() {
    needs!("python3", "bash");
    let dir = package(ROOMY);
    let bash = "read n; a=(2); echo $((n * ${a[0]}))\n";
    let python = "from tools import FACTOR\nprint(FACTOR * int(input()))\n";
    dir.write("p/submissions/accepted/a.sh", bash).write("p/submissions/accepted/b.txt", bash);
    dir.write("p/submissions/accepted/c.py", python);
    dir.write("p/submissions/accepted/d.py", python.replace("FACTOR", "TWO"));
    dir.write("p/include/default/tools.py", "FACTOR = 2\n");
    dir.write("p/include/python3numpy/tools.py", "TWO = 2\n");
    let rules = "accepted/b.txt: {language: bash}\naccepted/d.py: {language: python3numpy}\n";
    let run = dir
        .write("p/submissions/submissions.yaml", rules)
        .run("verify p -g sample --json")
        .exits(0);
    assert!(run.json()["programs"].as_array().unwrap().iter().all(|it| it["verdict"] == "AC"));
    dir.write("c.zip", zipped(&[("mine/c.py", python)], &[]))
        .run("judge p c.zip --only sample/1")
        .exits(0);
}

#[test]
fn a_folder_starts_at_its_first_source_and_finds_its_own_files() {
    needs!("python3");
    let dir = package(ROOMY);
    dir.write(
        "p/submissions/accepted/a/first.py",
        "print(int(open('table.txt').read()) * int(input()))\n",
    );
    dir.write("p/submissions/accepted/a/second.py", "")
        .write("p/submissions/accepted/a/table.txt", "2");
    dir.write("p/submissions/accepted/a/a copy.py", "raise SystemExit(1)\n");
    dir.run("verify p -g sample").exits(0);
}

#[test]
fn a_validator_finds_the_submitted_and_included_files_but_keeps_its_own() {
    let dir = package(CURRENT);
    dir.write("p/include/default/limits", "").write("p/output_validator/key", "right");
    dir.write(
        "p/output_validator/run",
        "[ -f limits -a -f a.sh -a $(cat key) = right ] && exit 42\n",
    );
    dir.write("mine/a.sh", DOUBLE_SH).write("mine/key", "wrong");
    dir.run("judge p mine").exits(0);
    dir.run("judge p mine/a.sh").exits(0);
}

#[test]
fn forbidden_names_are_ignored_with_a_warning() {
    let dir = package(CURRENT);
    dir.write("p/data/secret/a/1 (copy).in", "7\n").write("p/input_validators/v.sh", "exit 42\n");
    dir.write("p/input_validators/v.sh:Zone.Identifier", "[ZoneTransfer]\n");
    dir.write("p/submissions/accepted/a.sh", DOUBLE_SH)
        .write("p/submissions/accepted/a copy.sh", "");
    dir.run("verify p")
        .exits(0)
        .complains("ignored data/secret/a/1 (copy).in, submissions/accepted/a copy.sh");
    dir.run("validate p").exits(0).complains("v.sh:Zone.Identifier");
}

#[test]
fn yaml_is_read_as_the_other_tools_read_it() {
    let dir =
        package(&format!("{CURRENT}name: a\nname: b\nconstants: {{big: 100000000000000000000}}\n"));
    let arguments = "007 100000000000000000000 .inf 1.50 no 100000000000000000000";
    let file = "args: [007, 100000000000000000000, .inf, 1.50, no, '{{big}}']\nhint: .inf\n";
    dir.write("p/data/test_group.yaml", file);
    dir.write(
        "p/submissions/accepted/6.sh",
        format!("[ \"$*\" = '{arguments}' ] || exit; {DOUBLE_SH}"),
    );
    dir.write("p/submissions/accepted/7.sh", "echo 0");
    let rules = "accepted:\n  permitted: [AC, WA]\n  use_for_time_limit: no\naccepted/{6, 7}.sh:\n  required: [AC]\n";
    let run = dir.write("p/submissions/submissions.yaml", rules).run("verify p --json");
    assert_eq!(
        (verdicts(&run), unexpected(&run)),
        ("AC AC AC".into(), vec!["accepted/7.sh".into()])
    );
    dir.write("p/problem.yaml", "limits: {time_limt: 1}\n");
    judge(&dir, "true").complains("did you mean time_limit?");
}

#[test]
fn the_limits_of_output_validators_spare_input_validators() {
    let dir = package(&format!("{CURRENT}  validation_time: 0.01\n"));
    dir.write(
        "p/input_validators/v.sh",
        "i=0; while [ $i -lt 20000 ]; do i=$((i + 1)); done; exit 42\n",
    );
    dir.run("validate p").exits(0);
}

#[test]
fn a_required_message_must_be_in_the_judges_message_file() {
    let dir = package(CURRENT);
    dir.write("p/submissions/wrong_answer/a.sh", "")
        .write("p/submissions/submissions.yaml", "'*': {message: odd}");
    for (target, status) in
        [("/dev/stderr", 1), ("$3teammessage.txt", 1), ("$3judgemessage.txt", 0)]
    {
        dir.write("p/output_validator/run", format!("echo odd > {target}; exit 43\n"));
        dir.run("verify p").exits(status);
    }
}

#[test]
fn the_drafts_samples_for_show_are_not_judged() {
    let dir = package(&CURRENT.replace("2025-09", "2023-07-draft"));
    dir.write("p/data/sample/statement/1.in", "...\n").write("p/data/sample/download/1.in", "");
    assert_eq!(verdicts(&judge(&dir, DOUBLE_SH)), "AC AC AC");
}

#[test]
fn a_package_without_a_manifest_is_legacy() {
    let files = [
        ("domjudge-problem.ini", "timelimit = 2.5 ; seconds\n"),
        ("data/secret/1.in", "1\n"),
        ("data/secret/1.ans", "2\n"),
        ("submissions/accepted/a.sh", DOUBLE_SH),
    ];
    let dir = TestDir::new();
    dir.write("p.zip", zipped(&files, &[]));
    for (name, text) in files {
        dir.write(&format!("p/{name}"), text);
    }
    for package in ["p", "p.zip"] {
        let run =
            dir.run(&format!("verify {package} --json")).exits(0).complains("read as a legacy");
        assert_eq!(run.json()["programs"][0]["time_limit_s"], 2.5);
    }
}

#[test]
fn either_side_of_an_exchange_may_send_more_than_8_mib() {
    let dir = package(&format!("type: interactive\n{CURRENT}"));
    let interactor = "head -c 9000000 /dev/zero; exec >&-; [ $(wc -c) = 9000000 ] && exit 42";
    dir.write("p/output_validator/run", interactor);
    judge(&dir, "cat").exits(0);
}

#[test]
fn a_validators_own_fault_is_named() {
    let limits = format!("{CURRENT}  validation_output: 1\n");
    let dir = package(&limits);
    dir.write("p/output_validator/run", "exec cat /dev/zero\n");
    judge(&dir, "true").exits(3).rules("JE", "validation_output");
    dir.write("p/problem.yaml", format!("type: interactive\n{limits}"));
    judge(&dir, "exec cat > /dev/null").exits(3).rules("JE", "validation_output");
    dir.write("p/output_validator/run", "exec >&-; read answer; exit 43\n");
    let run = judge(&dir, "read n; sleep 1; read m; echo 2");
    assert!(!run.stdout.contains("flush"), "{}", run.stdout);
}

#[test]
fn a_validator_whose_thread_dies_is_a_judge_error() {
    needs!("python3");
    let dir = package(CURRENT);
    let source = "import sys, threading\nthread = threading.Thread(target=lambda: 1 / 0)\nthread.start()\nthread.join()\nsys.exit(42)\n";
    dir.write("p/output_validator/v.py", source);
    judge(&dir, "true").exits(3).rules("JE", "ZeroDivisionError");
}

#[test]
fn checktestdata_runs_where_it_is_installed() {
    let dir = package(CURRENT);
    dir.write("p/input_validators/v.ctd", "INT(1, 2) NEWLINE\n")
        .write("p/input_validators/w.sh", "exit 42\n");
    dir.write("p/data/test_group.yaml", "input_validator_args: [--max, 2]\n");
    let validate = || {
        Run::of(
            dir.command("validate p").env("PATH", format!("{}:/bin", dir.path("bin").display())),
        )
    };
    if !["/bin/pyctd", "/bin/checktestdata"].iter().any(|tool| std::path::Path::new(tool).exists())
    {
        validate().exits(0).complains("Checktestdata is not installed");
    }
    // It stands in for the tool: one argument, the input on stdin, and status 0 if that is valid.
    let tool = "#!/bin/sh\n[ \"$2\" = --convert ] && exec grep -q INT \"$1\"\nread n; [ $# = 1 -a $n -le 2 ]\n";
    dir.write_executable("bin/pyctd", tool);
    let run = validate().exits(1).prints("invalid   p/data/secret/b/1.in");
    assert_eq!(run.stdout.matches("invalid  ").count(), 1);
    dir.write("p/input_validators/v.ctd", "NONSENSE\n");
    validate().exits(3).complains("v.ctd does not compile");
}
