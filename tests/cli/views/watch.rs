//! `judge --watch`

use std::fs;

use rustix::process::Signal;

use super::session::Session;
use super::{FATAL_LEVEL, desk_saying};
use crate::support::{Desk, SAMPLE_LEVEL};

const WAITS: &str = "Ctrl-C ends it";

/// As many editors do it.
fn save(desk: &Desk, name: &str, contents: &str) {
    fs::rename(desk.write("swap", contents).path("swap"), desk.path(name)).unwrap();
}

#[test]
fn a_saved_header_reruns_it_with_the_last_failure_first() {
    needs!("gcc");
    let desk = Desk::new();
    desk.write("mine.c", "#include <stdio.h>\n#include \"word.h\"\nint main() { puts(WORD); }\n");
    desk.write("word.h", "#define WORD \"safe\"\n");
    desk.write("levels/a.in", SAMPLE_LEVEL).write("levels/b.in", FATAL_LEVEL);
    let command = desk.command("judge froggie mine.c --case levels --watch --fail-fast");
    let mut session = Session::start(command);
    session.shows("WA mine.c on b").shows("passed 1 of 2").shows(WAITS);
    fs::remove_file(desk.path("word.h")).unwrap();
    session.shows("does not compile").shows(WAITS);
    save(&desk, "word.h", "#define WORD \"squish\"\n");
    session.shows("WA mine.c on a").shows("passed 1 of 2").shows(WAITS);
    session.signal(Signal::INT).exits(130);
}

#[test]
fn it_follows_the_cases_and_outlives_a_bad_one() {
    let desk = desk_saying("safe\n");
    desk.write("levels/a.in", SAMPLE_LEVEL);
    let mut session = Session::start(desk.command("judge froggie mine.sh --case levels --watch"));
    session.shows("passed 1 of 1").shows(WAITS);
    save(&desk, "levels/b.in", "1 3\n");
    session.shows("error: levels/b.in: line").shows(WAITS);
    save(&desk, "levels/b.in", SAMPLE_LEVEL);
    session.shows("passed 2 of 2").shows(WAITS).signal(Signal::INT).exits(130);
}

#[test]
fn a_folder_is_watched_for_its_sources_and_not_for_reports() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("mine/main.py", "import word\n").write("mine/word.py", "print('squish')\n");
    desk.write("a.in", SAMPLE_LEVEL).write("mine/page.html", "");
    let command = desk.command("judge froggie mine --case a.in --watch --html mine/page.html");
    let mut session = Session::start(command);
    session.shows("passed 0 of 1").shows("watching 3 files");
    save(&desk, "mine/word.py", "print('safe')\n");
    session.shows("passed 1 of 1").signal(Signal::INT).exits(130);
}

#[test]
fn bad_usage_ends_it_at_once() {
    Desk::new().run("judge froggie missing.py --watch").exits(2).complains("missing.py");
}
