//! `judge --watch`

use std::fs;

use rustix::process::Signal;

use super::session::Session;
use super::{FATAL_LEVEL, dir_printing};
use crate::support::{SAMPLE_LEVEL, TestDir};

const WAITS: &str = "Ctrl-C ends it";

/// As many editors do it.
fn save(dir: &TestDir, name: &str, contents: &str) {
    fs::rename(dir.write("swap", contents).path("swap"), dir.path(name)).unwrap();
}

#[test]
fn a_saved_header_reruns_it_with_the_last_failure_first() {
    needs!("gcc");
    let dir = TestDir::new();
    dir.write("mine.c", "#include <stdio.h>\n#include \"word.h\"\nint main() { puts(WORD); }\n");
    dir.write("word.h", "#define WORD \"safe\"\n");
    dir.write("levels/a.in", SAMPLE_LEVEL).write("levels/b.in", FATAL_LEVEL);
    let command = dir.command("judge froggie mine.c --case levels --watch --fail-fast");
    let mut session = Session::start(command);
    session.shows("WA mine.c on b").shows("passed 1 of 2").shows(WAITS);
    fs::remove_file(dir.path("word.h")).unwrap();
    session.shows("does not compile").shows(WAITS);
    save(&dir, "word.h", "#define WORD \"squish\"\n");
    session.shows("WA mine.c on a").shows("passed 1 of 2").shows(WAITS);
    session.signal(Signal::INT).exits(130);
}

#[test]
fn it_follows_the_cases_and_outlives_a_bad_one() {
    let dir = dir_printing("safe\n");
    dir.write("levels/a.in", SAMPLE_LEVEL);
    let mut session = Session::start(dir.command("judge froggie mine.sh --case levels --watch"));
    session.shows("passed 1 of 1").shows(WAITS);
    save(&dir, "levels/b.in", "1 3\n");
    session.shows("error: levels/b.in: line").shows(WAITS);
    save(&dir, "levels/b.in", SAMPLE_LEVEL);
    session.shows("passed 2 of 2").shows(WAITS).signal(Signal::INT).exits(130);
}

#[test]
fn a_folder_is_watched_for_its_sources_and_not_for_reports() {
    needs!("python3");
    let dir = TestDir::new();
    dir.write("mine/main.py", "import word\n").write("mine/word.py", "print('squish')\n");
    dir.write("a.in", SAMPLE_LEVEL).write("mine/page.html", "");
    let command = dir.command("judge froggie mine --case a.in --watch --html mine/page.html");
    let mut session = Session::start(command);
    session.shows("passed 0 of 1").shows("watching 3 files");
    save(&dir, "mine/word.py", "print('safe')\n");
    session.shows("passed 1 of 1").signal(Signal::INT).exits(130);
}

#[test]
fn bad_usage_ends_it_at_once() {
    TestDir::new().run("judge froggie missing.py --watch").exits(2).complains("missing.py");
}
