//! The table of programs of `--html`, in a real browser.

use serde_json::json;

use super::browser::Browser;
use crate::support::TestDir;

const NAMES: &str = "[...programs.rows].filter(row => !row.hidden).map(row => +/(\\d+).sh/.exec(row.cells[1].innerText)[1])";

#[test]
fn thirty_programs_are_shown_whole_and_can_be_sorted_and_filtered() {
    needs!("chromium");
    let dir = TestDir::new();
    let name = |number| {
        format!("class/autumn-term-section-b-week-07-homework-of-student-number-{number}.sh")
    };
    for number in 1..=30 {
        let body = ["cat", "echo 1", "exit 3"][number % 3];
        dir.write_executable(&name(number), &format!("#!/bin/sh\n{body}\n"));
    }
    for number in ["1\n", "2\n"] {
        dir.write(&format!("cases/{}.in", number.trim()), number)
            .write(&format!("cases/{}.ans", number.trim()), number);
    }
    dir.shell("callbluff judge custom class/* --case cases --html page.html").exits(1);
    let mut page = Browser::open(&dir, "page.html");
    let is_any_name_cut = "[...document.querySelectorAll('#programs .name')].some(it => it.scrollWidth > it.clientWidth)";
    assert!(page.count_in_view("#programs tr") >= 24);
    assert_eq!(page.eval(is_any_name_cut), false);
    page.shows("#programs .name", &name(1))
        .shows("#programs .failure", "2: ")
        .shows("#programs .failure", "expected");

    page.click("[data-sort=program]");
    assert_eq!(page.eval(NAMES), json!(Vec::from_iter(1..=30)));
    page.click("[data-sort=passed]")
        .shows("#programs tr", "2/2")
        .click("[data-sort=passed]")
        .shows("#programs tr", "0/2");
    page.click("[data-sort=program]").click("[data-sort=program]");
    page.press(&["/"]).types("RTE number-2").shows("#shown", "5 of 30");
    assert_eq!(page.eval(NAMES), json!([29, 26, 23, 20, 2]));

    // Beside a case, the table keeps its order, its filter and its whole names.
    page.press(&["Enter", "ArrowDown", "Enter"]).shows("#programs [aria-current]", &name(26));
    let link = page.press(&["n"]).eval("location.hash");
    page.visit(link.as_str().unwrap())
        .shows("#programs [aria-current]", &name(23))
        .shows("h2", "RTE");
    assert_eq!(page.eval(NAMES), json!([29, 26, 23, 20, 2]));
    page.visit("#").click("#programs .name");
    assert!(page.count_in_view("#programs tr") >= 10 && page.count_in_view("h2") == 1);
    assert_eq!(page.eval(is_any_name_cut), false);
    page.eval("history.back()");
    page.awaits("document.body.matches('.overview')").resize(420, 900);
    assert_eq!(page.eval(is_any_name_cut), false);
    assert_eq!(page.eval("document.documentElement.scrollWidth <= innerWidth"), true);
}

#[test]
fn scores_groups_and_programs_that_cannot_be_run_are_listed() {
    needs!("chromium");
    let dir = TestDir::new();
    dir.write(
        "sum/problem.yaml",
        "problem_format_version: 2025-09\ntype: scoring\nlimits:\n  time_limit: 10\n",
    );
    for (group, settings, number) in [
        ("easy", "max_score: 30\n", "1\n"),
        ("hard", "max_score: 50\n", "2\n"),
        ("last", "max_score: 20\nrequire_pass: secret/hard\n", "3\n"),
    ] {
        let path = |name| format!("sum/data/secret/{group}/{name}");
        dir.write(&path("test_group.yaml"), settings)
            .write(&path("1.in"), number)
            .write(&path("1.ans"), number);
    }
    dir.write_executable("all.sh", "#!/bin/sh\ncat\n")
        .write_executable("one.sh", "#!/bin/sh\necho 1\n");
    dir.write("notes.txt", "hello\n").run("judge sum all.sh one.sh notes.txt --html page.html");
    let mut page = Browser::open(&dir, "page.html");
    page.click("[data-sort=score]").click("#programs tr:nth-child(2) .name");
    let scores = "[...document.querySelectorAll('#programs .score')].map(it => it.innerText)";
    assert_eq!(page.eval(scores), json!(["100/100", "30/100", ""]));
    page.shows("#groups", "AC\tsecret/easy\t30/30").shows("#groups", "WA\tsecret/hard\t0/50");
    page.shows("#groups", "skipped\tsecret/last");
    page.press(&["n"])
        .shows("#programs [aria-current]", "not run")
        .shows("#summary", "notes.txt could not be run");
    assert!(page.text("#summary").contains(&page.text("[aria-current] .failure")));
    assert_ne!(page.text("[aria-current] .failure"), "");
}
