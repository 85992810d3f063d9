//! The texts of `--html`, in a real browser.

use serde_json::json;

use super::browser::Browser;
use super::dir_printing;
use crate::support::TestDir;

#[test]
fn markup_and_controls_from_a_program_stay_text() {
    needs!("chromium");
    let markup = "</script><!--<script><img src=x onerror=console.log(1)>";
    let dir = dir_printing([b"F\n", markup.as_bytes(), b"\x1b\xff\n"].concat());
    let name = "<img src=x>.sh";
    let script =
        format!("#!/bin/sh\necho '{markup}' >&2\nexec '{}'\n", dir.path("mine.sh").display());
    dir.write_executable(name, &script).write("<img>.in", dir.read("board.in"));
    dir.run(&format!("judge bluff '{name}' --case '<img>.in' --html page.html")).exits(1);
    let mut page = Browser::open(&dir, "page.html");
    page.shows("#programs", name).shows("h2", "<img>").shows("#texts", markup);
    page.shows("#log [aria-current]", &format!("{markup}\\x1b\\xff"));
    assert_eq!(page.eval("[document.images.length, document.scripts.length]"), json!([0, 2]));
}

#[test]
fn a_long_output_opens_at_its_first_difference() {
    needs!("chromium");
    let numbers =
        |separator: &str| (1..=70_000).map(|n| format!("{n}{separator}")).collect::<String>();
    let dir = TestDir::new();
    for (name, answer, output) in [
        ("line", numbers(" "), numbers(" ").replace(" 60000 ", " oops ")),
        ("lines", numbers("\n"), numbers("\n").replace("\n60000\n", "\noops\n")),
        ("same", numbers(" "), numbers(" ")),
        ("short", "1\n2\n".into(), "1\n".into()),
    ] {
        dir.write(&format!("cases/{name}.in"), output).write(&format!("cases/{name}.ans"), answer);
    }
    dir.run("judge custom --case cases --html page.html -- cat").exits(1);
    let mut page = Browser::open(&dir, "page.html");
    let marks = "[...document.querySelectorAll('mark')].map(it => it.textContent)";
    for position in ["line 1, token 60,000", "line 60,000, token 1"] {
        page.shows("#texts", &format!("Expected {position}"))
            .shows("#texts", &format!("Output {position}"));
        assert_eq!((page.eval(marks), page.count_in_view("mark")), (json!(["60000", "oops"]), 2));
        let number_of_marked_line = "(mark => mark.closest('pre').dataset.numbers.split('\\n')\
            [mark.previousSibling.data.split('\\n').length - 1])(document.querySelector('mark'))";
        assert_eq!(
            page.eval(number_of_marked_line),
            if position.ends_with("000") { "1" } else { "60000" }
        );
        page.press(&["j"]);
    }
    assert_eq!((page.eval(marks), page.count_in_view("mark")), (json!(["2", ""]), 2));

    // Equal texts are cut at the same byte.
    page.press(&["j"]).shows("h2", "same").shows("#texts", "Output the first 16,000 bytes");
    let distinct =
        "new Set([...document.querySelectorAll('#texts code')].map(it => it.textContent)).size";
    assert_eq!(page.eval(distinct), 1);
    assert!(page.text(".keys").contains("case") && !page.text(".keys").contains("Space"));
}

#[test]
fn a_transcript_is_whole_unless_many_share_the_page() {
    needs!("chromium");
    let dir = TestDir::new();
    let long_line = "x".repeat(5000);
    let script = format!("#!/bin/sh\nseq 30000; echo {long_line}; seq 30001 60000\n");
    dir.write_executable("mine.sh", &script)
        .write("interactor.sh", "#!/bin/sh\necho hello; cat >/dev/null; exit 1\n");
    for number in 1..=12 {
        dir.write(&format!("cases/{number}.in"), "1\n");
    }
    let judge =
        "judge custom mine.sh --interactor interactor.sh --convention testlib --time-limit 30";
    dir.run(&format!("{judge} --case cases/1.in --html alone.html")).exits(1);
    dir.run(&format!("{judge} --case cases --html many.html")).exits(1);

    let mut page = Browser::open(&dir, "alone.html");
    let lines = "[...document.querySelectorAll('.transcript div')].flatMap(it => it.textContent.split('\\n'))";
    page.shows("#summary", "60,001 exchanges");
    assert_eq!(page.eval(&format!("{lines}.length")), 60_002);
    assert_eq!(page.eval(&format!("{lines}.includes('program  {long_line}')")), true);
    assert!(page.has_in_view(".transcript div:last-child", "60000"));
    assert_eq!(page.press(&["ArrowRight", " "]).text(".keys"), "");
    page.visit("many.html").shows("#summary", "only part of this transcript");
    assert_eq!(
        page.eval(&format!("{lines}.filter(it => it.endsWith('lines left out')).length")),
        1
    );
}

#[test]
fn the_end_of_a_traceback_is_in_view_with_or_without_a_replay() {
    needs!("chromium");
    let dir = dir_printing("");
    dir.write_executable("crash.sh", "#!/bin/sh\nseq 200 >&2; echo KeyError: 7 >&2; exit 1\n");
    dir.write("sum.in", "1 2\n".repeat(500)).write("sum.ans", "3\n");
    dir.run("judge bluff crash.sh --case board.in --html game.html").exits(1);
    dir.run("judge custom crash.sh --case sum.in --html sum.html").exits(1);
    let mut page = Browser::open(&dir, "game.html");
    assert!(page.has_in_view("#detail code", "KeyError") && page.count_in_view("#play") == 1);
    assert!(page.visit("sum.html").has_in_view("#detail code", "KeyError"));
    page.shows("#texts", "Input\n1 2")
        .shows("#texts", "Expected\n3")
        .shows("#texts", "Output\n(nothing)");
    page.shows("#programs .failure", "sum: exited with status 1: KeyError: 7");
}
