//! Programs that are folders, zips or scripts.

use crate::support::{Run, SAMPLE_LEVEL, TestDir};

fn dir() -> TestDir {
    let dir = TestDir::new();
    dir.write("a.in", SAMPLE_LEVEL);
    dir
}

#[test]
fn a_folder_with_no_main_starts_at_its_first_source() {
    needs!("python3");
    let dir = dir();
    dir.write("mine/frog.py", "import word\nprint(word.WORD)\n");
    dir.write("mine/word.py", "WORD = 'safe'\n").write("mine/check.sh", "exit 1");
    dir.run("judge froggie mine --case a.in").exits(0);
}

#[test]
fn a_zipped_submission_is_unpacked_and_built() {
    needs!("zip", "python3", "gcc");
    let dir = dir();
    dir.write("fay/src/main.py", "import word\n").write("fay/src/word.py", "print('safe')\n");
    dir.write("one.sh", "echo squish\n").write("bad.c", "int main() { return nowhere; }\n");
    dir.shell("zip -r fay.zip fay && zip one.zip one.sh && zip bad.zip bad.c").exits(0);
    dir.run("judge froggie fay.zip --case a.in").exits(0).prints("fay.zip");
    dir.shell("tar czf fay.tar.gz fay").exits(0);
    dir.run("judge froggie fay.tar.gz --case a.in").exits(2).complains("unpack it");
    dir.run("judge froggie one.zip --case a.in --json").rules("WA", "");
    dir.run("judge froggie bad.zip --case a.in --json").rules("CE", "bad.zip/bad.c:1");
    dir.write("calls/run", "#!/bin/sh\n./helper\n");
    dir.write_executable("calls/helper", "#!/bin/sh\necho safe\n");
    dir.shell("zip -r calls.zip calls && callbluff judge froggie calls.zip --case a.in").exits(0);
    dir.write("text.zip", "no zip").run("judge froggie text.zip").exits(2).complains("text.zip");
}

#[test]
fn a_shell_file_without_a_first_line_is_bash() {
    needs!("bash");
    let script = "words=(safe squish)\necho ${words[0]}\n";
    let dir = dir();
    dir.write("plain.sh", script).write_executable("runnable.sh", script).write("other", script);
    dir.write("folder/only.sh", script);
    dir.run("judge froggie plain.sh runnable.sh folder --case a.in").exits(0);
    dir.run("judge froggie other --language bash --case a.in").exits(0);
}

#[test]
fn verify_skips_a_submission_whose_interpreter_or_compiler_is_missing() {
    let dir = TestDir::new();
    dir.write("p/problem.yaml", "name: P\n").write("p/data/secret/1.in", "1\n");
    dir.write("p/data/secret/1.ans", "1\n");
    let write = |name: &str, text| dir.write(&format!("p/submissions/accepted/{name}"), text);
    write("right.sh", "echo 1\n");
    write("script.sh", "#!/usr/bin/env absentsh\necho 1\n");
    write("dialect.py", "#!/usr/bin/env absentpy\nprint 1\n");
    write("runs/run", "#!/usr/bin/absentrun\n");
    write("builds/build", "#!/bin/sh\nabsentcc a.x -o run\n");
    write("units/first.pas", "");
    write("units/second.pas", "");
    dir.write("config/callbluff/languages.toml", "language.pascal.tools = ['absentfpc']");
    let Run { stdout, stderr, .. } = dir.run("verify p --time-limit 5").exits(0);
    for tool in ["absentsh", "absentpy", "absentrun", "absentcc", "absentfpc"] {
        assert!(stdout.contains(tool) || stderr.contains(tool), "{tool}\n{stdout}{stderr}");
    }
}
